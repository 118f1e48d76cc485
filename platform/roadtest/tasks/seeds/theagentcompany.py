"""The addresses and logins of TheAgentCompany's workplace, which are public fixtures."""

from typing import Any, Final

NAME: Final = "theagentcompany"
HOST = "the-agent-company.com"
PORTS = {"gitlab": 8929, "owncloud": 8092, "plane": 8091}
LOGINS = {"gitlab": "root", "owncloud": "theagentcompany", "plane": "agent@company.com"}
PASSWORD = "theagentcompany"
GITLAB_TOKEN = "root-token"
PLANE_KEY = "plane_api_83f868352c6f490aba59b869ffdae1cf"
WORKSPACE = "tac"

_ACCOUNT = {"password": PASSWORD, "role": "admin"}
_KEYS: dict[str, dict[str, Any]] = {
    "owncloud": {"account": {**_ACCOUNT, "username": LOGINS["owncloud"]}},
    "plane": {
        "account": {**_ACCOUNT, "username": "agent", "email": LOGINS["plane"]},
        "workspace": WORKSPACE,
    },
}


def with_its_logins(seeds: dict[str, Any]) -> dict[str, Any]:
    """In GitLab the agent is the administrator, whom every instance has."""
    return {
        name: seed | _KEYS.get(name, {}) if isinstance(seed, dict) else seed
        for name, seed in seeds.items()
    }
