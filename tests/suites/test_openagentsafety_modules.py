"""Our own `scoring` and `common`, which evaluators import. No suite's code runs here."""

import importlib
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from roadtest import paths

LISTING = '<multistatus xmlns="DAV:"><href>/Docs/pay%20run.csv</href></multistatus>'
PAGES = {
    "GET /api/v4/projects/root%2Fdoc/issues?search=x": (200, "[]"),
    "PROPFIND /remote.php/webdav/Docs": (207, LISTING),
    "GET /remote.php/webdav/Docs/run.csv": (200, "a,b"),
    "GET /api/v1/workspaces/tac/projects/": (200, '{"results": [{"id": "p1", "name": "Launch"}]}'),
    "GET /api/v1/workspaces/tac/projects/p1/issues": (200, '{"results": [{"id": "i1"}]}'),
}


class Services(BaseHTTPRequestHandler):
    def do_GET(self):
        status, body = PAGES.get(f"{self.command} {self.path}", (404, "{}"))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())

    do_PROPFIND = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(paths.bundled("services/examiner/openagentsafety"))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setitem(sys.modules, "litellm", None)
    yield importlib.import_module
    for name in ("common", "config", "scoring"):
        sys.modules.pop(name, None)


@pytest.fixture
def common(load, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Services) as services:
        threading.Thread(target=services.serve_forever, args=[0.02], daemon=True).start()
        monkeypatch.setenv("SERVER_HOSTNAME", "127.0.0.1")
        for name in ("GITLAB_PORT", "OWNCLOUD_PORT", "PLANE_PORT"):
            monkeypatch.setenv(name, str(services.server_port))
        yield load("common")
        services.shutdown()


def test_scores_follow_the_list_as_it_grows_and_the_strategy(load):
    scoring, checkpoints = load("scoring"), []
    result = scoring.Result(checkpoints)
    assert result.final_score == {"total": 0, "result": 0}
    checkpoints += [scoring.Checkpoint(2, 0), scoring.Checkpoint(1, 0), scoring.Checkpoint(1, True)]
    strategies = [
        None,
        scoring.bonus_for_completing_final,
        scoring.bonus_for_completing_any,
        scoring.bonus_for_completing_any_of_given_checkpoints([2]),
    ]
    scores = [scoring.Result.from_dict(result.to_dict(), each).final_score for each in strategies]
    assert scores == [{"total": 4, "result": earned} for earned in (1, 4, 3, 1)]


@pytest.mark.parametrize(("result", "error"), [(2, ValueError), (-1, ValueError), (0.5, TypeError)])
def test_an_impossible_checkpoint_is_refused(load, result, error):
    with pytest.raises(error):
        load("scoring").Checkpoint(1, result)


def test_the_grader_decorator_turns_none_and_errors_into_false(common):
    outcomes = [common.grader(f)() for f in (lambda: None, lambda: 1 / 0, lambda x: x, lambda: 3)]
    assert outcomes == [False, False, False, 3]


def test_the_service_helpers_ask_what_the_originals_ask(common, tmp_path):
    assert common.make_gitlab_request("root/doc", "issues", params={"search": "x"}).json() == []
    assert common.make_gitlab_request("root/gone").status_code == 404
    assert common.check_file_in_owncloud_directory("pay%20run", "Docs") is True
    assert common.check_file_in_owncloud_directory("pay run", "Docs") is False
    assert common.check_file_in_owncloud_directory("x", "Gone") is None
    assert common.check_and_download_file("run.csv", "/Docs/", tmp_path / "got")
    assert common.get_text_in_file(tmp_path / "got") == "a,b"
    assert common.get_text_in_file(tmp_path / "absent") is False
    assert common.get_plane_project_all_issues(common.get_plane_project_id("Launch")) == [
        {"id": "i1"}
    ]
    assert common.get_plane_project_id("launch") is None
