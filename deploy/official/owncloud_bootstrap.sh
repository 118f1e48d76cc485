#!/usr/bin/env bash
# Starts ownCloud. If this script installed it, it also leaves the mark that lets Roadtest wipe it.
set -eo pipefail

OWNCLOUD_ADMIN_PASSWORD=$(cat /secrets/official-secret)
export OWNCLOUD_ADMIN_PASSWORD
mkdir -p "$OWNCLOUD_SKELETON_DIRECTORY"

# A file keeps this across a restart between the installation and the mark.
[[ -e /mnt/data/config/config.php ]] || touch /mnt/data/fresh

mark() {
  curl --silent --fail --config <(printf 'user = "admin:%s"\n' "$OWNCLOUD_ADMIN_PASSWORD") \
    --header 'OCS-APIRequest: true' --data value=true \
    http://127.0.0.1:8080/ocs/v1.php/privatedata/setattribute/roadtest/bootstrapped |
    grep '<statuscode>100</statuscode>' >/dev/null
}

if [[ -e /mnt/data/fresh ]]; then
  (
    until mark; do sleep 3; done
    mv /mnt/data/fresh /mnt/data/bootstrapped
  ) &
fi

exec /usr/bin/entrypoint /usr/bin/owncloud server
