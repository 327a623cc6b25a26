"""Turns of several cases are encoded in one pass. No GPU runs here, so its half precision is tried on the processor."""

import time
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy

import pytest
import torch

from recognition import hub
from recognition.errors import GpuMemoryError
from recognition.understanding.design import Design
from recognition.understanding.encoder import TextEncoder
from recognition.understanding.linear import HalfLinear, IntegerLinear
from recognition.understanding.together import Together


@pytest.fixture(scope="module")
def base():
    encoder = TextEncoder(hub.fetch(Design.base)).eval().requires_grad_(False)
    encoder.layers = encoder.layers[:1]
    return encoder


@pytest.fixture
def turns(base):
    generator = torch.Generator().manual_seed(0)
    return [torch.randn(1, length, base.width, generator=generator) for length in (3, 82, 17, 41, 2)]


def watched(together, most=100):
    """The size of each batch that is tried. One of more than `most` turns does not fit."""
    sizes, read_apart = [], together.encoder.read_apart

    def read(batch):
        sizes.append(len(batch))
        if len(batch) > most:
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 20.00 MiB")
        return read_apart(batch)

    together.encoder.read_apart = read
    return sizes


@pytest.mark.parametrize(("form", "batches"), [(IntegerLinear, [5]), (HalfLinear, [5]), (None, [1] * 5)])
def test_turns_that_wait_go_together_and_come_out_exactly_as_alone(base, turns, form, batches):
    together = Together(deepcopy(base), form)
    alone = [together.read([turn])[0] for turn in turns]
    sizes = watched(together)
    with ThreadPoolExecutor(len(turns)) as pool:
        with together._in_use:
            futures = [pool.submit(together.read, [turn]) for turn in turns]
            while len(together._waiting) < len(turns):
                time.sleep(0.01)
        shared = [future.result()[0] for future in futures]
    assert sizes == batches and all(map(torch.equal, shared, alone))
    assert torch.cosine_similarity(torch.cat(shared), torch.cat(list(base.read_apart(turns)))).min() > 0.99


def test_a_batch_too_large_for_the_gpu_is_tried_again_smaller(base, turns):
    together = Together(deepcopy(base), IntegerLinear)
    whole, sizes = together.read(turns), watched(together, most=2)
    assert all(map(torch.equal, together.read(turns), whole)) and sizes == [5, 2, 2, 1]


def test_a_gpu_with_no_room_at_all_says_so(base, turns):
    together = Together(deepcopy(base), IntegerLinear)
    watched(together, most=0)
    with pytest.raises(GpuMemoryError, match="ran out of memory"):
        together.read(turns)
