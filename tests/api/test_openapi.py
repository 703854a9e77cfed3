import os
import re
import subprocess
from pathlib import Path

import pytest

from benchmarks.service import NOTECODER
from tests.api.clients import POST_ROUTES


@pytest.mark.parametrize("route", POST_ROUTES)
def test_the_example_that_swagger_offers_works(client, route):
    operation = client.get("/openapi.json").json()["paths"][route]["post"]
    (example,) = operation["requestBody"]["content"]["application/json"]["schema"]["examples"]
    reply = client.post(route, json=example).raise_for_status().json()
    assert all("model" in result for result in reply.get("results", [reply]))


def test_the_example_parameters_work(client):
    paths = client.get("/openapi.json").json()["paths"]
    q, code = (
        paths[path]["get"]["parameters"][0]["schema"] for path in ("/codes", "/codes/{code}")
    )
    assert client.get("/codes", params={"q": q["examples"][0]}).json()["results"]
    assert client.get(f"/codes/{code['examples'][0]}").status_code == 200


def test_every_error_is_the_named_problem_so_that_generated_clients_keep_it(client):
    schema = client.get("/openapi.json").json()
    errors = [
        reply["content"]
        for path in schema["paths"].values()
        for operation in path.values()
        for status, reply in operation["responses"].items()
        if status != "200"
    ]
    problem = {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}}
    assert errors
    assert all(error == problem for error in errors)
    fields = schema["components"]["schemas"]["Problem"]["properties"]
    assert fields.keys() == client.get("/nowhere").json().keys()


def test_swagger_needs_nothing_from_outside(client):
    page = client.get("/docs").text
    assets = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(assets) == 3
    assert "://" not in page
    assert '"validatorUrl": null' in page
    for asset in assets:
        assert re.match(r"\w", asset)
        assert client.get(asset).status_code == 200


def test_schemathesis_finds_no_500_and_no_reply_outside_the_schema(default_service, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,"
    checks += "response_schema_conformance"
    command = [NOTECODER.with_name("schemathesis"), "run", f"{default_service.url}/openapi.json"]
    command += ["--checks", checks, "--seed", "1", "--max-examples", "25"]
    command += ["--phases", "examples,coverage,fuzzing", "--suppress-health-check", "all"]
    env = os.environ | {
        "SCHEMATHESIS_HOOKS": str(Path(__file__).with_name("schemathesis_hooks.py"))
    }
    run = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
    assert re.search(r"\d{3,} generated", run.stdout)
