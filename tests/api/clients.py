"""Ways to talk to a service under test."""

import socket

import httpx2
from prometheus_client.parser import text_string_to_metric_families

KEYS = ["first-key", "second-key"]
JSON = {"Content-Type": "application/json"}
NOTE, THOUGHT = "/code-note", "/classify-thought-record"
POST_ROUTES = [NOTE, THOUGHT, f"{NOTE}/batch", f"{THOUGHT}/batch"]
GOUT = {"text": "Gout."}


def body_for(route: str) -> dict:
    return {"items": [GOUT]} if route.endswith("batch") else GOUT


def client_of(url: str, **headers: str) -> httpx2.Client:
    return httpx2.Client(base_url=url, headers=headers, timeout=60, trust_env=False)


def begin_post(client: httpx2.Client, path: str, header: str, body: bytes = b"") -> socket.socket:
    """An open connection, for what a well-behaved client would never do."""
    connection = socket.create_connection(("127.0.0.1", client.base_url.port), timeout=60)
    lines = [f"POST {path} HTTP/1.1", "Host: test", "Content-Type: application/json", header]
    connection.sendall("\r\n".join(lines).encode() + b"\r\n\r\n" + body)
    return connection


def status_on(connection: socket.socket) -> int:
    return int(connection.recv(4096).split()[1])


def metric(client: httpx2.Client, name: str, **labels: str) -> float:
    """The sum of the series that have these labels."""
    families = text_string_to_metric_families(client.get("/metrics").raise_for_status().text)
    return sum(
        sample.value
        for family in families
        for sample in family.samples
        if sample.name == f"notecoder_{name}" and labels.items() <= sample.labels.items()
    )


def problem_of(reply: httpx2.Response, status: int) -> str:
    """Checks all that every error promises, and gives its detail."""
    assert reply.status_code == status, reply.text[:300]
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert reply.headers["X-Request-ID"]
    assert reply.json().keys() == {"type", "title", "status", "detail"}
    assert reply.json()["status"] == status
    return reply.json()["detail"]


def recommended(coded: dict) -> set[str]:
    return {s["code"] for s in coded["frequent"] + coded["few_zero_shot"] if s["recommended"]}
