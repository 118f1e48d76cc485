"""Which template shows which address."""

import re
from typing import Any
from urllib.parse import quote

import access
import repository
from model import MAINTAINER, OWNER, Project
from refusals import found, not_found
from werkzeug.utils import redirect
from werkzeug.wrappers import Response

from frame.gaps import NotCovered
from web import places
from web.visit import Visit

_NUMBER = r"(?P<number>\d+)"
_SNIPPETS = {
    "snippets/new": "snippet_form",
    f"snippets/{_NUMBER}": "snippet",
    f"snippets/{_NUMBER}/edit": "snippet_form",
}
_FOR_ANYONE = {
    "users/sign_in": "sign_in",
    "explore(?:/projects)?": "projects",
    "explore/groups": "groups",
    f"-/snippets/{_NUMBER}": "snippet",
}
_FOR_USERS = {
    "|dashboard(?:/projects)?": "projects",
    "dashboard/groups": "groups",
    "dashboard/(?P<kind>issues|merge_requests)": "topics",
    "(?:dashboard|explore)/snippets": "snippets",
    "(?P<kind>projects|groups)/new": "space_form",
    "-/user_settings/personal_access_tokens": "tokens",
    "search": "search",
    **{f"-/{pattern}": template for pattern, template in _SNIPPETS.items()},
}
_TOPICS = "(?P<kind>issues|merge_requests)"
_IN_A_GROUP = {
    "": "group",
    "edit": "settings",
    "group_members": "members",
    "settings/ci_cd": "variables",
    _TOPICS: "topics",
}
_IN_A_PROJECT = {
    "|tree/(?P<place>.+)": "tree",
    "blob/(?P<place>.+)": "blob",
    "(?P<verb>new|edit)/(?P<place>.+)": "file_form",
    "commits(?:/(?P<place>.+))?": "commits",
    "commit/(?P<name>[^/]+)": "commit",
    r"compare(?:/(?P<old>.+?)\.\.\.(?P<new>.+))?": "compare",
    "(?P<kind>branches|tags)(?:/all)?": "refs",
    "(?P<kind>branches|tags)/new": "ref_form",
    _TOPICS: "topics",
    f"{_TOPICS}/new": "topic_form",
    f"{_TOPICS}/{_NUMBER}/edit": "topic_form",
    f"{_TOPICS}/{_NUMBER}(?:/(?P<tab>diffs|commits))?": "topic",
    "labels": "labels",
    f"milestones(?:/{_NUMBER})?": "milestones",
    "wikis(?:/pages)?": "wiki",
    "wikis/new": "wiki_form",
    "wikis/(?P<name>.+)/edit": "wiki_form",
    "wikis/(?P<name>.+)": "wiki",
    "snippets": "snippets",
    **_SNIPPETS,
    "project_members": "members",
    "edit": "settings",
    "settings/repository|protected_branches": "protection",
    "settings/ci_cd": "variables",
}
_NAMES = ("kind", "number", "place", "verb", "name", "old", "new", "tab", "problem", "created")
_LACKED_AT_THE_TOP = re.compile(r"(admin|dashboard|explore|help|import|oauth|users|-)(/.*)?")
_LACKED_IN_A_SPACE = re.compile(
    r"(activity|archive|artifacts|blame|boards|ci|environments|find_file|forks|graphs|hooks|jobs|"
    r"labels|milestones|network|packages|pipelines|pipeline_schedules|releases|settings)(/.*)?"
)


def show(visit: Visit) -> Response:
    call, path = visit.call, visit.path
    if path in ("-/health", "-/readiness", "-/liveness"):
        return Response("GitLab OK")
    if page := _matched(_FOR_ANYONE, path) or _matched(_FOR_USERS, path):
        if not _matched(_FOR_ANYONE, path):
            _ = call.me
        return visit.render(page[0], **page[1])
    if raw := _raw_snippet(visit, path.removeprefix("-/")):
        return raw
    if _LACKED_AT_THE_TOP.fullmatch(path):
        raise NotCovered
    if (user := call.instance.user_named(path)) and "@" not in path:
        return visit.render("user", user=user)
    return _in_a_space(visit, re.sub("^work_items", "issues", places.enter(visit)))


def _in_a_space(visit: Visit, rest: str) -> Response:
    space = found(visit.space)
    if raw := _raw_snippet(visit, rest):
        return raw
    if isinstance(space, Project) and rest.startswith("raw/"):
        ref, path = places.ref_and_path(space, rest[4:])
        return _response(visit.get(f"{visit.at}/repository/files/{quote(path, '')}/raw", ref=ref))
    if not (page := _matched(_IN_A_PROJECT if isinstance(space, Project) else _IN_A_GROUP, rest)):
        raise NotCovered if _LACKED_IN_A_SPACE.fullmatch(rest) else not_found()
    template, values = page
    if template in ("settings", "protection"):
        visit.call.needs(space, MAINTAINER if isinstance(space, Project) else OWNER)
    if template.endswith("_form"):
        _ = visit.call.me
        visit.call.writable(str(space.id))
    if isinstance(space, Project):
        values["ref"], values["path"] = places.ref_and_path(space, values["place"] or "")
        values["reads_code"] = access.reads_code(visit.call.user, space)
        if template in ("blob", "file_form") and values["verb"] != "new":
            return _file(visit, space, template, values)
    return visit.render(template, **values)


def _file(visit: Visit, project: Project, template: str, values: dict[str, Any]) -> Response:
    ref, path = values["ref"], values["path"]
    sha = found(repository.resolve(visit.call.code(str(project.id)), ref))
    if found(repository.entry(project, sha, path)).type != "blob":
        return redirect(f"{visit.home}/-/tree/{quote(ref)}/{quote(path)}")
    data = visit.get(f"{visit.at}/repository/files/{quote(path, '')}/raw", ref=ref).get_data()
    readable = b"\0" not in data[:8000] and len(data) <= 1 << 20
    text = data.decode(errors="replace") if readable else None
    return visit.render(template, **values, text=text, size=len(data))


def _raw_snippet(visit: Visit, path: str) -> Response | None:
    if not (asked := re.fullmatch(r"snippets/(\d+)/raw(?:/([^/]+)/(.+))?", path)):
        return None
    file = f"/files/{quote(asked[2], '')}/{quote(asked[3], '')}" if asked[3] else ""
    return _response(visit.get(f"{visit.at}/snippets/{asked[1]}{file}/raw"))


def _response(result: object) -> Response:
    assert isinstance(result, Response)
    return result


def _matched(table: dict[str, str], path: str) -> tuple[str, dict[str, Any]] | None:
    for pattern, template in table.items():
        if match := re.fullmatch(pattern, path):
            return template, dict.fromkeys(_NAMES) | match.groupdict()
    return None
