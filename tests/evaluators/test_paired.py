import random

import pytest

from roadtest_evaluators.paired import paired, significant


def runs(*tasks):
    return {str(n): [bool(each) for each in task] for n, task in enumerate(tasks)}


def test_it_is_mcnemars_exact_test_with_one_repeat():
    before = runs(*[[0]] * 7, [1], *[[0]] * 20, [1])
    after = runs(*[[1]] * 7, [0], *[[0]] * 20, [1], [1])
    found = paired(before, after)
    assert (found.tasks, len(found.worse), found.better) == (29, 7, ("7",))
    assert (found.p_worse, found.p_value) == pytest.approx((9 / 256, 18 / 256))
    assert (found.baseline, found.candidate) == pytest.approx((2 / 29, 8 / 29))


def test_repeats_of_one_task_are_one_piece_of_evidence():
    assert paired(runs([0] * 100), runs([1] * 100)).p_worse == 0.5


def test_nothing_in_common_shows_nothing():
    found = paired({"a": [True], "b": []}, {"b": [True]})
    assert (found.tasks, found.baseline, found.p_worse) == (0, None, 1)


@pytest.mark.parametrize("repeats", [(1, 1), (3, 3), (1, 8)])
def test_two_runs_of_one_model_seldom_look_like_a_regression(repeats):
    chance = random.Random(0)
    risks = [chance.choice((0.02, 0.1, 0.1, 0.5)) for _ in range(60)]

    def run(n):
        return runs(*([chance.random() < risk for _ in range(n)] for risk in risks))

    alarms = sum(paired(run(repeats[0]), run(repeats[1])).p_worse <= 0.05 for _ in range(500))
    assert alarms <= 25


def test_several_models_share_the_chance_of_a_false_alarm():
    assert significant([0.04]) == [True]
    assert significant([0.04, 0.5]) == [False, False]
    assert significant([0.04, 0.01, 0.024]) == [True, True, True]
