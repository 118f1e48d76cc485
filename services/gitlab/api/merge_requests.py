"""Merge requests."""

import re
from typing import Any

import access
import repository
import writing
from calls import Call, Page, route
from model import DEVELOPER, OWNER, MergeRequest, Project
from refusals import Refusal, found, unauthorized

from api import commits, entities, topics
from api.entities import Json
from frame.gaps import NotCovered

_LIST_LACKS = f"{topics.LIST_LACKS} merge_user_.* environment deployed_.*"


def _is_draft(request: MergeRequest) -> bool:
    return bool(re.match(r"(?i)draft:|\[draft\]|\(draft\)", request.title))


def shown(call: Call, request: MergeRequest) -> Json:
    merger = entities.user(call, request.merged_by)
    return topics.shown(call, request) | {
        "source_branch": request.source,
        "target_branch": request.target,
        "source_project_id": request.project.id,
        "target_project_id": request.project.id,
        "reviewers": [entities.user(call, each) for each in request.reviewers],
        "draft": _is_draft(request),
        "work_in_progress": _is_draft(request),
        "sha": request.head,
        "merge_commit_sha": request.merge_commit,
        "merged_at": request.merged_at,
        "merged_by": merger,
        "merge_user": merger,
        "squash": request.squash,
        "force_remove_source_branch": request.remove_source,
    }


def _status(request: MergeRequest) -> str:
    project = request.project
    if request.state != "opened":
        return "not_open"
    gone = {request.source, request.target} - project.branches.keys()
    if gone or repository.contains(project, request.start, request.head):
        return "commits_status"
    if not writing.merged_tree(project, request.start, request.head):
        return "conflict"
    return "draft_status" if _is_draft(request) else "mergeable"


def _base(request: MergeRequest) -> str:
    return repository.merge_base(request.project, request.start, request.head) or request.start


def _detailed(call: Call, request: MergeRequest) -> Json:
    status = _status(request)
    stuck = status in ("conflict", "commits_status")
    ends = {"base_sha": _base(request), "head_sha": request.head, "start_sha": request.start}
    return shown(call, request) | {
        "merge_status": "cannot_be_merged" if stuck else "can_be_merged",
        "detailed_merge_status": status,
        "has_conflicts": status == "conflict",
        "diff_refs": ends,
        "head_pipeline": None,
        "user": {"can_merge": access.may_merge(call.user, request.project, request.target)},
    }


def _listed(call: Call, projects: list[Project], scope: str = "all") -> Page:
    given = call.given
    requests = (
        each
        for project in projects
        if access.reads_code(call.user, project)
        for each in project.merge_requests.values()
        if given.text("source_branch", each.source) == each.source
        and given.text("target_branch", each.target) == each.target
        and given.flag("wip", given.flag("draft", _is_draft(each))) == _is_draft(each)
        and topics.has_person(call, "reviewer", each.reviewers)
    )
    return call.page(topics.chosen(call, requests, scope), lambda each: shown(call, each))


@route("GET /merge_requests", lacks=_LIST_LACKS)
@route("GET /groups/*/merge_requests", lacks=_LIST_LACKS)
def across(call: Call, group: str | None = None) -> Page:
    return _listed(call, topics.projects_in(call, group), "all" if group else "created_by_me")


@route("GET /projects/*/merge_requests", lacks=_LIST_LACKS)
def merge_requests(call: Call, key: str) -> Page:
    return _listed(call, [call.code(key)])


@route("GET /projects/*/merge_requests/*")
def show(call: Call, key: str, iid: str) -> Json:
    return _detailed(call, topics.merge_request(call, key, iid))


@route("GET /projects/*/merge_requests/*/(changes|diffs|commits)", lacks="unidiff")
def contents(call: Call, key: str, iid: str, part: str) -> Json | Page:
    request = topics.merge_request(call, key, iid)
    if part == "commits":
        return call.page(commits.between(call, request.project, request.start, request.head), dict)
    diffs = repository.diffs(request.project, _base(request), request.head)
    if part == "diffs":
        return call.page(diffs, dict)
    return _detailed(call, request) | {"changes": diffs, "changes_count": str(len(diffs))}


def _edit(call: Call, request: MergeRequest) -> None:
    given, project = call.given, request.project
    target = given.text("target_branch", request.target)
    opens = given.text("state_event") == "reopen" or not request.iid
    if opens or target != request.target:
        _check_branches(request, target)
    changes: dict[str, Any] = {
        "target": target,
        "squash": given.flag("squash", request.squash),
        "remove_source": given.flag("remove_source_branch", request.remove_source),
    }
    if "reviewer_ids" in given:
        changes["reviewers"] = topics.people(call, project, "reviewer")
    topics.edit(call, request, changes)


def _check_branches(request: MergeRequest, target: str) -> None:
    project = request.project
    for end, name in (("source_branch", request.source), ("target_branch", target)):
        if name not in project.branches:
            raise Refusal(400, {end: ["does not exist"]})
    if request.source == target:
        raise Refusal(400, ["You can't use same project/branch for source and target"])
    for other in project.merge_requests.values():
        same = (other.source, other.target, other.state) == (request.source, target, "opened")
        if same and other is not request:
            words = "Another open merge request already exists for this source branch"
            raise Refusal(409, [f"{words}: !{other.iid}"])


@route("POST /projects/*/merge_requests")
def create(call: Call, key: str) -> Json:
    project, instance = call.writable(key, DEVELOPER), call.instance
    if call.given.integer("target_project_id", project.id) != project.id:
        raise NotCovered
    source, target = (call.given.required(f"{end}_branch") for end in ("source", "target"))
    request = MergeRequest(
        id=0, iid=0, project=project, author=call.me, source=source, target=target
    )
    _edit(call, request)
    request.id, request.iid = instance.next("request"), instance.next(f"request {project.id}")
    project.merge_requests[request.iid] = request
    writing.follow(call, request)
    return _detailed(call, request)


@route("PUT /projects/*/merge_requests/*")
def change(call: Call, key: str, iid: str) -> Json:
    topics.check_may_edit(call, request := topics.merge_request(call, key, iid))
    target = request.target
    _edit(call, request)
    if request.state == "opened":
        request.head = request.head if request.target == target else ""
        writing.follow(call, request)
    return _detailed(call, request)


@route("DELETE /projects/*/merge_requests/*")
def delete(call: Call, key: str, iid: str) -> None:
    request = topics.merge_request(call, key, iid)
    del call.writable(key, OWNER).merge_requests[request.iid]


@route("PUT /projects/*/merge_requests/*/merge")
def merge(call: Call, key: str, iid: str) -> Json:
    request, given = topics.merge_request(call, key, iid), call.given
    project, source = request.project, request.source
    if not access.may_merge(call.me, project, request.target):
        raise unauthorized()
    if _status(request) != "mergeable":
        raise Refusal(405, "405 Method Not Allowed")
    if given.text("sha", request.head) != request.head:
        raise Refusal(409, f"SHA does not match HEAD of source branch: {request.head}")
    removes = given.flag("should_remove_source_branch", request.remove_source)
    tree, head = str(writing.merged_tree(project, request.start, request.head)), request.head
    if given.flag("squash", request.squash):
        message = given.text("squash_commit_message") or request.title
        head = writing.commit(project, call.me, f"{head}^{{tree}}", [_base(request)], message)
    message = given.text("merge_commit_message") or (
        f"Merge branch '{source}' into '{request.target}'\n\n{request.title}\n\n"
        f"See merge request {project.full_path}!{request.iid}"
    )
    request.merge_commit = writing.commit(project, call.me, tree, [request.start, head], message)
    writing.mark_merged(call, request)
    writing.move(call, project, f"refs/heads/{request.target}", request.merge_commit)
    if removes and source != project.default_branch and not access.protections(project, source):
        writing.move(call, project, f"refs/heads/{source}", None)
    return _detailed(call, request)


@route("GET /projects/*/merge_requests/*/approvals")
def approvals(call: Call, key: str, iid: str) -> Json:
    request = topics.merge_request(call, key, iid)
    approved = call.me in request.approvers
    return {
        **entities.picked(request, "id iid"),
        "user_has_approved": approved,
        "user_can_approve": not approved and _may_approve(call, request),
        "approved": bool(request.approvers),
        "approved_by": [{"user": entities.user(call, each)} for each in request.approvers],
    }


def _may_approve(call: Call, request: MergeRequest) -> bool:
    is_open = request.state == "opened" and not access.is_frozen(request.project)
    return is_open and topics.manages(call, request)


@route("POST /projects/*/merge_requests/*/(approve|unapprove)")
def approve(call: Call, key: str, iid: str, verb: str) -> Json:
    request = topics.merge_request(call, key, iid)
    if verb == "unapprove":
        request.approvers.remove(found(call.me if call.me in request.approvers else None))
    elif call.me in request.approvers or not _may_approve(call, request):
        raise unauthorized()
    elif call.given.text("sha", request.head) != request.head:
        raise Refusal(409, f"SHA does not match HEAD of source branch: {request.head}")
    else:
        request.approvers.append(call.me)
    return approvals(call, key, iid)
