"""Measures each signed-off case once, and keeps the figures for each model up to date."""

import hashlib
import re
from contextlib import suppress

from cdss.cases.actions.log import locked
from cdss.cases.models import Case
from cdss.cases.reading import fold_as_seen
from cdss.protocol.events import Heard, Watched
from cdss.teaching import examples
from cdss.teaching.models import Accuracy, Example
from cdss.teaching.scoring import judge, packed, scores_of, truth_of, unpacked, words_as_heard
from recognition.training.provenance import fingerprint

# A model's figures rest on its latest cases, so that their cost has a bound.
MOST_MEASURED = 500
# Among the versions that a case lists, a speech model's is its name.
TEXT_VERSION = re.compile(r"[0-9a-f]{12}")


def measure(case: Case) -> None:
    """`case` carries its review as it stood before the log is read, so a change meanwhile is measured again."""
    seq, truth = case.review.signed_seq, truth_of(case)
    machine = [event for event in fold_as_seen(case).events if isinstance(event.body, Heard | Watched)]
    measured = {
        "seq": seq,
        "version": next(filter(TEXT_VERSION.match, case.model_versions), "") if truth.lines else "",
        "corrected": any(event.afterwards for event in truth.chart.record.entries),
        "counts": packed(judge(truth, machine)) if truth.lines else [],
    }
    with suppress(Case.DoesNotExist), locked(case.pk):
        example, _ = Example.objects.update_or_create(case=case, defaults=measured)
        example.erased |= case.utterances.filter(erased=True).exists() or case.events.filter(kind="redact").exists()
        if truth.lines and not example.erased:
            example.fingerprint = fingerprint(utterance.text for utterance in words_as_heard(case))
            example.apart = examples.goes_apart(example.fingerprint) if example.apart is None else example.apart
        example.save()


def refresh_accuracy() -> None:
    versions = set(examples.signed_off().exclude(version="").order_by().values_list("version", flat=True).distinct())
    Accuracy.objects.exclude(version__in=versions).delete()
    for version in versions:
        latest = examples.signed_off().filter(version=version)[:MOST_MEASURED]
        digest = hashlib.sha256(repr(list(latest.values_list("pk", "seq"))).encode()).hexdigest()
        if Accuracy.objects.filter(version=version, digest=digest).exists():
            continue
        if rows := list(latest.values_list("counts", "corrected", "case__started_at")):
            counts, corrected, times = zip(*rows, strict=True)
            scores = scores_of([unpacked(each) for each in counts])
            Accuracy(version, digest, sum(corrected), min(times), max(times), scores).save()
