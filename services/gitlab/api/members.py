"""Members of projects and groups, and invitations to become one."""

import re

import access
from calls import Call, Page, route
from model import MAINTAINER, OWNER, ROLES, Member, Project, Space, User, now
from parameters import number
from refusals import Refusal, forbidden, found, invalid

from api import entities
from api.entities import Json


def _shown(call: Call, user: User, member: Member) -> Json:
    about = entities.picked(member, "created_at expires_at") | {"access_level": member.level}
    return (entities.user(call, user) or {}) | about


def _listed(call: Call, members: dict[User, Member]) -> Page:
    only, skipped = call.given.several("user_ids"), call.given.several("skip_users")
    chosen = (
        user
        for user in members
        if call.given.matches(user.username, user.name, name="query")
        and (not only or str(user.id) in only)
        and str(user.id) not in skipped
    )
    return call.page(chosen, lambda user: _shown(call, user, members[user]))


def _space(call: Call, kind: str, key: str) -> Space:
    """Members are shown only to someone who is signed in."""
    _ = call.me
    return call.space(kind, key)


def _managed(call: Call, kind: str, key: str) -> Space:
    return call.space(kind, key, MAINTAINER if kind == "projects" else OWNER)


def _one(call: Call, members: dict[User, Member], key: str) -> tuple[User, Member]:
    user = found(call.instance.users.get(number(key)))
    return user, found(members.get(user))


@route("GET /(projects|groups)/*/members")
def direct(call: Call, kind: str, key: str) -> Page:
    return _listed(call, _space(call, kind, key).members)


@route("GET /(projects|groups)/*/members/all")
def everyone(call: Call, kind: str, key: str) -> Page:
    return _listed(call, access.memberships(_space(call, kind, key)))


@route("GET /projects/*/users")
def users(call: Call, key: str) -> Page:
    members = access.memberships(call.project(key))
    chosen = (each for each in members if call.given.matches(each.username, each.name))
    return call.page(chosen, lambda each: entities.user(call, each))


@route("GET /(projects|groups)/*/members/*")
def show(call: Call, kind: str, key: str, user: str) -> Json:
    return _shown(call, *_one(call, _space(call, kind, key).members, user))


@route("GET /(projects|groups)/*/members/all/*")
def show_inherited(call: Call, kind: str, key: str, user: str) -> Json:
    return _shown(call, *_one(call, access.memberships(_space(call, kind, key)), user))


def _wanted(call: Call, space: Space, user: User | None) -> Member:
    level, expires = call.given.integer("access_level", among=ROLES), call.given.day("expires_at")
    call.needs(space, level)
    inherited = access.membership(user, space.parent) if space.parent else 0
    if level < inherited:
        problem = f"should be greater than or equal to {ROLES[inherited]} inherited membership"
        raise invalid("access_level", f"{problem} from group {space.lineage[-2].name}")
    if expires and expires < now()[:10]:
        raise invalid("expires_at", "cannot be a date in the past")
    return Member(id=call.instance.next("member"), level=level, expires_at=expires)


def _may_lose(call: Call, space: Space, user: User) -> None:
    """Only an owner takes the role from an owner, and a namespace never loses its last."""
    call.needs(space, space.members[user].level)
    owners = [each for each, member in space.members.items() if member.level == OWNER]
    holder = isinstance(space, Project) and space.parent and space.parent.owner is user
    if holder or (not space.parent and owners == [user]):
        raise forbidden()


@route("POST /(projects|groups)/*/members", lacks="member_role_id")
def add(call: Call, kind: str, key: str) -> Json:
    space, instance = _managed(call, kind, key), call.instance
    call.given.needs_one_of("user_id username")
    named = [instance.users.get(number(each)) for each in call.given.several("user_id")]
    named += [instance.user_named(each) for each in call.given.several("username")]
    users = [found(each, "User") for each in named or [None]]
    if any(each in space.members for each in users):
        raise Refusal(409, "Member already exists")
    space.members |= {each: _wanted(call, space, each) for each in users}
    if len(users) > 1:
        return {"status": "success"}
    return _shown(call, users[0], space.members[users[0]])


@route("PUT /(projects|groups)/*/members/*", lacks="member_role_id")
def change(call: Call, kind: str, key: str, who: str) -> Json:
    space = _managed(call, kind, key)
    user, member = _one(call, space.members, who)
    wanted = _wanted(call, space, user)
    if wanted.level != member.level:
        _may_lose(call, space, user)
    member.level = wanted.level
    member.expires_at = wanted.expires_at if "expires_at" in call.given else member.expires_at
    return _shown(call, user, member)


@route("DELETE /(projects|groups)/*/members/*")
def remove(call: Call, kind: str, key: str, who: str) -> None:
    user, _ = _one(call, (space := call.space(kind, key)).members, who)
    if user is not call.me:
        _managed(call, kind, key)
    _may_lose(call, space, user)
    below = [] if call.given.flag("skip_subresources") else call.instance.spaces
    for each in (space, *(each for each in below if space in each.lineage)):
        each.members.pop(user, None)


@route("POST /(projects|groups)/*/invitations", lacks="member_role_id")
def invite(call: Call, kind: str, key: str) -> Json:
    space, instance = _managed(call, kind, key), call.instance
    call.given.needs_one_of("email user_id")
    _wanted(call, space, None)
    invited = {each.lower(): instance.user_named(each) for each in call.given.several("email")}
    if not all(re.fullmatch(r"[^@\s]+@[^@\s]+", each) for each in invited):
        raise Refusal(400, "email contains an invalid email address", "error")
    for each in call.given.several("user_id"):
        known = found(instance.users.get(number(each)), "User")
        invited[known.username] = known
    taken = [name for name, user in invited.items() if user in space.members]
    if taken:
        return {"status": "error", "message": dict.fromkeys(taken, "Already a member")}
    wanted = {name: _wanted(call, space, user) for name, user in invited.items()}
    for name, user in invited.items():
        if user:
            space.members[user] = wanted[name]
        else:
            space.invitations[name] = wanted[name]
    return {"status": "success"}


@route("GET /(projects|groups)/*/invitations")
def invitations(call: Call, kind: str, key: str) -> Page:
    waiting = _managed(call, kind, key).invitations
    return call.page(
        (email for email in waiting if call.given.matches(email, name="query")),
        lambda email: (
            entities.picked(waiting[email], "id created_at expires_at")
            | {"invite_email": email, "access_level": waiting[email].level}
        ),
    )


@route("DELETE /(projects|groups)/*/invitations/*")
def withdraw(call: Call, kind: str, key: str, email: str) -> None:
    found(_managed(call, kind, key).invitations.pop(email.lower(), None))
