"""What a model learnt beside its ticks and labels."""

from typing_extensions import TypedDict


class VideoLearnt(TypedDict):
    """How often the phase was right with video and by speech alone, in cases that were left out in turn."""

    cases: int
    kept: bool
    with_video: float | None
    speech_alone: float | None
    problem: str


class Learnt(TypedDict):
    # The site's own items that it has shown that it ticks, and those that stay marked "by hand".
    items: list[str]
    unproven_items: list[str]
    phases: bool
    video: VideoLearnt | None
