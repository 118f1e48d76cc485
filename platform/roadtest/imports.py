"""Imports large libraries without the work that only their unused parts need.

What is put off is done on first use. LiteLLM, openai and OpenHands define thousands of models, of
which a run needs a few dozen.
"""

import ast
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

import lazy_loader
from pydantic._internal import _fields
from pydantic._internal._config import config_defaults


@contextmanager
def deferring_validators() -> Iterator[None]:
    """Pydantic models that are defined meanwhile build their validators on first use."""
    config_defaults["defer_build"] = True
    try:
        yield
    finally:
        config_defaults["defer_build"] = False


@contextmanager
def without_field_docs(top: str) -> Iterator[None]:
    """Pydantic does not parse that package's source meanwhile, to describe its models' fields."""
    theirs: Any = vars(_fields).get("extract_docstrings_from_cls")

    def extract(model: type, **options: Any) -> Any:
        return {} if model.__module__.partition(".")[0] == top else theirs(model, **options)

    vars(_fields)["extract_docstrings_from_cls"] = extract
    try:
        yield
    finally:
        vars(_fields)["extract_docstrings_from_cls"] = theirs


def defer_indexes(*tops: str) -> None:
    """Packages at or under these that only gather their modules' names import each on first use."""
    sys.meta_path.insert(0, _Indexes(tops))


class _Indexes:
    def __init__(self, tops: Sequence[str]) -> None:
        self._tops = tuple(f"{top}." for top in tops)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not f"{name}.".startswith(self._tops):
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and isinstance(spec.loader, SourceFileLoader) and spec.loader.is_package(name):
            spec.loader = _IndexLoader(name, spec.loader.path)
        return spec


class _IndexLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        if (gathered := _gathered(self.get_data(self.path))) is None:
            return super().exec_module(module)
        lazy = lazy_loader.attach(self.name, submod_attrs=gathered)
        return vars(module).update(zip(("__getattr__", "__dir__", "__all__"), lazy, strict=True))


def _gathered(source: bytes) -> dict[str, list[str]] | None:
    """The names that it takes from each module beside it. None if it does anything else."""
    names: dict[str, list[str]] = {}
    for statement in ast.parse(source).body:
        match statement:
            case ast.ImportFrom(module="__future__") | ast.Assign(targets=[ast.Name(id="__all__")]):
                pass
            case ast.ImportFrom(module=str(module), level=1, names=taken) if all(
                each.name != "*" and each.asname in (None, each.name) for each in taken
            ):
                names.setdefault(module, []).extend(each.name for each in taken)
            case _:
                return None
    return names
