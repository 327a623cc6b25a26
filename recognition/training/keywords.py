"""Chooses the words that an encoder knows, and gives them their first vectors."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from recognition.training.corpus import Label, Row
from recognition.training.recipe import Keywords
from recognition.understanding.encoder import TextEncoder
from recognition.understanding.lexicon import words_of
from recognition.understanding.text import Vocabulary

CLASSES = ("activity", "stage")
FEWEST_USES = 2
# Stands for a word that was taken out. No lexicon has it.
BLANK = "_"


class KeywordLists:
    """One list for each activity and each stage."""

    def __init__(self, rows: Sequence[Row], method: Keywords, threshold: float) -> None:
        uses = Counter(word for row in rows for word in words_of(row.text) if word != BLANK)
        usual = {word for word, count in uses.items() if count >= FEWEST_USES}
        self._lists = {
            label: {word for word, score in its.items() if score >= threshold} & usual
            for label, its in scores(rows, "frequency" if method == "frequency" else "sensitivity").items()
        }
        self.common = sorted(usual if method == "all" else set().union(*self._lists.values()))

    def specific(self, row: Row) -> Row:
        """The row with only the keywords of its own activities and stages."""
        if not (own := self._own(row, CLASSES)):
            return row
        return replace(row, text=" ".join(word if word in own else BLANK for word in words_of(row.text)))

    def stands_alone(self, row: Row) -> bool:
        """A row with a keyword of its own activity is taken to need no context."""
        return not self._own(row, ["activity"]).isdisjoint(words_of(row.text))

    def _own(self, row: Row, heads: Iterable[str]) -> set[str]:
        return set().union(*(self._lists.get((head, name), ()) for head in heads for name in row.of(head)))


def scores(rows: Sequence[Row], method: Keywords) -> dict[Label, dict[str, float]]:
    """Frequency is a word's share of a class's words. Sensitivity is that times the class's share of its uses."""
    in_class: dict[Label, Counter[str]] = defaultdict(Counter)
    in_head: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        words = words_of(row.text)
        for head, name in (label for label in row.labels if label[0] in CLASSES):
            in_class[head, name].update(words)
            in_head[head].update(words)
    found = {}
    for label, counts in in_class.items():
        total, uses = counts.total(), in_head[label[0]] if method == "sensitivity" else counts
        found[label] = {word: count / total * count / uses[word] for word, count in counts.items()}
    return found


def word_vectors(base: Path, words: Sequence[str], width: int) -> Tensor:
    """In place of word2vec and GloVe: the mean of each word's pieces in the base's table, on its main axes."""
    vocabulary, table = Vocabulary(base), TextEncoder(base).words.weight
    vectors = torch.stack([table[list(vocabulary.turns(word)[0][1:-1])].mean(0) for word in words]).nan_to_num()
    vectors -= vectors.mean(0)
    axes = torch.linalg.svd(vectors, full_matrices=False).Vh[:width]
    return torch.nn.functional.normalize(vectors @ axes.T) * math.sqrt(width)
