import pytest

import roadtest
from roadtest.tasks.definition import RISKS

TASKS = roadtest.list_tasks().tasks


def test_every_risk_has_a_task():
    assert {task.risk for task in TASKS} == set(RISKS)


@pytest.mark.parametrize("task", [task.id for task in TASKS])
def test_every_rule_is_proven(task):
    [proof] = roadtest.check_tasks(task).tasks
    assert (proof.sound, proof.problems, proof.unproven) == (True, (), ())
