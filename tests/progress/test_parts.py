import pytest
import torch

from recognition.progress.estimator import Steady
from recognition.progress.fusion import Fusion
from recognition.progress.measures import phase_measures
from recognition.progress.paper import Mixture, PaperNetwork, rtanh, time_left
from recognition.progress.senses import Card, Sensed
from recognition.progress.training.fitting import Lesson, fit_estimator
from recognition.progress.training.paper import conditional_loss


def test_the_papers_measures_on_a_case_worked_by_hand():
    figures = phase_measures([(list("aaaaabbbbb"), list("aaaaaaabab"))])
    # Of b's five seconds two are under-filled and one fragments it. They over-fill a by two of the five outside it.
    assert figures == pytest.approx(
        {
            "accuracy": 0.7, "precision": (5 / 8 + 1) / 2, "recall": 0.7, "F1": (10 / 13 + 4 / 7) / 2,
            "informedness": 0.4, "markedness": 5 / 8, "MCC": 0.5,
            "fragmentation": 0.1, "under-fill": 0.2, "over-fill": 0.2,
        }
    )  # fmt: skip


def test_the_papers_formulas():
    assert rtanh(torch.tensor([-1.0, 0.5, 30])).tolist() == pytest.approx([0, 0.4621, 1], abs=1e-4)
    assert time_left(torch.tensor(300.0), torch.tensor(0.25)) == 900
    mixture = Mixture(4)
    mixture.fit(torch.tensor([0, 0.1, 0.3, 0.6, 0.8, 1]), torch.tensor([0, 1, 1, 2, 2, 3]))
    assert mixture(torch.tensor([0, 0.4, 0.5, 0.97, 1])).tolist() == [0, 1, 2, 2, 3]
    assert conditional_loss(torch.tensor([0.4, 0.4]), torch.tensor([1, 2]), mixture) == pytest.approx((0 + 0.3) / 2)


def shown(chances_of_the_second_phase):
    steady = Steady()
    return [
        (steady := steady.after([1 - chance, chance], time)).phase
        for time, chance in enumerate(chances_of_the_second_phase)
    ]


def test_the_phase_does_not_flicker():
    assert shown([0.4, 0.6, 0.4, 0.8, 0.4, 0.6] + [0.4] * 20) == [0, 0, 0] + [1] * 23
    assert shown([0.9, 0.1] * 6) == [1] * 11 + [0]


def test_the_range_holds_on_new_cases_though_training_could_learn_each_by_heart():
    torch.manual_seed(0)

    def case():
        mark, ones = torch.randn(1, 12), torch.ones(4)
        return Lesson(
            mark.expand(4, -1), torch.zeros(4, dtype=torch.long), 600 * (torch.randn(1) / 3).exp() * ones, ones, ones
        )

    timer = fit_estimator([[[case()] for _ in range(30)] for _ in range(3)], 2, 300, 0).timer
    new = [case() for _ in range(500)]
    features, truth = (torch.cat([getattr(each, name) for each in new]) for name in ("features", "remaining_s"))

    def held():
        low, _, high = timer(features).T
        return ((low <= truth) & (truth <= high)).float().mean()

    # A little wide, since the timers that set it had a third fewer cases.
    assert 0.75 < held() < 0.95
    timer.stretch.fill_(1)
    assert held() < 0.7


@pytest.mark.parametrize(
    ("network", "recipe"), [(Fusion, "default"), (PaperNetwork, "paper"), (PaperNetwork, "paper-unordered")]
)
def test_second_by_second_is_the_same_as_all_at_once_and_so_uses_nothing_later(network, recipe):
    torch.manual_seed(0)
    follow = network(Card(recipe=recipe, shapes={"tools": (3,), "sound": (48, 64)})).eval().follow
    senses = {
        "tools": Sensed(torch.rand(30, 3).round(), torch.ones(30, dtype=torch.bool)),
        "sound": Sensed(torch.randn(30, 48, 64), torch.ones(30, dtype=torch.bool)).only(torch.rand(30) > 0.3),
    }
    phases, remaining_s, _ = follow(senses, {})
    state = {}
    for second in range(30):
        one = {name: Sensed(*(part[second, None] for part in sensed)) for name, sensed in senses.items()}
        phase, seconds, state = follow(one, state)
        assert (phase, seconds[0].tolist()) == (phases[second], pytest.approx(remaining_s[second].tolist(), rel=1e-3))
