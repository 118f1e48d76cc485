"""Comments on issues and merge requests."""

import access
from calls import Call, Page, route
from model import GUEST, MAINTAINER, PLANNER, MergeRequest, Note, Topic, digest, now
from parameters import number
from refusals import forbidden, found

from api import entities, topics
from api.entities import Json

_NOTES = "/projects/*/(issues|merge_requests)/*/notes"


def shown(call: Call, topic: Topic, note: Note) -> Json:
    return entities.picked(note, "id body created_at updated_at internal") | {
        "type": None,
        "author": entities.user(call, note.author),
        "system": False,
        "confidential": note.internal,
        "resolvable": False,
        "project_id": topic.project.id,
        "noteable_id": topic.id,
        "noteable_iid": topic.iid,
        "noteable_type": "MergeRequest" if isinstance(topic, MergeRequest) else "Issue",
    }


def seen(call: Call, topic: Topic) -> dict[int, Note]:
    insider = access.level(call.user, topic.project) >= PLANNER
    return {key: each for key, each in topic.notes.items() if insider or not each.internal}


def _topic(call: Call, key: str, kind: str, iid: str) -> Topic:
    return (topics.issue if kind == "issues" else topics.merge_request)(call, key, iid)


def _body(call: Call) -> str:
    call.given.required("body", 1_000_000)
    return topics.remark(call, "body").strip()


@route(f"GET {_NOTES}", lacks="activity_filter")
def notes(call: Call, key: str, kind: str, iid: str) -> Page:
    topic = _topic(call, key, kind, iid)
    ordered = call.ordered(seen(call, topic).values(), ("created_at", "updated_at"))
    return call.page(ordered, lambda each: shown(call, topic, each))


@route("GET /projects/*/(issues|merge_requests)/*/discussions")
def discussions(call: Call, key: str, kind: str, iid: str) -> Page:
    topic = _topic(call, key, kind, iid)
    return call.page(
        seen(call, topic).values(),
        lambda each: {
            "id": digest(str(each.id))[:40],
            "individual_note": True,
            "notes": [shown(call, topic, each)],
        },
    )


@route(f"GET {_NOTES}/*")
def show(call: Call, key: str, kind: str, iid: str, note: str) -> Json:
    topic = _topic(call, key, kind, iid)
    return shown(call, topic, found(seen(call, topic).get(number(note))))


@route(f"POST {_NOTES}")
def create(call: Call, key: str, kind: str, iid: str) -> Json:
    topic, project = _topic(call, key, kind, iid), call.writable(key)
    internal = call.given.flag("internal", call.given.flag("confidential"))
    call.needs(project, PLANNER if internal else GUEST * topic.discussion_locked)
    body, created = _body(call), topics.backdated(call, project)
    note = Note(
        id=call.instance.next("note"),
        author=call.me,
        body=body,
        internal=internal,
        created_at=created,
        updated_at=created,
    )
    topic.notes[note.id], topic.updated_at = note, max(created, topic.updated_at)
    return shown(call, topic, note)


def _own(call: Call, topic: Topic, key: str) -> Note:
    note = found(seen(call, topic).get(number(key)))
    allowed = note.author is call.me or access.level(call.me, topic.project) >= MAINTAINER
    if not allowed or access.is_frozen(topic.project):
        raise forbidden()
    return note


@route(f"PUT {_NOTES}/*")
def change(call: Call, key: str, kind: str, iid: str, which: str) -> Json:
    note = _own(call, topic := _topic(call, key, kind, iid), which)
    note.body, note.updated_at = _body(call), now()
    return shown(call, topic, note)


@route(f"DELETE {_NOTES}/*")
def delete(call: Call, key: str, kind: str, iid: str, which: str) -> None:
    topic = _topic(call, key, kind, iid)
    del topic.notes[_own(call, topic, which).id]
