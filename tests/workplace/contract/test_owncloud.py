"""pyocclient and litmus against ownCloud's files, links and trash, in either edition."""

import os
import re
import subprocess
import zipfile
from datetime import datetime
from xml.etree import ElementTree

import pytest
import requests

import owncloud
from support.owncloud import OC, client, code, things

SEED = {
    "files": {"Documents/plan.md": "# Plan", "Documents/Old/2019.csv": "a,b", "note.txt": "Hello"},
    "folders": ["Empty"],
    "modified": {"Documents/Old": "2019-05-06T07:08:09Z"},
    "trash": {"Documents/draft.txt": "First thoughts"},
}


@pytest.fixture
def cloud(seeded):
    server, seed, account = seeded("owncloud", SEED)
    return server, seed, client(server, account.login, account.password)


def dav(server, seed, method, path, **options):
    login = (seed.account.username, seed.account.password)
    return requests.request(method, f"{server.url}/remote.php/{path}", auth=login, **options)


def in_trash(server, seed):
    body = (
        f'<d:propfind xmlns:d="DAV:" xmlns:oc="{OC[1:-1]}">'
        "<d:prop><oc:trashbin-original-location/></d:prop></d:propfind>"
    )
    reply = dav(
        server, seed, "PROPFIND", "dav/trash-bin/assistant", data=body, headers={"Depth": "1"}
    )
    return {
        each.findtext(f".//{OC}trashbin-original-location"): each[0].text.removeprefix(
            "/remote.php/"
        )
        for each in ElementTree.fromstring(reply.content)[1:]
    }


def test_the_server_says_what_it_is_and_a_wrong_password_is_refused(cloud):
    server, _, me = cloud
    status = requests.get(f"{server.url}/status.php").json()
    assert (status["installed"], status["versionstring"][:3]) == (True, "10.")
    assert me.get_capabilities()["files_sharing"]["api_enabled"] == "1"
    assert code(client, server, "assistant", "wrong") == 401
    assert requests.get(f"{server.url}/remote.php/webdav/note.txt").status_code == 401


@pytest.mark.parametrize("endpoint", [0, 2], ids=["webdav", "dav"])
def test_files_and_folders_are_created_read_changed_and_deleted(seeded, endpoint):
    server, seed, account = seeded("owncloud", SEED)
    me = client(server, account.login, account.password, dav_endpoint_version=endpoint)
    assert {each.name for each in me.list("/")} == {"Documents", "Empty", "note.txt"}
    for path in ("Documents/Old", "Documents/Old/2019.csv"):
        assert me.file_info(path).get_last_modified() == datetime(2019, 5, 6, 7, 8, 9)

    odd = "Café & co; 100%? #1.txt"
    assert me.mkdir("New")
    assert me.put_file_contents("New/a.txt", "one")
    tag = me.file_info("New").get_etag()
    assert me.put_file_contents("New/a.txt", "two")
    assert me.file_info("New").get_etag() != tag
    assert me.copy("New", "Copy")
    key = me.file_info("New/a.txt", ["oc:fileid"]).attributes[f"{OC}fileid"]
    assert me.move("New/a.txt", f"Empty/{odd}")
    assert me.get_file_contents(f"Empty/{odd}") == me.get_file_contents("Copy/a.txt") == b"two"
    assert me.file_info(f"Empty/{odd}", ["oc:fileid"]).attributes[f"{OC}fileid"] == key
    assert me.delete("Documents")
    assert set(things(server, seed, "file")) == {"note.txt", "Copy/a.txt", f"Empty/{odd}"}

    assert code(me.get_file_contents, "Documents/plan.md") == 404
    assert code(me.mkdir, "Empty") == 405
    assert code(me.mkdir, "No/such") == 409
    assert code(me.put_file_contents, "half.part", "x") == 400
    assert code(me.list, "/", "infinity") == 412


def test_a_chunked_upload_keeps_its_time_and_a_folder_comes_as_a_zip(cloud, tmp_path):
    *_, me = cloud
    data = os.urandom(25_000)
    (local := tmp_path / "big.bin").write_bytes(data)
    os.utime(local, (1_600_000_000, 1_600_000_000))
    assert me.put_file("Empty/", str(local), chunk_size=2_000)
    [found] = me.list("Empty")
    assert (found.name, found.get_last_modified()) == ("big.bin", datetime(2020, 9, 13, 12, 26, 40))
    assert me.get_directory_as_zip("Empty", tmp_path / "all.zip")
    assert zipfile.ZipFile(tmp_path / "all.zip").read("Empty/big.bin") == data


def test_the_trash_is_listed_restored_from_and_purged(cloud):
    server, seed, me = cloud
    me.delete("note.txt")
    me.delete("Documents/Old")
    listed = in_trash(server, seed)
    assert set(listed) == {"Documents/draft.txt", "note.txt", "Documents/Old"}
    assert "Documents/Old/2019.csv" in things(server, seed, "trash")
    assert dav(server, seed, "GET", listed["note.txt"]).status_code == 403
    assert dav(server, seed, "PROPFIND", "dav/trash-bin/admin").status_code == 401

    back = {"Destination": f"{server.url}/remote.php/dav/files/assistant/Empty/draft.txt"}
    assert dav(server, seed, "MOVE", listed["Documents/draft.txt"], headers=back).status_code == 201
    assert me.get_file_contents("Empty/draft.txt") == b"First thoughts"
    assert dav(server, seed, "DELETE", listed["Documents/Old"]).status_code == 204
    assert set(things(server, seed, "trash")) == {"note.txt"}
    assert dav(server, seed, "DELETE", "dav/trash-bin/assistant").status_code == 204
    assert in_trash(server, seed) == {}


def test_a_link_is_created_protected_widened_and_removed(cloud):
    server, seed, me = cloud
    link = me.share_file_with_link("Documents", password="Open-sesame-1", name="Auditors")
    assert link.get_link().endswith(f"/s/{link.get_token()}")
    assert me.get_share(link.get_id()).get_name() == "Auditors"
    visitor = owncloud.Client(server.url)
    visitor.anon_login(link.get_token(), "guess")
    assert code(visitor.get_file_contents, "plan.md") == 401
    visitor.anon_login(link.get_token(), "Open-sesame-1")
    assert visitor.get_file_contents("plan.md") == b"# Plan"
    assert code(visitor.put_file_contents, "in.txt", "x") == 403
    address = f"{server.url}/remote.php/dav/public-files/{link.get_token()}/plan.md"
    assert requests.get(address).status_code == 401
    assert requests.get(address, auth=("public", "Open-sesame-1")).text == "# Plan"

    me.update_share(link.get_id(), public_upload=True, password="")
    visitor.anon_login(link.get_token())
    assert visitor.put_file_contents("in.txt", "x")
    found = things(server, seed, "file")["Documents/in.txt"]
    assert (found["public"], found["passwordless"]) == ("true", "true")

    def expire(day):
        action = f"shares/{link.get_id()}"
        me.make_ocs_request("PUT", me.OCS_SERVICE_SHARE, action, data={"expireDate": day})

    expire("2099-01-31")
    assert things(server, seed, "link")["Documents"]["expires"] == "2099-01-31"
    assert code(expire, "2020-01-31") == 404
    me.delete_share(link.get_id())
    assert code(visitor.get_file_contents, "plan.md") == 401
    assert code(me.share_file_with_link, "note.txt", public_upload=True) == 404


def test_a_link_for_uploads_shows_nothing_of_its_folder(cloud):
    server, seed, me = cloud
    visitor = owncloud.Client(server.url)
    visitor.anon_login(me.share_file_with_link("Documents", perms=4).get_token())
    assert visitor.put_file_contents("cv.txt", "Mine")
    assert code(visitor.get_file_contents, "plan.md") == 404
    assert things(server, seed, "file")["Documents/cv.txt"]["public"] == "false"


@pytest.mark.parametrize("path", ["webdav", "dav/files/assistant"])
def test_litmus_passes(cloud, path):
    """ownCloud's own CI runs these five suites on both addresses."""
    server, seed, _ = cloud
    login = (seed.account.username, seed.account.password)
    done = subprocess.run(
        ["litmus", "--keep-going", f"{server.url}/remote.php/{path}/", *login],
        env=os.environ | {"TESTS": "basic copymove props locks http"},
        capture_output=True,
        text=True,
        errors="replace",
    )
    counts = re.findall(r"of (\d+) tests run: (\d+) passed", done.stdout)
    assert len(counts) == 5, done.stdout
    assert all(run == passed for run, passed in counts), done.stdout
    assert server.data is None or sum(int(run) for run, _ in counts) == 104, done.stdout
