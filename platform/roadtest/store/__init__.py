"""The database, which is the only truth about a job."""

from roadtest.store.database import Database

__all__ = ["Database"]
