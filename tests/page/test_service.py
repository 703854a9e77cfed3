"""The page and the service: keys, refusals, a proxy and the policy."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.service import running_service
from notecoder.coding.match.candidates import REASONS
from tests.api.clients import client_of
from tests.page.coder import NOTE, Coder

STATIC = Path(__file__).parents[2] / "app" / "static"


def test_it_asks_for_a_key_forgets_it_on_reloading_and_offers_only_what_is_loaded(page):
    with running_service(
        "--only-code-system", "icd9cm", env={"NOTECODER_API_KEYS": "clé-1"}
    ) as service:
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
        coder.button("List the code systems").click()
        key.fill("clé-1")
        coder.press("Enter")
        expect(page.locator("#code-system option")).to_have_text(["ICD-9-CM"])


def test_it_works_under_a_path_prefix_and_no_url_holds_any_words(proxied, proxy):
    proxied.code("Mrs Ortiz has gout.")
    proxied.pick("s", "274.01", "274.01")
    proxied.pick("/", "melena", "578.1")
    paths = [path for path, _, _ in proxy.requests]
    assert all(path.startswith("/tools/coding/") for path in paths)
    assert not re.search(
        "ortiz|gout|melena|q=", " ".join([*paths, proxied.page.url]), re.IGNORECASE
    )


def test_a_prefix_typed_without_its_closing_slash_works_too(page, proxy):
    page.goto(proxy.url.removesuffix("/"), wait_until="commit")
    page.wait_for_url(proxy.url)
    Coder(page).code(NOTE)
    expect(Coder(page).row("427.31")).to_be_visible()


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


def test_the_services_own_cause_is_shown_in_plain_words(coder, page):
    coder.send(" \n")
    expect(coder.errors.locator("p")).to_have_text("Error: The note is blank.")
    page.get_by_label("Age in years").evaluate("field => field.removeAttribute('max')")
    page.get_by_label("Age in years").fill("130")
    coder.send(" \n")
    both = "Error: The note is blank. The age should be less than 125."
    expect(coder.errors.locator("p")).to_have_text(both)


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
