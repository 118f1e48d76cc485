# Sourced by the other scripts.

install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "Install these with your system's package manager, then try again: $*" >&2
    exit 2
  fi
  local as_root=(env)
  [ "$(id -u)" = 0 ] || as_root=(sudo env)
  echo "Installing $*" >&2
  # One broken third-party source makes the update fail, although the others are read.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes "$@" >/dev/null
}
