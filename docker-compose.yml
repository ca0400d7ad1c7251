name: fanyi

x-service: &service
  restart: unless-stopped
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "3" }

x-fanyi: &fanyi
  <<: *service
  build: .
  platform: linux/amd64 # Paddle has no wheel for Linux on Arm
  init: true
  stop_grace_period: 30s
  depends_on:
    redis: { condition: service_healthy }

x-health: &health
  interval: 30s
  timeout: 10s
  start_period: 60s

services:
  redis:
    <<: *service
    image: redis:7.4.6-alpine
    user: redis
    # No snapshots: they would keep text that the hourly rewrite of the append-only file clears.
    # No slow log, which would keep some too.
    command: [redis-server, --appendonly, "yes", --save, "", --slowlog-log-slower-than, "-1"]
    volumes: [redis:/data]
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s
      timeout: 3s

  worker:
    <<: *fanyi
    command: [fanyi, worker]
    environment:
      REDIS_URL: redis://redis:6379/0
      FANYI_THREADS: ${FANYI_THREADS:-}
      FANYI_CACHED_SENTENCES: ${FANYI_CACHED_SENTENCES:-}
    volumes: ["home:/data:ro"]
    healthcheck:
      <<: *health
      test: [CMD, fanyi, health, worker]

  trainer:
    <<: *fanyi
    command: [fanyi, trainer]
    cpu_shares: 64 # a process's own priority counts only within its container
    environment:
      REDIS_URL: redis://redis:6379/0
      FANYI_THREADS: ${FANYI_THREADS:-}
      FANYI_CORPUS_URL: ${FANYI_CORPUS_URL:-}
      FANYI_DOWNLOAD_MODELS: ${FANYI_DOWNLOAD_MODELS:-}
      FANYI_MODELS_URL: ${FANYI_MODELS_URL:-}
    volumes: [home:/data]
    healthcheck:
      <<: *health
      test: [CMD, fanyi, health, trainer]

  bot:
    <<: *fanyi
    command: [fanyi, bot, --wait]
    environment:
      REDIS_URL: redis://redis:6379/0
      DISCORD_TOKEN: ${DISCORD_TOKEN:-}
      FANYI_QUEUE_LIMIT: ${FANYI_QUEUE_LIMIT:-}
      FANYI_READ_MESSAGES: ${FANYI_READ_MESSAGES:-}
      FANYI_USER_PER_MINUTE: ${FANYI_USER_PER_MINUTE:-}
      FANYI_SERVER_PER_MINUTE: ${FANYI_SERVER_PER_MINUTE:-}
      FANYI_FILE_MIB: ${FANYI_FILE_MIB:-}
      FANYI_FILE_SEGMENTS: ${FANYI_FILE_SEGMENTS:-}
      FANYI_FILE_NESTING: ${FANYI_FILE_NESTING:-}
      FANYI_JOBS_PER_USER: ${FANYI_JOBS_PER_USER:-}
      FANYI_JOB_STORAGE_MIB: ${FANYI_JOB_STORAGE_MIB:-}
      FANYI_JOB_DAYS: ${FANYI_JOB_DAYS:-}
    volumes: ["home:/data:ro"] # for `fanyi doctor`
    healthcheck:
      <<: *health
      test: [CMD, fanyi, health, bot]

volumes:
  home:
  redis:
