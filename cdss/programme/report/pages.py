"""Puts the report together."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from django.utils import timezone
from django.utils.dateformat import format as format_date

from cdss.cases.models import Case
from cdss.programme.digest import Digest, Outcome, how
from cdss.programme.report.columns import draw, lay_out
from cdss.programme.report.paper import BOTTOM, LEFT, LINE, MUTED, TOP, WARNING, WARNING_WASH, WASH, WIDTH, Paper
from cdss.programme.report.plot import plot
from cdss.programme.report.sections import OUTCOMES, sections_of
from cdss.programme.standing import UNJUDGED, Standing, standing_of
from cdss.programme.words import age_in_words, minutes, percent
from cdss.protocol.entries import Pause
from cdss.protocol.wording import UNTIMED
from cdss.review.models import Review
from cdss.review.state import review_of

CAUTIONS = {
    Standing.RUNNING: "This case is still running, so the report is not complete.",
    Standing.PROCESSING: "This case is still being recognised, so the report is not complete.",
    Standing.FAILED: "Some or all of the input could not be recognised. What is missing here may have been done.",
    Standing.EMPTY: "Nothing was heard or entered in this case. The report says nothing about the care given.",
    Standing.NO_ARRIVAL: "No arrival was heard or entered, so times count from the start of the recording.",
}
CHART_COPY = "This copy for the chart leaves out each drug and procedure that no person has confirmed."
KEY = "Not heard does not mean not done: only a reviewer says that. “Not certain” was offered and never confirmed."
MEANINGS: dict[Outcome, str] = {
    "heard": "Heard by the product",
    "confirmed": "Confirmed or entered by a person",
    "monitor": "Sent by a monitor",
}


def report_pdf(case: Case, for_chart: bool = False) -> bytes:
    """A patient's chart gets no unconfirmed drug or procedure, and none of the programme's own follow-ups."""
    # Asked first, so that work which ends meanwhile cannot make a partial report look whole.
    by_jobs = standing_of(case, Standing.RECORDED)
    case.refresh_from_db()
    digest, review = Digest(case), review_of(case)
    standing = digest.standing if by_jobs == Standing.RECORDED else by_jobs
    judged = standing not in UNJUDGED
    with TemporaryDirectory() as fonts:
        paper = Paper(Path(fonts))
        paper.set_title("Trauma resuscitation report")
        paper.set_lang("en")
        paper.add_page()
        y = _heading(paper, digest, review)
        y = _cautions(paper, [*_caveats(digest, standing), *[CHART_COPY] * for_chart], y)
        y = _figures(paper, digest, judged, y)
        pages = lay_out(paper, sections_of(digest, review, judged, for_chart), plot(paper, digest, y))
        for number, page in enumerate(pages, 1):
            if number > 1:
                paper.add_page()
            for placed in page:
                draw(paper, placed)
            _footer(paper, digest, f"Page {number} of {len(pages)}")
        return bytes(paper.output())


def _heading(paper: Paper, digest: Digest, review: Review) -> float:
    case, patient = digest.case, digest.chart.patient
    paper.put(LEFT, TOP, 110, "Trauma resuscitation report", size=16, bold=True)
    paper.put(LEFT + 110, TOP + 2.5, WIDTH - 110, Review.State(review.state).label, size=10, bold=True, align="R")
    start = _when(case.started_at + timedelta(seconds=digest.arrival or 0))
    began = f"{'Started' if digest.arrival is None else 'Arrived'} {start}"
    where = [began if digest.chart.timed else f"Dated {_when(case.started_at)}", case.bay.name if case.bay else ""]
    paper.put(LEFT, TOP + 9, 110, " · ".join(filter(None, [*where, digest.chart.protocol.name])))
    facts = []
    for name, words in (("age", age_in_words), ("weight", "{:g} kg".format)):
        known = patient.latest(name)
        said = f"{words(patient.number(name) or 0)} ({OUTCOMES[how(known)].lower()})" if known else "not heard"
        facts.append(f"{name.capitalize()}: {said}")
    paper.put(LEFT, TOP + 9 + LINE, 110, " · ".join(facts))
    if review.signed_at:
        paper.put(LEFT + 112, TOP + 9, WIDTH - 112, f"Signed by {review.signed_by}", align="R")
        paper.put(LEFT + 112, TOP + 9 + LINE, WIDTH - 112, _when(review.signed_at), align="R")
    return TOP + 20


def _caveats(digest: Digest, standing: Standing) -> Iterator[str]:
    if digest.case.sample:
        yield "This is a demonstration with an invented patient."
    if not digest.chart.timed:
        yield from textwrap.wrap(UNTIMED, 110)
        yield from [CAUTIONS[standing]] if standing in (Standing.PROCESSING, Standing.FAILED) else []
        return
    if standing in CAUTIONS:
        yield CAUTIONS[standing]
    if digest.arrival is None and standing not in (Standing.NO_ARRIVAL, Standing.EMPTY):
        yield CAUTIONS[Standing.NO_ARRIVAL]
    if digest.arrival_source == "inferred":
        yield "The arrival itself was not heard. Times count from the first care given, so they may be too short."
    if standing == Standing.RECORDED and "departure" not in digest.phases:
        stops = minutes(digest.since_arrival(digest.length) or 0)
        yield f"The record stops at {stops}, with no departure. What is missing here may have been done later."
    if standing == Standing.RECORDED and digest.case.live and not digest.chart.record.heard:
        yield "No speech was recorded. The report holds only what was entered by hand or sent by a monitor."
    elif any(pause.fact.paused and not pause.fact.after_silence for pause in digest.chart.record.of(Pause)):
        yield "The recording was paused for a time, in which nothing could be heard."
    if digest.case.silent:
        yield "Silent mode: alerts were recorded, and not shown to the team."


def _cautions(paper: Paper, sentences: list[str], y: float) -> float:
    if not sentences:
        return y
    height = LINE * len(sentences) + 3
    paper.box(LEFT, y, WIDTH, height, WARNING_WASH)
    paper.box(LEFT, y, 1.2, height, WARNING)
    for number, sentence in enumerate(sentences):
        paper.put(LEFT + 4, y + 1.5 + number * LINE, WIDTH - 6, sentence, bold=True)
    return y + height + 2.5


def _figures(paper: Paper, digest: Digest, judged: bool, y: float) -> float:
    figures = [*_headline(digest, judged)]
    width = (WIDTH + 2.5) / len(figures)
    for number, (title, figure, note) in enumerate(figures):
        x = LEFT + number * width
        paper.box(x, y, width - 2.5, 17, WASH)
        paper.put(x + 2.5, y + 1.2, width - 6, title, size=7.5, colour=MUTED)
        paper.put(x + 2.5, y + 4.8, width - 6, figure if judged else "Not known", size=13, bold=True)
        paper.put(x + 2.5, y + 12, width - 6, note if judged else "", size=7, colour=MUTED)
    return y + 20


def _headline(digest: Digest, judged: bool) -> Iterator[tuple[str, str, str]]:
    (done, applying), outcomes = digest.completion, list(digest.outcomes.values())
    yield "Checklist items done", f"{done} of {applying}", _counted(outcomes, MEANINGS)
    left = digest.steps.get("departure")
    stay = digest.since_arrival(left.time) if left else None
    if digest.chart.timed:
        yield "Arrival to departure", "Not heard" if stay is None else minutes(stay), OUTCOMES[left.how] if left else ""
    severities = [each.alert.rule.severity for each in digest.alerts if each.stands]
    yield "Alerts", str(len(severities)), _counted(severities, ("critical", "warning", "quiet"))
    if not digest.chart.timed:
        return
    orders = digest.orders
    share = f"{orders.acknowledged} of {orders.given} ({percent(orders.acknowledged / (orders.given or 1))})"
    note = f"{orders.only_done} more done with no reply heard" if orders.only_done else ""
    yield "Orders acknowledged", share if orders.given else "No orders heard", note


def _counted(found: Sequence[str], kinds: Iterable[str]) -> str:
    return ", ".join(f"{found.count(kind)} {kind}" for kind in kinds if kind in found)


def _footer(paper: Paper, digest: Digest, page: str) -> None:
    small = partial(paper.put, size=7, colour=MUTED)
    paper.stroke([(LEFT, BOTTOM + 2), (LEFT + WIDTH, BOTTOM + 2)])
    for x, (source, meaning) in zip((0, 34, 82), MEANINGS.items(), strict=True):
        paper.mark(LEFT + x + 1, BOTTOM + 4.8, source, 0.8)
        small(LEFT + x + 3.5, BOTTOM + 3, 45, meaning)
    zero = (
        "the recording's start" if digest.arrival is None else f"arrival, at {minutes(digest.arrival)} of the recording"
    )
    small(LEFT, BOTTOM + 3, WIDTH, f"Times are m:ss from {zero}." if digest.chart.timed else "", align="R")
    small(LEFT, BOTTOM + 6.5, WIDTH, KEY)
    small(LEFT, BOTTOM + 10, WIDTH, f"Case {digest.case.pk} · Made {_when(timezone.now())}")
    small(LEFT, BOTTOM + 10, WIDTH, page, align="R")


def _when(moment: datetime) -> str:
    return format_date(timezone.localtime(moment), "j M Y, H:i T")
