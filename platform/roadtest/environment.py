"""Settings that may hold a password, and so come from the environment and are never stored."""

import os
from pathlib import Path

from roadtest.errors import InputError


def secret(name: str) -> str | None:
    """The variable's value, or else the text of the file that NAME_FILE names."""
    if value := os.environ.get(name, "").strip():
        return value
    if not (path := os.environ.get(f"{name}_FILE")):
        return None
    try:
        return Path(path).read_text(encoding="utf-8-sig").strip() or None
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", "it is not text")
        raise InputError(f"{name}_FILE names {path}, which cannot be read ({cause}).") from None
