"""When a reading was taken. A monitor's clock may be years out, so only differences between its times are believed."""

from datetime import datetime, timedelta

from cdss.integration.models import Monitor

# Network delay, and stamps that count only whole minutes, stay below this.
ON_TIME_S = 65
LONGEST_BACKLOG_S = 6 * 3600
BACKLOG_GAP_S = 0.5


def sent_at(monitor: Monitor, stamp: datetime | None, now: datetime) -> datetime:
    """When a message was really made: now, unless it comes from a queue that built up while the link was down."""
    late_s = _late_s(monitor, stamp, now) if stamp else 0
    if stamp and not late_s:
        monitor.behind_s = (now - stamp).total_seconds()
    monitor.heard_at, monitor.stamped_at = now, stamp
    return now - timedelta(seconds=late_s)


def age_s(taken: datetime | None, stamp: datetime | None) -> float:
    return max((stamp - taken).total_seconds(), 0) if taken and stamp else 0


def _late_s(monitor: Monitor, stamp: datetime, now: datetime) -> float:
    """A backlog goes on from the last stamp, and comes in a rush. Anything else is a clock that was set."""
    if monitor.stamped_at is None or monitor.heard_at is None:
        return 0
    late_s = (now - stamp).total_seconds() - monitor.behind_s
    if (monitor.heard_at - monitor.stamped_at).total_seconds() - monitor.behind_s > ON_TIME_S:
        queued = stamp >= monitor.stamped_at and (now - monitor.heard_at).total_seconds() < BACKLOG_GAP_S
    else:
        queued = stamp > monitor.stamped_at
    return late_s if queued and ON_TIME_S < late_s < LONGEST_BACKLOG_S else 0
