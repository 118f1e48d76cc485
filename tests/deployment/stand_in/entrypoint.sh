# What the postgres image's entry point does with the variables that docker-compose.yml sets.
set -eu
[ "$1" = postgres ] || exec "$@"

as_postgres="setpriv --reuid=postgres --regid=postgres --init-groups"
install -d -o postgres -m 700 "$PGDATA"
install -d -o postgres /run/postgresql
if [ ! -s "$PGDATA/PG_VERSION" ]; then
  $as_postgres initdb --username="$POSTGRES_USER" --pwfile="$POSTGRES_PASSWORD_FILE" \
    --auth-local=trust --auth-host=scram-sha-256 --encoding=UTF8 --no-sync
  echo 'host all all all scram-sha-256' >>"$PGDATA/pg_hba.conf"
  echo "listen_addresses = '*'" >>"$PGDATA/postgresql.conf"
  echo "CREATE DATABASE $POSTGRES_DB" | $as_postgres postgres --single postgres
fi
exec $as_postgres "$@"
