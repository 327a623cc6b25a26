"""Fits a network of any recipe to labelled cases."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from recognition import hub
from recognition.training.corpus import Case, Row
from recognition.training.keywords import CLASSES, KeywordLists, word_vectors
from recognition.training.lessons import Draw, Lesson, Lessons, head_weights, loss_of, run, targets_of
from recognition.training.loop import optimise
from recognition.training.paper_runs import PaperRuns
from recognition.training.recipe import Recipe
from recognition.training.runs import RUN_TURNS, Runs, Said
from recognition.understanding.encoder import TextEncoder
from recognition.understanding.heads import Heads
from recognition.understanding.model import Tokeniser, assemble
from recognition.understanding.network import Network, best_device

OUT_OF_FOCUS = 0.25
# So many runs are shown without their sound, since a transcript has none.
UNHEARD = 0.15
# Word vectors are far larger than other weights, and each is seldom used, so they take this much longer steps.
WORD_RATE = 25


def lexicon_words(cases: Sequence[Case], recipe: Recipe) -> list[str]:
    return [] if recipe.text in ("pretrained", "none") else _lists(cases, recipe).common


def train(
    cases: Sequence[Case], heads: Heads, recipe: Recipe, checkpoint: Path | None = None
) -> tuple[Tokeniser, Network]:
    torch.manual_seed(recipe.seed)
    words, rows = lexicon_words(cases, recipe), [row for case in cases for row in case.rows]
    tokeniser, network = assemble(recipe, heads, words)
    shares = targets_of(rows, heads)[0].mean(0)
    _prime(network, words, shares)
    network.to(best_device())
    steps = math.ceil(recipe.epochs * len(rows) / (recipe.runs_per_step * RUN_TURNS))
    feed = Lessons(_drawer(cases, recipe), tokeniser, heads, steps, recipe.seed).feed(network.device)
    weights = label_weights(heads, shares, recipe).to(network.device)

    def loss(step: int) -> Tensor:
        return _loss(network, heads, feed(step), weights, recipe.perturbation)

    groups = rate_groups(network, recipe.encoder_rate, recipe.head_rate)
    optimise(network, loss, steps, recipe.head_rate, groups=groups, checkpoint=checkpoint)
    return tokeniser, network


def _lists(cases: Sequence[Case], recipe: Recipe) -> KeywordLists:
    return KeywordLists([row for case in cases for row in case.rows], recipe.keywords, recipe.keyword_threshold)


def _drawer(cases: Sequence[Case], recipe: Recipe) -> Draw:
    lists = _lists(cases, recipe)
    runs = Runs(cases) if recipe.augmentation == "speech" else PaperRuns(cases, lists, recipe)
    has_both = "none" not in (recipe.text, recipe.audio)

    def shown(row: Row, is_unheard: bool, random: Random, done: float) -> Row:
        if has_both and done < recipe.sound_first and row.sound is not None:
            return replace(row, text="")
        if recipe.activity_specific and done < 0.5 and random.random() < 0.5:
            row = lists.specific(row)
        return replace(row, sound=None) if has_both and is_unheard else row

    def one_run(random: Random, done: float) -> list[Said]:
        is_unheard = random.random() < UNHEARD
        return [(shown(row, is_unheard, random, done), pause) for row, pause in runs.draw(random)]

    return lambda random, done: [one_run(random, done) for _ in range(recipe.runs_per_step)]


def label_weights(heads: Heads, shares: Tensor, recipe: Recipe) -> Tensor:
    """Each label's weight in the loss where it is false, and where it is true. `shares` says how often it is true."""
    weights = head_weights(heads).repeat(2, 1)
    for head, columns in heads.columns.items():
        if recipe.focus and head not in recipe.focus:
            weights[:, columns] *= OUT_OF_FOCUS
        if recipe.balance == "weights" and head in CLASSES:
            weights[1, columns] *= (shares[columns].mean() / shares[columns].clamp(min=1e-3)).sqrt()
    return weights


def _loss(network: Network, heads: Heads, lesson: Lesson, by_truth: Tensor, perturbation: float) -> Tensor:
    """With a perturbation, this adds the batch's gradients, and gives the loss with its words nudged the worst way."""
    batch, targets, known = lesson
    weights = by_truth[0].lerp(by_truth[1], targets) * known
    if not (perturbation and network.encoder):
        return loss_of(run(network, batch), heads, targets, weights)
    vectors = network.encoder.words(batch.tokens).detach()
    probe = torch.zeros_like(vectors, requires_grad=True)
    torch.autograd.backward(loss_of(run(network, batch, probe), heads, targets, weights))
    assert probe.grad is not None
    nudge = perturbation * vectors.norm(dim=-1).mean() * functional.normalize(probe.grad, dim=-1, eps=1e-20)
    return loss_of(run(network, batch, nudge), heads, targets, weights)


@torch.no_grad()
def _prime(network: Network, words: Sequence[str], shares: Tensor) -> None:
    # Most labels are rare. Left to learn that, the first steps would wreck what was pretrained.
    for head in (network.by_turn, network.alone):
        head.bias.copy_(shares.logit(eps=0.003))
    if network.encoder and words:
        table = network.encoder.words.weight
        vectors = word_vectors(hub.fetch(network.design.base), words, table.shape[1])
        table[-len(words) :, : vectors.shape[1]] = vectors


def rate_groups(network: Network, encoder_rate: float, head_rate: float) -> list[dict[str, Any]] | None:
    """A pretrained encoder learns slowly, and its lower layers most slowly, so that they keep their general English."""
    if not (encoder := network.encoder):
        return None
    if not isinstance(encoder, TextEncoder):
        rest = [weight for weight in network.parameters() if weight is not encoder.words.weight]
        return [{"params": [encoder.words.weight], "lr": WORD_RATE * head_rate}, {"params": rest}]
    groups: list[dict[str, Any]] = [
        {"params": list(layer.parameters()), "lr": encoder_rate * 0.3 ** (1 - (depth + 1) / len(encoder.layers))}
        for depth, layer in enumerate(encoder.layers)
    ]
    named = dict(network.named_parameters())
    inputs = [weight for name, weight in named.items() if name.startswith(("encoder.norm", "echo"))]
    fresh = [weight for name, weight in named.items() if not name.startswith(("encoder.", "echo"))]
    return [*groups, {"params": inputs, "lr": encoder_rate}, {"params": fresh}]
