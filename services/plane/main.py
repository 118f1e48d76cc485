"""A stand-in for Plane Community Edition v1.3.1."""

from collections.abc import Iterator
from contextlib import contextmanager
from wsgiref.types import WSGIApplication

from server import Server

from frame.serving import Setting, kept, serve
from store import Store


@contextmanager
def service(setting: Setting) -> Iterator[WSGIApplication]:
    with kept(setting.data / "plane.pickle", Store) as store:
        yield Server(store, setting)


if __name__ == "__main__":
    serve(service)
