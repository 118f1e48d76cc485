"""A stand-in for GitLab: git over HTTP, API v4 and web pages."""

from collections.abc import Iterator
from contextlib import contextmanager
from wsgiref.types import WSGIApplication

import git
from application import Application
from model import Instance

from frame.serving import Setting, kept, serve


@contextmanager
def service(setting: Setting) -> Iterator[WSGIApplication]:
    with kept(setting.data / "gitlab.pickle", Instance.fresh) as instance:
        if setting.marked:
            instance.users[1].attributes["roadtest"] = "bootstrapped"
        git.install(setting.data, instance.projects.values())
        yield Application(instance, setting.secret)


if __name__ == "__main__":
    serve(service)
