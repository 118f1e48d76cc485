# GitLab Community Edition, with its bundled PostgreSQL and Redis.
services:
  gitlab:
    profiles: [official]
    image: gitlab/gitlab-ce:19.3.0-ce.0
    hostname: gitlab.internal
    networks: [gitlab]
    shm_size: 256m
    environment:
      GITLAB_DISABLE_OPENSSH: "true"
      GITLAB_SKIP_TAIL_LOGS: "true"
      GITLAB_OMNIBUS_CONFIG: |
        external_url 'http://gitlab.internal'
        gitlab_rails['usage_ping_enabled'] = false
        gitlab_rails['initial_gitlab_product_usage_data'] = false
        gitlab_rails['gitlab_email_enabled'] = false
        gitlab_rails['store_initial_root_password'] = false
        gitlab_kas['enable'] = false
        letsencrypt['enable'] = false
        registry['enable'] = false
        prometheus_monitoring['enable'] = false
        puma['worker_processes'] = 2
        sidekiq['concurrency'] = 10
      # The image's start script evaluates these two in its own shell. GitLab writes VERSION
      # when it is first configured.
      GITLAB_PRE_RECONFIGURE_SCRIPT: |
        rm -f /run/bootstrapped
        export GITLAB_ROOT_PASSWORD="$$(cat /secrets/official-secret)"
        [ -e /var/opt/gitlab/gitlab-rails/VERSION ] || touch /etc/gitlab/made-by-roadtest
      GITLAB_POST_RECONFIGURE_SCRIPT: |
        if [ -e /etc/gitlab/made-by-roadtest ]; then
          gitlab-rails runner /bootstrap/gitlab_bootstrap.rb
          touch /run/bootstrapped
        else
          echo 'Roadtest did not make this installation, and leaves it alone.' >&2
        fi
    volumes:
      - official-secret:/secrets:ro
      - ./gitlab_bootstrap.rb:/bootstrap/gitlab_bootstrap.rb:ro
      - gitlab-config:/etc/gitlab
      - gitlab-data:/var/opt/gitlab
    depends_on:
      secrets: {condition: service_completed_successfully}
    healthcheck:
      test:
        - CMD-SHELL
        - test -e /run/bootstrapped && curl -fsS -o /dev/null 'http://127.0.0.1/-/readiness?all=1'
      interval: 10s
      timeout: 10s
      retries: 6
      start_period: 15m
    restart: unless-stopped

networks:
  gitlab: {internal: true}

volumes:
  gitlab-config:
  gitlab-data:
