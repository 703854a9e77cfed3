"""What can be checked with no Docker engine. tests/api/test_monitoring.py runs the rest."""

import re
import subprocess
from pathlib import Path

import pytest
import yaml

from tests.programs import program

ROOT = Path(__file__).parents[1]
DOCKERFILE = (ROOT / "docker/Dockerfile").read_text()
PROMETHEUS = ROOT / "docker/prometheus"


def output_of(*command):
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def instructions(stage):
    """With those of the stages that it is built on."""
    found = re.search(rf"^FROM (\S+) AS {stage}\n(.*?)(?=^FROM|\Z)", DOCKERFILE, re.M | re.S)
    return instructions(re.escape(found[1])) + found[2] if found else ""


@pytest.mark.parametrize("image", ["cpu", "cuda"])
def test_an_image_is_not_root_and_has_a_health_check(image):
    assert int(re.findall(r"^USER (\d+)", instructions(image), re.M)[-1]) > 0
    assert "\nHEALTHCHECK " in instructions(image)


def test_all_that_is_copied_exists_and_is_let_into_the_build():
    copies = re.findall(r"^COPY (?!--from)(.+) \S+$", DOCKERFILE, re.M)
    sources = {source for copy in copies for source in copy.split()}
    assert sources == set(re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.M))
    assert all((ROOT / source).exists() for source in sources)


def test_compose_accepts_the_file_and_all_that_it_names_exists():
    compose = program("docker-compose", "docker-compose")
    services = yaml.safe_load(output_of(compose, "--profile", "gpu", "config"))["services"]
    assert services.keys() == {"notecoder", "notecoder-gpu", "redis", "prometheus", "grafana"}
    assert services["notecoder-gpu"]["profiles"] == ["gpu"]
    for name in ("notecoder", "notecoder-gpu"):
        assert instructions(services[name]["build"]["target"])
    mounted = re.findall(r"- \./(\S+?):", (ROOT / "docker-compose.yml").read_text())
    assert {(ROOT / folder).is_dir() for folder in mounted} == {True}


def test_promtool_accepts_the_configuration_and_the_rules():
    promtool = program("promtool", "prometheus")
    assert "SUCCESS" in output_of(
        promtool, "check", "config", "--syntax-only", PROMETHEUS / "prometheus.yml"
    )
    assert "SUCCESS" in output_of(promtool, "check", "rules", PROMETHEUS / "alerts.yml")


# In promtool's notation, "0+100x90" starts at 0 and rises by 100 in each of 90 steps.
NOTES = 'notecoder_requests_total{route="/code-note",status="%d"}'
FASTER_THAN = 'notecoder_request_seconds_bucket{route="/code-note",le="%s"}'
HEALTHY = {
    'notecoder_workers{instance="a"}': "2x90",
    'notecoder_worker_starts_total{instance="a"}': "2x90",
    'notecoder_model_info{task="coding",version="1"}': "1x90",
    'notecoder_model_info{task="thoughts",version="2"}': "1x90",
    'notecoder_code_system_info{code_system="icd9cm",version="1"}': "1x90",
    'notecoder_code_system_info{code_system="icd10cm",version="4"}': "1x90",
    NOTES % 200: "0+100x90",
    FASTER_THAN % "2.5": "0+100x90",
    FASTER_THAN % "5.0": "0+100x90",
    FASTER_THAN % "+Inf": "0+100x90",
    "notecoder_notes_total": "0+100x90",
    "notecoder_notes_nothing_recommended_total": "0+5x90",
}
TROUBLES = {
    None: {},
    "NotecoderDown": {'notecoder_workers{instance="a"}': "2x10"},
    "NotecoderFailing": {NOTES % 503: "0+5x90"},
    "NotecoderOverloaded": {NOTES % 429: "0+20x90"},
    "NotecoderSlow": {FASTER_THAN % "2.5": "0+50x90"},
    "NotecoderWorkersDying": {'notecoder_worker_starts_total{instance="a"}': "2+1x90"},
    "NotecoderMixedModels": {'notecoder_model_info{task="coding",version="3"}': "1x90"},
    "NotecoderCodeSetOutdated": {"notecoder_notes_code_set_outdated_total": "0+1x90"},
    "NotecoderNothingRecommended": {"notecoder_notes_nothing_recommended_total": "0+60x90"},
}


def check_alerts(folder, series, interval, at, firing):
    query = 'count by (alertname) (ALERTS{alertstate="firing"})'
    samples = [{"labels": f'{{alertname="{name}"}}', "value": 1} for name in firing]
    test = {
        "interval": interval,
        "input_series": [{"series": name, "values": values} for name, values in series.items()],
        "promql_expr_test": [{"expr": query, "eval_time": at, "exp_samples": samples}],
    }
    rules = [str(PROMETHEUS / "alerts.yml")]
    suite = {"rule_files": rules, "evaluation_interval": interval, "tests": [test]}
    (folder / "test.yml").write_text(yaml.safe_dump(suite))
    promtool = program("promtool", "prometheus")
    assert "SUCCESS" in output_of(promtool, "test", "rules", folder / "test.yml")


@pytest.mark.parametrize("alert", TROUBLES)
def test_each_trouble_fires_its_alert_and_no_other(tmp_path, alert):
    check_alerts(tmp_path, HEALTHY | TROUBLES[alert], "1m", "90m", [alert] if alert else [])


@pytest.mark.parametrize(("length", "fires"), [(1200, False), (300, True), (3000, True)])
def test_a_shift_in_note_length_since_last_week_fires(tmp_path, length, fires):
    series = {
        "notecoder_workers": "2x240",
        "notecoder_note_characters_count": "0+10x240",
        "notecoder_note_characters_sum": f"0+10000x199 2000000+{10 * length}x40",
    }
    check_alerts(tmp_path, series, "1h", "240h", ["NotecoderNoteLengthShifted"] * fires)
