"""Intentions in MultiCAT's real team speech (Pyarelal and others, 2025, CC BY 4.0), with whole teams left out."""

import csv
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score
from sklearn.pipeline import make_pipeline

from cdss.protocol.facts import Intention, Utterance
from recognition.training.corpus import Case, heads_of, make_cases
from recognition.training.labelled import LabelledRow
from recognition.training.lessons import predict
from recognition.training.recipe import Recipe
from recognition.training.trainer import train

# From its dialogue acts to our intentions. The first that shares a tag with the row decides.
TAGS: dict[Intention, str] = {
    "CL": "br bu",
    "DIR": "co cs",
    "Q": "qy qw qr qrr qo",
    "RS": "na ng nd no ar arp am",
    "ACK": "aa aap b bk ba m ft",
    "RP": "s",
}
EVERY = 4


def split(table: Path) -> tuple[list[Case], list[Case]]:
    """The trials to train on, and those of every fourth team. No speaker is in both."""
    trials: dict[str, list[dict[str, str]]] = defaultdict(list)
    with table.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            trials[row["trial"]].append(row)
    labelled = {name: rows for name, rows in trials.items() if any(row["dialogue_act"] for row in rows)}
    teams: list[set[str]] = []
    for speakers in ({row["speaker"] for row in rows} for rows in labelled.values()):
        teams = [team for team in teams if not team & speakers] + [speakers.union(*(t for t in teams if t & speakers))]
    unseen = set().union(*teams[::EVERY])
    cases = make_cases({name: [_row(row) for row in rows if row["text"].strip()] for name, rows in labelled.items()})
    left_out = [case for case in cases if labelled[case.name][0]["speaker"] in unseen]
    return [case for case in cases if case not in left_out], left_out


def _row(row: dict[str, str]) -> LabelledRow:
    tags = set(re.findall(r"[a-z]+", row["dialogue_act"]))
    intention = next((name for name, its in TAGS.items() if tags.intersection(its.split())), None)
    # The bars part one act from the next, so they are labels and not speech.
    utterance = Utterance(start=float(row["start"]), end=float(row["end"]), text=row["text"].replace("|", " "))
    return LabelledRow(utterance, intention=intention)


def baselines(known: Sequence[Case], unseen: Sequence[Case]) -> dict[str, Sequence[float]]:
    models = {
        "always the commonest": DummyClassifier(),
        "TF-IDF": make_pipeline(
            TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"[\w']+|\?", sublinear_tf=True),
            LogisticRegression(C=10, max_iter=1000),
        ),
    }
    (texts, truths), (new_texts, _) = _examples(known), _examples(unseen)
    return {name: _scores(unseen, model.fit(texts, truths).predict(new_texts)) for name, model in models.items()}


def score(known: Sequence[Case], unseen: Sequence[Case], recipe: Recipe) -> Sequence[float]:
    heads = heads_of(known)
    tokeniser, network = train(known, heads, recipe)
    guesses = [
        heads.labels["intention"][int(logits[heads.columns["intention"]].argmax())]
        for case in unseen
        for row, logits in zip(case.rows, predict(network, tokeniser, case.rows), strict=True)
        if row.of("intention")
    ]
    return _scores(unseen, guesses)


def _examples(cases: Sequence[Case]) -> tuple[list[str], list[str]]:
    rows = [row for case in cases for row in case.rows if row.of("intention")]
    return [row.text for row in rows], [row.of("intention")[0] for row in rows]


def _scores(cases: Sequence[Case], guesses: Sequence[str]) -> Sequence[float]:
    _, truths = _examples(cases)
    return accuracy_score(truths, guesses), f1_score(truths, guesses, average="macro")
