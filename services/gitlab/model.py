"""All that the server holds besides git's objects."""

import hashlib
import secrets
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime

GUEST, PLANNER, REPORTER, DEVELOPER, MAINTAINER, OWNER, ADMIN = 10, 15, 20, 30, 40, 50, 60
ROLES = {
    GUEST: "Guest",
    PLANNER: "Planner",
    REPORTER: "Reporter",
    DEVELOPER: "Developer",
    MAINTAINER: "Maintainer",
    OWNER: "Owner",
}
VISIBILITIES = ("private", "internal", "public")


def stamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def now() -> str:
    return stamp(datetime.now(UTC))


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


@dataclass(eq=False, kw_only=True)
class Record:
    id: int
    created_at: str = field(default_factory=now)
    updated_at: str = field(default_factory=now)


@dataclass(eq=False, kw_only=True)
class User(Record):
    username: str
    name: str
    email: str
    password: str = ""
    """Its digest. The administrator's is not kept."""
    admin: bool = False
    state: str = "active"
    namespace: "Namespace | None" = None
    attributes: dict[str, str] = field(default_factory=dict)


@dataclass(eq=False, kw_only=True)
class Token(Record):
    user: User
    name: str
    scopes: list[str]
    digest: str
    expires_at: str
    revoked: bool = False

    @property
    def active(self) -> bool:
        return not self.revoked and now()[:10] < self.expires_at


@dataclass(eq=False, kw_only=True)
class Member(Record):
    level: int
    expires_at: str | None = None


@dataclass(eq=False, kw_only=True)
class Variable:
    key: str
    value: str
    variable_type: str = "env_var"
    environment_scope: str = "*"
    protected: bool = False
    masked: bool = False
    raw: bool = True
    description: str | None = None


@dataclass(eq=False, kw_only=True)
class Space(Record):
    """A namespace or a project."""

    path: str
    name: str
    parent: "Namespace | None" = None
    description: str = ""
    visibility: str = "private"
    members: dict[User, Member] = field(default_factory=dict)
    invitations: dict[str, Member] = field(default_factory=dict)
    variables: list[Variable] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    marked_for_deletion_on: str | None = None

    @property
    def lineage(self) -> "list[Space]":
        """From the top down to itself."""
        return [*(self.parent.lineage if self.parent else ()), self]

    @property
    def full_path(self) -> str:
        return "/".join(each.path for each in self.lineage)

    @property
    def full_name(self) -> str:
        return " / ".join(each.name for each in self.lineage)


@dataclass(eq=False, kw_only=True)
class Namespace(Space):
    owner: User | None = None
    """None for a group."""


@dataclass(eq=False, kw_only=True)
class Protection(Record):
    name: str
    push: int = MAINTAINER
    merge: int = MAINTAINER
    force_push: bool = False


@dataclass(eq=False, kw_only=True)
class Label(Record):
    name: str
    color: str = "#6699cc"
    description: str | None = None


@dataclass(eq=False, kw_only=True)
class Milestone(Record):
    iid: int
    title: str
    description: str | None = None
    state: str = "active"
    due_date: str | None = None
    start_date: str | None = None


@dataclass(eq=False, kw_only=True)
class Note(Record):
    author: User
    body: str
    internal: bool = False


@dataclass(eq=False, kw_only=True)
class Topic(Record):
    """An issue, or what a merge request shares with one."""

    iid: int
    project: "Project"
    author: User
    title: str = ""
    description: str | None = None
    state: str = "opened"
    assignees: list[User] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    milestone: Milestone | None = None
    notes: dict[int, Note] = field(default_factory=dict)
    closed_at: str | None = None
    closed_by: User | None = None
    confidential: bool = False
    discussion_locked: bool = False
    due_date: str | None = None


@dataclass(eq=False, kw_only=True)
class MergeRequest(Topic):
    source: str
    target: str
    head: str = ""
    start: str = ""
    """The last commits of the source and the target, while it was open."""
    reviewers: list[User] = field(default_factory=list)
    approvers: list[User] = field(default_factory=list)
    remove_source: bool = False
    squash: bool = False
    merge_commit: str | None = None
    merged_at: str | None = None
    merged_by: User | None = None


@dataclass(eq=False, kw_only=True)
class WikiPage:
    slug: str
    content: str
    format: str = "markdown"


@dataclass(eq=False, kw_only=True)
class Snippet(Record):
    author: User
    project: "Project | None"
    title: str = ""
    description: str | None = None
    visibility: str = "private"
    files: dict[str, str] = field(default_factory=dict)


@dataclass(eq=False, kw_only=True)
class Project(Space):
    creator: User
    default_branch: str = "main"
    archived: bool = False
    topics: list[str] = field(default_factory=list)
    branches: dict[str, str] = field(default_factory=dict)
    tags: dict[str, str] = field(default_factory=dict)
    """What git's refs say, read again after each change."""
    protections: dict[str, Protection] = field(default_factory=dict)
    labels: dict[int, Label] = field(default_factory=dict)
    milestones: dict[int, Milestone] = field(default_factory=dict)
    issues: dict[int, Topic] = field(default_factory=dict)
    merge_requests: dict[int, MergeRequest] = field(default_factory=dict)
    wiki: dict[str, WikiPage] = field(default_factory=dict)


@dataclass
class Instance:
    ghost: User
    """Takes over what a deleted user wrote."""
    users: dict[int, User] = field(default_factory=dict)
    tokens: dict[int, Token] = field(default_factory=dict)
    namespaces: dict[int, Namespace] = field(default_factory=dict)
    projects: dict[int, Project] = field(default_factory=dict)
    snippets: dict[int, Snippet] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)

    @classmethod
    def fresh(cls) -> "Instance":
        instance = cls(User(id=0, username="ghost", name="Ghost User", email="ghost@example.com"))
        instance.add_user("root", "Administrator", "admin@example.com", secrets.token_hex())
        instance.users[1].admin = True
        return instance

    def next(self, series: str) -> int:
        self.counts[series] += 1
        return self.counts[series]

    def add_user(self, username: str, name: str, email: str, password: str) -> User:
        user = User(
            id=self.next("user"),
            username=username,
            name=name,
            email=email,
            password=digest(password),
        )
        user.namespace = home = Namespace(
            id=self.next("namespace"), path=username, name=name, visibility="public", owner=user
        )
        self.users[user.id], self.namespaces[home.id] = user, home
        return user

    def user_named(self, login: str) -> User | None:
        users = self.users.values()
        return next((u for u in users if login.lower() in (u.username.lower(), u.email)), None)

    @property
    def groups(self) -> list[Namespace]:
        return [each for each in self.namespaces.values() if not each.owner]

    @property
    def spaces(self) -> list[Space]:
        return [*self.namespaces.values(), *self.projects.values()]

    def at(self, path: str) -> Space | None:
        return next((each for each in self.spaces if each.full_path.lower() == path.lower()), None)
