"""The whole site's metrics, read from the database, so that any web process gives the same answer."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from cdss.cases.background import presence
from cdss.cases.background.outages import free_bytes
from cdss.cases.models import Job, Utterance
from cdss.operations import queues, readiness
from cdss.operations.backups.making import last_backup
from cdss.operations.models import Tally
from cdss.operations.tallies import DELAY_BOUNDS_S

# By the attribute of a queue's standing.
QUEUE_GAUGES = {
    "workers": ("cdss_workers", "Worker processes that have reported in the last few seconds."),
    "waiting": ("cdss_jobs_waiting", "Jobs that are due and that no worker holds."),
    "running": ("cdss_jobs_running", "Jobs that a worker holds."),
    "failing": ("cdss_jobs_failing", "Jobs whose last run failed."),
    "longest_wait_s": ("cdss_longest_wait_seconds", "How long the oldest waiting job has been due."),
}


class SiteMetrics(Collector):
    def collect(self) -> Iterator[Metric]:
        tallies = defaultdict(float, Tally.objects.values_list("name", "value"))
        yield _delays(tallies)
        yield from _runs(tallies)
        yield from _backlog()
        yield from _services()


def _delays(tallies: defaultdict[str, float]) -> Metric:
    about = "From the end of an utterance's sound, or from the arrival of its text, until its facts are stored."
    family = HistogramMetricFamily("cdss_speech_to_tick_seconds", about, labels=["source"])
    for source in ("sound", "text"):
        counts = accumulate(tallies[f"delay {source} {bound}"] for bound in DELAY_BOUNDS_S)
        buckets = list(zip(map(floatToGoString, DELAY_BOUNDS_S), counts, strict=True))
        family.add_metric([source], buckets, tallies[f"delay {source} sum"])
    return family


def _runs(tallies: defaultdict[str, float]) -> Iterator[Metric]:
    runs = CounterMetricFamily("cdss_job_runs", "Runs of jobs that have ended.", labels=["queue", "kind", "outcome"])
    failures = CounterMetricFamily("cdss_job_failures", "Runs of jobs that have failed.", labels=["queue"])
    busy = CounterMetricFamily("cdss_job_seconds", "Time spent running jobs.", labels=["queue"])
    failed: defaultdict[str, float] = defaultdict(float)
    for name, value in sorted(tallies.items()):
        if name.startswith("job "):
            _, queue, kind, outcome = name.split()
            runs.add_metric([queue, kind, outcome], value)
            failed[queue] += value * (outcome == "failed")
    # Each queue has these from the start, or Prometheus would see no increase at its first failure.
    for queue in Job.Queue.values:
        failures.add_metric([queue], failed[queue])
        busy.add_metric([queue], tallies[f"busy {queue}"])
    yield from (runs, failures, busy)


def _backlog() -> Iterator[Metric]:
    standings = queues.standings()
    for attribute, (name, about) in QUEUE_GAUGES.items():
        family = GaugeMetricFamily(name, about, labels=["queue"])
        for standing in standings:
            family.add_metric([standing.queue], getattr(standing, attribute))
        if attribute == "workers":
            family.add_metric([presence.BEAT], queues.worker_counts()[presence.BEAT])
        yield family
    unread = Utterance.objects.filter(understood=False).count()
    yield GaugeMetricFamily("cdss_utterances_waiting", "Utterances that are stored and not yet understood.", unread)


def _services() -> Iterator[Metric]:
    ready = GaugeMetricFamily("cdss_ready", "Whether each check of /readyz passes.", labels=["check"])
    for finding in readiness.findings():
        ready.add_metric([finding.name.lower()], finding.passed)
    yield ready
    yield GaugeMetricFamily("cdss_disk_free_bytes", "Free space for the data folder and recordings.", free_bytes())
    made_s = made_at.timestamp() if (made_at := last_backup()) else 0
    yield GaugeMetricFamily("cdss_last_backup_timestamp_seconds", "When the last backup began, or 0.", made_s)
