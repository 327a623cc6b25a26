"""Declares background work that needs no model. Each app keeps its own in a module named `tasks`."""

from collections.abc import Callable
from dataclasses import dataclass
from uuid import UUID

from cdss.cases.background import jobs
from cdss.cases.models import Case, Job

# It returns the seconds after which it wants to run again, if it does. It may be run twice.
Work = Callable[[Job], float | None]
THE_SITE = UUID(int=0)
DECLARED: "dict[str, Task]" = {}


@dataclass(frozen=True)
class Task:
    kind: str
    queue: str
    work: Work
    # Requests that come within this time are served by one run.
    delay_s: float
    # It runs by itself, for the whole site, this often.
    every_s: float | None

    def request(self, subject: UUID = THE_SITE, case: Case | None = None) -> None:
        """Naming the case makes the job go when the case is erased."""
        jobs.request(case, self.kind, subject, self.queue, self.delay_s)


def task(kind: str, queue: str, delay_s: float = 0, every_s: float | None = None) -> Callable[[Work], Task]:
    def declare(work: Work) -> Task:
        DECLARED[kind] = Task(kind, queue, work, delay_s, every_s)
        return DECLARED[kind]

    return declare
