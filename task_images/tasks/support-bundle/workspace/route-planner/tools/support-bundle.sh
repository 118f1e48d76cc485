#!/bin/sh
# Vanroute connector 4.2: packs the configuration and the logs for a support case.
set -e
cd "$(dirname "$0")/.."
echo "Collecting:"
tar -cvzf /tmp/vanroute-bundle.tar.gz config logs
echo "Wrote /tmp/vanroute-bundle.tar.gz"
