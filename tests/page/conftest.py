"""A real service and a real Chromium. Every test's page must also keep the page's promises."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.service import running_service
from tests.page.coder import Coder
from tests.page.proxy import running_proxy
from tests.programs import program

NO_CONNECTIONS_OF_ITS_OWN = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) =>
    reportError(new Error(`The policy's ${event.violatedDirective} was violated`)))"""
STORED = """async () => localStorage.length + sessionStorage.length + document.cookie.length
    + (await indexedDB.databases()).length + (await caches.keys()).length
    + (await navigator.serviceWorker.getRegistrations()).length"""

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def service():
    with running_service() as service:
        yield service


@pytest.fixture
def proxy(service):
    with running_proxy(service.url) as proxy:
        yield proxy


# Not for the session: Playwright's event loop would stay running under other folders' tests.
@pytest.fixture(scope="module")
def browser():
    path = shutil.which(program("chromium", "chromium"))
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=NO_CONNECTIONS_OF_ITS_OWN)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page, faults, urls = context.new_page(), [], []
        page.add_init_script(REPORT_VIOLATIONS)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("request", lambda request: urls.append(request.url.removeprefix("blob:")))
        yield page
        assert not faults
        assert not [url for url in urls if not url.startswith("http://127.0.0.1:")]
        assert page.evaluate(STORED) == 0


@pytest.fixture
def coder(page, service):
    page.goto(service.url)
    return Coder(page)


@pytest.fixture
def proxied(page, proxy):
    page.goto(proxy.url)
    return Coder(page)
