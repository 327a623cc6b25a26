"""Whisper on CTranslate2: a batch of clips in, their words out."""

from collections.abc import Sequence

import ctranslate2
import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from cdss.protocol.facts import Word
from recognition.audio.decode import SAMPLE_RATE
from recognition.errors import ModelUnavailableError
from recognition.speech.clip import Clip
from recognition.speech.features import HOP, log_mel
from recognition.speech.filtering import believable, lost_its_place
from recognition.speech.model import Model
from recognition.speech.phrases import Phrases, grams_of
from recognition.speech.prompt import JARGON
from recognition.speech.words import timed_words

# Seconds of input. Each clip is padded by its own length alone, so its words never depend on the rest of the batch.
_ADAPTED_LENGTHS = (2, 3, 4, 5, 6, 8, 10, 13)
_STOCK_LENGTHS = (10, 15)  # Public weights loop on less.
_FULL_LENGTH = (30,)
_BEAM = 8
_WEIGHT_OF_PHRASES = 0.25
_WORTH_HALVING_S = 2.5
_TOKENS_A_SECOND = 8
_MOST_PROMPT_TOKENS = 200

_view = ctranslate2.StorageView.from_array


class Decoder:
    def __init__(self, model: Model, words: Sequence[str], device: str, replicas: int, threads: int) -> None:
        # By default it computes as the weights are stored, or in full precision on a GPU too old for half.
        compute_type = "int8" if device == "cpu" else "default"
        self._whisper = ctranslate2.models.Whisper(
            str(model.folder), device, compute_type=compute_type, inter_threads=replicas, intra_threads=threads
        )
        self._tokenizer = Tokenizer.from_file(str(model.folder / "tokenizer.json"))
        self._filters = np.load(model.folder / "mel_filters.npy")
        # A GPU has no need to save, and large-v3, with its 128 bands, talks nonsense on a short input.
        stock_lengths = _STOCK_LENGTHS if device == "cpu" and self._whisper.n_mels == 80 else _FULL_LENGTH
        self._lengths = _ADAPTED_LENGTHS if model.adapted else stock_lengths
        self._expected = tuple(words) if model.adapted else (*JARGON, *words)
        self.phrases = Phrases(words)
        task = ["en", "transcribe"] if self._whisper.is_multilingual else []
        [self._first_special] = self._special("endoftext")
        self._start = self._special("startoftranscript", *task)
        self._prompt = self._context() + self._start + self._special("notimestamps")

    def input_length(self, clip: Clip) -> int:
        return next(length for length in self._lengths if len(clip.samples) <= length * SAMPLE_RATE)

    def decode(self, clips: Sequence[Clip]) -> list[list[Word]]:
        """The words of each clip. One that Whisper stumbles over, as where speakers change, is heard in parts."""
        heard = []
        for clip, (words, no_speech) in zip(clips, self._run(clips), strict=True):
            if clip.end_s - clip.start_s >= _WORTH_HALVING_S and lost_its_place(words):
                heard.append([word for half in self.decode(clip.halves()) for word in half])
            else:
                heard.append(believable(words, no_speech, self._expected, faint=clip.faint))
        return heard

    def _run(self, clips: Sequence[Clip]) -> list[tuple[list[Word], float]]:
        """For each clip, the words that Whisper writes, and the chance that it gives to there being no speech.

        Only generation is batched. The encoder is slower on a batch, whose buffers are mapped afresh at each layer,
        and aligning a batch would let one clip's confidences vary with its company.
        """
        length = max(map(self.input_length, clips))
        encoded = [self._encode(clip, length) for clip in clips]
        most_tokens = 8 + _TOKENS_A_SECOND * length
        results = self._whisper.generate(
            _view(np.concatenate(encoded)),
            [self._prompt] * len(clips),
            beam_size=_BEAM,
            num_hypotheses=_BEAM,
            return_scores=True,
            # CTranslate2 generates at most half of this, and at most what the prompt leaves.
            max_length=most_tokens + max(most_tokens, len(self._prompt)),
            suppress_blank=False,
            return_no_speech_prob=True,
        )
        return [
            (self._align(clip, states, self._likeliest(result.sequences_ids, result.scores)), result.no_speech_prob)
            for clip, states, result in zip(clips, encoded, results, strict=True)
        ]

    def _likeliest(self, alternatives: list[list[int]], scores: list[float]) -> list[int]:
        """The phrases choose among things that Whisper thought it heard. They have no say in whether it heard any."""

        def merit(alternative: tuple[list[int], float]) -> float:
            tokens, score_a_token = alternative
            expected = self.phrases.log_chance(self._tokenizer.decode(tokens))
            return (score_a_token * len(tokens) + _WEIGHT_OF_PHRASES * expected) / (len(tokens) + 1)

        spoken = [pair for pair in zip(alternatives, scores, strict=True) if pair[0]]
        # Of those that differ only in their numbers, Whisper's best stands: more tokens would thin the phrases' cost.
        distinct = {tuple(grams_of(self._tokenizer.decode(pair[0]))): pair for pair in reversed(spoken)}
        return max(distinct.values(), key=merit)[0] if alternatives[0] else []

    def _encode(self, clip: Clip, length: int) -> NDArray[np.floating]:
        features = log_mel(clip.samples, length, self._filters)[None]
        return np.array(self._whisper.encode(_view(features), to_cpu=True))

    def _align(self, clip: Clip, states: NDArray[np.floating], generated: list[int]) -> list[Word]:
        """Without the prompt, so that a word's confidence owes nothing to having been suggested."""
        tokens = [token for token in generated if token < self._first_special]
        if not tokens:
            return []
        [found] = self._whisper.align(_view(states), self._start, [tokens], len(clip.samples) // HOP)
        return timed_words(self._tokenizer, tokens, found.alignments, found.text_token_probs, clip)

    def _special(self, *names: str) -> list[int]:
        return self._tokenizer.encode("".join(f"<|{name}|>" for name in names), add_special_tokens=False).ids

    def _context(self) -> list[int]:
        if not self._expected:
            return []
        tokens: list[int] = self._tokenizer.encode(f" {', '.join(self._expected)}.", add_special_tokens=False).ids
        if len(tokens) > _MOST_PROMPT_TOKENS:
            raise ModelUnavailableError(
                f"CDSS_WORDS has too many words: Whisper takes {_MOST_PROMPT_TOKENS} tokens, or about 40 unusual "
                f"words, and these come to {len(tokens)}. Keep those that are misheard most."
            )
        return self._special("startofprev") + tokens
