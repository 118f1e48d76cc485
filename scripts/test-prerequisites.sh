#!/usr/bin/env bash
# The tests start a PostgreSQL server of their own, and need every shared image.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/packages.sh

if ! compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null && ! command -v initdb >/dev/null; then
  install_packages postgresql
fi

# Built here, so that no test spends its time limit waiting for a download.
.venv/bin/python - <<'END'
from roadtest.jobs.worker import Worker
from roadtest.models import Config
from roadtest.store import Database

with Worker.start(Database(), Config()) as worker:
    worker.stage.images.base("openagentsafety")
    for service in ("browser", "sotopia"):
        worker.stage.images.service(service)
END
