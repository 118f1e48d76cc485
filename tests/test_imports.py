import sys
from importlib import import_module

import pytest
from pydantic import ValidationError, create_model

from roadtest import imports
from support import folders


@pytest.fixture
def library(monkeypatch):
    files = {
        "index/__init__.py": "from .a import A as A\nfrom .b import B\n__all__ = ['A', 'B']",
        "index/a.py": "A = 1",
        "index/b.py": "B = 2",
        "index/busy/__init__.py": "from .c import C\nD = C + 1",
        "index/busy/c.py": "C = 3",
        "index/renaming/__init__.py": "from .e import E as F",
        "index/renaming/e.py": "E = 5",
    }
    monkeypatch.syspath_prepend(folders.write("library", files))
    monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))
    imports.defer_indexes("index")
    yield import_module("index")
    for name in [each for each in sys.modules if each.partition(".")[0] == "index"]:
        del sys.modules[name]


def test_an_index_imports_only_what_is_asked_for(library):
    assert library.A == 1
    assert "index.b" not in sys.modules
    assert (library.B, library.__all__) == (2, ["A", "B"])


def test_a_package_that_does_more_than_gather_names_is_run_as_it_is(library):
    assert (import_module("index.busy").D, import_module("index.renaming").F) == (4, 5)


def test_a_deferred_model_validates_and_later_ones_are_not_deferred():
    with imports.deferring_validators():
        deferred = create_model("Deferred", number=int)
    assert not deferred.__pydantic_complete__
    assert create_model("Later", number=int).__pydantic_complete__
    with pytest.raises(ValidationError):
        deferred(number="none")


def test_only_the_named_package_loses_its_field_docs_and_only_meanwhile(monkeypatch):
    source = (
        "from pydantic import BaseModel\n"
        "class Model(BaseModel, use_attribute_docstrings=True):\n"
        "    size: int\n"
        "    'In bytes.'\n"
    )
    names = ("unread/early", "unread/late", "unread_too")
    monkeypatch.syspath_prepend(folders.write("library", {f"{n}.py": source for n in names}))

    def description(module):
        return import_module(module).Model.model_fields["size"].description

    with imports.without_field_docs("unread"):
        assert (description("unread.early"), description("unread_too")) == (None, "In bytes.")
    assert description("unread.late") == "In bytes."
