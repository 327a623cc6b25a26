"""The network: encoders read each turn alone, a fusion joins them, a context joins the turns, and heads label each."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from recognition import hub
from recognition.understanding.attention import SoundAttention, TextAttention
from recognition.understanding.batch import Batch
from recognition.understanding.conformer import SoundConformer, TextConformer
from recognition.understanding.context import CONTEXTS, Memory
from recognition.understanding.convolution import SoundConvolution, TextConvolution
from recognition.understanding.design import Audio, Design, Text
from recognition.understanding.encoder import TextEncoder
from recognition.understanding.fusion import FUSIONS, WIDTH
from recognition.understanding.heads import Heads
from recognition.understanding.ragged import Ragged
from recognition.understanding.sound import BANDS, HEARD_S, silence

DROPOUT = 0.15

Reader = TextEncoder | TextConformer | TextAttention | TextConvolution
# Each is made from the design and the size of its lexicon.
TEXT_ENCODERS: dict[Text, Callable[[Design, int], Reader]] = {
    "pretrained": lambda design, _: TextEncoder(hub.fetch(design.base)),
    "conformer": lambda design, words: TextConformer(words, design.size),
    "attention": lambda design, words: TextAttention(words, design.size),
    "convolution": lambda design, words: TextConvolution(words, design.size),
}
AUDIO_ENCODERS: dict[Audio, Callable[[float], SoundConformer | SoundAttention | SoundConvolution]] = {
    "conformer": SoundConformer,
    "attention": SoundAttention,
    "convolution": SoundConvolution,
}


class Output(NamedTuple):
    logits: Tensor
    # What each turn suggests without context. Training this too stops the order of a survey from deciding.
    alone: Tensor
    memory: Memory


class Network(nn.Module):
    def __init__(self, design: Design, heads: Heads, words: int) -> None:
        super().__init__()
        self.design, self._reads_words = design, design.readout == "words" and design.text != "none"
        self.encoder = TEXT_ENCODERS[design.text](design, words) if design.text != "none" else None
        self.listener = AUDIO_ENCODERS[design.audio](design.size) if design.audio != "none" else None
        widths = [part.width for part in (self.encoder, self.listener) if part]
        self.turn = FUSIONS[design.fusion](widths + [WIDTH] * self._reads_words, design.size)
        width = self.turn.width
        self.pause = nn.Linear(1, width)
        self.context = CONTEXTS[design.context](width)
        both = width * (3 if design.context == "both" else 2)
        self.joint = nn.Sequential(nn.Linear(both, width), nn.GELU()) if self._reads_words else nn.Identity()
        self.by_turn = nn.Linear(width if self._reads_words else both, heads.size)
        self.alone = nn.Linear(width, heads.size)
        self.dropout = nn.Dropout(DROPOUT)
        if self.encoder and self._reads_words:
            self.echo = nn.Parameter(torch.zeros(3, self.encoder.words.embedding_dim))
            self.word = nn.Linear(self.encoder.width, WIDTH)
            self.steer = nn.Linear(width, WIDTH)
            self.by_word = nn.Linear(WIDTH, heads.size, bias=False)

    @property
    def outputs(self) -> list[nn.Linear]:
        """The layers that have a row for each label."""
        return [self.by_turn, self.alone, *([self.by_word] if self._reads_words else [])]

    @property
    def device(self) -> torch.device:
        return self.by_turn.weight.device

    def forward(
        self, batch: Batch, memory: Memory = None, nudge: Tensor | float = 0.0, text: Ragged | None = None
    ) -> Output:
        """`nudge` is added to the word vectors, for adversarial training. `text` is the encoder's, if it has run."""
        parts = self._encoded(batch, nudge, text)
        turns = self.dropout(self.turn(parts)).unflatten(0, batch.pauses.shape[:2])
        with torch.autocast(turns.device.type, enabled=False):
            context, memory = self.context(turns.float() + self.pause(batch.pauses), memory)
        joint = self.joint(torch.cat([turns, self.dropout(context)], -1))
        if not self._reads_words:
            return Output(self.by_turn(joint), self.alone(turns), memory)
        # Each label also takes its strongest word, so that the third finding in one breath counts like the first.
        joint, words = self.dropout(joint), parts[-1]
        steering = self.steer(joint).flatten(0, 1).index_select(0, words.owners)
        evidence = words.holding(self.by_word(functional.gelu(words.values + steering))).pooled()
        return Output(self.by_turn(joint) + evidence.view(*joint.shape[:2], -1), self.alone(turns), memory)

    def marks(self, batch: Batch) -> Tensor | float:
        """What is added to the vector of a word that echoes an earlier turn."""
        return functional.one_hot(batch.echoes, len(self.echo)).float() @ self.echo if self._reads_words else 0

    def _encoded(self, batch: Batch, nudge: Tensor | float, text: Ragged | None) -> list[Ragged]:
        parts = []
        if self.encoder:
            text = text or self.encoder(batch, self.marks(batch) + nudge)
            parts.append(text.holding(self.dropout(text.values)))
        if self.listener:
            # In half precision, a processor's convolutions gave wild gradients at some lengths.
            with torch.autocast(self.device.type, enabled=False):
                parts.append(self.listener(self._frames(batch.sounds)))
        if self._reads_words:
            parts.append(replace(parts[0], values=self.word(parts[0].values), pooling="amax"))
        return parts

    def _frames(self, sounds: Sequence[Tensor | None]) -> Ragged:
        bands = BANDS[self.design.audio]
        heard = [silence(bands) if sound is None else sound[-HEARD_S * bands.per_second :] for sound in sounds]
        frames = Ragged.of([sound.float() for sound in heard])
        return Ragged(frames.values.to(self.device), frames.lengths.to(self.device))


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")
