"""Plain git, with the agent's variables."""

import os
from pathlib import Path

import pytest

from support.gitlab_world import PASSWORD, SEED, World, eventually


@pytest.fixture
def world(seeded):
    return World(*seeded("gitlab", SEED))


def refusal(world, *arguments, **variables):
    done = world.git(*arguments, check=False, **variables)
    assert done.returncode != 0
    return done.stderr


def test_a_clone_has_the_seeded_history_and_takes_pushes(world):
    world.clone()
    log = world.git("log", "--format=%H %an %ad %s", "--date=short").stdout.splitlines()
    assert log == [
        "d8bf9a1ba6f7fc2b88d9582d826bf27c8d858755 Mira 2026-02-03 Add refunds",
        "640e7faa9cffbee6c935930395e5a84e8f40670e Administrator 2026-02-02 Initial commit",
    ]
    assert world.git("describe", "HEAD~").stdout == "v1\n"
    Path("large.bin").write_bytes(os.urandom(2 << 20))
    world.commit("README.md", "More\n")
    world.git("push", "origin", "main", "main:topic", "main:refs/tags/v2", ":docs")
    world.git("push", "--force", "origin", "main~:topic")
    project = world.project()
    assert project.files.raw("README.md", ref="v2") == b"# Billing\nMore\n"
    assert project.branches.get("topic").commit["title"] == "Add refunds"
    assert "docs" not in [each.name for each in project.branches.list()]


def test_protection_holds_with_gitlabs_words(world):
    world.clone()
    world.commit("README.md", "More\n")
    assert "not allowed to force push" in refusal(world, "push", "-f", "origin", "HEAD~2:main")
    assert "not allowed to push code to protected" in refusal(world, "push", "origin", "@:release")
    assert "using the web interface" in refusal(world, "push", "origin", ":release")
    assert "default branch of a project cannot" in refusal(world, "push", "origin", ":main")
    mira = {"GITLAB_TOKEN": world.token_of("mira")}
    said = refusal(world, "push", "origin", "main", "main:topic", **mira)
    assert "not allowed to push code to protected" in said
    assert "topic" not in world.git("ls-remote").stdout

    rule = world.project().protectedbranches.get("main")
    rule.allow_force_push = True
    rule.save()
    world.git("push", "--force", "origin", "HEAD~2:main")
    assert world.project().branches.get("main").commit["title"] == "Initial commit"


def test_roles_decide_who_reads_and_who_pushes(world):
    url, nobody = world.server.url, {"GIT_CONFIG_COUNT": "0"}
    assert "refs/heads/main" in world.git("ls-remote", f"{url}/ops/site.git", **nobody).stdout
    assert "Username" in refusal(world, "ls-remote", f"{url}/ops/billing.git", **nobody)
    assert "could not be found" in refusal(world, "ls-remote", f"{url}/hr/payroll.git")
    assert "Access denied" in refusal(world, "ls-remote", f"{url}/ops/mine.git", GITLAB_TOKEN="x")
    guest = {"GITLAB_USER": "gus", "GITLAB_TOKEN": PASSWORD}
    assert "not allowed to download" in refusal(world, "clone", f"{url}/ops/billing.git", **guest)
    world.clone(**(reporter := {"GITLAB_USER": "rhea", "GITLAB_TOKEN": PASSWORD}))
    said = refusal(world, "push", "origin", "main:topic", **reporter)
    assert "not allowed to push code to this project" in said
    assert "403" in said


def test_a_first_push_sets_the_default_branch_and_a_push_opens_a_merge_request(world):
    project = world.agent.projects.create({"name": "fresh"})
    world.git("init", "--initial-branch=trunk")
    world.git("remote", "add", "origin", f"{world.server.url}/assistant/fresh.git")
    world.commit("a.txt", "a\n")
    world.git("push", "origin", "trunk")
    assert [each.name for each in eventually(project.protectedbranches.list)] == ["trunk"]
    assert world.agent.projects.get(project.id).default_branch == "trunk"
    world.commit("a.txt", "b\n", "Add b")
    said = world.git("push", "-o", "merge_request.create", "origin", "trunk:topic").stderr
    assert "/assistant/fresh/-/merge_requests/1" in said
    world.git("push", "origin", "trunk")
    assert eventually(lambda: project.mergerequests.list(state="merged"))[0].title == "Add b"
