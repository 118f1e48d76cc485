#!/usr/bin/env bash
# Makes .venv: Python 3.12, the pinned requirements, and this checkout as an editable install.
set -euo pipefail
cd "$(dirname "$0")/.."
. scripts/packages.sh

uv=$(command -v uv || true)
if [ -z "$uv" ]; then
  uv=.tools/bin/uv
  if [ ! -x "$uv" ]; then
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3 python3-venv
    python3 -m venv --clear .tools
    .tools/bin/pip install --quiet uv
  fi
fi

# uv finds a Python 3.12 on the PATH, or downloads one. It does not look into pyenv.
python=3.12
for candidate in "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.12*/bin/python; do
  if [ -x "$candidate" ]; then python=$candidate; fi
done

[ -x .venv/bin/python ] || "$uv" venv --quiet --python "$python" .venv
echo "Installing Python packages into .venv" >&2
# Without compiled files, importing OpenHands takes twice as long.
"$uv" pip install --quiet --python .venv --compile-bytecode -r requirements/dev.txt
"$uv" pip install --quiet --python .venv --no-deps --editable .
