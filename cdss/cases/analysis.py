"""A stored case's analysis, with what stands between it and being complete."""

from typing import Any

from cdss.cases.models import Case, Job
from cdss.cases.reading import clock, fold
from cdss.cases.silent_mode import withholds_alerts
from cdss.protocol.result import result_of


def analysis_of(case: Case) -> dict[str, Any]:
    # Asked first: work that finishes in between then shows as pending, never as a complete but stale result.
    jobs = list(case.jobs.filter(queue__in=Job.RECOGNITION))
    case.refresh_from_db()
    recordings = {recording.pk: recording for recording in case.recordings.defer("state")}
    problems = [f"{recording.name}: {recording.problem}" for recording in recordings.values() if recording.problem]
    problems += [
        f"{recordings[job.subject].name}: {job.error}" if job.subject in recordings else job.error
        for job in jobs
        if job.error
    ]
    folded = fold(case)
    result = result_of(folded.chart, clock(case, folded))
    return result | {
        "alerts": [] if withholds_alerts(case) else result["alerts"],
        "pending": any(job.due_at for job in jobs),
        "problems": problems,
        "models": case.model_versions,
    }
