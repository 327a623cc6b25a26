"""Lines a recording's pictures, sound and speech up by the second, and runs a watcher over them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import count, takewhile, zip_longest
from math import ceil

from cdss.protocol.facts import Outlook, Understanding
from recognition.audio.decode import Sound
from recognition.errors import UnreadableFileError
from recognition.files import Openable
from recognition.progress.senses import Moment, State
from recognition.progress.watcher import Watcher
from recognition.understanding.excerpts import Samples, excerpts
from recognition.video.decode import Video, has_picture
from recognition.video.pictures import Picture

# When each utterance ended, and what was made of it.
Speech = Iterable[tuple[float, Understanding]]


def moments_of(
    pictures: Iterable[Picture | None], sounds: Iterable[Samples | None], speech: Speech, first: int = 0
) -> Iterator[Moment]:
    """One for each second from `first`, for as long as there are pictures or sounds."""
    heard = defaultdict(list)
    for end, understanding in speech:
        heard[max(ceil(end), first)].append(understanding)
    for second, (picture, sound) in enumerate(zip_longest(pictures, sounds), first):
        yield Moment(picture, sound, heard.get(second, ()))


def tracks_of(source: Openable, senses: Collection[str]) -> tuple[Iterable[Picture | None], Iterable[Samples | None]]:
    """Only the tracks that `senses` names are decoded."""
    pictures = Video(source).pictures() if "picture" in senses and has_picture(source) else ()
    return pictures, _sounds(source) if "sound" in senses else ()


def moments_of_file(source: Openable, speech: Speech) -> Iterator[Moment]:
    return moments_of(*tracks_of(source, ("picture", "sound")), speech)


def _sounds(source: Openable) -> Iterator[Samples | None]:
    yield None
    # Whoever transcribes the file says what is wrong with its sound.
    with suppress(UnreadableFileError):
        yield from takewhile(len, excerpts(Sound(source).blocks(), ((second, second + 1) for second in count())))


def watch_file(watcher: Watcher, source: Openable, speech: Speech) -> Iterator[tuple[int, Outlook]]:
    state: State = {}
    for second, moment in enumerate(moments_of(*tracks_of(source, watcher.card.shapes), speech)):
        state, outlook = watcher.step(state, moment)
        if outlook:
            yield second, outlook
