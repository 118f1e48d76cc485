"""Issues."""

import access
from calls import Call, Page, route
from model import OWNER, PLANNER, Topic
from refusals import forbidden

from api import entities, topics
from api.entities import Json
from frame.gaps import NotCovered

_EDITABLE = (
    "title description state_event labels add_labels remove_labels assignee_id assignee_ids "
    "milestone_id due_date confidential discussion_locked"
)


def shown(call: Call, issue: Topic) -> Json:
    own = entities.picked(issue, "confidential due_date")
    return topics.shown(call, issue) | own | {"type": "ISSUE", "issue_type": "issue"}


def _listed(call: Call, issues: list[Topic], scope: str = "all") -> Page:
    of_the_type = issues if call.given.text("issue_type", "issue") == "issue" else []
    return call.page(topics.chosen(call, of_the_type, scope), lambda each: shown(call, each))


@route("GET /issues", lacks=topics.LIST_LACKS)
@route("GET /groups/*/issues", lacks=topics.LIST_LACKS)
def across(call: Call, group: str | None = None) -> Page:
    issues = [each for one in topics.projects_in(call, group) for each in one.issues.values()]
    return _listed(call, issues, "all" if group else "created_by_me")


@route("GET /projects/*/issues", lacks=topics.LIST_LACKS)
def issues(call: Call, key: str) -> Page:
    return _listed(call, list(call.project(key).issues.values()))


@route("GET /projects/*/issues/*")
def show(call: Call, key: str, iid: str) -> Json:
    return shown(call, topics.issue(call, key, iid))


@route("POST /projects/*/issues", lacks="iid .*_to_resolve.*")
def create(call: Call, key: str) -> Json:
    project = call.writable(key)
    if call.given.text("issue_type", "issue") != "issue":
        raise NotCovered
    created = topics.backdated(call, project)
    issue = Topic(id=0, iid=0, project=project, author=call.me, created_at=created)
    topics.edit(call, issue, {})
    issue.id, issue.iid = call.instance.next("issue"), call.instance.next(f"issue {project.id}")
    issue.updated_at = created
    project.issues[issue.iid] = issue
    return shown(call, issue)


@route("PUT /projects/*/issues/*", lacks="issue_type created_at updated_at")
def change(call: Call, key: str, iid: str) -> Json:
    topics.check_may_edit(call, issue := topics.issue(call, key, iid))
    call.given.needs_one_of(_EDITABLE)
    topics.edit(call, issue, {})
    return shown(call, issue)


@route("DELETE /projects/*/issues/*")
def delete(call: Call, key: str, iid: str) -> None:
    issue, level = topics.issue(call, key, iid), access.level(call.me, call.writable(key))
    if level != PLANNER and level < OWNER:
        raise forbidden()
    del issue.project.issues[issue.iid]
