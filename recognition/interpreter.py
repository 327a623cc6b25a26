"""Utterances in, facts out: the trained model and the value reader, one utterance after another."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import torch
from torch import Tensor

from cdss.protocol.facts import Understanding, Utterance
from recognition.errors import ModelUnavailableError
from recognition.gpu import gpu_memory
from recognition.progress.speech import SpeechTracker, Track
from recognition.understanding import claims
from recognition.understanding.batch import Batch, Turn, pack
from recognition.understanding.context import Memory
from recognition.understanding.encoder import TextEncoder
from recognition.understanding.excerpts import Samples
from recognition.understanding.linear import quick_linear
from recognition.understanding.model import SHIPPED, Model, load_model
from recognition.understanding.network import best_device
from recognition.understanding.ragged import Ragged
from recognition.understanding.sound import BANDS, spectrogram
from recognition.understanding.text import ECHO_TURNS, Tokens, spoken_form
from recognition.understanding.together import Together
from recognition.understanding.windows import WINDOW_S, Speech, windows_over
from recognition.values.reader import ReaderState, read

# No five seconds hold more utterances than this, unless a transcript gives them all one time.
IN_A_WINDOW = 8
# Utterances of one case whose words are encoded together. More gain little, and keep live speech waiting.
READ_AHEAD = 8


@dataclass(frozen=True)
class Conversation:
    """All that is remembered of a case's speech. Its size is fixed, and it is never changed in place."""

    last_end: float | None = None
    recent: tuple[Tokens, ...] = ()
    in_window: tuple[Speech, ...] = ()
    context: Memory = None
    # The best chance that each item has had.
    best: Tensor = field(default_factory=lambda: torch.zeros(()))
    track: Track = field(default_factory=Track)
    reader: ReaderState = field(default_factory=ReaderState)


class Interpreter:
    """Holds no state of a case, so that threads can share one."""

    def __init__(self, model: Model) -> None:
        self._model, self._design, self._device = model, model.card.recipe, best_device()
        self._tracker = SpeechTracker.beside(model.path)
        with gpu_memory():
            encoder = model.network.to(self._device).encoder
            self._together = Together(encoder, quick_linear(self._device)) if isinstance(encoder, TextEncoder) else None
        self.version, self.progress_version = model.version, self._tracker.version
        # Whether it is worth giving `step` any sound.
        self.hears = self._design.audio != "none"

    @classmethod
    def load(cls, weights: Path = SHIPPED) -> Self:
        # One turn is too little work to share: more threads only spin, on cores that the recogniser needs.
        torch.set_num_threads(1)
        interpreter = cls(load_model(weights))
        # Weights that do not fit their base or this code still load, and would then tick anything.
        _, [greeting] = interpreter.step(interpreter.start(), [Utterance(start=0, end=1, text="Good morning.")])
        if any(claim.state == "done" for claim in greeting.items):
            raise ModelUnavailableError(f"{weights} ticks items on a mere greeting, so it is not used. Train it again.")
        return interpreter

    def start(self) -> Conversation:
        return Conversation()

    @torch.inference_mode()
    def step(
        self, state: Conversation, utterances: Sequence[Utterance], sounds: Iterable[Samples | None] | None = None
    ) -> tuple[Conversation, list[Understanding]]:
        """One of `sounds` is taken for each utterance. Every model also works without."""
        understood, heard = [], iter(sounds or ())
        for first in range(0, len(utterances), READ_AHEAD):
            ahead, turns = utterances[first : first + READ_AHEAD], []
            with gpu_memory():
                for utterance in ahead:
                    state, batches = self._turns_of(state, self._speech_of(utterance, heard))
                    turns.append(batches)
                texts = iter(self._encoded([batch for batches in turns for batch in batches]))
                for utterance, batches in zip(ahead, turns, strict=True):
                    state, vector = self._label(state, batches, texts)
                    state, understanding = self._understand(state, utterance, vector)
                    understood.append(understanding)
        return state, understood

    def _speech_of(self, utterance: Utterance, sounds: Iterator[Samples | None]) -> Speech:
        samples = next(sounds, None) if self.hears else None
        sound = None if samples is None else spectrogram(samples, BANDS[self._design.audio])
        return Speech(utterance.start, utterance.end, spoken_form(utterance.text), sound)

    def _turns_of(self, state: Conversation, speech: Speech) -> tuple[Conversation, list[Batch]]:
        """A batch for each turn of the speech. Only long speech has several."""
        pieces, batches = [speech], []
        if self._design.unit == "window":
            pieces = windows_over(speech, state.in_window)
            near = [each for each in (*state.in_window, speech) if each.end > speech.end - WINDOW_S]
            state = replace(state, in_window=tuple(near[-IN_A_WINDOW:]))
        for piece in pieces:
            pause = 0.0 if state.last_end is None else piece.start - state.last_end
            for index, tokens in enumerate(self._model.tokeniser.turns(piece.spoken)):
                turn = Turn(tokens, 0.0 if index else pause, piece.sound)
                batches.append(pack([[turn]], state.recent).to(self._device))
                state = replace(state, recent=(*state.recent, tokens)[-ECHO_TURNS:])
            state = replace(state, last_end=piece.end)
        return state, batches

    def _encoded(self, batches: Sequence[Batch]) -> Sequence[Ragged | None]:
        """Only the pretrained encoder is shared. The rest is little work, and its rounding would depend on a batch."""
        if self._together is None:
            return [None] * len(batches)
        embedded = [self._together.encoder.embedded(batch, self._model.network.marks(batch)) for batch in batches]
        return [Ragged.of([text]) for text in self._together.read(embedded)]

    def _label(
        self, state: Conversation, batches: Sequence[Batch], texts: Iterator[Ragged | None]
    ) -> tuple[Conversation, Tensor]:
        """Each label's best chance in any turn of an utterance."""
        context, by_turn = state.context, []
        for batch in batches:
            logits, _, context = self._model.network(batch, context, text=next(texts))
            by_turn.append(self._model.chances(logits[0, 0].cpu()))
        return replace(state, context=context), torch.stack(by_turn).amax(0)

    def _understand(
        self, state: Conversation, utterance: Utterance, vector: Tensor
    ) -> tuple[Conversation, Understanding]:
        chances = self._model.heads.named(vector)
        best = vector[self._model.heads.columns["done"]].clamp(min=state.best)
        track = self._tracker.step(state.track, chances, utterance.start, utterance.end)
        cues = claims.cues(chances, track.outlook.phase)
        reader, values, withdrawals = read(state.reader, utterance, cues)
        items = claims.items(chances, self._model.thresholds, best, utterance.words)
        has_words = any(character.isalnum() for character in utterance.text)
        understanding = Understanding(
            activities=cues.activities,
            intention=cues.intention,
            items=items if has_words else (),
            values=values,
            withdrawals=withdrawals,
            outlook=track.outlook,
        )
        return replace(state, best=best, track=track, reader=reader), understanding
