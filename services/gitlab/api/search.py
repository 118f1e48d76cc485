"""Search, as the free edition has it: code, commits, wikis and notes only within a project."""

from collections.abc import Iterator
from dataclasses import replace

import access
import git
import repository
from calls import Call, Page, route
from model import Project
from parameters import Parameters
from refusals import Refusal, bad_parameter, forbidden

from api import commits, entities, issues, merge_requests, notes, snippets, topics
from api.entities import Json

_ANYWHERE = ("projects", "issues", "merge_requests", "milestones", "users", "snippet_titles")
_IN_A_PROJECT = ("blobs", "commits", "wiki_blobs", "notes")


@route("GET /search", lacks="order_by")
@route("GET /(groups|projects)/*/search", lacks="order_by")
def search(call: Call, kind: str = "", key: str = "") -> Page:
    _ = call.me
    term, scope = call.given.required("search", 4096), call.given.required("scope")
    if scope not in (*_ANYWHERE, *_IN_A_PROJECT):
        raise bad_parameter("scope does not have a valid value")
    if scope in _ANYWHERE:
        projects = [call.project(key)] if kind == "projects" else topics.projects_in(call, key)
        return call.page(_anywhere(call, scope, projects), dict)
    if kind != "projects":
        raise Refusal(400, "Scope supported only with advanced search", "error")
    project = call.project(key)
    if scope in ("blobs", "commits") and not access.reads_code(call.user, project):
        raise forbidden()
    return call.page(_in_a_project(call, scope, project, term), dict)


def _anywhere(call: Call, scope: str, projects: list[Project]) -> Iterator[Json]:
    matches = call.given.matches
    if scope == "users":
        users = (u for u in call.instance.users.values() if matches(u.username, u.name))
        yield from (entities.user(call, each) or {} for each in users)
    for snippet in call.instance.snippets.values() if scope == "snippet_titles" else ():
        if access.sees_snippet(call.user, snippet) and matches(snippet.title, snippet.description):
            yield snippets.shown(call, snippet)
    for project in projects:
        if scope == "projects" and matches(project.full_path, project.name, project.description):
            yield entities.project(call, project)
        elif scope == "issues":
            yield from (issues.shown(call, each) for each in _topics(call, project.issues))
        elif scope == "merge_requests" and access.reads_code(call.user, project):
            found = _topics(call, project.merge_requests)
            yield from (merge_requests.shown(call, each) for each in found)
        elif scope == "milestones":
            named = (m for m in project.milestones.values() if matches(m.title, m.description))
            yield from (entities.milestone(call, project, each) for each in named)


def _topics(call: Call, kept: dict[int, topics.T]) -> list[topics.T]:
    return topics.chosen(replace(call, given=Parameters(call.given, scope="all")), kept.values())


def _in_a_project(call: Call, scope: str, project: Project, term: str) -> Iterator[Json]:
    ref = call.given.text("ref") or project.default_branch
    sha = repository.resolve(project, ref)
    if scope == "commits" and sha:
        asked = ("--max-count=1000", "--fixed-strings", "-i", f"--grep={term}", sha)
        yield from (commits.with_url(call, project, c) for c in repository.log(project, *asked))
    elif scope == "blobs" and sha:
        asked = ("grep", "-zniIF", "-e", term, sha)
        for hit in git.text(project, *asked, fine=(0, 1)).split("\n")[:1000]:
            if len(parts := hit[41:].split("\0", 2)) == 3:
                yield _hit(project, ref, parts[0], int(parts[1]), parts[2])
    elif scope == "wiki_blobs":
        for page in project.wiki.values():
            for number, line in enumerate(page.content.split("\n"), 1):
                if term.lower() in line.lower():
                    yield _hit(project, "main", f"{page.slug}.md", number, line)
                    break
    elif scope == "notes":
        requests = project.merge_requests if access.reads_code(call.user, project) else {}
        for topic in (*project.issues.values(), *requests.values()):
            for note in notes.seen(call, topic).values():
                if access.sees_topic(call.user, topic) and call.given.matches(note.body):
                    yield notes.shown(call, topic, note)


def _hit(project: Project, ref: str, path: str, number: int, line: str) -> Json:
    return {
        "basename": path.rpartition(".")[0] or path,
        "data": f"{line}\n",
        "path": path,
        "filename": path,
        "id": None,
        "ref": ref,
        "startline": number,
        "project_id": project.id,
    }
