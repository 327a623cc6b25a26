"""Turns each second of a case into what a watcher's networks read. Any sense may be missing in any second."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from cdss.protocol.facts import PHASES, Frozen, Understanding
from recognition import hub
from recognition.audio.decode import SAMPLE_RATE
from recognition.progress.speech_memory import ACTIVITIES, GROUPS, LONGEST_S, by_group
from recognition.understanding.excerpts import Samples
from recognition.understanding.sound import MFSC_64, spectrogram
from recognition.video.pictures import FROZEN_AFTER_S, Picture

IMAGE_ENCODER = "microsoft/resnet-18"
IMAGENET_MEAN, IMAGENET_SPREAD = torch.tensor([0.485, 0.456, 0.406]), torch.tensor([0.229, 0.224, 0.225])
# The paper's side of a picture, where it ran on a processor.
PAPER_SIDE = 64
SOUND_FRAMES = 48

# All that is remembered of a case, so that it can be stored between runs.
State = dict[str, Tensor]


class Moment(NamedTuple):
    """The picture at one second, the sound of the second before it, and the speech that ended in that."""

    picture: Picture | None = None
    sound: Samples | None = None
    heard: Sequence[Understanding] = ()


class Sensed(NamedTuple):
    """One sense over some seconds. Its values are zero where it was missing."""

    values: Tensor
    present: Tensor

    def only(self, kept: Tensor) -> "Sensed":
        return Sensed(self.values * kept.view(-1, *[1] * (self.values.dim() - 1)), self.present & kept)


Senses = Mapping[str, Sensed]


class Card(Frozen):
    """What a watcher is made of."""

    recipe: str
    phases: int = len(PHASES)
    # The shape of one second of each sense. Any but "picture" and "sound" is a row of signals from 0 to about 1.
    shapes: dict[str, tuple[int, ...]] = {}
    is_depth: bool = False
    # It gives an outlook only while it has one of these senses.
    leads: tuple[str, ...] = ()
    seed: int = 0

    @property
    def is_papers(self) -> bool:
        return self.recipe != "default"


@torch.no_grad()
def perceive(card: Card, state: State, moment: Moment, wanted: Sequence[str]) -> tuple[State, dict[str, Tensor]]:
    state, sensed = dict(state), {}
    picture = moment.picture
    if "picture" in wanted and picture and picture.is_depth == card.is_depth and _is_live(state, picture):
        pixels = torch.tensor(picture.pixels).permute(2, 0, 1)[None] / 255
        sensed["picture"] = functional.adaptive_avg_pool2d(pixels, PAPER_SIDE)[0] if card.is_papers else _seen(pixels)
    if "sound" in wanted and moment.sound is not None and len(moment.sound) == SAMPLE_RATE and moment.sound.any():
        sensed["sound"] = spectrogram(moment.sound, MFSC_64)[:SOUND_FRAMES]
    if "speech" in wanted and (moment.heard or "ticks" in state):
        sensed["speech"] = _speech(state, moment.heard)
    return state, {name: values.half() for name, values in sensed.items()}


def stacked(seconds: Sequence[Mapping[str, Tensor]], shapes: Mapping[str, tuple[int, ...]]) -> Senses:
    return {
        name: Sensed(
            torch.stack([second.get(name, nothing) for second in seconds]),
            torch.tensor([name in second for second in seconds]),
        )
        for name, shape in shapes.items()
        for nothing in [torch.zeros(shape, dtype=torch.half)]
    }


def _is_live(state: State, picture: Picture) -> bool:
    digest, same_s = state.get("still", torch.tensor([-1, 0])).tolist()
    same_s = same_s + 1 if digest == picture.digest else 0
    state["still"] = torch.tensor([picture.digest, same_s])
    return same_s < FROZEN_AFTER_S and not picture.is_dark


def _seen(pixels: Tensor) -> Tensor:
    """By quarters of the picture, since it matters where in the room things are."""
    maps = image_encoder()((pixels - IMAGENET_MEAN[:, None, None]) / IMAGENET_SPREAD[:, None, None]).last_hidden_state
    return functional.adaptive_avg_pool2d(maps, 2).flatten()


@cache
def image_encoder() -> nn.Module:
    # Imported late: it is slow, and only a site with a camera needs it.
    from transformers import ResNetForImageClassification
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()  # type: ignore[no-untyped-call]
    classifier = ResNetForImageClassification.from_pretrained(hub.fetch(IMAGE_ENCODER), use_safetensors=True)
    # With the channels last in memory, which is faster on a processor.
    return cast(nn.Module, classifier.resnet.to(memory_format=torch.channels_last)).eval()


def _speech(state: State, heard: Sequence[Understanding]) -> Tensor:
    """The activities spoken of in this second, the share of each group of items ticked, and speech's own outlook."""
    spoken = {each.activity for understanding in heard for each in understanding.activities}
    done = {claim.item for understanding in heard for claim in understanding.items if claim.state == "done"}
    state["ticks"] = torch.tensor([item in done for item in GROUPS["done"]]) | state.get("ticks", torch.tensor(False))
    if heard:
        outlook = heard[-1].outlook
        state["outlook"] = torch.tensor(
            [*(phase == outlook.phase for phase in PHASES), outlook.remaining_s / LONGEST_S]
        )
    activities = torch.tensor([float(activity in spoken) for activity in ACTIVITIES])
    return torch.cat([state["outlook"], by_group(state["ticks"].float()) / 10, activities])


def speech_outlooks(speech: Sensed) -> tuple[Tensor, Tensor]:
    """The phase and the time left that speech alone gave in each second."""
    return speech.values[:, : len(PHASES)].argmax(1), speech.values[:, len(PHASES), None].float() * LONGEST_S
