"""How loud a case is, ten times a second. Each recording's levels are kept in a file that grows with it."""

from math import ceil

import numpy as np
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from numpy.typing import NDArray

from cdss.cases.actions.log import locked
from cdss.cases.files import sound
from cdss.cases.files.storage import case_file
from cdss.cases.models import Case, Recording
from cdss.review.media.stretches import blank, stretches_of
from cdss.review.media.track import with_sound

LEVELS_A_SECOND = 10
SAMPLES_A_LEVEL = sound.SAMPLE_RATE // LEVELS_A_SECOND
LEVELS_A_READ = 600


def waveform(case: Case) -> NDArray[np.uint8]:
    """The square root of each peak, from 0 to 255, so that a far voice shows beside a near one."""
    placed = [(round(each.start_s * LEVELS_A_SECOND), levels_of(case, each)) for each in with_sound(case)]
    whole = np.zeros(max((first + len(levels) for first, levels in placed), default=0), np.uint8)
    for first, levels in placed:
        part = whole[first : first + len(levels)]
        np.maximum(part, levels, out=part)
    blank(whole, 0, LEVELS_A_SECOND, stretches_of(case))
    return whole


def levels_of(case: Case, recording: Recording) -> NDArray[np.uint8]:
    known = _stored(recording)
    starts = range(len(known), ceil(round(recording.length_s * LEVELS_A_SECOND, 6)), LEVELS_A_READ)
    levels = np.concatenate([known, *(_measure(recording, first) for first in starts)])
    if len(levels) > len(known):
        with locked(case.pk) as latest:
            # Sound that was redacted or deleted in the meantime must leave no trace here.
            if latest.revision == case.revision and default_storage.exists(sound.name_of(recording)):
                default_storage.save(_name(recording), ContentFile(levels.tobytes()))
    return levels


def forget_levels(recording: Recording) -> None:
    default_storage.delete(_name(recording))


def _stored(recording: Recording) -> NDArray[np.uint8]:
    try:
        with default_storage.open(_name(recording)) as file:
            return np.frombuffer(file.read(), np.uint8)
    except FileNotFoundError:
        return np.zeros(0, np.uint8)


def _measure(recording: Recording, first: int) -> NDArray[np.uint8]:
    samples = sound.read(recording, first * SAMPLES_A_LEVEL, (first + LEVELS_A_READ) * SAMPLES_A_LEVEL)
    peaks = np.abs(samples.reshape(-1, SAMPLES_A_LEVEL).astype(np.int32)).max(axis=1, initial=0)
    return np.asarray(np.sqrt(peaks / 2**15) * 255, np.uint8)


def _name(recording: Recording) -> str:
    return case_file(recording.case_id, f"{recording.pk}.levels")
