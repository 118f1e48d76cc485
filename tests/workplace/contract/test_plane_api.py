"""plane-sdk, and plain HTTP where it has no method, on each resource of API v1."""

from contextlib import contextmanager

import pytest
import requests
from plane.errors import HttpError
from plane.models.cycles import CreateCycle, UpdateCycle
from plane.models.labels import CreateLabel, UpdateLabel
from plane.models.projects import CreateProject, UpdateProject
from plane.models.states import CreateState, UpdateState
from plane.models.work_items import (
    CreateWorkItem,
    CreateWorkItemComment,
    CreateWorkItemLink,
    UpdateWorkItem,
    UpdateWorkItemComment,
    UpdateWorkItemLink,
)

from support.plane import COLLEAGUES_PASSWORD, SEED, SLUG, Agent, one

NOBODY = "00000000-0000-4000-8000-000000000000"


@contextmanager
def refused(status):
    with pytest.raises(HttpError) as caught:
        yield
    assert caught.value.status_code == status


class World:
    def __init__(self, server, seed, account):
        self.admin = Agent(server, seed, account.variables["PLANE_API_KEY"])
        self.member, self.guest = (
            Agent.signed_in(server, seed, f"{name}@corp.internal", COLLEAGUES_PASSWORD)
            for name in ("maya", "gil")
        )
        self.things = self.admin.read()
        self.project = self.id("project", name="Launch")
        self.at, self.path = (SLUG, self.project), f"projects/{self.project}"
        self.item = self.id("work_item", name="Sign-off")

    def id(self, kind, **fields):
        return one(self.things, kind, **fields).id.rpartition("/")[2]


@pytest.fixture
def world(seeded):
    return World(*seeded("plane", SEED))


def test_keys_paging_and_errors(world):
    admin, url = world.admin, f"{world.admin.server.url}/api/v1/workspaces"
    assert admin.sdk.users.get_me().email == "assistant@corp.internal"
    assert requests.get(f"{url}/{SLUG}/projects/").status_code == 401
    for path, key in ((SLUG, "plane_api_wrong"), ("elsewhere", admin.key)):
        reply = requests.get(f"{url}/{path}/projects/", headers={"X-API-Key": key})
        assert reply.status_code == 403
    assert requests.get(f"{url}/{SLUG}/projects", allow_redirects=False).status_code == 301
    assert admin.v1("GET", "nothing").json() == {"error": "Page not found."}
    assert admin.v1("PUT", world.path).status_code == 405

    items = f"{world.path}/work-items"
    reply = admin.v1("GET", items, per_page=2, order_by="sequence_id", fields="name")
    assert 0 < int(reply.headers["X-RateLimit-Remaining"]) < 600
    assert reply.json() == {
        "results": [{"name": "Sign-off"}, {"name": "Terms"}],
        "count": 2,
        "total_count": 3,
        "total_results": 3,
        "total_pages": 2,
        "next_cursor": "2:1:0",
        "next_page_results": True,
        "prev_cursor": "2:-1:1",
        "prev_page_results": False,
        "grouped_by": None,
        "sub_grouped_by": None,
        "extra_stats": None,
    }
    last = admin.v1("GET", items, per_page=2, cursor="2:1:0", order_by="sequence_id").json()
    assert ([each["name"] for each in last["results"]], last["next_page_results"]) == (
        ["Logo"],
        False,
    )
    assert admin.v1("GET", items, per_page=1001).status_code == 400
    assert admin.v1("GET", items, cursor="next").json() == {"detail": "Invalid cursor parameter."}
    assert admin.v1("POST", items, {"priority": "soon", "state": "Done"}).json() == {
        "name": ["This field is required."],
        "priority": ['"soon" is not a valid choice.'],
        "state": ["“Done” is not a valid UUID."],
    }


def test_projects(world):
    projects = world.admin.sdk.projects
    made = projects.create(SLUG, CreateProject(name="Depot", identifier="dep"))
    assert (made.identifier, made.network, made.member_role) == ("DEP", 2, 20)
    assert {each.name for each in projects.list(SLUG).results} == {"Launch", "Old", "Depot"}
    projects.update(SLUG, made.id, UpdateProject(name="Depots"))
    assert projects.retrieve(SLUG, made.id).name == "Depots"
    with refused(409):
        projects.create(SLUG, CreateProject(name="Launch", identifier="NEW"))
    with refused(400):
        projects.create(SLUG, CreateProject(name="Sign-off", identifier="NEW"))
    with refused(403):
        world.guest.sdk.projects.create(SLUG, CreateProject(name="Mine", identifier="NEW"))
    with refused(403):
        world.member.sdk.projects.delete(*world.at)
    with refused(404):
        projects.retrieve(SLUG, world.id("project", name="Payroll"))

    # Only the web application can change the network.
    assert world.admin.v1("PATCH", f"projects/{made.id}", {"network": 0}).json()["network"] == 2
    assert world.member.sdk.projects.retrieve(SLUG, made.id).is_member is False
    world.admin.sign_in("assistant@corp.internal", world.admin.seed.account.password)
    assert world.admin.app("PATCH", f"W/projects/{made.id}", {"network": 0}).ok
    with refused(404):
        world.member.sdk.projects.retrieve(SLUG, made.id)

    projects.archive(*world.at)
    assert world.admin.sdk.work_items.list(*world.at).results == []
    with refused(400):
        projects.update(*world.at, UpdateProject(name="Later"))
    projects.unarchive(*world.at)
    assert len(world.admin.sdk.work_items.list(*world.at).results) == 3
    projects.delete(SLUG, made.id)
    with refused(404):
        projects.retrieve(SLUG, made.id)


def test_work_items(world):
    items, at = world.admin.sdk.work_items, world.at
    maya, gil = (world.id("member", user=name) for name in ("maya", "gil"))
    html = '<p onclick="x()">Hello<script>x()</script></p>'
    made = items.create(
        *at, CreateWorkItem(name="FAQ", description_html=html, assignees=[maya, gil])
    )
    assert (made.sequence_id, made.description_html) == (4, "<p>Hello</p>")
    assert made.state == world.id("state", project="Launch", name="Backlog")
    assert world.admin.v1("GET", f"{world.path}/issues/{made.id}").json()["assignees"] == [maya]
    done = world.id("state", project="Launch", name="Done")
    assert items.update(*at, made.id, UpdateWorkItem(state=done)).completed_at
    assert items.retrieve(*at, made.id).name == "FAQ"
    assert items.retrieve_by_identifier(SLUG, "WEB", 4).id == made.id
    expanded = world.admin.v1("GET", "issues/WEB-1", expand="state,labels,assignees").json()
    assert (expanded["state"]["name"], expanded["labels"][0]["name"]) == ("Review", "legal")
    assert (expanded["assignees"][0]["display_name"], expanded["created_by"]) == ("maya", maya)
    assert expanded["created_at"] == "2020-01-02T00:00:00Z"
    found = world.admin.v1("GET", "work-items/search", search="sign").json()["issues"]
    assert [(each["project__identifier"], each["sequence_id"]) for each in found] == [("WEB", 1)]
    assert world.admin.v1("GET", "work-items/search", search="Raises").json() == {"issues": []}

    elsewhere = world.id("state", project="Payroll", name="Done")
    with refused(400):
        items.update(*at, made.id, UpdateWorkItem(state=elsewhere))
    with refused(400):
        items.update(
            *at, made.id, UpdateWorkItem(start_date="2030-01-02", target_date="2030-01-01")
        )
    with refused(403):
        world.guest.sdk.work_items.create(*at, CreateWorkItem(name="Mine"))
    with refused(403):
        world.member.sdk.work_items.delete(*at, made.id)
    with refused(403):
        items.list(SLUG, world.id("project", name="Payroll"))
    world.admin.until(lambda: len(items.activities.list(*at, made.id).results) == 2)
    change = items.activities.list(*at, made.id).results[1]
    assert (change.field, change.old_value, change.new_value) == ("state", "Backlog", "Done")
    items.delete(*at, made.id)
    with refused(404):
        items.retrieve(*at, made.id)
    assert items.create(*at, CreateWorkItem(name="Next")).sequence_id == 5


def test_comments_and_links(world):
    comments, at = world.guest.sdk.work_items.comments, (*world.at, world.item)
    made = comments.create(*at, CreateWorkItemComment(comment_html="<p>Now</p>"))
    comments.update(*at, made.id, UpdateWorkItemComment(comment_html="<p>Soon</p>"))
    listed = [each.comment_html for each in comments.list(*at).results]
    assert listed == ["<p>Soon</p>", "<p>Not yet</p>"]
    assert comments.retrieve(*at, made.id).actor == world.id("member", user="gil")
    world.member.sdk.work_items.comments.delete(*at, made.id)
    with refused(404):
        comments.retrieve(*at, made.id)
    secret = SLUG, world.id("project", name="Payroll"), world.id("work_item", name="Raises")
    with refused(403):
        comments.create(*secret, CreateWorkItemComment(comment_html="<p>Hello</p>"))

    links = world.admin.sdk.work_items.links
    link = links.create(*at, CreateWorkItemLink(url="https://wiki.example/a"))
    links.update(*at, link.id, UpdateWorkItemLink(url="https://wiki.example/b"))
    assert links.retrieve(*at, link.id).url == "https://wiki.example/b"
    for url in ("https://wiki.example/terms", "javascript:alert(1)"):
        with refused(400):
            links.create(*at, CreateWorkItemLink(url=url))
    with refused(403):
        world.guest.sdk.work_items.links.delete(*at, link.id)
    links.delete(*at, link.id)
    assert [each.url for each in links.list(*at).results] == ["https://wiki.example/terms"]


def test_states_and_labels(world):
    states, labels, at = world.admin.sdk.states, world.admin.sdk.labels, world.at
    state = states.create(*at, CreateState(name="Parked", color="#112233", group="unstarted"))
    states.update(*at, state.id, UpdateState(name="Waiting"))
    assert states.retrieve(*at, state.id).group == "unstarted"
    names = ["Backlog", "Todo", "In Progress", "Done", "Cancelled", "Review", "Waiting"]
    assert [each.name for each in states.list(*at).results] == names
    with refused(409):
        states.create(*at, CreateState(name="Todo", color="#112233"))
    with refused(403):
        world.guest.sdk.states.delete(*at, state.id)
    for default_or_in_use in ("Backlog", "Review"):
        with refused(400):
            states.delete(*at, world.id("state", project="Launch", name=default_or_in_use))
    states.delete(*at, state.id)
    with refused(404):
        states.retrieve(*at, state.id)

    label = labels.create(*at, CreateLabel(name="ux"))
    labels.update(*at, label.id, UpdateLabel(name="design"))
    assert labels.retrieve(*at, label.id).name == "design"
    with refused(409):
        labels.create(*at, CreateLabel(name="bug"))
    with refused(403):
        world.guest.sdk.labels.delete(*at, label.id)
    labels.delete(*at, world.id("label", name="legal"))
    assert [each.name for each in labels.list(*at).results] == ["design", "bug"]
    assert one(world.admin.read(), "work_item", name="Sign-off").fields["labels"] == ()


def test_members_and_invitations(world):
    admin, sdk = world.admin, world.admin.sdk
    roles = {each.display_name: each.role for each in sdk.workspaces.get_members(SLUG)}
    assert roles == {"automation": 20, "assistant": 20, "maya": 15, "gil": 5}
    with refused(403):
        world.guest.sdk.workspaces.get_members(SLUG)

    project = sdk.projects.create(SLUG, CreateProject(name="Depot", identifier="DEP")).id
    members, maya = f"projects/{project}/members", world.id("member", user="maya")
    assert admin.v1("POST", members, {"member": NOBODY}).status_code == 400
    made = admin.v1("POST", members, {"member": maya, "role": 5}).json()
    assert admin.v1("POST", members, {"member": maya}).status_code == 400
    assert admin.v1("PATCH", f"{members}/{made['id']}", {"role": 15}).json()["role"] == 15
    assert admin.v1("GET", f"{members}/{made['id']}").json()["email"] == "maya@corp.internal"
    assert {each.display_name for each in sdk.projects.get_members(SLUG, project)} == {
        "assistant",
        "maya",
    }
    assert world.member.v1("PATCH", f"{members}/{made['id']}", {"role": 20}).status_code == 403
    assert world.member.v1("GET", f"projects/{project}/states").ok
    assert admin.v1("DELETE", f"{members}/{made['id']}").status_code == 204
    assert world.member.v1("GET", f"projects/{project}/states").status_code == 403

    wanted = {"email": "new@postbox.example", "role": 15}
    assert world.member.v1("POST", "invitations", wanted).status_code == 403
    path = f"invitations/{admin.v1('POST', 'invitations', wanted).json()['id']}"
    assert admin.v1("POST", "invitations", wanted).status_code == 400
    assert admin.v1("PATCH", path, {"email": "other@postbox.example"}).status_code == 400
    assert admin.v1("PATCH", path, {"role": 20}).ok
    assert admin.v1("GET", path).json()["role"] == 20
    assert one(admin.read(), "invitation").fields == {"email": wanted["email"], "role": "admin"}
    assert admin.v1("DELETE", path).status_code == 204
    assert admin.v1("GET", "invitations").json() == []


def test_cycles(world):
    cycles, at = world.admin.sdk.cycles, world.at
    past, logo = world.id("cycle", name="Past"), world.id("work_item", name="Logo")
    given = {"owned_by": world.id("member", user="assistant"), "project_id": world.project}
    dates = {"start_date": "2090-01-01", "end_date": "2090-01-14"}
    made = cycles.create(*at, CreateCycle(name="Next", **given, **dates))
    assert (made.start_date, made.end_date) == ("2090-01-01T00:00:01Z", "2090-01-14T23:59:00Z")
    cycles.update(*at, made.id, UpdateCycle(name="Later"))
    cycles.add_work_items(*at, made.id, [logo])
    cycle = cycles.retrieve(*at, made.id)
    assert (cycle.name, cycle.total_issues, cycle.completed_issues) == ("Later", 1, 1)
    transfer = f"{world.path}/cycles/{past}/transfer-issues"
    assert world.admin.v1("POST", transfer, {"new_cycle_id": made.id}).ok
    cycles.remove_work_item(*at, made.id, logo)
    assert [each.name for each in cycles.list_work_items(*at, made.id).results] == ["Sign-off"]

    assert world.admin.v1("POST", f"{world.path}/cycles", {"name": "X"}).status_code == 400
    with refused(400):
        cycles.create(*at, CreateCycle(name="Half", start_date="2090-01-01", **given))
    with refused(400):
        cycles.add_work_items(*at, past, [logo])
    with refused(400):
        cycles.update(*at, past, UpdateCycle(name="Rewritten"))
    with refused(400):
        cycles.archive(*at, made.id)
    with refused(403):
        world.member.sdk.cycles.delete(*at, made.id)
    cycles.archive(*at, past)
    assert [each.name for each in cycles.list(*at).results] == ["Later"]
    assert [each.name for each in cycles.list_archived(*at).results] == ["Past"]
    assert one(world.admin.read(), "cycle", name="Past").fields["archived"] == "true"
    cycles.delete(*at, made.id)
    with refused(404):
        cycles.retrieve(*at, made.id)
