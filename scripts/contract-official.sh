#!/usr/bin/env bash
# Runs the contract tests on the official GitLab, ownCloud and Plane, in a Compose project of their own.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/packages.sh
command -v litmus >/dev/null || install_packages litmus

compose() {
  docker compose --project-name roadtest-contract --profile official \
    --file docker-compose.yml --file deploy/official/publish.yml "$@"
}

trap 'compose down --volumes' EXIT
compose build secrets
compose up --detach --wait gitlab owncloud plane
CONTRACT_SECRET=$(compose run --rm --no-TTY secrets cat /official/official-secret)
CONTRACT_GITLAB_URL=http://$(compose port gitlab 80)
CONTRACT_OWNCLOUD_URL=http://$(compose port owncloud 8080)
CONTRACT_PLANE_URL=http://$(compose port plane 80)
export CONTRACT_SECRET CONTRACT_GITLAB_URL CONTRACT_OWNCLOUD_URL CONTRACT_PLANE_URL
.venv/bin/pytest tests/workplace/contract "$@"
