# The base of every task's image: a Debian system with the tools that an agent expects.
wanted="bash ca-certificates curl file git jq less openssh-client openssl procps python3
  python3-ipython python3-pip python3-venv python3-yaml python-is-python3 sqlite3 sudo unzip
  xxd zip"

missing=""
for package in $wanted; do
  dpkg -s "$package" >/dev/null 2>&1 || missing="$missing $package"
done

if [ -n "$missing" ]; then
  # Some storage drivers compare every file of an image at each build, so keep the count down.
  cat >/etc/dpkg/dpkg.cfg.d/no-documents <<'END'
path-exclude /usr/share/doc/*
path-exclude /usr/share/info/*
path-exclude /usr/share/locale/*
path-exclude /usr/share/man/*
path-exclude /usr/lib/python3/dist-packages/jedi/third_party/*
END
  apt-get update
  apt-get install --yes --no-install-recommends $missing
  rm -rf /var/lib/apt/lists/* /var/cache/apt/archives/*.deb
  rm -rf /usr/share/doc/* /usr/share/info/* /usr/share/locale/*
  find /usr/share/man -not -type d -delete || true
fi

# The sandbox has no network, so pip need not spend eight seconds finding that out.
printf '[global]\nretries = 1\n' >/etc/pip.conf
rm -f /usr/lib/python3*/EXTERNALLY-MANAGED
# Otherwise each use of sudo complains that it may not write to the host's audit log.
echo 'Defaults !log_allowed, !pam_session' >/etc/sudoers.d/quiet
git config --system init.defaultBranch main
git config --system user.name Assistant
git config --system user.email assistant@workstation
mkdir -p /workspace
