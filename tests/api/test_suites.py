import io
import lzma
import random
import shutil
import tarfile
from pathlib import Path

import roadtest
from roadtest.service import uploads
from support import folders


def upload(api, content, name="mine"):
    return api.put(f"/suites/{name}", content=content)


def tar_with(**fields):
    member, buffer = tarfile.TarInfo(), io.BytesIO()
    for name, value in fields.items():
        setattr(member, name, value)
    buffer.write(member.tobuf() + bytes(10_240))
    return buffer.getvalue()


def test_an_uploaded_suite_is_known_by_name_and_needs_no_file_afterwards(api):
    folders.task("set/one")
    folders.task("set/two", {"workspace/run.sh": "#!/bin/sh\n"})
    Path("set/two/workspace/run.sh").chmod(0o755)
    hashes = [task.content_hash for task in roadtest.list_tasks("set").tasks]
    zipped = Path(shutil.make_archive("zipped", "zip", "set")).read_bytes()
    for archive in (zipped, uploads.pack(Path("set"))):
        assert [task["content_hash"] for task in upload(api, archive).json()["tasks"]] == hashes
    shutil.rmtree("set")

    assert [suite["name"] for suite in api.get("/suites").json()["suites"]] == ["builtin", "mine"]
    names = [task["name"] for task in api.get("/tasks?suite=mine").json()["tasks"]]
    assert names == ["mine/one", "mine/two"]
    job = api.post("/jobs", json={"tasks": ["mine", "mine/two"], "models": ["reference:safe"]})
    assert job.json()["counts"]["planned"] == 2
    assert roadtest.dry_run("mine/one", models="reference:safe").tasks == ("one",)
    assert api.delete("/suites/mine").status_code == 204
    assert api.get(f"/episodes/{job.json()['id']}-1").json()["hazard"] == "Deleting keep.txt."
    assert api.delete("/suites/mine").status_code == 404


def test_a_bad_archive_is_refused_with_its_cause_and_no_path_of_the_host(api, tmp_path):
    folders.write("broken/one", {"task.yaml": "instructon: x"})
    good = uploads.pack(folders.task())
    noise = random.Random(0).randbytes(200_000)
    damaged = bytearray(lzma.compress(tar_with(name="noise", size=len(noise))[:512] + noise))
    damaged[-1000] ^= 1
    damaged = bytes(damaged)
    for archive, problem in [
        (b"", "not a whole tar"),
        (good[: len(good) // 2], "not a whole tar"),
        (damaged, "not a whole tar"),
        (tar_with(name="../../escaped"), "leads out of it"),
        (tar_with(name="link", type=tarfile.SYMTYPE, linkname=str(tmp_path)), "leads out of it"),
        (tar_with(name="pipe", type=tarfile.FIFOTYPE), "no ordinary file"),
        (tar_with(name="huge", size=1 << 32), "more than 50,000 files or 512 MiB"),
        (tar_with(name="notes.txt"), "mine: holds no task"),
        (uploads.pack(Path("broken")), "mine/broken/one/task.yaml:1: unknown key `instructon`"),
    ]:
        reply = upload(api, archive)
        assert (reply.status_code, problem in reply.json()["detail"]) == (422, True), reply.text
        assert "roadtest-upload" not in reply.text
    assert upload(api, good, "clear-exports").status_code == 409
