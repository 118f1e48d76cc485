"""What issues and merge requests have in common."""

import re
from collections.abc import Iterable
from typing import Any, TypeVar

import access
import writing
from calls import Call
from model import DEVELOPER, OWNER, PLANNER, Label, MergeRequest, Project, Topic, User, now
from parameters import number
from refusals import Refusal, forbidden, found, unauthorized

from api import entities
from api.entities import Json
from frame.gaps import NotCovered

T = TypeVar("T", bound=Topic)

LIST_LACKS = "my_reaction_emoji not.* with_labels_details due_date milestone_id approved_by.*"
_QUICK_ACTION = re.compile(
    r"^/(?:approve|assign|close|confidential|draft|due|label|lock|merge|milestone|move|ready|"
    r"relabel|reopen|title|unassign|unlabel)(?=\s|$)",
    re.MULTILINE,
)


def issue(call: Call, key: str, iid: str) -> Topic:
    topic = call.project(key).issues.get(number(iid))
    return found(topic if topic and access.sees_topic(call.user, topic) else None)


def merge_request(call: Call, key: str, iid: str) -> MergeRequest:
    return found(call.code(key).merge_requests.get(number(iid)))


def projects_in(call: Call, group: str | None) -> list[Project]:
    top = call.group(group) if group else None
    seen = (each for each in call.instance.projects.values() if access.sees(call.user, each))
    return [each for each in seen if top is None or top in each.lineage]


def remark(call: Call, name: str) -> str:
    if _QUICK_ACTION.search(text := call.given.text(name)):
        raise NotCovered
    return text


def backdated(call: Call, project: Project) -> str:
    """GitLab ignores the date unless an owner gives it."""
    given = call.given.moment("created_at")
    return given if given and access.level(call.me, project) >= OWNER else now()


def shown(call: Call, topic: Topic) -> Json:
    sign, page = ("!", "merge_requests") if isinstance(topic, MergeRequest) else ("#", "issues")
    assignees = [entities.user(call, each) for each in topic.assignees]
    names = "id iid title description state created_at updated_at closed_at discussion_locked"
    project, short = topic.project, f"{sign}{topic.iid}"
    return entities.picked(topic, names) | {
        "project_id": project.id,
        "author": entities.user(call, topic.author),
        "closed_by": entities.user(call, topic.closed_by),
        "assignees": assignees,
        "assignee": next(iter(assignees), None),
        "labels": sorted(each.name for each in topic.labels),
        "milestone": topic.milestone and entities.milestone(call, project, topic.milestone),
        "user_notes_count": len(topic.notes),
        "upvotes": 0,
        "downvotes": 0,
        "references": {"short": short, "relative": short, "full": project.full_path + short},
        "web_url": f"{entities.url(call, project)}/-/{page}/{topic.iid}",
    }


def has_person(call: Call, role: str, people: list[User]) -> bool:
    ids, names = call.given.text(f"{role}_id"), call.given.several(f"{role}_username")
    return _among(ids, [str(each.id) for each in people]) and all(
        _among(name, [each.username for each in people]) for name in names
    )


def _among(wanted: str, had: list[str]) -> bool:
    return {"": True, "none": not had, "any": bool(had)}.get(wanted.lower(), wanted in had)


def chosen(call: Call, topics: Iterable[T], scope: str = "all") -> list[T]:
    given = call.given
    state = given.choice("state", ("opened", "closed", "merged", "locked", "all"), "all")
    scope = given.text("scope", scope).replace("-", "_")
    if scope not in ("all", "created_by_me", "assigned_to_me"):
        raise NotCovered
    if scope != "all" and call.user is None:
        raise unauthorized()
    searched = set(given.several("in")) & {"title", "description"} or {"title", "description"}
    fitting = (
        each
        for each in topics
        if access.sees_topic(call.user, each)
        and state in ("all", each.state)
        and (scope != "created_by_me" or each.author is call.user)
        and (scope != "assigned_to_me" or call.user in each.assignees)
        and has_person(call, "author", [each.author])
        and has_person(call, "assignee", each.assignees)
        and all(_among(name, [one.name for one in each.labels]) for name in given.several("labels"))
        and _among(given.text("milestone"), [each.milestone.title] if each.milestone else [])
        and str(each.iid) in (given.several("iids") or [str(each.iid)])
        and given.matches(*(getattr(each, name) for name in searched))
        and given.flag("confidential", each.confidential) == each.confidential
        and call.within(each.created_at, "created")
        and call.within(each.updated_at, "updated")
    )
    unsorted = "priority label_priority milestone_due popularity relative_position merged_at"
    return call.ordered(fitting, ("created_at", "updated_at", "title", "due_date"), lacks=unsorted)


def manages(call: Call, topic: Topic) -> bool:
    least = DEVELOPER if isinstance(topic, MergeRequest) else PLANNER
    return access.level(call.me, topic.project) >= least


def check_may_edit(call: Call, topic: Topic) -> None:
    involved = call.me is topic.author or call.me in topic.assignees
    if access.is_frozen(topic.project) or not (involved or manages(call, topic)):
        raise forbidden()


def people(call: Call, project: Project, role: str) -> list[User]:
    """The free edition takes one."""
    ids = call.given.several(f"{role}_ids") or call.given.several(f"{role}_id")
    users = (call.instance.users.get(number(each)) for each in ids)
    return [each for each in users if each and access.sees(each, project)][:1]


def edit(call: Call, topic: Topic, changes: dict[str, Any]) -> None:
    """Sets all that is given, or nothing. What the caller's role may not set is ignored."""
    given, project = call.given, topic.project
    event = given.choice("state_event", ("close", "reopen"))
    if event and topic.state == "merged":
        raise Refusal(422, "Cannot change the state of a merged merge request")
    if "title" in given or not topic.title:
        changes["title"] = " ".join(given.required("title", 255).split("\n")).strip()
    if "description" in given:
        changes["description"] = remark(call, "description")
    changes["confidential"] = (
        given.flag("confidential", topic.confidential) and type(topic) is Topic
    )
    if manages(call, topic):
        changes["discussion_locked"] = given.flag("discussion_locked", topic.discussion_locked)
        if "assignee_ids" in given or "assignee_id" in given:
            changes["assignees"] = people(call, project, "assignee")
        if "milestone_id" in given:
            changes["milestone"] = project.milestones.get(given.integer("milestone_id", 0))
        if "due_date" in given:
            changes["due_date"] = given.day("due_date")
        changes["labels"] = _labels(call, topic)
    vars(topic).update(changes, updated_at=now())
    if event == "close":
        writing.close(call, topic)
    elif event:
        topic.state, topic.closed_at, topic.closed_by = "opened", None, None


def _labels(call: Call, topic: Topic) -> list[Label]:
    given, labels = call.given, topic.project.labels
    kept = given.several("labels") if "labels" in given else [each.name for each in topic.labels]
    names = {*kept, *given.several("add_labels")} - set(given.several("remove_labels"))
    for name in sorted(names - {each.name for each in labels.values()}):
        label = Label(id=call.instance.next("label"), name=name)
        labels[label.id] = label
    return [each for each in labels.values() if each.name in names]
