from cdss.protocol.events import LONGEST_CASE_S, LONGEST_UTTERANCE_CHARACTERS
from cdss.protocol.facts import Utterance

WORDS_A_SECOND = 2.8


def estimated_end(start: float, text: str) -> float:
    return max(start, round(start + len(text.split()) / WORDS_A_SECOND, 1))


def check_times(start: float, end: float) -> None:
    if not (0 <= start <= LONGEST_CASE_S and 0 <= end <= LONGEST_CASE_S):
        raise ValueError(f"times are seconds from the start of the recording, from 0 to {LONGEST_CASE_S:,}")
    if end < start:
        raise ValueError(f"the end, {end:g} s, is before the start, {start:g} s")


def make_utterance(start: float, end: float | None, text: str) -> Utterance:
    """The same checks and tidying for a file's row and a posted one. Raises ValueError with the cause."""
    text = " ".join(text.split())
    end = estimated_end(start, text) if end is None else end
    if "\0" in text:
        raise ValueError("the text holds a null character")
    if len(text) > LONGEST_UTTERANCE_CHARACTERS:
        raise ValueError(f"the text is longer than the limit of {LONGEST_UTTERANCE_CHARACTERS:,} characters")
    check_times(start, end)
    return Utterance(start=start, end=end, text=text)
