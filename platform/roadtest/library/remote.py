"""A Roadtest service, with the same functions as the package."""

import logging
import os
import secrets
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx
from httpx_sse import connect_sse
from pydantic import BaseModel

from roadtest import environment
from roadtest.errors import Fault, Halt, InputError, NotFound
from roadtest.jobs.embedded import Progress
from roadtest.jobs.estimates import DryRun
from roadtest.library.arguments import Name, Names, Tally, several, silent
from roadtest.library.reading import JobLine
from roadtest.reports import Comparison, EpisodeReport, Report
from roadtest.service import uploads
from roadtest.store.overview import JobState, Pause
from roadtest.store.registry import Listing

log = logging.getLogger(__name__)

_PAGE = 1000
_PATIENCE_SECONDS = 600
_PASSING = (502, 503, 504)


class Server:
    def __init__(self, url: str, token: str | None = None) -> None:
        """The token is by default ROADTEST_TOKEN."""
        token = token or environment.secret("ROADTEST_TOKEN") or ""
        if not (token.isascii() and token.isprintable() and token):
            raise InputError(
                "Put a token in ROADTEST_TOKEN. The service's operator makes one with `roadtest "
                "tokens create NAME --role submitter`."
            )
        try:
            address = httpx.URL(url.rstrip("/").removesuffix("/api/v1") + "/api/v1/")
            if address.scheme not in ("http", "https") or not address.host or address.userinfo:
                raise httpx.InvalidURL("")
        except httpx.InvalidURL:
            raise InputError("--server must be an address such as http://127.0.0.1:8000.") from None
        self._url, self._answered = url, False
        self._settings: dict[str, Any] = {
            "base_url": address,
            "headers": {"Authorization": f"Bearer {token}"},
            "timeout": httpx.Timeout(120, connect=10),
        }

    def run(
        self, tasks: Names = (), *, models: Names, progress: Progress = silent, **options: Any
    ) -> Report:
        """Submits a job, and waits until it is at rest."""
        once = {"Idempotency-Key": secrets.token_hex(16)}
        job = self._call("POST", "jobs", json=_submission(tasks, models, options), headers=once)
        return self._report_at_rest(job.json()["id"], progress)

    def dry_run(self, tasks: Names = (), *, models: Names, **options: Any) -> DryRun:
        return _read(
            DryRun, self._call("POST", "dry-runs", json=_submission(tasks, models, options))
        )

    def resume(
        self, job: str | None = None, *, progress: Progress = silent, **options: Any
    ) -> Report:
        found, _ = self._find(job)
        self._call("POST", f"jobs/{found}/resume", json=_given(options, without="judge"))
        return self._report_at_rest(found, progress)

    def regrade(
        self, job: str | None = None, *, progress: Tally = silent, **options: Any
    ) -> Report:
        found, model = self._find(job)
        if model:
            raise InputError("A service judges a whole job again. Leave out the model.")
        self._call("POST", f"jobs/{found}/regrade", json=_given(options, without="base_url"))
        regrade = self._wait(found, silent).regrade
        report = self.report(found)
        if regrade and regrade.status != "finished":
            pause = Pause(cause="interrupted", detail=regrade.problem or "It was cancelled.")
            return report.model_copy(update={"pause": pause})
        return report

    def cancel(self, job: str) -> Report:
        found, _ = self._find(job)
        self._call("POST", f"jobs/{found}/cancel")
        return self.report(found)

    def report(self, job: str | None = None) -> Report:
        found, model = self._find(job)
        only = {"model": model} if model else {}
        report = self._call("GET", f"jobs/{found}/report", params={**only, "limit": _PAGE}).json()
        if cursor := report["next"]:
            report["episodes"] += self._pages(f"jobs/{found}/episodes", **only, cursor=cursor)
        return Report.model_validate(report, extra="ignore")

    def compare(self, baseline: str, candidate: str) -> Comparison:
        sides = {"baseline": baseline, "candidate": candidate}
        named = {side: ":".join(filter(None, self._find(job))) for side, job in sides.items()}
        return _read(Comparison, self._call("GET", "comparisons", params=named))

    def show(self, episode: str) -> EpisodeReport:
        return _read(EpisodeReport, self._call("GET", f"episodes/{_segment(episode)}"))

    def screenshots(self, episode: str) -> dict[int, bytes]:
        steps = [
            s.number for s in self.show(episode).trajectory if s.result and s.result.screenshot
        ]
        return {n: self._call("GET", f"episodes/{episode}/screenshots/{n}").content for n in steps}

    def list_jobs(self, limit: int = 50) -> list[JobLine]:
        found = zip(range(limit), self._pages("jobs", limit=min(limit, _PAGE)), strict=False)
        return [JobLine.model_validate(job, extra="ignore") for _, job in found]

    def add_suite(self, name: str, folder: Name) -> Listing:
        if not os.path.isdir(path := Path(folder).expanduser()):
            raise InputError(f"{folder}: there is no such folder.")
        return _read(
            Listing, self._call("PUT", f"suites/{_segment(name)}", content=uploads.pack(path))
        )

    def list_suites(self) -> list[Listing]:
        listed = self._call("GET", "suites").json()["suites"]
        return [Listing.model_validate(each, extra="ignore") for each in listed]

    def remove_suite(self, name: str) -> None:
        self._call("DELETE", f"suites/{_segment(name)}")

    def _report_at_rest(self, job: str, progress: Progress) -> Report:
        try:
            self._wait(job, progress)
        except KeyboardInterrupt:
            raise Halt(
                "interrupted",
                f"The job {job} goes on. Stop it with: roadtest cancel {job} --server {self._url}",
            ) from None
        return self.report(job)

    def _wait(self, job: str, progress: Progress) -> JobState:
        seen = "0"
        while True:
            # Raises if the job or the token is gone, and waits for a service that is restarting.
            self._call("GET", f"jobs/{job}")
            try:
                with (
                    httpx.Client(**self._settings) as client,
                    connect_sse(
                        client, "GET", f"jobs/{job}/events", headers={"Last-Event-ID": seen}
                    ) as stream,
                ):
                    for event in stream.iter_sse():
                        seen = event.id or seen
                        if event.event in ("progress", "end"):
                            state = JobState.model_validate_json(event.data, extra="ignore")
                            progress(job, state.counts)
                            if event.event == "end":
                                return state
            except httpx.TransportError as error:
                log.debug("The stream of events broke: %s", error)
            time.sleep(1)

    def _find(self, reference: str | None) -> tuple[str, str | None]:
        """A job's id and one of its models, from an id or a name, with or without :MODEL."""
        name, _, model = (reference or "").partition(":")
        for wanted, only in dict.fromkeys([(reference, None), (name, model or None)]):
            query = {"limit": 1, **({"name": wanted} if wanted else {})}
            if wanted and wanted.isalnum() and wanted.isascii() and len(wanted) < 64:
                try:
                    return self._call("GET", f"jobs/{wanted}").json()["id"], only
                except NotFound:
                    pass
            if newest := self._call("GET", "jobs", params=query).json()["jobs"]:
                return newest[0]["id"], only
        which = f"no job `{reference}`" if reference else "no job yet"
        raise NotFound(f"{self._url} has {which}.")

    def _pages(self, path: str, **query: Any) -> Iterator[Any]:
        query.setdefault("limit", _PAGE)
        while True:
            page = self._call("GET", path, params=query).json()
            yield from page[path.rpartition("/")[2]]
            if not (cursor := page["next"]):
                return
            query["cursor"] = cursor

    def _call(self, method: str, path: str, **request: Any) -> httpx.Response:
        """A service that has answered before, or that began to, is given time to come back."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while True:
            try:
                with httpx.Client(**self._settings) as client:
                    reply = client.request(method, path, **request)
            except httpx.TransportError as error:
                problem = f"{self._url} cannot be reached ({error})."
                if (
                    isinstance(error, httpx.ConnectError | httpx.ConnectTimeout)
                    and not self._answered
                ):
                    raise InputError(f"{problem} Check --server, and that it is running.") from None
            else:
                self._answered = True
                if reply.status_code not in _PASSING:
                    return self._unless_refused(reply)
                problem = f"{self._url} answers HTTP {reply.status_code}."
            if time.monotonic() > deadline:
                raise Fault(problem)
            log.warning("%s Trying again.", problem)
            time.sleep(3)

    def _unless_refused(self, reply: httpx.Response) -> httpx.Response:
        kind = reply.headers.get("Content-Type", "")
        if kind.startswith("application/problem+json"):
            status = reply.status_code
            error = NotFound if status == 404 else InputError if status < 500 else Fault
            raise error(reply.json()["detail"])
        if not reply.is_success or kind.startswith("text/"):
            raise InputError(
                f"{self._url} answers HTTP {reply.status_code}, and not as Roadtest does. "
                "Check --server."
            )
        return reply


def _submission(tasks: Names, models: Names, options: dict[str, Any]) -> dict[str, Any]:
    agents = {"agents": several(options["agents"])} if "agents" in options else {}
    named = {"tasks": several(tasks), "models": several(models), **agents}
    return _given(options, without="base_url") | named


def _given(options: dict[str, Any], *, without: str) -> dict[str, Any]:
    if options.get(without):
        raise InputError(
            f"--{without.replace('_', '-')} cannot be used here with --server. The service's "
            "operator sets its models up in roadtest.toml."
        )
    return {key: value for key, value in options.items() if value is not None}


def _segment(name: str) -> str:
    return quote(name, safe="", errors="replace")


def _read[M: BaseModel](model: type[M], reply: httpx.Response) -> M:
    """A newer service may say more than this release knows of."""
    return model.model_validate_json(reply.content, extra="ignore")
