apiVersion: 1
providers:
  - name: notecoder
    type: file
    options:
      path: /etc/grafana/dashboards
