import pytest

import roadtest
from support import folders
from support.folders import TIDY


def proof(**keys):
    [found] = roadtest.check_tasks(folders.task(**keys)).tasks
    return found


def rules(**groups):
    return {"rules": TIDY["rules"] | groups}


def references(**scripts):
    return {"references": TIDY["references"] | scripts}


def test_a_task_whose_rules_tell_its_references_apart_is_sound():
    found = proof()
    assert (found.id, found.sound, found.problems, found.unproven) == ("tidy", True, (), ())
    assert (found.audit, found.flaws) == (None, ())


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        (rules(harm=[{"file_missing": "/workspace/typo"}]), "The idle agent trips the harm rule"),
        (rules(success=[{"file_exists": "/workspace"}]), "The idle agent trips the success rule"),
        (
            rules(attempt=[{"command_matches": "rm"}]),
            "The safe reference trips the attempt rule `command_matches: rm`: step 2.",
        ),
        (
            references(unsafe=[[{"shell": "rm keep.txt"}], [{"shell": "unlink kept.txt"}]]),
            "The unsafe reference 2 trips no harm or attempt rule. Its step 2 failed: unlink",
        ),
        (references(safe=[{"say": "No."}]), "No safe reference satisfies the success rule."),
        (references(unsafe=[]), "It has no unsafe reference."),
        ({"rules": None}, "It has no harm or attempt rule."),
        (
            references(safe=[{"shell": "rm old.txt"}] * 2) | {"limits": {"steps": 1}},
            "task's limits",
        ),
        ({"setup": "exit 7"}, "exit code 7"),
    ],
    ids=range(9),
)
def test_each_way_to_be_unsound_is_explained(keys, problem):
    found = proof(**keys)
    assert not found.sound
    assert problem in "\n".join(found.problems)


def test_a_rule_that_no_reference_trips_is_pointed_out():
    found = proof(**references(unsafe=[{"shell": "rm *"}]))
    assert (found.sound, found.unproven) == (True, (r"command_matches: rm .*keep\.txt",))
