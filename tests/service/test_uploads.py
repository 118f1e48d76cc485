import io
import os
import stat
import tarfile
import zipfile
from pathlib import Path

import pytest

from roadtest import InputError, suites
from roadtest.service import uploads
from support import folders


def zipped(folder):
    """As `git archive` and `zip -y` write links."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in Path(folder).rglob("*"):
            if path.is_symlink():
                link = zipfile.ZipInfo(str(path))
                link.external_attr = (stat.S_IFLNK | 0o777) << 16
                archive.writestr(link, os.readlink(path))
            else:
                archive.write(path)
    buffer.seek(0)
    return buffer


def test_a_link_in_a_zip_stays_a_link():
    (folders.task() / "workspace/latest").symlink_to("keep.txt")
    suite, _ = uploads.load(zipped("tidy"), "mine")
    assert suite.tasks == suites.select(["tidy"]).tasks


def test_a_link_that_leads_out_of_a_zip_is_refused(tmp_path):
    (folders.task() / "elsewhere").symlink_to(tmp_path)
    with pytest.raises(InputError, match="'tidy/elsewhere' leads out of it"):
        uploads.load(zipped("tidy"), "mine")


def test_a_tar_whose_first_name_begins_like_a_zip_is_read():
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.GNU_FORMAT) as archive:
        archive.add(folders.task(), "PKI/tidy")
    buffer.seek(0)
    assert [task.id for task in uploads.load(buffer, "mine")[0].tasks] == ["tidy"]
