# Publishes the official servers on loopback, for the contract tests. This gives them a way out.
services:
  gitlab: {networks: [gitlab, default], ports: ["127.0.0.1::80"]}
  owncloud: {networks: [owncloud, default], ports: ["127.0.0.1::8080"]}
  plane: {networks: [plane, default], ports: ["127.0.0.1::80"]}
