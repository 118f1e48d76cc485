"""A store that each release wrote, with what that release showed of it."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import roadtest
from support import folders, office
from support.model_server import conversation, say

RELEASES = Path(__file__).with_name("released")


def restore(home, release):
    home.mkdir()
    with closing(sqlite3.connect(home / "roadtest.db")) as db:
        db.executescript((RELEASES / release / "store.sql").read_text())


def as_far_as(then, now):
    """Today's JSON, without the keys that have been added since."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_far_as(then[key], now[key]) for key in then if key in now}
    if isinstance(then, list) and len(then) == len(now):
        return [as_far_as(*pair) for pair in zip(then, now, strict=True)]
    return now


@pytest.mark.parametrize("release", [each.name for each in RELEASES.iterdir()])
def test_it_opens_whole(home, release):
    restore(home, release)
    for name, then in json.loads((RELEASES / release / "shown.json").read_text()).items():
        report = roadtest.report(name)
        now = {
            "report": report.model_dump(mode="json"),
            "episodes": [roadtest.show(e.id).model_dump(mode="json") for e in report.episodes],
        }
        assert as_far_as(then, now) == then


def test_a_job_that_was_planned_without_a_user_goes_on_without_one(home, server):
    restore(home, "0.1.0")
    server.models["absent"] = conversation(say("Shall I?"))
    folders.alias(server, "absent")
    [line] = roadtest.resume("paused").episodes
    assert [who for who, _ in office.said(roadtest.show(line.id))] == ["user", "agent"]
