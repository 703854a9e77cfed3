"""Swagger's own examples, sent by its Execute button."""

from pathlib import Path

from playwright.sync_api import expect

from notecoder.documents.media import BINARY_FORMATS, MEDIA_TYPES
from tests.api.clients import client_of

EXAMPLES = Path(__file__).parents[2] / "docs/examples"


def open_route(page, method, path):
    # By class, since finding a role in so large a page takes most of a second.
    route = page.locator(f".opblock-{method}", has=page.locator(f'[data-path="{path}"]'))
    route.locator(".opblock-summary-control").click()
    route.locator(".try-out__btn").click()
    return route


def execute(page, route):
    with page.expect_response(lambda reply: reply.request.resource_type == "fetch") as sent:
        route.locator("button.execute").click()
    return sent.value


def execute_for_each_other_reply(page, route, operation):
    usual, *others = operation["responses"]["200"]["content"]
    choice = route.locator(".response-control-media-type select").first
    for accepted in others:
        choice.select_option(accepted)
        reply = execute(page, route)
        assert (reply.status, reply.headers["content-type"]) == (200, accepted)
        choice.select_option(usual)


def test_execute_works_for_every_route_and_media_type(page, service):
    with client_of(service.url) as client:
        paths = client.get("/openapi.json").json()["paths"]
    page.goto(f"{service.url}/docs")
    for path, operations in paths.items():
        for method, operation in operations.items():
            route = open_route(page, method, path)
            execute_for_each_other_reply(page, route, operation)
            for media_type in operation.get("requestBody", {}).get("content", [None]):
                if media_type:
                    route.locator(".body-param-content-type select").select_option(media_type)
                if (format := MEDIA_TYPES.get(media_type)) in BINARY_FORMATS:
                    route.locator("input[type=file]").set_input_files(EXAMPLES / f"note.{format}")
                reply = execute(page, route)
                assert reply.status == 200, (path, media_type)
                assert reply.request.headers.get("content-type") == media_type
                if format in BINARY_FORMATS:  # Chromium keeps no copy of an upload's reply.
                    expect(route.locator(".live-responses-table")).to_contain_text('"428.23"')
                elif path.startswith("/code"):
                    assert '"title"' in reply.text(), (path, media_type)
            route.locator(".opblock-summary-control").click()


def test_execute_works_under_a_path_prefix(page, proxy):
    page.goto(f"{proxy.url}docs")
    route = open_route(page, "post", "/code-note")
    assert execute(page, route).url.startswith(proxy.url)
    expect(route.locator(".live-responses-table")).to_contain_text('"428.23"')
