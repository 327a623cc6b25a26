"""Finds the cases in which some words were said, and the line that shows it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import groupby
from operator import or_
from uuid import UUID

from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL
from typing_extensions import TypedDict

from cdss.cases.errors import RefusedError
from cdss.cases.models import Utterance
from cdss.programme.index import tokens
from cdss.programme.models import Summary, Words

LONGEST_SEARCH, MOST_WORDS = 200, 20
# A shorter word would begin too many others.
PREFIX_FROM = 3
WORDS_BEFORE, WORDS_AFTER = 10, 20


class Piece(TypedDict):
    text: str
    matches: bool


class Excerpt(TypedDict):
    time: float
    # If not, the time only finds the words in the review page.
    timed: bool
    pieces: list[Piece]


@dataclass(frozen=True)
class Term:
    """Words in a row. They hold only letters and digits, so neither database can read them as its own syntax."""

    words: tuple[str, ...]
    is_prefix: bool

    @property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(r"\b" + r"\s+".join(self.words) + (r"\w*" if self.is_prefix else r"\b"))


class Search:
    """Every word must have been said. Words in quotation marks must be exact and in a row."""

    def __init__(self, typed: str) -> None:
        if len(typed) > LONGEST_SEARCH:
            raise RefusedError(f"a search is at most {LONGEST_SEARCH} characters long")
        self._terms = []
        for quoted, bare in re.findall(r'["“”]([^"“”]*)["“”]|([^\s"“”]+)', typed):
            if words := tuple(tokens(quoted or bare)):
                self._terms.append(Term(words, bool(bare) and words[-1].isalpha() and len(words[-1]) >= PREFIX_FROM))
        if sum(len(term.words) for term in self._terms) > MOST_WORDS:
            raise RefusedError(f"a search has at most {MOST_WORDS} words")
        self._patterns = [term.pattern for term in self._terms]

    def among(self, summaries: QuerySet[Summary]) -> QuerySet[Summary]:
        if not self._terms:
            return summaries.none()
        if connection.vendor == "postgresql":
            sql = "SELECT summary_id FROM programme_words WHERE vector @@ to_tsquery('simple', %s)"
            query = " & ".join(f"({' <-> '.join(term.words)}{':*' * term.is_prefix})" for term in self._terms)
        else:
            sql = "SELECT rowid FROM programme_search WHERE programme_search MATCH %s"
            query = " ".join(f'"{" ".join(term.words)}"{"*" * term.is_prefix}' for term in self._terms)
        return summaries.filter(pk__in=RawSQL(sql, [query]))

    def excerpts(self, summaries: Sequence[Summary]) -> dict[UUID, Excerpt]:
        """For each case, the first utterance with the most of the words."""
        indexed = Words.objects.filter(summary__in=summaries).values_list("summary__case", "numbers", "text")
        best = [Q(case=case, number=numbers[self._best_line(text)]) for case, numbers, text in indexed if numbers]
        spoken = (
            Utterance.objects.filter(reduce(or_, best, Q(pk__in=[])))
            .order_by()
            .values_list("case", "start", "text", "recording__timed")
        )
        return {
            case: {"time": start, "timed": timed is not False, "pieces": self._pieces(text)}
            for case, start, text, timed in spoken
        }

    def _best_line(self, text: str) -> int:
        found: dict[int, set[int]] = {}
        for number, pattern in enumerate(self._patterns):
            line, position = 0, 0
            for match in pattern.finditer(text):
                line, position = line + text.count("\n", position, match.start()), match.start()
                found.setdefault(line, set()).add(number)
        return min(found, key=lambda line: (-len(found[line]), line), default=0)

    def _pieces(self, text: str) -> list[Piece]:
        said = text.split()
        folded = [" ".join(tokens(word)) for word in said]
        whole, start, marked = " ".join(folded), 0, []
        spans = [match.span() for pattern in self._patterns for match in pattern.finditer(whole)]
        for word, form in zip(said, folded, strict=True):
            marked.append((word, any(left < start + len(form) and start < right for left, right in spans)))
            start += len(form) + 1
        runs = groupby(_around_first(marked), key=lambda pair: pair[1])
        return [{"text": " ".join(word for word, _ in run), "matches": matches} for matches, run in runs]


def _around_first(marked: list[tuple[str, bool]]) -> list[tuple[str, bool]]:
    first = next((number for number, (_, matches) in enumerate(marked) if matches), 0)
    start, end, gap = max(first - WORDS_BEFORE, 0), first + WORDS_AFTER, [("…", False)]
    return gap * (start > 0) + marked[start:end] + gap * (end < len(marked))
