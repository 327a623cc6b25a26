"""Sound in, utterances out."""

import hashlib
import logging
import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cdss.protocol.facts import Utterance, Word
from recognition.audio.decode import SAMPLE_RATE
from recognition.errors import ModelUnavailableError
from recognition.speech.batcher import Batcher, Heard
from recognition.speech.clip import Clip
from recognition.speech.decoder import Decoder
from recognition.speech.device import has_cuda, share_cores
from recognition.speech.model import CPU_DEFAULT, DIFFERENCE, GPU_DEFAULT, Model, prepare
from recognition.speech.prompt import site_words
from recognition.speech.segmenter import clips_of
from recognition.speech.sentences import Sentences
from recognition.speech.voice import load_silero

logger = logging.getLogger(__name__)

_CLIPS_AHEAD = 192


class Transcriber:
    """Any number of threads may share one."""

    def __init__(self, model: Model, words: Sequence[str], device: str) -> None:
        workers, threads = share_cores() if device == "cpu" else (1, 1)
        # A replica for each of the rooms' workers, and for each of the files'.
        decoder = Decoder(model, words, device, replicas=2 * workers, threads=threads)
        self._batcher = Batcher(decoder, workers)
        vocabulary = f"+{hashlib.sha256(repr(words).encode()).hexdigest()[:8]}" if words else ""
        self.version = f"{model.folder.name}-{decoder.phrases.version}{vocabulary}"

    @classmethod
    def load(cls, difference: Path | None = DIFFERENCE) -> Self:
        """The site's Whisper, or else the default for this machine. The first call fetches and converts it."""
        name, words = os.environ.get("CDSS_WHISPER"), site_words()
        load_silero()
        if has_cuda():
            try:
                transcriber = cls(prepare(name or GPU_DEFAULT, difference, "float16"), words, "cuda")
                # A missing library or a full GPU shows only when something runs.
                transcriber.hear([Clip(np.zeros(SAMPLE_RATE, np.int16), 0, 0, 1)])
                return transcriber
            except (RuntimeError, ValueError, ModelUnavailableError) as error:
                logger.warning("Speech is recognised on the CPU, because it failed on the GPU: %s", error)
        return cls(prepare(name or CPU_DEFAULT, difference), words, "cpu")

    def hear(self, clips: Sequence[Clip]) -> list[list[Word]]:
        """The words of live clips, as soon as can be."""
        return [heard.result() for heard in self._batcher.submit_live(clips)]

    def transcribe(self, blocks: Iterable[NDArray[np.int16]]) -> Iterator[Utterance]:
        """The utterances of a recording, in order."""
        sentences = Sentences()
        for heard in self._hear_recording(blocks):
            yield from sentences.add(heard.result())
        yield from sentences.finish()

    def _hear_recording(self, blocks: Iterable[NDArray[np.int16]]) -> Iterator[Heard]:
        """Reading runs ahead of Whisper, far enough for batches to fill and no further."""
        ahead: deque[Heard] = deque()
        try:
            for clip in clips_of(blocks):
                ahead += self._batcher.submit_recorded([clip])
                while ahead and (len(ahead) > _CLIPS_AHEAD or ahead[0].done()):
                    yield ahead.popleft()
            while ahead:
                yield ahead.popleft()
        finally:
            # Nobody waits for the rest after an error or an interrupt.
            self._batcher.withdraw_recorded(ahead)
