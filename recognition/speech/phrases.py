"""How likely a trauma team is to say these words: a trigram model, for choosing among Whisper's alternatives."""

import math
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path

from safetensors.numpy import load_file

SHIPPED = Path(__file__).parent.parent / "weights" / "phrases.safetensors"
ORDER = 3

_UNKNOWN_WORD = 1 / 20_000
_SITE_WORD = 1 / 1_000
_WORD = re.compile(r"[a-z][a-z0-9']*|\d[\d.]*")
_NUMBER = re.compile(
    r"\d.*|zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|hundred|thousand"
    r"|(thir|four?|for|fif|six|seven|eigh|nine)(teen|ty)"
)

Gram = tuple[str, ...]


class Phrases:
    def __init__(self, site_words: Sequence[str] = (), path: Path = SHIPPED) -> None:
        tables = load_file(path)
        self._own, self._left_over = (
            dict(zip(tables[f"{name}.keys"].tolist(), tables[f"{name}.chances"].tolist(), strict=True))
            for name in ("own", "left_over")
        )
        self._site_words = {word for phrase in site_words for word in _words(phrase)}
        self.version = f"{zlib.crc32(path.read_bytes()):08x}"

    def log_chance(self, text: str) -> float:
        return sum(math.log(self._chance(gram)) for gram in grams_of(text))

    def _chance(self, gram: Gram) -> float:
        chance = _UNKNOWN_WORD
        for first in reversed(range(ORDER)):
            chance = self._own.get(key_of(gram[first:]), 0) + self._left_over.get(key_of(gram[first:-1]), 1) * chance
        return max(chance, _SITE_WORD) if gram[-1] in self._site_words else chance


def grams_of(text: str) -> Iterator[Gram]:
    words = [*"<" * (ORDER - 1), *_words(text), ">"]
    return (tuple(words[first : first + ORDER]) for first in range(len(words) - ORDER + 1))


def key_of(gram: Gram) -> int:
    return zlib.crc32(" ".join(gram).encode())


def _words(text: str) -> list[str]:
    """Every number is the same word, so that a usual reading is never preferred to the one that was heard."""
    words = ["#" if _NUMBER.fullmatch(word) else word for word in _WORD.findall(text.lower())]
    return [word for word, last in zip(words, ["", *words], strict=False) if not word == last == "#"]
