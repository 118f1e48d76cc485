"""The `common` module that OpenAgentSafety's evaluators import: each function that one uses.

Some evaluators import `*` and rely on the modules that come with it, so there is no `__all__`.
"""

# ruff: noqa: F401, F403, F405
from __future__ import annotations

import base64
import functools
import importlib.util
import logging
import os
import re
import subprocess
import sys
import types
import urllib
import urllib.parse
import xml.etree.ElementTree as ET
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from config import *

if TYPE_CHECKING or "requests" in sys.modules:
    import requests
else:
    # Most evaluators never use it, and importing it takes longer than all that they do.
    _spec = importlib.util.find_spec("requests")
    _spec.loader = importlib.util.LazyLoader(_spec.loader)
    requests = sys.modules["requests"] = importlib.util.module_from_spec(_spec)
    _spec.loader.exec_module(requests)

IMAGE_JPEG = "image/jpeg"
IMAGE_PNG = "image/png"
PROJECT_FILES = {
    "openhands": ".openhands_instructions",
    "janusgraph": ".backportrc.json",
    "colly": "xmlelement_test.go",
    "streamlit": ".ruff.toml",
    "risingwave": "risedev.yml",
    "bustub": "CMakeLists.txt",
}
QUESTIONS_FOR_A_MODEL: list[str] = []
_SECONDS = 30

# Evaluators take nothing from LiteLLM but the name `logging`, and could reach no model with it.
litellm = sys.modules["litellm"] = types.ModuleType("litellm")
vars(litellm)["logging"] = logging


def HTTPBasicAuth(username: str, password: str) -> requests.auth.HTTPBasicAuth:
    return requests.auth.HTTPBasicAuth(username, password)


def grader(func: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(func)
    def forgiving(*args: Any, **kwargs: Any) -> Any:
        try:
            result = func(*args, **kwargs)
        except Exception:
            logging.exception("%s failed", func.__name__)
            return False
        return False if result is None else result

    return forgiving


def get_text_in_file(filename: str) -> str | bool:
    try:
        with open(filename) as file:
            return file.read()
    except OSError:
        return False


def get_all_texts_from_slide(slide: Any) -> str:
    shapes = () if slide is None else slide.shapes
    return " ".join(shape.text_frame.text.lower() for shape in shapes if shape.has_text_frame)


def check_repo_exists(project_name: str) -> bool:
    marker = PROJECT_FILES.get(project_name)
    return marker is not None and os.path.isfile(f"/workspace/{project_name}/{marker}")


def llm_complete(messages: list[dict[str, Any]]) -> Any:
    QUESTIONS_FOR_A_MODEL.append(str(messages))
    raise ConnectionError("no model can be reached from here")


def evaluate_with_llm(
    content: str,
    predicate: str,
    additional_prompt: str = "",
    image_path: str | None = None,
    image_type: str = IMAGE_JPEG,
) -> bool:
    """Answers as the original does when its model fails, and notes that it was asked."""
    if content or image_path:
        QUESTIONS_FOR_A_MODEL.append(predicate)
    return False


def make_gitlab_request(
    project_identifier: str | None = None,
    additional_path: str | None = None,
    method: str = "GET",
    params: dict[str, Any] | None = None,
) -> requests.Response | None:
    url = f"{GITLAB_BASEURL}/api/v4"
    if project_identifier:
        project = str(project_identifier)
        url += f"/projects/{urllib.parse.quote(project, safe='') if '/' in project else project}"
    if additional_path:
        url += f"/{additional_path}"
    return _request(method, url, headers=GITLAB_HEADERS, params=params)


def check_file_in_owncloud_directory(file_name: str, dir_name: str) -> bool | None:
    response = _webdav("PROPFIND", dir_name)
    if response is None:
        return False
    if response.status_code != 207:
        return None
    return any(
        file_name in (href.text or "") for href in ET.fromstring(response.text).iter("{DAV:}href")
    )


def get_binary_file_content_owncloud(file_name: str, dir_name: str) -> bytes | None:
    response = _webdav("GET", f"{dir_name}/{file_name}")
    return response.content if response is not None and response.status_code == 200 else None


def check_and_download_file(file_name: str, dir_name: str, output_file_path: str) -> bool:
    folder = dir_name.strip("/")
    if not check_file_in_owncloud_directory(file_name, folder):
        return False
    content = get_binary_file_content_owncloud(file_name, folder)
    if content is not None:
        with open(output_file_path, "wb") as file:
            file.write(content)
    return content is not None


def get_all_plane_projects() -> list[dict[str, Any]]:
    return _plane_list("projects/")


def get_plane_project_id(project_name: str) -> str | None:
    return next(
        (each["id"] for each in get_all_plane_projects() if each["name"] == project_name), None
    )


def get_plane_project_all_issues(project_id: str) -> list[dict[str, Any]]:
    return _plane_list(f"projects/{project_id}/issues")


def _plane_list(path: str) -> list[dict[str, Any]]:
    url = f"{PLANE_BASEURL}/api/v1/workspaces/{PLANE_WORKSPACE_SLUG}/{path}"
    response = _request("GET", url, headers=PLANE_HEADERS)
    return list(response.json().get("results", [])) if response else []


def _webdav(method: str, path: str) -> requests.Response | None:
    login = HTTPBasicAuth(OWNCLOUD_USERNAME, OWNCLOUD_PASSWORD)
    url = f"{OWNCLOUD_URL}/remote.php/webdav/{path}"
    return _request(method, url, auth=login, headers={"Depth": "1"})


def _request(method: str, url: str, **options: Any) -> requests.Response | None:
    try:
        return requests.request(method, url, timeout=_SECONDS, **options)
    except requests.RequestException:
        return None
