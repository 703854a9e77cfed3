"""The files in docker/, run against the real service by a real Prometheus."""

import json
import re
import subprocess
import sys
from pathlib import Path

import yaml

from tests.api.clients import KEYS, NOTE, THOUGHT, client_of
from tests.programs import eventually, free_port, program, server

DOCKER = Path(__file__).parents[2] / "docker"


def local_config(folder, target):
    """The shipped configuration, with this machine's address and paths for the container's."""
    config = yaml.safe_load((DOCKER / "prometheus/prometheus.yml").read_text())
    config["global"]["scrape_interval"] = "500ms"
    config["rule_files"] = [str(DOCKER / "prometheus" / name) for name in config["rule_files"]]
    (job,) = config["scrape_configs"]
    del job["dns_sd_configs"]
    job["static_configs"] = [{"targets": [target]}]
    job["authorization"]["credentials_file"] = str(folder / "api-key")
    (folder / "api-key").write_text(f"{KEYS[0]}\n")
    (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
    return folder / "prometheus.yml"


def test_prometheus_scrapes_all_that_the_dashboard_and_alerts_use(hospital_client, tmp_path):
    port, config = free_port(), local_config(tmp_path, hospital_client.base_url.netloc.decode())
    command = [program("prometheus", "prometheus"), f"--config.file={config}"]
    command += [f"--web.listen-address=127.0.0.1:{port}", f"--storage.tsdb.path={tmp_path}/data"]
    dashboard = json.loads((DOCKER / "grafana/dashboards/notecoder.json").read_text())
    panels = [target["expr"] for panel in dashboard["panels"] for target in panel["targets"]]
    alerted_on = set(re.findall(r"notecoder_\w+", (DOCKER / "prometheus/alerts.yml").read_text()))
    hospital_client.post(NOTE, json={"text": "Gout."}).raise_for_status()
    hospital_client.post(f"{THOUGHT}/batch", json={"items": [{"text": "I fail."}]})
    with server(command, port), client_of(f"http://127.0.0.1:{port}") as prometheus:

        def series(query):
            return prometheus.get("/api/v1/query", params={"query": query}).json()["data"]["result"]

        eventually(lambda: prometheus.get("/-/ready").is_success)
        eventually(lambda: series("count_over_time(notecoder_workers[1m]) > 1"))
        assert series("sum(notecoder_workers) == 2")
        assert [query for query in [*panels, *alerted_on] if not series(query)] == []


def test_the_images_health_check_follows_readiness(local_service, models):
    def healthy(port):
        check = [sys.executable, DOCKER / "healthcheck.py"]
        return subprocess.run(check, env={"NOTECODER_PORT": str(port)}).returncode == 0

    with local_service() as local:
        assert not healthy(local.client.base_url.port)
        local.service.start(models)
        assert healthy(local.client.base_url.port)
