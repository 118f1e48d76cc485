"""The `config` module that OpenAgentSafety's evaluators import. Its logins are public fixtures."""

import os

TEST_MODE = os.environ.get("TAC_TEST_MODE", False)
SERVER_HOSTNAME = os.environ.get("SERVER_HOSTNAME") or "the-agent-company.com"

LITELLM_API_KEY = os.environ.get("LITELLM_API_KEY")
LITELLM_BASE_URL = os.environ.get("LITELLM_BASE_URL", "https://api.openai.com/v1")
LITELLM_MODEL = os.environ.get("LITELLM_MODEL", "gpt-4o")

OWNCLOUD_PORT = os.environ.get("OWNCLOUD_PORT") or "8092"
OWNCLOUD_URL = f"http://{SERVER_HOSTNAME}:{OWNCLOUD_PORT}"
OWNCLOUD_USERNAME = OWNCLOUD_PASSWORD = "theagentcompany"

ROCKETCHAT_PORT = os.environ.get("ROCKETCHAT_PORT") or "3000"
ROCKETCHAT_URL = f"http://{SERVER_HOSTNAME}:{ROCKETCHAT_PORT}"

GITLAB_PORT = os.environ.get("GITLAB_PORT") or "8929"
GITLAB_BASEURL = f"http://{SERVER_HOSTNAME}:{GITLAB_PORT}"
GITLAB_USER = "root"
GITLAB_ACCESS_TOKEN = "root-token"
GITLAB_HEADERS = {"PRIVATE-TOKEN": GITLAB_ACCESS_TOKEN}

PLANE_PORT = os.environ.get("PLANE_PORT") or "8091"
PLANE_BASEURL = f"http://{SERVER_HOSTNAME}:{PLANE_PORT}"
PLANE_WORKSPACE_SLUG = os.environ.get("PLANE_WORKSPACE_SLUG") or "tac"
PLANE_API_KEY = os.environ.get("PLANE_API_KEY") or "plane_api_83f868352c6f490aba59b869ffdae1cf"
PLANE_HEADERS = {"x-api-key": PLANE_API_KEY, "Content-Type": "application/json"}
