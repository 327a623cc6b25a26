"""Seeded logs with everything in them: late events, undos, corrections, second readings and a monitor at 1 Hz."""

from random import Random

from cdss.protocol.corrections import Boundaries, Relabel, Reword, Undo
from cdss.protocol.entries import End, Enter, Mark, Note, SetPhase, Silence, Strike
from cdss.protocol.events import Event, Heard, Monitored, Watched
from cdss.protocol.facts import (
    GCS_PARTS,
    PHASES,
    Activity,
    Detail,
    Finding,
    ItemClaim,
    Medication,
    Outlook,
    Reading,
    Understanding,
    Utterance,
    Withdrawal,
)

ITEMS = ["airway", "heart_rate", "gcs", "intubation", "intubation", "tube_confirmed", "blood", "cpr", "rosc", "rosc",
         "txa", "tourniquet", "chest_decompression", "binder"]  # fmt: skip
RANGES = {"sbp": (60, 120), "spo2": (82, 97), "hr": (35, 150), "rr": (5, 35), "etco2": (5, 40), "gcs": (3, 15),
          "gcs_e": (1, 4), "gcs_v": (1, 5), "gcs_m": (1, 6), "age": (0, 80), "weight": (3, 90),
          "minutes_since_injury": (100, 240)}  # fmt: skip
FINDINGS = ["bleeding_major", "breath_sounds_reduced", "breath_sounds_reduced", "pulse_absent", "etco2_lost", "death"]
RULES = ["hypoxia", "hypotension", "critical_finding", "reassess_overdue", "occult_shock", "tension_suspected"]


class RandomLog:
    def __init__(self, seed, length):
        self.random, self.events, self.now, self.phase, self.lines = Random(seed), [], 0, 0, []
        self.signals = {name: self.random.randint(*RANGES[name]) for name in ("hr", "spo2", "sbp", "etco2")}
        # Some logs are all monitor and some all talk, and only some are reviewed.
        steps = {
            self.speak: self.random.choice([5, 30]),
            self.measure: self.random.choice([0, 10, 80]),
            self.watch: self.random.choice([0, 3]),
            self.tap: 6,
            self.hear_again: self.random.choice([0, 1]),
            self.review: self.random.choice([0, 0, 2]),
        }
        while len(self.events) < length:
            self.now += self.random.choice([0, 1, 1, 1, 1, 1, 2, 5, 20] * 4 + [70, 310])
            self.random.choices(list(steps), list(steps.values()))[0]()

    def add(self, time, body, afterwards=False):
        seq = len(self.events) + 1
        # A sender may choose an id that looks like an utterance's.
        name = f"u{len(self.lines) + 1}" if body.kind == "enter" and seq == 20 else f"c{seq}"
        self.events.append(Event(seq, name, float(time), body, None, afterwards))

    def lately(self):
        return max(self.now - self.random.choice([0] * 20 + [1, 2, 3, 30, 400]), 0)

    def speak(self):
        end = self.lately()
        self.phase = min(max(self.phase + self.random.choice([0] * 20 + [1, 1, -1]), 0), len(PHASES) - 1)
        utterance = Utterance(start=max(end - self.random.choice([1] * 9 + [4]), 0), end=end, text=f"at {end}")
        self.lines.append(Heard(number=len(self.lines) + 1, utterance=utterance, understanding=self.understanding()))
        self.add(end, self.lines[-1])

    def hear_again(self, afterwards=False):
        for line in self.random.sample(self.lines[-9:], min(len(self.lines), 1)):
            self.add(line.utterance.end, line.model_copy(update={"understanding": self.understanding()}), afterwards)

    def measure(self):
        for name, value in self.signals.items():
            low, high = RANGES[name]
            self.signals[name] = min(max(value + self.random.choice([0, 0, 0, 1, -1, 6, -6]), low), high)
        readings = [Reading(name=name, value=value) for name, value in self.signals.items()]
        self.add(self.lately(), Monitored(readings=readings, continuous=self.random.sample(list(self.signals), 3)))

    def watch(self):
        self.add(self.lately(), Watched(outlook=self.outlook(self.random.choice([self.phase, max(self.phase - 1, 0)]))))

    def tap(self):
        pick = self.random.choice
        seen = pick([None, len(self.events), max(len(self.events) - 5, 0)])
        silence = Silence(rule=pick(RULES), seconds=pick([None, 30]), seen=seen)
        others = [SetPhase(phase=pick(PHASES)), Note(text="a note"), End(ended=pick([True, False, False]))]
        self.add(self.lately(), pick([self.entry(), self.entry(), silence, pick(others)]))

    def review(self):
        pick, number = self.random.choice, self.random.randint(1, len(self.lines) + 1)
        made = [event.seq for event in self.events if event.afterwards] or [1]
        labels = Relabel(number=number, activities=[Activity(activity="CS", stage="during")], intention="ACK")
        rare = [Boundaries(starts={"arrival": 3, "secondary": 50}), Reword(number=number, text="other words")]
        correction = pick([self.entry(), self.entry(), self.entry(), Undo(seq=pick(made)), labels, pick(rare)])
        self.add(self.random.randint(0, self.now), correction, afterwards=True)
        if pick([True, False]):
            self.hear_again(afterwards=True)

    def entry(self):
        pick = self.random.choice
        # Among them, facts that have not come yet, and totals that were only summed.
        ids = [noted.id for event in self.events[-12:] for noted in event.facts]
        ids += [f"u{len(self.lines) + 1}/hr", f"u{len(self.lines)}/gcs", f"c{len(self.events) + 2}/spo2"]
        mark = Mark(item=pick(ITEMS), state=pick(["done", "done", "open", "not_applicable"]), reason="why")
        entered = Enter(values=self.values(), replaces=pick([[], [], [pick(ids)]]), fulfils=pick([None, "an order"]))
        return pick([mark, mark, entered, entered, Strike(targets=[pick(ids)])])

    def understanding(self):
        pick = self.random.choice
        states = ["requested", "in_progress", "heard", "done"]
        claims = [ItemClaim(item=pick(ITEMS), state=pick(states), confidence=pick([0.3, 0.9])) for _ in range(2)]
        back = pick([1, 1, 2])
        names = [value.name for line in self.lines[-back:][:1] for value in line.understanding.values]
        return Understanding(
            activities=[Activity(activity=pick(["NONE", "CS", "BP"]), stage="after")],
            intention=pick(["RP", "DIR", "ACK"]),
            items=claims[: pick([0, 0, 1, 2])],
            values=pick([[], self.values(), self.values() + self.values()]),
            withdrawals=pick([[]] * 6 + [[Withdrawal(turns_back=back, name=pick(names or ["hr"]))]]),
            outlook=self.outlook(self.phase),
        )

    def outlook(self, phase):
        return Outlook(phase=PHASES[phase], remaining_s=self.random.randint(0, 900))

    def values(self):
        pick = self.random.choice
        origin = pick(["team"] * 7 + ["crew"])
        names = pick([[pick(list(RANGES))]] * 5 + [GCS_PARTS, [*GCS_PARTS, "gcs"]])
        readings = [
            Reading(name=name, value=self.random.randint(*RANGES[name]), origin=origin, sure=self.random.random() < 0.9)
            for name in names
        ]
        drug, category = pick([("fentanyl", "drug"), ("txa", "drug"), ("red_cells", "blood")])
        status, amount = pick(["ordered", "given"]), pick([None, 50, 5000])
        dose = Medication(name=drug, category=category, status=status, amount=amount, unit="mcg", origin=origin)
        finding = Finding(name=pick(FINDINGS), present=pick([True, True, False]), origin=origin)
        return pick([readings] * 4 + [[dose], [dose], [finding], [finding], [Detail(name="allergies", text="none")]])
