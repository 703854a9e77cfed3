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
    page.get_by_role("button", name="Clear", exact=True).click()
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


HARM = "I want to kill myself."


def test_every_error_has_its_question_and_the_reframe_has_its_own_result(page, send):
    page.get_by_text("The record's other columns").click()
    page.get_by_role("textbox", name="Alternative thought").fill("I should never need a day off.")
    send("She didn't answer, so she must hate me.")
    reframe = page.get_by_label("Result for the alternative")
    expect(reframe.locator("mark").first).to_contain_text("should")
    expect(reframe.locator("em").first).to_contain_text("?")
    errors = page.get_by_label("Thinking errors").locator(".bar")
    expect(errors.locator("em")).to_have_count(11)
    errors.last.locator("summary").click()
    expect(errors.last.locator("em")).to_be_visible()
    page.get_by_role("textbox", name="Alternative thought").fill("She may be busy.")
    expect(reframe).to_have_count(0)
    expect(errors).to_have_count(11)
    expect(page.get_by_text("No wording of self-harm")).to_have_count(0)


def test_clear_leaves_nothing_of_the_record_and_can_be_undone(page, send):
    page.get_by_text("The record's other columns").click()
    page.get_by_label("Emotions").fill("Sad")
    send(HARM)
    expect(page.locator("#status")).to_contain_text("self-harm")
    page.get_by_role("button", name="Clear", exact=True).click()
    expect(page.locator("#concerns")).to_be_empty()
    expect(page.locator("#status")).to_be_empty()
    expect(page.get_by_label("Emotions")).to_be_empty()
    undo = page.get_by_role("button", name="Undo Clear")
    undo.click()
    expect(page.get_by_label("Emotions")).to_have_value("Sad")
    expect(page.locator("#concerns")).to_contain_text("kill myself")
    page.get_by_role("button", name="A balanced thought").click()  # Playwright declines.
    expect(page.get_by_label("Automatic thought")).to_have_value(HARM)
    page.get_by_role("button", name="Clear", exact=True).click()
    page.get_by_label("Automatic thought").fill("The next patient's.")
    expect(undo).to_be_hidden()


def test_a_notice_stands_while_its_words_do_whatever_becomes_of_a_resend(page, send, proxy):
    notice, errors = page.locator("#concerns"), page.locator("#thought-errors")
    send(HARM)
    expect(notice).to_contain_text("kill myself")
    proxy.refusals = [502]
    send(f"{HARM} Nobody would mind.")
    expect(errors).to_contain_text("status 502")
    expect(notice).to_contain_text("kill myself")
    proxy.flowing.clear()
    send(HARM)
    expect(page.locator("#waits")).to_contain_text("Reading the record…")
    expect(notice).to_contain_text("kill myself")
    page.get_by_role("button", name="Stop").click()
    expect(errors).to_contain_text("You stopped the wait")
    expect(notice).to_contain_text("kill myself")
    page.get_by_label("Automatic thought").fill("I was late for work.")
    expect(page.locator("body")).not_to_contain_text("kill myself")
    expect(notice).to_be_empty()
    expect(page.get_by_text("The record has changed")).to_be_visible()


def test_the_last_records_columns_are_never_sent_unseen(page, send, proxy):
    fold = page.get_by_text("The record's other columns")
    fold.click()
    page.get_by_label("Behavior").fill(HARM)
    send("I ruin everything.")
    expect(page.locator("#concerns")).to_contain_text("Behavior")
    fold.click()
    expect(page.get_by_label("Behavior")).to_be_visible()
    page.get_by_label("Automatic thought").fill("The bus was late.")
    expect(page.locator("#leftovers")).to_contain_text("Behavior")
    page.get_by_role("button", name="Empty them").click()
    expect(page.locator("#concerns")).to_be_empty()
    page.keyboard.press("Control+Enter")
    expect(page.locator("#thought-result")).to_contain_text("No wording of self-harm")
    assert proxy.requests[-1][2] == b'{"text":"The bus was late."}'


def test_errors_and_warnings_name_a_column_as_the_form_does(page, send):
    page.get_by_text("The record's other columns").click()
    page.get_by_label("Evidence for").fill("a " * 5001)
    send("I am late.")
    expect(page.locator("#thought-errors")).to_contain_text("Error: Evidence for is over 10,000")
    page.get_by_label("Evidence for").fill("Nunca hago nada bien porque siempre llego tarde")
    send("Nunca hago nada bien")
    result = page.locator("#thought-result")
    expect(result).to_contain_text("“Evidence for”")
    expect(result).not_to_contain_text("(text)")
