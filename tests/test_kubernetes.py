"""What can be checked with no cluster: the manifests render, and agree with the service."""

import re
from urllib.parse import urlsplit

import pytest
import yaml

from notecoder.settings import Settings
from tests.programs import program
from tests.test_docker import instructions, output_of

IMAGES = {"base": "cpu", "gpu": "cuda"}


@pytest.fixture(scope="module", params=IMAGES)
def overlay(request):
    return request.param


@pytest.fixture(scope="module")
def specs(overlay):
    kubectl = program("kubectl", "kubernetes-client", conda=True)
    rendered = yaml.safe_load_all(output_of(kubectl, "kustomize", f"docker/kubernetes/{overlay}"))
    return {(item["kind"], item["metadata"]["name"]): item["spec"] for item in rendered}


@pytest.fixture
def pod(specs):
    return specs["Deployment", "notecoder"]["template"]["spec"]


@pytest.fixture
def container(pod):
    (container,) = pod["containers"]
    return container


@pytest.fixture
def settings(container, monkeypatch):
    for variable in container["env"]:
        assert variable["name"].removeprefix("NOTECODER_").lower() in Settings.model_fields
        monkeypatch.setenv(variable["name"], variable.get("value", "from-a-secret"))
    return Settings()


@pytest.mark.parametrize("name", ["notecoder", "notecoder-redis"])
def test_each_service_reaches_a_limited_and_probed_pod(specs, name):
    deployment, service = specs["Deployment", name], specs["Service", name]
    labels = deployment["template"]["metadata"]["labels"]
    assert labels == deployment["selector"]["matchLabels"] == service["selector"]
    (container,) = deployment["template"]["spec"]["containers"]
    assert service["ports"][0]["targetPort"] == container["ports"][0]["name"]
    assert {"readinessProbe", "livenessProbe"} <= container.keys()
    assert {"cpu", "memory"} <= container["resources"]["limits"].keys()


def test_the_pod_agrees_with_its_image(overlay, pod, container):
    image = instructions(IMAGES[overlay])
    assert container["image"] == f"notecoder:{IMAGES[overlay]}"
    assert f"USER {pod['securityContext']['runAsUser']}\n" in image
    assert re.search(rf"NOTECODER_PORT={container['ports'][0]['containerPort']}\b", image)
    assert pod["enableServiceLinks"] is False
    probes = [container[f"{kind}Probe"] for kind in ("startup", "readiness", "liveness")]
    assert [probe["httpGet"]["path"] for probe in probes] == ["/ready", "/ready", "/health"]


def test_the_pod_agrees_with_its_settings(overlay, specs, pod, container, settings):
    assert settings.api_keys
    assert settings.workers == int(container["resources"]["requests"]["cpu"])
    pause = int(container["lifecycle"]["preStop"]["exec"]["command"][1])
    assert pod["terminationGracePeriodSeconds"] >= pause + settings.deadline + 5
    redis = urlsplit(settings.redis_url.get_secret_value())
    assert specs["Service", redis.hostname]["ports"][0]["port"] == redis.port
    gpus = container["resources"]["limits"].get("nvidia.com/gpu")
    assert (gpus, settings.device) == {"base": (None, "auto"), "gpu": (1, "cuda")}[overlay]


def test_the_budget_the_autoscaler_and_the_policy_find_the_pods(specs):
    deployment = specs["Deployment", "notecoder"]
    budget = specs["PodDisruptionBudget", "notecoder"]
    autoscaler = specs["HorizontalPodAutoscaler", "notecoder"]
    (allowed,) = specs["NetworkPolicy", "notecoder-redis"]["ingress"][0]["from"]
    assert deployment["selector"] == budget["selector"] == allowed["podSelector"]
    assert (
        specs[autoscaler["scaleTargetRef"]["kind"], autoscaler["scaleTargetRef"]["name"]]
        is deployment
    )
    assert "replicas" not in deployment
    assert budget["maxUnavailable"] < autoscaler["minReplicas"] < autoscaler["maxReplicas"]
