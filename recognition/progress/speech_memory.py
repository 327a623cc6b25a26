"""What is remembered of a case's speech. The same code follows one live case, or many side by side in training."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from cdss.protocol.facts import PHASES

EXAMS = ("HEENT", "CP", "A", "PE", "E", "LOG", "BK")
SURVEY_WORK = (*EXAMS, "CS", "SUM")
ACTIVITIES = (
    *SURVEY_WORK,
    "AA",
    "AM",
    "BA",
    "BC",
    "CC",
    "IVPLAC",
    "BP",
    "GCS",
    "EC",
    "MEDS",
    "ADJ",
    "PR",
    "NONE",
    "CPR",
)
SECONDARY = ("head", "face", "ears", "neck", "chest", "abdomen", "pelvis", "arms", "legs", "back")
PRIMARY = ("airway", "breath_sounds", "pulses", "access", "gcs", "pupils", "exposure", "cspine")
MILESTONES = ("summary", "destination", "history", "intubation", "cpr", "rosc", "xray", "fast", "blood")
GROUPS = {"activity": ACTIVITIES, "phase": PHASES, "done": (*SECONDARY, *PRIMARY, *MILESTONES), "handover": ("crew",)}
# The text model's chances that are read, by head and label.
READ = [(head, label) for head, labels in GROUPS.items() for label in labels]
# Fading averages look back about this many turns.
TURNS = torch.tensor([[3.0], [10.0], [30.0]])
# The clock stops counting here: few training cases are longer, so later times would mean nothing.
LONGEST_S = 2400
NOTHING = torch.zeros(1)


class Memory(NamedTuple):
    # The best chance yet of each item, of each phase, and of each kind of work during the secondary survey.
    done: Tensor = NOTHING
    reached: Tensor = NOTHING
    surveyed: Tensor = NOTHING
    # Counts of turns: by activity, by phase, and by the work of the secondary survey.
    turns: Tensor = NOTHING
    phase: Tensor = NOTHING
    seconds_in_phase: Tensor = NOTHING
    # Seconds since news of each survey, and since the last examination.
    since: Tensor = NOTHING
    last_exam: Tensor = NOTHING
    lately: Tensor = NOTHING

    def after(self, heard: Tensor, pause_s: Tensor, passed_s: Tensor) -> tuple["Memory", Tensor]:
        """The memory after a turn, and the estimator's features. `passed_s` runs from the end of the turn before."""
        activity, phase, done, handover = heard.split_with_sizes([len(labels) for labels in GROUPS.values()], -1)
        secondary = phase[..., PHASES.index("secondary"), None]
        exam = activity[..., : len(EXAMS)].sum(-1, keepdim=True).clamp(max=1)
        survey_work = activity[..., : len(SURVEY_WORK)] * secondary
        best = done.maximum(self.done)
        news = by_group(best - self.done)
        now = _side_by_side(phase, exam, news, by_group(done), activity[..., -1:], handover)
        renewed = _side_by_side(news[..., :2].clamp(max=1), exam * secondary)
        is_late_exam = exam * phase[..., PHASES.index("secondary") :].sum(-1, keepdim=True)
        memory = Memory(
            done=best,
            reached=phase.maximum(self.reached),
            surveyed=survey_work.maximum(self.surveyed),
            turns=self.turns + _side_by_side(survey_work, activity, phase, handover),
            phase=phase,
            seconds_in_phase=(self.seconds_in_phase + self.phase.expand_as(phase) * passed_s).clamp(max=LONGEST_S),
            since=((self.since + passed_s) * (1 - renewed)).clamp(max=LONGEST_S),
            last_exam=self.last_exam.lerp(_side_by_side(activity[..., : len(EXAMS)], secondary), 0.6 * is_late_exam),
            lately=self.lately.lerp(_side_by_side(now, passed_s.clamp(max=120) / 10)[..., None, :], 1 / TURNS),
        )
        return memory, _side_by_side(now[..., :-5], pause_s.clamp(max=120).log1p() / 3, *memory._features())

    def _features(self) -> Sequence[Tensor]:
        survey_turns, turns = self.turns.tensor_split([len(SURVEY_WORK)], -1)
        return (
            by_group(self.done) / torch.tensor([len(SECONDARY), len(PRIMARY), len(MILESTONES)]),
            self.done[..., -len(MILESTONES) :],
            self.reached,
            self.surveyed,
            1 - (-survey_turns / 2).exp(),
            # Real teams say far more than the corpus does, so the counts level off.
            (turns.log1p() / 3).clamp(max=1.6),
            (self.seconds_in_phase / 60).log1p() / 2,
            self.seconds_in_phase[..., 1:].sum(-1, keepdim=True).clamp(max=LONGEST_S) * 2 / LONGEST_S,
            (self.since / 30).log1p() / 2,
            self.last_exam,
            self.lately.clamp(min=0).sqrt().flatten(-2),
        )


def by_group(items: Tensor) -> Tensor:
    groups = items.split_with_sizes([len(SECONDARY), len(PRIMARY), len(MILESTONES)], -1)
    return torch.stack([group.sum(-1) for group in groups], -1)


def _side_by_side(*parts: Tensor) -> Tensor:
    return torch.cat(parts, -1)


FEATURES = len(Memory().after(torch.zeros(len(READ)), NOTHING, NOTHING)[1])
