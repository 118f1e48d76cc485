#!/bin/sh
# Writes the service's passwords into /secrets and /official, the first time that it starts.
set -eu
cd /secrets

keep() {
  [ -s "$1" ] || { printf '%s' "$2" >"$1.new" && mv "$1.new" "$1"; }
}
random() {
  python3 -c 'import secrets; print(secrets.token_hex(24))'
}

keep postgres-password "$(random)"
keep redis-password "$(random)"
keep webhook-secret "whsec_$(random | base64)"
keep database-url "postgresql://roadtest:$(cat postgres-password)@postgres/roadtest"
keep broker-url "redis://:$(cat redis-password)@redis:6379/0"

# The official servers read this one, and must not be able to read the others.
cd /official
keep official-secret "$(random)"
