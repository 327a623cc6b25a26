# The hospital set-up. docs/deployment.md says what to put in .env.

# No image is named: services that build one name at the same time collide. Theirs share every layer.
x-app: &app
  build: {context: ., target: app}
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  # A core dump would put patients' speech on the disk.
  ulimits: {core: 0}
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}
  networks: [back, outside]
  volumes: ["data:/data", "keys:/keys", "models:/models", "backups:/backups"]
  environment: &environment
    CDSS_ADDRESS: https://${CDSS_NAME:?give the name by which devices reach the site}:${CDSS_PORT:-443}
    CDSS_DATABASE_URL: postgresql://cdss:${CDSS_POSTGRES_PASSWORD:?give a password of letters and digits}@postgres:5432/cdss
    CDSS_REDIS_URL: redis://:${CDSS_REDIS_PASSWORD:?give a password of letters and digits}@redis:6379/0
    CDSS_DATA: /data
    CDSS_KEYS: /keys
    CDSS_MODELS: /models
    CDSS_ALIVE: /tmp/alive
    TZ: ${TZ:?give the time zone of the hospital, such as Europe/London}
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-background: &background
  <<: *app
  healthcheck:
    test: [CMD-SHELL, "find /tmp/alive -newermt '-15 seconds' | grep -q ."]
    interval: 10s
    start_period: 10m

x-cpu: &cpu
  <<: *background
  deploy:
    replicas: ${CDSS_CPU_WORKERS:-1}

x-gpu: &gpu
  <<: *background
  build: {context: ., target: app, args: {EXTRAS: --extra gpu}}
  profiles: [gpu]
  deploy:
    resources:
      reservations:
        devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

services:
  migrate:
    <<: *app
    command: [cdss, migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  web:
    <<: *app
    command: [cdss, web]
    environment:
      <<: *environment
      CDSS_WEB_HOST: 0.0.0.0
      CDSS_WEB_PORT: "8000"
      CDSS_WEB_PROCESSES: ${CDSS_WEB_PROCESSES:-2}
      # Its port is not published, so only the containers of this file reach it.
      CDSS_WEB_PROXY: "*"
    healthcheck:
      test: [CMD-SHELL, "curl -fsS --noproxy '*' http://127.0.0.1:$$CDSS_WEB_PORT/healthz"]
      interval: 10s
      start_period: 1m

  live: {<<: *cpu, command: [cdss, worker, live]}
  batch: {<<: *cpu, command: [cdss, worker, batch], cpu_shares: 128}
  training: {<<: *cpu, command: [cdss, worker, training], cpu_shares: 128}
  live-gpu: {<<: *gpu, command: [cdss, worker, live]}
  batch-gpu: {<<: *gpu, command: [cdss, worker, batch], cpu_shares: 128}
  training-gpu: {<<: *gpu, command: [cdss, worker, training], cpu_shares: 128, shm_size: 1g}
  media: {<<: *background, command: [cdss, worker, media], cpu_shares: 128}
  outbound: {<<: *background, command: [cdss, worker, outbound]}
  chores: {<<: *background, command: [cdss, worker, chores]}
  beat: {<<: *background, command: [cdss, beat]}

  monitors:
    <<: *background
    command: [cdss, monitors]
    profiles: [monitors]
    ports: ["${CDSS_MONITOR_PORT:-2575}:${CDSS_MONITOR_PORT:-2575}"]

  proxy:
    <<: *app
    build: {context: ., target: proxy}
    command: [caddy, run, --config, deploy/Caddyfile]
    networks: [outside]
    volumes: []
    ports: ["${CDSS_PORT:-443}:8443"]
    secrets: [certificate, certificate-key]
    environment:
      PROXY_HOST: 0.0.0.0
      PROXY_PORT: "8443"
      PROXY_WEB: web:8000
      PROXY_SECRETS: /run/secrets
      # Docker hands a site's outward proxy to every container, and no request may go by way of it.
      NO_PROXY: "*"
      XDG_CONFIG_HOME: /tmp
      XDG_DATA_HOME: /tmp
    depends_on: [web]
    healthcheck:
      test: [CMD-SHELL, "curl -fsSk --noproxy '*' https://127.0.0.1:$$PROXY_PORT/healthz"]
      interval: 10s
      start_period: 1m

  postgres:
    image: postgres:15-bookworm
    # An error's statement and detail would quote what was said.
    command: [postgres, -c, max_connections=200, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    user: postgres
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging: {driver: local}
    ulimits: {core: 0}
    shm_size: 256m
    stop_grace_period: 1m
    networks: [back]
    volumes: ["database:/var/lib/postgresql/data"]
    environment:
      POSTGRES_USER: cdss
      POSTGRES_PASSWORD: ${CDSS_POSTGRES_PASSWORD:?}
    healthcheck:
      test: [CMD-SHELL, "pg_isready -h 127.0.0.1 -U cdss"]
      interval: 5s
      start_period: 1m

  redis:
    image: redis:7-bookworm
    # It carries wake-up calls alone, so it keeps nothing.
    command: [redis-server, --save, "", --requirepass, "${CDSS_REDIS_PASSWORD:?}"]
    user: redis
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging: {driver: local}
    networks: [back]
    environment:
      REDISCLI_AUTH: ${CDSS_REDIS_PASSWORD:?}
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

networks:
  back: {internal: true}
  outside:

volumes:
  data:
  keys:
  models:
  backups:
  database:

secrets:
  certificate:
    file: ${CDSS_CERTIFICATE:?give the file of the certificate, as PEM}
  certificate-key:
    file: ${CDSS_CERTIFICATE_KEY:?give the file of its key}
