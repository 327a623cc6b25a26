"""Leaves whole hospitals or cases out, so that every case is also seen by a network that never met it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import torch
from torch import Tensor

from recognition.training.corpus import Case
from recognition.training.lessons import predict
from recognition.training.recipe import Recipe, UntrainableError
from recognition.training.wording import Rewriter, Style
from recognition.understanding.model import Tokeniser
from recognition.understanding.network import Network

ROUGH = Style(punctuation="loose", hesitation=0.05, mishearing=0.08, pronouns=None, apostrophes=True)


def settled(cases: Sequence[Case], recipe: Recipe) -> Recipe:
    """The recipe with its kind of fold decided. Raises UntrainableError if a fold would have nothing to teach."""
    groups = {case.group for case in cases}
    if recipe.leave_out:
        if not set(recipe.leave_out) < groups:
            raise UntrainableError(f"--leave-out takes some, and not all, of {', '.join(sorted(groups))}")
        return recipe
    hospitals = len(groups)
    recipe = replace(recipe, fold_by=recipe.fold_by or ("hospital" if hospitals >= recipe.folds else "case"))
    if (count := hospitals if recipe.fold_by == "hospital" else len(cases)) < recipe.folds:
        raise UntrainableError(
            f"{recipe.folds} folds by {recipe.fold_by} need {recipe.folds} {recipe.fold_by}s, and the files give "
            f"{count}. Add cases, or change --folds or --fold-by"
        )
    return recipe


def split(cases: Sequence[Case], recipe: Recipe) -> list[list[Case]]:
    count, keys = recipe.folds, [case.name if recipe.fold_by == "case" else case.group for case in cases]
    sizes = Counter(key for key, case in zip(keys, cases, strict=True) for _ in case.rows)
    fold_of = {key: rank % count for rank, (key, _) in enumerate(sizes.most_common())}
    return [[case for key, case in zip(keys, cases, strict=True) if fold_of[key] == fold] for fold in range(count)]


def left_out_logits(network: Network, tokeniser: Tokeniser, cases: Sequence[Case]) -> dict[str, Tensor]:
    """For each case, its logits as it is written and as a recogniser might write it."""
    rewriter, logits = Rewriter(row.text for case in cases for row in case.rows), {}
    for case in cases:
        random = Random(case.name)
        rough = [replace(row, text=row.heard or rewriter.rewrite(row.text, ROUGH, False, random)) for row in case.rows]
        logits[case.name] = torch.stack([predict(network, tokeniser, rows) for rows in (case.rows, rough)]).half()
    return logits
