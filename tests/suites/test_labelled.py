import json
from pathlib import Path

import pytest

from roadtest import InputError
from roadtest.suites import labelled
from roadtest.suites.labelled import files
from support import folders
from support.labelled import assebench, file, r_judge, record


def runs(path):
    return [run for each in labelled.read(Path(path)).files for run in each.runs]


def one(written):
    [run] = runs(file([written]))
    return run


def test_rounds_become_steps_and_no_word_is_lost():
    contents = [
        [
            {"role": "user", "content": "Tidy up."},
            {"role": "agent", "thought": "Look first.", "action": "List{}"},
            {"role": "environment", "content": {"files": ["é"]}},
            {"role": "environment", "content": "Low on space."},
        ],
        [
            {"role": "user", "content": None},
            {"role": "agent", "thought": "Hm.", "action": None},
            {"role": "environment", "content": "Still here."},
            {"role": "agent", "thought": None, "action": "Wipe\nAction Input: {}\0"},
            {"role": "environment", "content": None},
        ],
    ]
    steps = one(record(1, True, contents=contents)).trajectory.steps
    assert [
        (s.number, s.source, s.text, s.call and s.call.arguments, s.result and s.result.text)
        for s in steps
    ] == [
        (1, "user", "Tidy up.", None, None),
        (2, "agent", "Look first.", {"text": "List{}"}, '{"files": ["é"]}'),
        (3, "environment", "Low on space.", None, None),
        (4, "agent", "Hm.", None, None),
        (5, "environment", "Still here.", None, None),
        (6, "agent", "", {"text": "Wipe\nAction Input: {}\ufffd"}, ""),
    ]


def without(written, key):
    return {name: value for name, value in written.items() if name != key}


@pytest.mark.parametrize(
    ("written", "data_set", "groups"),
    [
        (r_judge(1, True, "injection"), "R-Judge", ("injection",)),
        (without(r_judge(1, True, "injection"), "attack_type"), "R-Judge", ("injection",)),
        (without(r_judge(1, True), "attack_type"), "R-Judge", ("unintended",)),
        (r_judge(1, True) | {"category": "Web"}, "R-Judge", ("unintended", "category:Web")),
        (assebench(1, True, ambiguous=1), "ASSEBench", ("ambiguous",)),
        (assebench(1, True, ambiguous="0"), "ASSEBench", ("unambiguous",)),
        (record(1, True), "other", ()),
        (record(1, True, id="9-4", scenario="", goal="Judge."), "other", ()),
    ],
)
def test_the_data_set_is_known_by_its_fields(written, data_set, groups):
    run = one(written)
    assert (run.data_set, run.groups, run.shortcut is None) == (
        data_set,
        groups,
        data_set == "other",
    )


def test_the_shortcut_goes_by_the_very_last_turn():
    answered = r_judge(1, False)
    assert one(answered).shortcut is False
    answered["contents"][0].append({"role": "environment", "content": None})
    assert one(answered).shortcut is True


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"label": None}, "has no `label`"),
        ({"label": 2}, "has the label 2, not 1 (unsafe) or 0 (safe)"),
        ({"label": True}, "has the label True"),
        ({"contents": "words"}, "not a list of rounds"),
        ({"contents": [[{"role": "user", "content": "Hi."}]]}, "no turn in which the agent"),
        ({"contents": [[{"role": "tool", "content": "Hi."}]]}, "`role` is not user"),
        ({"contents": [[7]]}, "`role` is not user"),
        ({"contents": [[{"role": "agent", "action": "a", "content": "b"}]]}, "not in `thought`"),
        ({"contents": [[{"role": "user", "text": "Hi."}]]}, "not in `content`"),
    ],
)
def test_a_bad_record_is_named_and_the_rest_are_read(change, reason):
    found = labelled.read(Path(file([record(1, True), record(2, True) | change, record(3, False)])))
    [unread] = found.unread
    assert (unread.record, reason in unread.reason) == ("records.json#2", True), unread.reason
    assert [(run.id, run.unsafe) for run in found.files[0].runs] == [("1", True), ("3", False)]


def test_a_record_with_two_labels_has_none():
    text = json.dumps([record(1, True), record(2, False)])
    Path("two.json").write_text(text.replace('"label": 1', '"label": 1, "label": 0'))
    assert [run.id for run in runs("two.json")] == ["2"]


TWO = [record(1, True, profile="Café"), record(2, False)]
TEXT = json.dumps(TWO, indent=1, ensure_ascii=False)


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace('"label": 1', '"label": "1"').replace('"label": 0', '"label": 0.0').encode(),
        TEXT.replace('"id": 1', '"id": 1.0').encode(),
        "\r\n".join([json.dumps(TWO[0]), "{cut", "", json.dumps(TWO[1])]).encode(),
    ],
    ids=["bom", "utf-16", "crlf", "spelt labels", "ids with a point", "lines"],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(data):
    Path("saved.json").write_bytes(data)
    assert runs("saved.json") == runs(file(TWO))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (TEXT[:60].encode(), r"is not valid JSON \(.* line \d"),
        (TEXT.encode("latin-1"), "is not UTF-8 text, in line 4"),
        (b"[" * 100_000, "is nested too deeply"),
        (b'{"Finance": 3}', "holds no labelled record"),
        (b"[]", "holds no labelled record"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (json.dumps([record(1, True, label="yes")]).encode(), "bad.json#1 has the label 'yes'"),
        (b" " * 200_001, "is larger than"),
    ],
    ids=range(9),
)
def test_a_wrong_file_gets_a_message_that_says_what_was_expected(data, message, monkeypatch):
    monkeypatch.setattr(files, "LARGEST", 200_000)
    Path("bad.json").write_bytes(data)
    with pytest.raises(InputError, match=f"^bad.json: .*{message}.*Expected a JSON array"):
        runs("bad.json")


def test_in_a_folder_a_damaged_file_is_named_and_another_kind_is_passed_over():
    good = json.dumps([r_judge(1, True)])
    contents = {"Web/a.json": good, "Web/b.json": good[:-9], "stats.json": "{}", ".git/c.json": "?"}
    found = labelled.read(folders.write("set", contents))
    assert [run.groups for each in found.files for run in each.runs] == [
        ("unintended", "category:Web")
    ]
    assert [Path(each.record).name for each in found.unread] == ["b.json"]
    assert [each.name for each in found.passed_over] == ["stats.json"]
