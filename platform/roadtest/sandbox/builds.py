"""Three ways to make one image from another. Each returns the new image's id."""

import hashlib
import json
import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from docker.errors import APIError
from docker.types import LogConfig

from roadtest.clock import Brake
from roadtest.errors import Fault
from roadtest.sandbox.archives import pack
from roadtest.sandbox.engine import INSTALLATION_LABEL, WORKER_LABEL, Engine, hang_up
from roadtest.sandbox.host_network import CA_FILE, HostNetwork
from roadtest.tasks import File
from roadtest_evaluators.text import clean

BASE_NAME = "roadtest-base"
_FROM = re.compile(
    r"(?<!\\\n)^[ \t]*FROM[ \t]+(?:--\S+[ \t]+)*(\S+)(?:[ \t]+AS[ \t]+(\S+))?.*$", re.I | re.M
)
_SCRIPT = "/.build.sh"


@dataclass(frozen=True)
class Builder:
    engine: Engine
    brake: Brake
    seconds: float

    def add_files(self, parent: str, files: Sequence[File]) -> str:
        return self.add_layer(parent, pack(files))

    def add_layer(self, parent: str, archive: bytes) -> str:
        """Hands the engine a ready-made layer, where it takes one.

        A commit makes some storage drivers compare every file of the image, which takes seconds.
        """
        try:
            return self._load_layer(parent, archive)
        except (APIError, LookupError):
            return self._run_script(parent, archive, "", "/")

    def run_script(
        self, parent: str, files: Sequence[File], script: str, directory: str = "/"
    ) -> str:
        """Neither the script nor the host's settings are left in the image."""
        return self._run_script(parent, pack(files), script, directory)

    def _run_script(self, parent: str, archive: bytes, script: str, directory: str) -> str:
        api, network = self.engine.api, HostNetwork.find(self.engine.api)
        exports = [f"export {name}={shlex.quote(text)}" for name, text in network.variables.items()]
        driver = [
            *exports,
            "export DEBIAN_FRONTEND=noninteractive LANG=C.UTF-8",
            f"rm {_SCRIPT}; cd {shlex.quote(directory)}",
            f"bash -e -c {shlex.quote(script)} setup </dev/null; status=$?",
            f"rm -f {CA_FILE}; exit $status",
        ]
        lent = [File(path=_SCRIPT[1:], content="\n".join(driver).encode()), *_certificates(network)]
        logs = LogConfig(type="json-file", config={"max-size": "1m", "max-file": "2"})
        host = {"network_mode": network.mode, "log_config": logs, "pids_limit": 4096}
        with self.engine.container(parent, ["bash", _SCRIPT], host) as container:
            api.put_archive(container, "/", archive)
            api.put_archive(container, "/", pack(lent))
            api.start(container)
            try:
                ended = self.brake.result(lambda: api.wait(container, timeout=None), self.seconds)
            except TimeoutError:
                raise self._too_slow() from None
            if code := ended["StatusCode"]:
                output = api.logs(container, tail=15).decode(errors="replace")
                raise Fault(f"its setup ended with exit code {code}:\n{_tidy(output)}")
            return self.commit(container)

    def commit(self, container: str) -> str:
        # With our labels, any container made from the image would be swept up as an orphan.
        unlabelled = f'LABEL {INSTALLATION_LABEL}="" {WORKER_LABEL}=""'
        commit = {"container": container, "changes": ['CMD ["bash"]', unlabelled]}
        with self.engine.stream("POST", "/commit", params=commit, timeout=1800) as response:
            if not response.ok:
                raise Fault(response.text.strip())
            return str(response.json()["Id"])

    def run_dockerfile(
        self, base: str, dockerfile: str, context: Sequence[File], files: Sequence[File]
    ) -> str:
        """`files` are in place when the last stage begins."""
        network = HostNetwork.find(self.engine.api)
        stages = list(_FROM.finditer(dockerfile))
        lent = "".join(f"\nARG {name}" for name in network.variables if "proxy" not in name.lower())

        def begin(stage: re.Match[str]) -> str:
            line = stage[0].replace(BASE_NAME, base, 1) if stage[1] == BASE_NAME else stage[0]
            if stage.start() == stages[-1].start():
                return f"{line}{lent}\nADD .roadtest/last.tar /\nWORKDIR /workspace"
            return f"{line}{lent}\nADD .roadtest/each.tar /"

        sent = [
            *context,
            File(
                path=".roadtest/each.tar",
                content=pack([File(path="workspace"), *_certificates(network)]),
            ),
            File(path=".roadtest/last.tar", content=pack([*files, *_certificates(network)])),
            File(path="Dockerfile", content=_FROM.sub(begin, dockerfile).encode()),
        ]
        options = {
            "forcerm": 1,
            "networkmode": network.mode,
            "buildargs": json.dumps(network.variables),
        }
        with self.engine.stream(
            "POST", "/build", params=options, data=pack(sent), timeout=self.seconds + 60
        ) as response:
            if not response.ok:
                raise Fault(f"its Dockerfile was refused: {_tidy(response.text)}")
            connection = getattr(response.raw.connection, "sock", None)
            try:
                built = self.brake.result(lambda: _built(response.iter_lines()), self.seconds)
            except TimeoutError:
                raise self._too_slow() from None
            finally:
                # The engine gives up a build, and removes its container, when the caller leaves.
                if not response.raw.closed:
                    hang_up(connection)
        return self.run_script(built, (), "") if network.certificates else built

    def _load_layer(self, parent: str, layer: bytes) -> str:
        """Loads an archive that names the parent's layers, which the engine has, and holds ours."""
        if "io.containerd.snapshotter" in str(self.engine.info.get("DriverStatus")):
            raise LookupError("this image store wants every layer in the archive")
        inspected = self.engine.api.inspect_image(parent)
        inherited = inspected["RootFS"]["Layers"]
        layers = [*inherited, f"sha256:{hashlib.sha256(layer).hexdigest()}"]
        config = json.dumps(
            {
                "architecture": inspected["Architecture"],
                "os": inspected["Os"],
                "created": datetime.now(UTC).isoformat(),
                "config": inspected["Config"],
                "rootfs": {"type": "layers", "diff_ids": layers},
            }
        ).encode()
        names = [f"{number}.tar" for number in range(len(layers))]
        manifest = json.dumps([{"Config": "config.json", "Layers": names}]).encode()
        contents = {"config.json": config, "manifest.json": manifest, names[-1]: layer}
        archive = pack(File(path=name, content=data) for name, data in contents.items())
        list(self.engine.api.load_image(archive, quiet=True))
        if loaded := self.engine.image_id(f"sha256:{hashlib.sha256(config).hexdigest()}"):
            return loaded
        raise LookupError("the engine did not take the layer")

    def _too_slow(self) -> Fault:
        return Fault(
            f"it was still running after {self.seconds:g} seconds. If it needs longer, raise "
            "`limits.build_seconds`."
        )


def with_base(dockerfile: str) -> str:
    """A Dockerfile without FROM starts from the shared base."""
    return dockerfile if _FROM.search(dockerfile) else f"FROM {BASE_NAME}\n{dockerfile}"


def parents(dockerfile: str) -> list[str]:
    """The images that a Dockerfile starts from, as far as its text says."""
    defaults = dict(re.findall(r"^[ \t]*ARG[ \t]+(\w+)=\"?([^\s\"]+)", dockerfile, re.I | re.M))
    found, stages = [], {"scratch"}
    for image, stage in _FROM.findall(dockerfile):
        name = re.sub(r"\$\{?(\w+)\}?", lambda used: defaults.get(used[1], used[0]), image)
        if name.lower() not in stages and "$" not in name:
            found.append(name)
        stages.add(stage.lower())
    return found


def _certificates(network: HostNetwork) -> list[File]:
    return [File(path=CA_FILE[1:], content=network.certificates)] if network.certificates else []


def _built(lines: Iterable[bytes]) -> str:
    image, output = "", ""
    for message in map(json.loads, filter(None, lines)):
        output = (output + message.get("stream", ""))[-1500:]
        image = message.get("aux", {}).get("ID", image)
        if error := message.get("error"):
            raise Fault(f"its Dockerfile failed: {_tidy(error)}\n{_tidy(output)}")
    if not image:
        raise Fault("its Dockerfile made no image")
    return image


def _tidy(output: str) -> str:
    return re.sub(r"(?<=://)[^/@\s]+@", "***@", clean(output[-2000:])).strip()
