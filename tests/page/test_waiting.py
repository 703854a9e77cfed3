"""A slow or hung service never locks a form, and the page says that it is waiting."""

from playwright.sync_api import expect

from tests.page.coder import NOTE, Coder
from tests.programs import eventually


def test_while_it_waits_it_says_so_on_either_tab_and_sends_nothing_twice(proxied, proxy, page):
    proxy.flowing.clear()
    proxied.send(NOTE)
    expect(proxied.text).not_to_be_editable()
    proxied.press("Enter")
    for tab in ("Thought records", "Clinical notes"):
        page.get_by_role("tab", name=tab).click()
        expect(proxied.waits).to_contain_text("Coding…")
    proxy.flowing.set()
    expect(proxied.note).to_be_visible()
    expect(proxied.waits).to_be_empty()
    assert len([body for _, _, body in proxy.requests if body]) == 1


def test_a_wait_outlasts_a_retry_and_ends_by_itself(page, service):
    page.clock.install()
    page.goto(service.url)
    coder, held = Coder(page), []
    page.route("**/code-note", lambda route: held.append(route))
    page.route(
        "**/code-note",
        lambda route: route.fulfill(status=429, headers={"Retry-After": "0"}),
        times=1,
    )
    coder.send(NOTE)
    expect(coder.waits).to_contain_text("Coding… The service is busy")
    eventually(lambda: page.title() and held)  # Routes are handled only during a call to the page.
    expect(coder.waits).to_contain_text("Coding…")
    page.clock.fast_forward(90_000)
    expect(coder.errors).to_contain_text("no answer in 90 seconds")
    expect(coder.text).to_be_editable()
    expect(coder.text).to_have_value(NOTE)


def test_stopping_frees_the_form_and_lists_the_files_that_were_not_coded(proxied, proxy, page):
    proxy.flowing.clear()
    proxied.drop({"a.txt": b"Gout.", "b.txt": b"Asthma."})
    expect(proxied.waits).to_contain_text("Coding 1 of 2…")
    proxied.button("Stop").click()
    expect(page.locator("#sitting .failed strong")).to_have_text(["a.txt", "b.txt"])
    proxied.send(NOTE)
    proxied.press("Escape")
    expect(proxied.errors.locator("p")).to_have_text("Error: You stopped the wait.")
    proxy.flowing.set()
    proxied.code()
    expect(proxied.note).to_have_text(NOTE)


def test_an_edit_can_be_cancelled_while_it_waits(proxied, proxy):
    proxied.code("Gout.")
    proxied.button("Edit the note").click()
    proxy.flowing.clear()
    proxied.send("Asthma.")
    proxied.button("Cancel").click()
    expect(proxied.waits).to_be_empty()
    expect(proxied.note).to_have_text("Gout.")
    expect(proxied.errors).to_be_empty()
