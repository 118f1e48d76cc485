# Opens PostgreSQL and Redis to other hosts' workers, on one address of a private network; see
# "A second host" in docs/operations.md.
services:
  postgres:
    ports: ["${ROADTEST_STORES_ADDRESS:?name the private address to listen on}:${ROADTEST_POSTGRES_PORT:-5432}:5432"]
  redis:
    ports: ["${ROADTEST_STORES_ADDRESS:?name the private address to listen on}:${ROADTEST_REDIS_PORT:-6379}:6379"]
