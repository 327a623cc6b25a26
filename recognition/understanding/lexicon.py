"""Whole words as tokens, for the encoders that are trained from word vectors. It also spots keywords."""

import re
from collections.abc import Sequence

from recognition.understanding.design import Spotting
from recognition.understanding.text import TURN_TOKENS, Tokens

UNKNOWN, NO_KEYWORD = 0, 1
_CONTRACTIONS = {
    "can't": "can not", "won't": "will not", "let's": "let us", "n't": " not", "'re": " are", "'m": " am",
    "'ll": " will", "'ve": " have", "'d": " would", "'s": " is",
}  # fmt: skip
_CONTRACTION = re.compile(f"(?:{'|'.join(_CONTRACTIONS)})\\b")


def words_of(spoken: str) -> list[str]:
    """With contractions written out, and no punctuation."""
    return re.findall(r"\w+", _CONTRACTION.sub(lambda found: _CONTRACTIONS[found[0]], spoken))


class Lexicon:
    def __init__(self, words: Sequence[str], spotting: Spotting) -> None:
        self.words, self._spotting = list(words), spotting
        self._tokens = {word: token for token, word in enumerate(words, NO_KEYWORD + 1)}

    def __len__(self) -> int:
        return NO_KEYWORD + 1 + len(self.words)

    def turns(self, spoken: str) -> list[Tokens]:
        """Any other word leaves a mark in its place, or is dropped."""
        tokens = [self._tokens.get(word, UNKNOWN) for word in words_of(spoken)]
        kept = [token for token in tokens if token != UNKNOWN or self._spotting == "mark"] or [NO_KEYWORD]
        return [tuple(kept[first : first + TURN_TOKENS]) for first in range(0, len(kept), TURN_TOKENS)]
