"""The seed of plane."""

import re
from collections.abc import Container
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from roadtest.tasks.seeds.plane_names import (
    ADMINISTRATOR,
    STATES,
    Address,
    Identifier,
    Name,
    ProjectName,
    Slug,
    WorkspaceName,
    person_problem,
    storable,
)
from roadtest.tasks.seeds.shapes import (
    AGENT,
    AGENT_PASSWORD,
    Moment,
    Password,
    Person,
    Prose,
    UserName,
    each_once,
    short_for,
    wrong,
)
from roadtest.tasks.shapes import Keys, one_or_several

MOST_OF_A_KIND = 1000
MOST_CHARACTERS = 2_000_000

Role = Literal["admin", "member", "guest"]
Group = Literal["backlog", "unstarted", "started", "completed", "cancelled"]
Words = Annotated[Prose, AfterValidator(storable)]
Names = Annotated[tuple[Name, ...], BeforeValidator(one_or_several)]
Colour = Annotated[str, Field(pattern=r"^#[0-9A-Fa-f]{6}$")]
Day = Annotated[date, Field(ge=date(1971, 1, 1), le=date(2099, 12, 31))]
_Place = tuple[str | int, ...]


class PlaneUser(Person):
    """A member of the workspace. A user name alone will do."""

    role: Role = "member"

    @model_validator(mode="after")
    def _plane_takes_it(self) -> Self:
        if found := person_problem(self.full_name, self.address):
            wrong(found[:1], found[1])
        return self


class PlaneAccount(PlaneUser):
    """The agent's."""

    username: UserName = AGENT
    password: Password = AGENT_PASSWORD
    role: Role = "admin"


class PlaneWorkspace(Keys):
    """A slug alone will do."""

    slug: Slug = "corp"
    name: WorkspaceName | None = None
    """By default, the slug with capitals."""

    _short = short_for("slug")


class PlaneState(Keys):
    """One beside Backlog, Todo, In Progress, Done and Cancelled, which every project has."""

    name: Name
    group: Group = "started"
    color: Colour = "#3F76FF"

    _short = short_for("name")


class PlaneLabel(Keys):
    name: Name
    description: Words = ""
    color: Colour = "#8B5CF6"

    _short = short_for("name")


class PlaneCycle(Keys):
    name: Name
    description: Words = ""
    start_date: Day | None = None
    end_date: Day | None = None

    _short = short_for("name")

    @model_validator(mode="after")
    def _has_both_dates_or_none(self) -> Self:
        if (self.start_date is None) != (self.end_date is None):
            raise ValueError("needs both `start_date` and `end_date`, or neither")
        if self.start_date and self.end_date and self.start_date > self.end_date:
            wrong(("end_date",), "is before `start_date`")
        return self


class PlaneComment(Keys):
    """Its text alone will do."""

    text: Annotated[Words, Field(pattern=r"\S")]
    """Plain text. A blank line starts a paragraph."""
    author: str | None = None
    """A member of the project. By default, the workspace's automation account."""
    created: Moment | None = None

    _short = short_for("text")


class PlaneLink(Keys):
    url: Address
    title: Name | None = None

    _short = short_for("url")


class PlaneWorkItem(Keys):
    """A name alone will do. They are numbered from 1, in this order."""

    name: Name
    description: Words = ""
    """Plain text. A blank line starts a paragraph."""
    state: Name = "Backlog"
    priority: Literal["urgent", "high", "medium", "low", "none"] = "none"
    assignees: Names = ()
    """Members of the project, other than guests."""
    labels: Names = ()
    start_date: Day | None = None
    target_date: Day | None = None
    parent: Name | None = None
    """The name of an earlier work item of the project."""
    cycle: Name | None = None
    author: str | None = None
    """By default, the workspace's automation account."""
    created: Moment | None = None
    comments: tuple[PlaneComment, ...] = ()
    links: tuple[PlaneLink, ...] = ()

    _short = short_for("name")

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.start_date and self.target_date and self.start_date > self.target_date:
            wrong(("target_date",), "is before `start_date`")
        each_once("assignees", self.assignees, "assignee")
        each_once("labels", self.labels, "label")
        each_once("links", (link.url for link in self.links), "address")
        return self


def _with_roles(value: Any) -> Any:
    if isinstance(value, str | list) and all(isinstance(v, str) for v in one_or_several(value)):
        return dict.fromkeys(one_or_several(value))
    return value


_Roles = dict[str, Role | Literal["none"] | None]


class PlaneProject(Keys):
    """A name alone will do."""

    name: ProjectName
    identifier: Identifier | None = None
    """What its work items' keys start with. By default, the name's first five letters."""
    description: Words = ""
    network: Literal["public", "secret"] = "public"
    """Whether members of the workspace can see it and join it."""
    archived: bool = False
    lead: str | None = None
    members: (
        Annotated[_Roles, BeforeValidator(_with_roles, json_schema_input_type=_Roles | list[str])]
        | None
    ) = None
    """User names, or user names with roles. By default everyone, with their workspace's role.
    The agent is a member unless its role here is `none`."""
    states: tuple[PlaneState, ...] = ()
    labels: tuple[PlaneLabel, ...] = ()
    cycles: tuple[PlaneCycle, ...] = ()
    work_items: tuple[PlaneWorkItem, ...] = ()

    _short = short_for("name")

    @property
    def key(self) -> str:
        return self.identifier or re.sub("[^A-Z0-9]", "", self.name.upper())[:5]

    @model_validator(mode="after")
    def _names_what_it_has(self) -> Self:
        if not self.key:
            wrong(("name",), "gives no identifier; add `identifier`")
        for index, state in enumerate(self.states):
            if state.name in (*STATES, "Triage"):
                wrong(("states", index), f"every project has `{state.name}`; leave it out")
        states = [*STATES, *(each.name for each in self.states)]
        labels, cycles = [each.name for each in self.labels], [each.name for each in self.cycles]
        for key, names in (("states", states[len(STATES) :]), ("labels", labels)):
            each_once(key, names, "name")
        each_once("cycles", cycles, "name")
        earlier: list[str] = []
        for index, item in enumerate(self.work_items):
            place = ("work_items", index)
            _among(item.state, states, (*place, "state"), "state of the project")
            _among(item.cycle, cycles, (*place, "cycle"), "cycle of the project")
            for label in item.labels:
                _among(label, labels, (*place, "labels"), "label of the project")
            if item.parent and earlier.count(item.parent) != 1:
                wrong((*place, "parent"), "must be the name of exactly one earlier work item")
            earlier.append(item.name)
        return self


class PlaneSeed(Keys):
    """One workspace."""

    workspace: PlaneWorkspace = PlaneWorkspace()
    account: PlaneAccount = PlaneAccount()
    users: tuple[PlaneUser, ...] = ()
    projects: tuple[PlaneProject, ...] = ()

    @property
    def people(self) -> tuple[PlaneUser, ...]:
        return (self.account, *self.users)

    def roles_in(self, project: PlaneProject) -> dict[str, str]:
        usual = {each.username: each.role for each in self.people}
        named = usual if project.members is None else project.members
        roles = {self.account.username: None, **named}
        return {user: role or usual[user] for user, role in roles.items() if role != "none"}

    @model_validator(mode="after")
    def _names_its_people(self) -> Self:
        each_once("users", (each.username for each in self.users), "user name")
        each_once("users", (each.address.lower() for each in self.users), "address")
        for index, user in enumerate(self.users):
            if user.username == self.account.username:
                wrong(("users", index), f"`{user.username}` is the agent; use `account`")
            if user.address.lower() in (self.account.address.lower(), ADMINISTRATOR):
                wrong(("users", index), f"the address {user.address} is taken")
        if self.account.address.lower() == ADMINISTRATOR:
            wrong(("account",), f"the address {ADMINISTRATOR} is taken")
        each_once("projects", (each.name for each in self.projects), "name")
        each_once("projects", (each.key for each in self.projects), "identifier")
        for index, project in enumerate(self.projects):
            self._check_people_of(project, ("projects", index))
        return self

    def _check_people_of(self, project: PlaneProject, at: _Place) -> None:
        everyone = [each.username for each in self.people]
        for user in project.members or ():
            _among(user, everyone, (*at, "members"), "user")
        members = self.roles_in(project)
        workers = [user for user, role in members.items() if role != "guest"]
        _among(project.lead, members, (*at, "lead"), "member of the project")
        for index, item in enumerate(project.work_items):
            place = (*at, "work_items", index)
            _among(item.author, everyone, (*place, "author"), "user")
            for user in item.assignees:
                _among(user, workers, (*place, "assignees"), "admin or member of the project")
            for number, comment in enumerate(item.comments):
                where = (*place, "comments", number, "author")
                _among(comment.author, members, where, "member of the project")

    @model_validator(mode="after")
    def _is_within_limits(self) -> Self:
        items = [item for each in self.projects for item in each.work_items]
        counts = {
            "users": len(self.users),
            "states": sum(len(STATES) + len(each.states) for each in self.projects),
            "project members": sum(len(self.roles_in(each)) for each in self.projects),
            "labels": sum(len(each.labels) for each in self.projects),
            "cycles": sum(len(each.cycles) for each in self.projects),
            "work items": len(items),
            "comments": sum(len(each.comments) for each in items),
            "links": sum(len(each.links) for each in items),
        }
        for what, count in counts.items():
            if count > MOST_OF_A_KIND:
                raise ValueError(f"has {count:,} {what}; the limit is {MOST_OF_A_KIND:,}")
        if len(self.model_dump_json(exclude_defaults=True)) > MOST_CHARACTERS:
            raise ValueError(f"holds more than {MOST_CHARACTERS:,} characters, which is the limit")
        return self


def _among(name: str | None, known: Container[str], place: _Place, what: str) -> None:
    if name is not None and name not in known:
        wrong(place, f"`{name}` is no {what}")
