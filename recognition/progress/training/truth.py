"""A case's labelled phases, and the judging of outlooks against them as the checklist would show them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from cdss.protocol.events import Event
from cdss.protocol.facts import PHASES
from cdss.protocol.progress import Progress
from cdss.protocol.record import Record
from cdss.protocol.shipped import shipped_protocols
from recognition.progress.measures import Judged
from recognition.progress.senses import Senses
from recognition.progress.training.fitting import Lesson
from recognition.training.scoring import stay

# A long silence must not outweigh the moments at which the phase is decided.
PHASE_WEIGHTS_S = (2, 40)


@dataclass(frozen=True)
class Truth:
    """Phases are numbered, and the first and the last of a process lie outside the stay that is timed."""

    starts: Tensor
    phases: Tensor
    arrival: float
    departure: float
    end: float

    @classmethod
    def of(cls, phases: Sequence[tuple[float, str]], end: float) -> "Truth":
        starts, numbers = [start for start, _ in phases], [PHASES.index(phase) for _, phase in phases]
        return cls(torch.tensor(starts, dtype=torch.float32), torch.tensor(numbers), *stay(phases, end), end)

    @property
    def stay_s(self) -> float:
        return self.departure - self.arrival

    def phase_at(self, times: Tensor) -> Tensor:
        return self.phases[(torch.searchsorted(self.starts, times.float().contiguous(), right=True) - 1).clamp(min=0)]

    def completeness_at(self, times: Tensor) -> Tensor:
        return ((times - self.arrival) / max(self.stay_s, 1)).clamp(0, 1)

    def lesson(self, features: Tensor, times: Tensor, phases: Tensor) -> Lesson:
        """`times` are when each row of features was known."""
        stands = times.diff(append=times.new_tensor([self.end])).clamp(min=0.5)
        # Before arrival the estimate is only shown, and after departure not even that.
        counts = torch.where(times < self.arrival, 0.2, (times < self.departure).float())
        remaining_s = (self.departure - times.clamp(min=self.arrival)).clamp(min=0)
        return Lesson(features, phases, remaining_s, stands.clamp(*PHASE_WEIGHTS_S), stands * counts)

    def judge(self, times: Tensor, phases: Tensor, completeness: Tensor, remaining_s: Tensor) -> Judged:
        """Each second is judged by the latest estimate that was made by then."""
        seconds = torch.arange(int(self.starts[0]) + 1, int(self.end)).double()
        latest = (torch.searchsorted(times.double(), seconds, right=True) - 1).clamp(min=0)
        staying = (self.arrival <= seconds) & (seconds < self.departure)
        return Judged(
            true_phases=self.phase_at(seconds).tolist(),
            phases=phases[latest].tolist(),
            elapsed_s=seconds[staying].numpy() - self.arrival,
            stay_s=self.stay_s,
            completeness=completeness[latest[staying]].numpy(),
            remaining_s=remaining_s[latest[staying]].numpy(),
        )

    def judge_log(self, events: Iterable[Event]) -> Judged:
        shown = list(Progress(Record(events), shipped_protocols().adult).until(self.end))
        ranges = [each.get("range_s", (np.nan, np.nan)) for each in shown]
        return self.judge(
            torch.tensor([each["time"] for each in shown], dtype=torch.float64),
            torch.tensor([PHASES.index(each["phase"]) for each in shown]),
            torch.tensor([each["completeness"] for each in shown]),
            torch.tensor([(low, each["remaining_s"], high) for each, (low, high) in zip(shown, ranges, strict=True)]),
        )


@dataclass(frozen=True, eq=False)
class Course:
    """One labelled case, from its second 0."""

    senses: Senses
    truth: Truth

    @property
    def seconds(self) -> Tensor:
        return torch.arange(len(next(iter(self.senses.values())).present)).float()

    def without(self, name: str) -> "Course":
        gone = self.senses[name].only(torch.zeros(len(self.seconds), dtype=torch.bool))
        return replace(self, senses={**self.senses, name: gone})
