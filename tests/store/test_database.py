from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from roadtest import InputError
from roadtest.store import Database, database
from roadtest.store.tables import Table
from support import folders, running


def test_the_migrations_make_exactly_the_tables_that_the_code_expects(db):
    with db.engine.connect() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, Table.metadata) == []
        head = ScriptDirectory(Path(database.__file__).with_name("migrations")).get_current_head()
        assert context.get_current_revision() == head == database.REVISION


def test_many_can_open_a_new_database_at_once(each_database):
    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(lambda _: running.installation(), range(6)))) == 1


def test_a_database_from_a_newer_release_is_refused_untouched(db):
    with db.writing() as session:
        session.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="written by a newer Roadtest"):
        Database()
    with db.reading() as session:
        assert session.scalar(sa.text("SELECT version_num FROM alembic_version")) == "9999"


@pytest.mark.parametrize(
    ("variable", "value", "message"),
    [
        ("ROADTEST_HOME", "file/below", "cannot be used"),
        ("ROADTEST_HOME", "damaged", "cannot be opened: file is not a database"),
        ("ROADTEST_DATABASE_URL", "mysql://me:SECRET@x/y", "must look like postgresql://"),
        ("ROADTEST_DATABASE_URL", "postgres://me:SECRET@/y?host=/absent", "cannot be opened"),
    ],
)
def test_a_store_that_cannot_be_used_is_bad_input(monkeypatch, variable, value, message):
    folders.write(".", {"file": "", "damaged/roadtest.db": "not a database, " * 100})
    monkeypatch.setenv(variable, value)
    with pytest.raises(InputError, match=message) as raised:
        Database()
    assert "SECRET" not in str(raised.value)
