# On the CPU:  docker compose up --build
# On GPUs:     docker compose --profile gpu up --build notecoder-gpu grafana

x-notecoder: &notecoder
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Longer than a request's deadline, so that a stop finishes what was accepted.
  stop_grace_period: 70s
  depends_on: [redis]
  environment:
    NOTECODER_API_KEYS: ${NOTECODER_API_KEYS:-}
    NOTECODER_WORKERS: ${NOTECODER_WORKERS:-2}
    NOTECODER_CODE_SYSTEM: ${NOTECODER_CODE_SYSTEM:-}
    NOTECODER_ONLY_CODE_SYSTEM: ${NOTECODER_ONLY_CODE_SYSTEM:-}
    NOTECODER_REDIS_URL: redis://redis:6379/0

services:
  notecoder:
    <<: *notecoder
    build: {context: ., dockerfile: docker/Dockerfile, target: cpu}
    ports: ["${BIND_ADDRESS:-127.0.0.1}:8000:8000"]

  notecoder-gpu:
    <<: *notecoder
    profiles: [gpu]
    build: {context: ., dockerfile: docker/Dockerfile, target: cuda}
    ports: ["${BIND_ADDRESS:-127.0.0.1}:8001:8000"]
    networks:
      default:
        aliases: [notecoder]  # Prometheus scrapes whatever answers to this name.
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: all, capabilities: [gpu]}

  redis:
    image: redis:7.2-alpine
    restart: unless-stopped
    # It holds only what any worker can compute again, so nothing goes to disk.
    command: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    environment:
      NOTECODER_API_KEYS: ${NOTECODER_API_KEYS:-}
    # /metrics needs a key, and Prometheus reads one only from a file. It gets the first.
    entrypoint:
      - sh
      - -c
      - >-
        echo "$${NOTECODER_API_KEYS%%,*}" > /tmp/api-key &&
        exec prometheus --config.file=/etc/prometheus/prometheus.yml --storage.tsdb.path=/prometheus
    volumes:
      - ./docker/prometheus:/etc/prometheus:ro
      - prometheus-data:/prometheus
    ports: ["127.0.0.1:9090:9090"]

  grafana:
    image: grafana/grafana:12.1.0
    restart: unless-stopped
    depends_on: [prometheus]
    environment:
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/notecoder.json
      # Each of these would call out of the hospital.
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_NEWS_NEWS_FEED_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
      GF_PLUGINS_PUBLIC_KEY_RETRIEVAL_DISABLED: "true"
      GF_SECURITY_DISABLE_GRAVATAR: "true"
    volumes:
      - ./docker/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./docker/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana-data:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]

volumes:
  prometheus-data:
  grafana-data:
