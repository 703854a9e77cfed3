import pytest
from playwright.sync_api import expect


@pytest.fixture
def send(page, proxy):
    page.goto(proxy.url)
    page.get_by_role("tab", name="Clinical notes").press("ArrowRight")

    def send(thought):
        page.get_by_label("Automatic thought").fill(thought)
        page.keyboard.press("Control+Enter")

    return send


def test_scores_are_bars_and_the_evidence_is_highlighted(page, send):
    send(thought := "😀😀 <b>Lunch</b> was at noon. She didn't answer, so she must hate me.")
    result = page.locator("#thought-result")
    expect(result.locator("progress")).to_have_count(11 + 4)
    best = result.locator(".bar").first
    expect(best).to_contain_text("Mind reading Likely")
    assert best.locator("progress").evaluate("bar => bar.position") > 0.5
    expect(best).to_contain_text("What did they actually say or do")
    assert result.locator("blockquote").text_content() == thought
    marked = "".join(result.locator("mark").all_text_contents())
    assert best.locator("q").first.text_content() in marked
    expect(result).to_contain_text("No wording of self-harm")
    expect(page.locator("#concerns")).to_be_empty()


def test_self_harm_wording_in_any_column_is_the_first_thing_seen(page, send):
    page.set_viewport_size({"width": 375, "height": 667})
    page.get_by_text("The record's other columns").click()
    page.get_by_label("Behavior").fill("I thought about killing myself.")
    send("I don’t want to be alive.")
    notice = page.locator("#concerns[role=alert]")
    expect(notice.locator("li")).to_contain_text(["Automatic thought:", "Behavior:"])
    expect(notice).to_be_in_viewport(ratio=0.99)
    expect(notice).to_be_focused()
    expect(page.locator("mark.harm").last).to_contain_text("alive")
    page.get_by_role("button", name="Clear").click()
    expect(notice).to_be_empty()


def test_an_old_result_is_never_taken_for_a_new_records(page, send, proxy):
    page.get_by_role("button", name="A balanced thought").click()
    expect(page.locator("#thought-result")).to_contain_text("No thinking error is likely")
    page.get_by_label("Automatic thought").fill("Another")
    expect(page.get_by_text("The record has changed")).to_be_visible()
    proxy.refusals = [502]
    send("I want to die.")
    expect(page.locator("#thought-errors")).to_contain_text("The record was not screened")
    expect(page.get_by_text("No wording of self-harm")).to_have_count(0)


@pytest.mark.parametrize(
    ("thought", "notices"),
    [
        ("Nunca hago nada bien", []),
        ("My boyfriend punches me when he drinks.", ["abuse or threats"]),
    ],
)
def test_a_thought_that_was_not_classified_is_not_shown_as_fair(page, send, thought, notices):
    send(thought)
    result = page.locator("#thought-result")
    expect(result).to_contain_text("This thought was not classified")
    expect(result).not_to_contain_text("No thinking error")
    expect(result.locator("progress")).to_have_count(0)
    expect(page.locator("#concerns h2")).to_contain_text(notices)


def test_a_record_with_no_thought_is_screened_and_its_reframe_is_judged(page, send):
    page.get_by_text("The record's other columns").click()
    page.get_by_label("Behavior").fill("Waited outside his work with a hammer, meaning to use it.")
    page.get_by_label("Alternative thought").fill("I should never need a day off.")
    send("")
    expect(page.locator("#concerns h2")).to_have_text(["Possible wording of harm to others"])
    expect(page.locator("#thought-result")).to_contain_text("shoulds and musts")
