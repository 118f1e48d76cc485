"""The service over HTTP."""

from roadtest.api.app import create_app

__all__ = ["create_app"]
