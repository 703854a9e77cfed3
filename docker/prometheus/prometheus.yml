global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: notecoder
    authorization:
      credentials_file: /tmp/api-key  # Written by docker-compose.yml.
    dns_sd_configs:
      - {names: [notecoder], type: A, port: 8000}
