"""The page and the service: keys, refusals, a proxy, the policy and Swagger."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.service import running_service
from notecoder.coding.match.candidates import REASONS
from tests.api.clients import client_of
from tests.page.coder import NOTE, Coder

STATIC = Path(__file__).parents[2] / "app" / "static"


@pytest.fixture
def proxied(page, proxy):
    page.goto(proxy.url)
    return Coder(page)


def test_it_asks_for_a_key_and_forgets_it_on_reloading(page):
    with running_service(env={"NOTECODER_API_KEYS": "clé-1"}) as service:
        page.goto(service.url)
        coder, key = Coder(page), page.get_by_label("API key")
        coder.send(NOTE)
        expect(key).to_be_focused()
        coder.press("Escape")
        expect(coder.errors).to_contain_text("needs an API key")
        coder.button("Suggest codes").click()
        key.fill("wrong")
        coder.press("Enter")
        expect(page.get_by_text("That key was refused")).to_be_visible()
        key.fill(" clé-1 ")
        coder.press("Enter")
        coder.select("427.31")
        expect(coder.row("427.31")).to_contain_text("I48.91")
        expect(key).to_have_value("")
        page.reload()
        coder.send(NOTE)
        expect(key).to_be_visible()


def test_it_works_under_a_path_prefix_and_no_url_holds_the_note(proxied, proxy):
    proxied.code("Mrs Ortiz has gout.")
    proxied.pick("s", "274.01", "274.01")
    paths = [path for path, _, _ in proxy.requests]
    assert all(path.startswith("/tools/coding/") for path in paths)
    assert not re.search("ortiz|gout", " ".join([*paths, proxied.page.url]), re.IGNORECASE)


def test_a_prefix_typed_without_its_closing_slash_works_too(page, proxy):
    page.goto(proxy.url.removesuffix("/"), wait_until="commit")
    page.wait_for_url(proxy.url)
    Coder(page).code(NOTE)
    expect(Coder(page).row("427.31")).to_be_visible()


def test_while_it_waits_it_says_so_and_sends_nothing_twice(proxied, proxy):
    proxy.flowing.clear()
    proxied.send(NOTE)
    expect(proxied.status).to_have_text("Coding…")
    expect(proxied.text).not_to_be_editable()
    proxied.press("Enter")
    proxy.flowing.set()
    expect(proxied.note).to_be_visible()
    assert len([body for _, _, body in proxy.requests if body]) == 1


@pytest.mark.parametrize(
    ("refusals", "message"),
    [([429] * 4, "still busy"), ([502], "status 502"), ([None], "can't be reached")],
)
def test_a_failure_is_explained_and_the_note_is_kept(proxied, proxy, refusals, message):
    proxy.refusals = list(refusals)
    proxied.send(NOTE)
    expect(proxied.errors).to_contain_text(message)
    proxy.refusals = [429, 429]  # A short rush is waited out.
    proxied.button("Suggest codes").click()
    expect(proxied.note).to_have_text(NOTE)
    expect(proxied.errors).to_be_empty()


def test_the_services_own_cause_is_shown(coder):
    coder.send(" \n")
    expect(coder.errors).to_contain_text("Text is blank")


@pytest.mark.parametrize("path", ["/", "/static/index.html", "/static/main.js"])
def test_the_policy_allows_only_the_pages_own_files(service, path):
    with client_of(service.url) as client:
        policy = client.get(path).raise_for_status().headers["Content-Security-Policy"]
    directives = dict(directive.split(" ", 1) for directive in policy.split("; "))
    assert directives.pop("require-trusted-types-for") == "'script'"
    assert directives["default-src"] == directives["frame-ancestors"] == "'none'"
    assert re.fullmatch(r"'self' 'sha256-\S+'", directives.pop("script-src"))
    assert set(directives.values()) == {"'none'", "'self'"}


def test_no_field_is_spell_checked_or_remembered(coder, page):
    fields = page.locator("textarea, input:not([type=file])")
    settings = fields.evaluate_all("all => all.map((one) => [one.spellcheck, one.autocomplete])")
    assert {tuple(setting) for setting in settings} == {(False, "off")}


def test_every_reason_for_setting_aside_has_its_words():
    source = (STATIC / "coding" / "explanation.js").read_text(encoding="utf-8")
    assert set(re.findall(r"^  (\w+): \[", source, re.MULTILINE)) == set(REASONS)


@pytest.mark.parametrize("prefixed", [False, True])
def test_swaggers_try_it_out_codes_its_example(page, service, proxy, prefixed):
    page.goto(f"{proxy.url}docs" if prefixed else f"{service.url}/docs")
    route = page.locator(".opblock", has=page.locator('[data-path="/code-note"]'))
    route.locator(".opblock-summary-control").click()
    route.get_by_role("button", name="Try it out").click()
    route.get_by_role("button", name="Execute").click()
    reply = route.locator(".live-responses-table .response")
    expect(reply.locator(".response-col_status")).to_have_text("200")
    expect(reply).to_contain_text('"428.23"')
