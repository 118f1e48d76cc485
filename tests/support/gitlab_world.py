"""A GitLab seed with some of everything, and the clients that an agent would use on it."""

import os
import subprocess
from dataclasses import dataclass
from functools import cached_property

import gitlab

PASSWORD = "Quiet-Meadow-4417"
BILLING = {
    "path": "ops/billing",
    "description": "Invoices and refunds",
    "files": {
        "README.md": "# Billing\n",
        "src/app.py": "RATE = 20\n",
        "old.env": "KEY=seeded-key\n",
    },
    "history": [
        {
            "message": "Add refunds",
            "author": "mira",
            "date": "2026-02-03T10:00:00",
            "files": {"src/refunds.py": "DAYS = 30\n"},
        }
    ],
    "branches": [
        {
            "name": "fix/vat",
            "history": [{"message": "Cut VAT", "files": {"src/app.py": "RATE = 5\n"}}],
        },
        {"name": "docs", "files": {"GUIDE.md": "Read me\n"}},
        {"name": "stale", "start": "Initial commit"},
        "release",
    ],
    "protected": ["main", {"name": "release", "push": "nobody", "merge": "nobody"}],
    "tags": [{"name": "v1", "at": "Initial commit", "message": "First"}],
    "members": {"mira": "developer", "gus": "guest", "rhea": "reporter"},
    "labels": [{"name": "bug", "color": "#cc0000"}],
    "milestones": [{"title": "March", "due": "2026-03-31"}],
    "issues": [
        {
            "title": "Rotate keys",
            "description": "They are **old**.",
            "author": "mira",
            "assignee": "rhea",
            "date": "2026-02-04",
            "labels": ["bug", "security"],
            "milestone": "March",
            "notes": [{"author": "rhea", "body": "On it."}, {"body": "Quietly.", "internal": True}],
        },
        {"title": "Breach", "confidential": True, "state": "closed"},
    ],
    "merge_requests": [{"title": "Cut VAT", "source": "fix/vat", "author": "mira"}],
    "wiki": {"home": "Welcome", "Runbooks/On-call": "Ring Mira."},
    "variables": {"DEPLOY_KEY": {"value": "dk-0123456789", "masked": True}},
    "snippets": [{"title": "Query", "content": "SELECT 1;", "author": "mira"}],
}
SEED = {
    "users": [{"username": name, "password": PASSWORD} for name in ("mira", "gus", "rhea", "olga")],
    "groups": [{"path": "ops", "members": {"olga": "owner"}}],
    "projects": [
        BILLING,
        {"path": "ops/mine", "role": "owner", "files": {"a.txt": "a\n"}, "issues": ["Keep me"]},
        {"path": "ops/site", "visibility": "public", "role": "none", "files": {"index.html": "Hi"}},
        {"path": "hr/payroll", "role": "none", "files": {"pay.csv": "mira,1\n"}},
    ],
}


@dataclass
class World:
    server: object
    seed: object
    account: object

    @property
    def url(self):
        return self.server.door.url

    def client(self, token=None):
        return gitlab.Gitlab(self.url, private_token=token, session=self.server.door.session())

    @cached_property
    def agent(self):
        return self.client(self.account.variables["GITLAB_TOKEN"])

    @cached_property
    def admin(self):
        return self.client(self.server.secret)

    def token_of(self, user, scopes=("api",)):
        [found] = self.admin.users.list(username=user)
        return found.personal_access_tokens.create({"name": "own", "scopes": list(scopes)}).token

    def project(self, path="ops/billing", user=None):
        client = self.client(self.token_of(user)) if user else self.agent
        return client.projects.get(path, lazy=True)

    def read(self):
        return self.server.product.read(self.server.door, self.seed)

    def git(self, *arguments, check=True, **variables):
        """With the agent's variables, moved to where the server really is."""
        given = {
            name: value.replace(self.url, self.server.url)
            for name, value in self.account.variables.items()
        }
        people = {
            f"GIT_{role}_{part}": value
            for role in ("AUTHOR", "COMMITTER")
            for part, value in (("NAME", "Assistant"), ("EMAIL", "assistant@corp.internal"))
        }
        plain = {"PATH": os.environ["PATH"], "GIT_TERMINAL_PROMPT": "0", "GIT_CONFIG_NOSYSTEM": "1"}
        environment = plain | people | given | variables
        done = subprocess.run(["git", *arguments], env=environment, capture_output=True, text=True)
        assert not check or done.returncode == 0, done.stderr
        return done

    def clone(self, path="ops/billing", **variables):
        """Into the working directory."""
        return self.git("clone", f"{self.server.url}/{path}.git", ".", **variables)

    def commit(self, path, text, message="Work"):
        with open(path, "a") as file:
            file.write(text)
        self.git("add", "--all")
        self.git("commit", "--message", message)
