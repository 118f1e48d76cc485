"""The pages. They show what the API returns, and their forms call it."""

import hmac
import secrets
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote

from calls import Call
from model import User
from parameters import Parameters
from refusals import Refusal, not_found
from signing_in import COOKIE, Gate
from werkzeug.exceptions import HTTPException
from werkzeug.utils import redirect
from werkzeug.wrappers import Request, Response

from web import forms, pages
from web.visit import Visit

_STATIC = Path(__file__).parents[1] / "static"
_ASSETS = {"/assets/application.css": "text/css", "/assets/application.js": "text/javascript"}
_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:"


def serve(
    gate: Gate,
    request: Request,
    read: Callable[[Request], tuple[str, Parameters]],
    charge: Callable[[Request, str, User | None], None],
) -> Response:
    if kind := _ASSETS.get(request.path):
        content = (_STATIC / request.path.rpartition("/")[2]).read_bytes()
        return Response(content, mimetype=kind, headers={"Cache-Control": "max-age=3600"})
    session = request.cookies.get(COOKIE) or secrets.token_hex(16)
    call = Call(gate.instance, request.host_url.rstrip("/"), gate.by_cookie(request))
    visit = Visit(call, request.path.strip("/"), gate.form_token(session))
    method = "GET"
    try:
        method, given = read(request)
        call.given.update(given)
        if method == "GET":
            visit.notice = gate.notices.pop(session, "")
            reply = pages.show(visit)
        else:
            charge(request, method, call.user)
            reply, session = _submit(gate, visit, method, session)
    except Refusal as refusal:
        reply = _refused(visit, refusal, request, method)
    except HTTPException as error:
        reply = visit.failure(error.code or 400, error.description or "")
    if session != request.cookies.get(COOKIE):
        reply.set_cookie(COOKIE, session, httponly=True, samesite="Lax")
    reply.headers["Content-Security-Policy"] = _POLICY
    return reply


def _submit(gate: Gate, visit: Visit, method: str, session: str) -> tuple[Response, str]:
    given = visit.call.given
    if not hmac.compare_digest(given.text("authenticity_token").encode(), visit.token.encode()):
        raise Refusal(422, "The change you requested was rejected. Reload the page and try again.")
    if visit.path == "users/sign_in" and method == "POST":
        user = gate.by_password(given.text("user[login]").strip(), given.text("user[password]"))
        if user is None:
            return visit.render("sign_in", 401, problem="Invalid login or password."), session
        return redirect(forms.onward(given) or "/"), gate.open_session(user)
    if visit.path == "users/sign_out":
        gate.sessions.pop(session, None)
        return redirect("/users/sign_in"), secrets.token_hex(16)
    reply = forms.submit(visit, method)
    if reply.status_code == 302:
        gate.notices[session] = forms.notice(visit, method)
    return reply, session


def _refused(visit: Visit, refusal: Refusal, request: Request, method: str) -> Response:
    if visit.call.user is None and method == "GET" and refusal.status in (401, 403, 404):
        if "." in visit.path and "/" not in visit.path:
            return visit.failure(404, not_found().words)
        return redirect(f"/users/sign_in?redirect_to={quote(request.full_path.rstrip('?'))}")
    return visit.failure(refusal.status, refusal.words)
