# ownCloud Server on SQLite, which is enough for the one episode that uses it at a time.
services:
  owncloud:
    profiles: [official]
    image: owncloud/server:10.16.4
    entrypoint: [bash, /bootstrap/owncloud_bootstrap.sh]
    environment:
      OWNCLOUD_DOMAIN: owncloud.internal
      OWNCLOUD_TRUSTED_DOMAINS: owncloud.internal,owncloud,127.0.0.1,localhost
      OWNCLOUD_ADMIN_USERNAME: admin
      # The image takes an empty value for none, and then gives each new account sample files.
      OWNCLOUD_SKELETON_DIRECTORY: /var/empty-skeleton
      OWNCLOUD_TRASHBIN_RETENTION_OBLIGATION: disabled
      OWNCLOUD_UPDATE_CHECKER: "false"
      OWNCLOUD_HAS_INTERNET_CONNECTION: "false"
    volumes:
      - official-secret:/secrets:ro
      - owncloud-data:/mnt/data
      - ./owncloud_bootstrap.sh:/bootstrap/owncloud_bootstrap.sh:ro
    networks: [owncloud]
    depends_on:
      secrets: {condition: service_completed_successfully}
    healthcheck:
      test: ["CMD-SHELL", "test -e /mnt/data/bootstrapped && /usr/bin/healthcheck"]
      interval: 10s
      timeout: 10s
      retries: 6
      start_period: 5m
    restart: unless-stopped

networks:
  owncloud: {internal: true}

volumes:
  owncloud-data:
