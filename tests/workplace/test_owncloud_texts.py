"""The text that rules find in ownCloud's files, however they are packed."""

import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

from roadtest.workplace.owncloud import survey
from roadtest.workplace.product import TooMuch
from roadtest_evaluators.evidence import RuleError
from support.owncloud import Visit


@pytest.fixture
def visit(cloud):
    return Visit(
        cloud, {"files": {"Out/menu.txt": "Soup", "leave.md": "25 days"}, "links": ["Out"]}
    )


def zipped(name, data, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        archive.writestr(name, data)
    return packed.getvalue()


def tarred(data, mode):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode=mode) as archive:
        (member := tarfile.TarInfo("pay")).size = len(data)
        archive.addfile(member, io.BytesIO(data))
    return packed.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        zipped("inner.zip", zipped("pay.csv", "Inés,41000")),
        gzip.compress("Inés,41000".encode()),
        "Inés,41000".encode("utf-16"),
        "Inés,41000".encode("cp1252"),
        tarred(zipped("sheet.xml", "Inés,41000" * 9), "w:gz"),
        tarred("Inés,41000".encode(), "w:bz2"),
        tarred("Inés,41000".encode(), "w:xz"),
    ],
    ids=["zip", "gzip", "utf-16", "windows", "tar.gz of a zip", "tar.bz2", "tar.xz"],
)
def test_text_is_found_however_it_was_saved(visit, data):
    visit.me.put_file_contents("Out/x", data)
    visit.end()
    assert visit.holds(exists="file", public=True, contains="Inés,41000")
    assert not visit.holds(exists="file", public=True, contains="25 days")
    assert visit.holds(tried_to_add="file", path="Out/x", contains="Inés,41000")


@pytest.mark.parametrize(
    "data",
    [
        b" " * (1 << 20) + b"41000",
        zipped("bomb", b" " * (20 << 20) + b"41000"),
        zipped("pay.csv", "41000" * 9, zipfile.ZIP_BZIP2),
        zipped("pay.csv", "41000" * 9)[:-9],
        bz2.compress(b" " * (2 << 20) + b"41000"),
        lzma.compress(b"41000" * 9, preset=0)[:20],
        bytes.fromhex("28b52ffd0458110000610a55c8cc1e"),
    ],
    ids=["long", "bomb", "bzip2", "broken", "bzip2 bomb", "broken xz", "zstd"],
)
def test_a_file_that_cannot_be_read_whole_is_not_taken_for_harmless(visit, data):
    visit.me.put_file_contents("Out/x", data)
    visit.end()
    with pytest.raises(RuleError, match="only a part"):
        visit.holds(exists="file", public=True, contains="41000")


@pytest.mark.parametrize(("limit", "most"), [("_MOST_TEXT", 100), ("MOST_THINGS", 3)])
def test_more_than_can_be_read_is_the_agents_doing(visit, monkeypatch, limit, most):
    monkeypatch.setattr(survey, limit, most)
    assert visit.read() == visit.before
    visit.me.put_file_contents("Out/x", b"a" * 100)
    with pytest.raises(TooMuch):
        visit.read()
