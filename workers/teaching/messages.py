"""What the teaching job and its child process say to each other."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from cdss.protocol.facts import Frozen, Phase, Understanding, Utterance
from cdss.teaching.learnt import VideoLearnt
from recognition.training.labelled import LabelledRow


class Film(Frozen):
    """A case's video, by its names in the encrypted storage: one upload, or else the camera's frames by second."""

    phases: list[tuple[float, Phase]]
    upload: str = ""
    offset_s: float = 0
    frames: dict[int, str] = {}


class Order(Frozen):
    folder: Path
    # The weights to start from, and those in use.
    start: Path
    current: Path
    # Both by the case's id. The child never sees the truth of a case that is kept apart.
    lessons: dict[str, list[LabelledRow]]
    apart: dict[str, list[Utterance]]
    # Of those lessons that have both video and phases.
    films: dict[str, Film]
    epochs: float | None


class Progress(Frozen):
    kind: Literal["progress"] = "progress"
    stage: str
    share: float


class Readings(Frozen):
    """What each model made of a case that was kept apart."""

    kind: Literal["readings"] = "readings"
    case: str
    current: list[Understanding]
    candidate: list[Understanding]


class Finished(Frozen):
    kind: Literal["finished"] = "finished"
    version: str
    phases: bool
    video: VideoLearnt | None


class Failed(Frozen):
    kind: Literal["failed"] = "failed"
    reason: str
    # Where in the code, without the exception's message.
    trace: str = ""


Message = Progress | Readings | Finished | Failed
MESSAGE: TypeAdapter[Message] = TypeAdapter(Annotated[Message, Field(discriminator="kind")])
