# Put the tokens in deploy/rifq.env, then, in this folder:  docker compose up --detach --build
name: rifq

services:
  rifq:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: rifq.env
    environment:
      RIFQ_KEY_DIR: /keys
    volumes:
      - data:/data
      - keys:/keys
      - backups:/backups
      - ./config.toml:/etc/rifq/config.toml:ro
    # Telegram's webhook, for the HTTPS server on this machine to pass requests to.
    ports: ["127.0.0.1:${RIFQ_WEBHOOK_PORT:-8443}:8443"]
    init: true
    restart: unless-stopped
    stop_grace_period: 20s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local # which rotates its files
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as r; r.urlopen("http://127.0.0.1:9464/health")
      interval: 30s
      timeout: 10s
      start_period: 1m

volumes:
  data:
  keys:
  backups:
