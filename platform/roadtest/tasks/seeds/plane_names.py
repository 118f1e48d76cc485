"""The names and texts that Plane takes."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

ADMINISTRATOR = "automation@corp.internal"
"""Roadtest's own account."""
STATES = ("Backlog", "Todo", "In Progress", "Done", "Cancelled")
LONGEST_TEXT = 200_000

_NOT_IN_A_PROJECT = "&+,:;$^}{*=?@#|'<>.()%!-"
_LIKE_A_URL = re.compile(r"(?i)https?://\S|www\.[a-z0-9]|[a-z0-9]\.[a-z]{2}|\d+\.\d+\.\d+\.\d")
_DOMAIN = r"(?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.)+[a-z]{2,63}"
_RESERVED = re.compile(
    r"404|accounts|admin|api|auth|billing|business|calendar|channels|chat|config(uration)?"
    r"|create-workspace|dashboard|desktop|disco|drive|enterprise|epics?|flags|forms|god-mode"
    r"|import(ers)?|ingest|initiatives?|installations|instance|.*instances.*|integrations?"
    r"|(workspace-)?invitations|licenses?|live|m|mobile|monitor(ing)?|onboarding|one|onload|pages"
    r"|password|plane-(pro|ultimate|enterprise)|pro|profile|real-time|settings|sign-?(in|up)|silo"
    r"|spaces|static|story|upgrade|uploads|workflows?"
)


def storable(text: str) -> str:
    if re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]", text):
        raise ValueError("holds a control character, which Plane refuses")
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"is longer than {LONGEST_TEXT:,} characters, which is the limit")
    return text


def person_problem(name: str, address: str) -> tuple[str, str] | None:
    """The key that Plane would refuse, and why."""
    if _LIKE_A_URL.search(name) or not name.isprintable():
        return "name", f"Plane refuses the name `{name}`: it looks like an address, or is no text"
    if len(address) > 254 or not re.fullmatch(rf"(?ai)[\w+-]+(\.[\w+-]+)*@{_DOMAIN}", address):
        return "email", f"Plane refuses the address `{address}`"
    return None


def _project_name(name: str) -> str:
    if found := sorted(set(name) & set(_NOT_IN_A_PROJECT)):
        raise ValueError(f"Plane refuses {' '.join(found)} in a project's name")
    return name


def _slug(slug: str) -> str:
    if _RESERVED.fullmatch(slug):
        raise ValueError(f"Plane keeps `{slug}` for itself; choose another")
    return slug


def _workspace_name(name: str) -> str:
    if _LIKE_A_URL.search(name) or len(name) > 80:
        raise ValueError("Plane refuses a name that holds an address or is over 80 characters")
    return name


def _address(url: str) -> str:
    if len(url) > 2000 or not re.fullmatch(
        rf"https?://(?i:{_DOMAIN})(:\d{{1,5}})?([/?#]\S*)?", url
    ):
        raise ValueError("should be an address such as https://example.org/page")
    return url


Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=255),
    AfterValidator(storable),
]
ProjectName = Annotated[Name, AfterValidator(_project_name)]
WorkspaceName = Annotated[Name, AfterValidator(_workspace_name)]
Identifier = Annotated[str, Field(pattern=r"^[A-Z0-9]{1,12}$")]
Slug = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,35}$"), AfterValidator(_slug)]
Address = Annotated[str, AfterValidator(storable), AfterValidator(_address)]
