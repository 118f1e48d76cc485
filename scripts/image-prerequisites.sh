#!/usr/bin/env bash
# Where no registry answers, Roadtest makes its base image from Debian's packages with mmdebstrap.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/packages.sh

if [ -n "${ROADTEST_BASE_IMAGE:-}" ] || command -v mmdebstrap >/dev/null; then exit 0; fi
# If Docker itself is missing, `roadtest doctor` says so next.
docker info >/dev/null 2>&1 || exit 0
for image in roadtest-debian:bookworm debian:bookworm-slim; do
  if docker image inspect "$image" >/dev/null 2>&1; then exit 0; fi
done
docker pull --quiet debian:bookworm-slim 2>/dev/null || install_packages mmdebstrap debian-archive-keyring
