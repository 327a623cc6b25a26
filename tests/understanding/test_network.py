import copy
from dataclasses import replace

import pytest
import torch

from recognition import hub
from recognition.training.recipe import RECIPES, Recipe
from recognition.understanding.batch import Turn, pack
from recognition.understanding.claims import tick_bar
from recognition.understanding.context import HISTORY, History
from recognition.understanding.encoder import TextEncoder
from recognition.understanding.heads import Heads
from recognition.understanding.linear import IntegerLinear
from recognition.understanding.network import Network
from recognition.understanding.sound import BANDS
from recognition.understanding.text import Vocabulary
from recognition.understanding.weights import compress, restore

HEADS = Heads({"done": ["airway", "pupils"]})


@pytest.fixture(scope="module")
def base():
    return hub.fetch(Recipe.base)


@pytest.fixture(scope="module")
def turns(base):
    texts = ["breath sounds?", "equal", "equal, okay", "somebody get the door please " * 12] * 3
    return [Turn(Vocabulary(base).turns(text)[0], 1.5) for text in texts]


@torch.no_grad()
def test_the_encoder_computes_what_the_public_model_does(base, turns):
    from transformers import BertModel

    batch = pack([turns[:2]])
    ours = TextEncoder(base).eval()(batch, 0).values
    public = BertModel.from_pretrained(base)
    theirs = torch.cat([public(torch.tensor([turn.tokens])).last_hidden_state[0] for turn in turns[:2]])
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)


MIXED = Recipe(text="convolution", audio="conformer", fusion="attention", context="attention")


@pytest.mark.parametrize("recipe", [*RECIPES.values(), MIXED], ids=[*RECIPES, "mixed"])
@torch.no_grad()
def test_a_packed_run_as_in_training_equals_one_turn_at_a_time(turns, recipe):
    """So no part looks ahead, at padding or into a neighbouring turn."""
    network, turns = Network(replace(recipe, size=0.2), HEADS, 30_000).eval(), turns[:6]
    if recipe.readout == "words":
        network.echo.normal_(std=0.05)
    if bands := BANDS.get(recipe.audio):
        sounds = [torch.randn(frames, bands.number).half() if frames else None for frames in (1, 31, 0, 700, 90, 4)]
        turns = [turn._replace(sound=sound) for turn, sound in zip(turns, sounds, strict=True)]
    memory, singly = None, []
    for index, turn in enumerate(turns):
        logits, _, memory = network(pack([[turn]], [earlier.tokens for earlier in turns[:index]]), memory)
        singly.append(logits[0, 0])
    torch.testing.assert_close(network(pack([turns[::-1], turns])).logits[1], torch.stack(singly), atol=1e-4, rtol=0)


@torch.no_grad()
def test_the_history_has_a_fixed_size():
    history, turns = History(8), torch.randn(1, HISTORY + 20, 8)
    _, memory = history(turns[:, :-1], None)
    assert memory.shape[1] == HISTORY
    torch.testing.assert_close(history(turns[:, -1:], memory)[0], history(turns, None)[0][:, -1:])


@torch.no_grad()
def test_stored_differences_give_back_most_of_what_was_learnt():
    restored = Network(Recipe(), HEADS, 0)
    trained = copy.deepcopy(restored)
    for weight in trained.parameters():
        weight += weight.requires_grad * 0.01 * torch.randn_like(weight)
    restore(restored, compress(trained))
    for ours, theirs in zip(restored.parameters(), trained.parameters(), strict=True):
        assert (ours - theirs).square().mean().sqrt() < 0.0015


@torch.no_grad()
def test_integer_layers_are_close_and_ignore_the_other_tokens():
    torch.manual_seed(0)
    linear, values = torch.nn.Linear(64, 32), torch.randn(1, 5, 64)
    values[0, 4] *= 100
    result = IntegerLinear(linear)(values)
    torch.testing.assert_close(result[:, :4], linear(values)[:, :4], atol=0.03, rtol=0)
    assert torch.equal(result[:, :2], IntegerLinear(linear)(values[:, :2]))


def test_ticks_need_more_until_the_talk_is_surely_an_examination():
    best_so_far = torch.tensor([[0.99, 0.7, 0.0], [0.99, 0.7, 0.95]])
    assert tick_bar(0.6, best_so_far).tolist() == pytest.approx([0.85, 0.6])
