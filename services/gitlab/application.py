"""Sends each request to git, the API or the pages, one at a time."""

import json
import threading
from collections.abc import Iterable
from contextlib import nullcontext
from typing import Any
from urllib.parse import urlencode, urlsplit
from wsgiref.types import StartResponse, WSGIEnvironment

import git
import smart_http
from calls import Call, Page, answer
from model import Instance, User
from parameters import Parameters
from refusals import Refusal, too_large, unauthorized
from signing_in import Gate
from werkzeug.exceptions import HTTPException
from werkzeug.wrappers import Request, Response

import api
from frame.gaps import WORDS, NotCovered

_LARGEST_BODY = 12 << 20
_MOST_BYTES_KEPT = 48 << 20
_COST_OF_A_CHANGE = 2 << 10


class Application:
    def __init__(self, instance: Instance, secret: str) -> None:
        self._instance, self._gate = instance, Gate(instance, secret)
        self._lock = threading.Lock()
        self._kept = 0

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        # A change is never cut short, which would leave it half made.
        bounds = git.rationed() if environ["REQUEST_METHOD"] in ("GET", "HEAD") else nullcontext()
        with self._lock, bounds, Request(environ) as request:
            if request.path.startswith("/api/"):
                reply = self._api(request)
            elif "/-/" not in request.path and (asked := smart_http.PATH.fullmatch(request.path)):
                reply = self._git(request, asked[1], asked[2])
            else:
                import web

                reply = web.serve(self._gate, request, self._read, self._charge)
        reply.headers["X-Content-Type-Options"] = "nosniff"
        return reply(environ, start)

    def _read(self, request: Request) -> tuple[str, Parameters]:
        """The method that is meant, and the parameters."""
        if (request.content_length or 0) > _LARGEST_BODY:
            raise too_large()
        given, method = Parameters.of(request), request.method
        if method == "POST":
            meant = given.text("_method") or request.headers.get("X-HTTP-Method-Override", "")
            method = meant.upper() if meant.upper() in ("PUT", "PATCH", "DELETE") else method
        return "GET" if method == "HEAD" else method, given

    def _charge(self, request: Request, method: str, user: User | None) -> None:
        """Bounds what users can make the server hold. They can always delete."""
        if user and not user.admin and method not in ("GET", "DELETE"):
            size = (request.content_length or 0) + len(request.query_string) + _COST_OF_A_CHANGE
            if self._kept + size > _MOST_BYTES_KEPT:
                raise Refusal(507, "507 Insufficient Storage")
            self._kept += size

    def _git(self, request: Request, path: str, action: str) -> Response:
        try:
            if (who := self._gate.for_git(request)) is None:
                raise Refusal(401, smart_http.DENIED)
            call = Call(self._instance, request.host_url.rstrip("/"), who[0], token=who[1])
            return smart_http.serve(call, request, path, action)
        except Refusal as refusal:
            challenge = (
                {"WWW-Authenticate": 'Basic realm="GitLab"'} if refusal.status == 401 else {}
            )
            return Response(refusal.words, refusal.status, challenge)
        except HTTPException as error:
            return Response(error.description, error.code)

    def _api(self, request: Request) -> Response:
        target = request.environ["REQUEST_URI"].partition("?")[0]
        whole = target if target.startswith("/") else urlsplit(target).path
        path = whole[7:] if whole.startswith("/api/v4/") else whole
        try:
            method, given = self._read(request)
            user, token = self._gate.for_api(request, given, method, path)
            self._charge(request, method, token.user if token else None)
            call = Call(self._instance, request.host_url.rstrip("/"), user, given, token)
            if (answered := answer(call, method, path)) is None:
                if not api.gitlab_has(path):
                    raise Refusal(404, "404 Not Found", "error")
                raise NotCovered if user or method == "GET" else unauthorized()
        except Refusal as refusal:
            return _json(refusal.body, refusal.status)
        except NotCovered:
            return _json({"message": f"501 Not Implemented - {WORDS}"}, 501)
        except HTTPException as error:
            return _json({"message": f"{error.code} {error.name}"}, error.code or 400)
        status, result = answered
        if isinstance(result, Response):
            return result
        if isinstance(result, Page):
            reply = _json(result.items, status)
            reply.headers.update(_paging(result, call.base + whole, request))
            return reply
        return Response(status=204) if status == 204 else _json(result, status)


def _json(body: Any, status: int) -> Response:
    text = json.dumps(body, separators=(",", ":"), ensure_ascii=False)
    return Response(text.encode(errors="replace"), status, content_type="application/json")


def _paging(page: Page, url: str, request: Request) -> dict[str, str]:
    last = None if page.total is None else max(1, -(-page.total // page.size))
    previous, following = page.number - 1 or None, page.number + 1 if page.more else None
    query = [pair for pair in request.args.items(multi=True) if pair[0] not in ("page", "per_page")]
    links = [
        f'<{url}?{urlencode([*query, ("page", number), ("per_page", page.size)])}>; rel="{name}"'
        for name, number in {"prev": previous, "next": following, "first": 1, "last": last}.items()
        if number
    ]
    return {
        "Link": ", ".join(links),
        "X-Page": str(page.number),
        "X-Per-Page": str(page.size),
        "X-Prev-Page": str(previous or ""),
        "X-Next-Page": str(following or ""),
        **({"X-Total": str(page.total), "X-Total-Pages": str(last)} if last else {}),
    }
