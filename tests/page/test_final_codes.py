"""The final codes change only as the coder meant them to."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def leader_and_other(coder, page):
    """The service's principal diagnosis, and a diagnosis that it puts later."""
    coder.code()
    coder.press("Shift+A")
    codes = coder.final_codes.all_text_contents()[:2]
    coder.press("u")
    return codes


def test_a_code_that_is_already_first_can_be_made_principal(coder, leader_and_other):
    leader, other = leader_and_other
    coder.button(f"Accept {other}").click()
    coder.button(f"Accept {leader}").click()
    expect(coder.status).to_contain_text(f"The principal diagnosis is now {leader}.")
    coder.press("u")
    coder.select(other)
    for hold in (lambda: coder.press("p"), coder.button(f"Put {other} 1st").click):
        hold()
        coder.button(f"Accept {leader}").click()
        expect(coder.final_codes).to_have_text([other, leader])
        expect(coder.status).to_have_text(f"{leader} accepted.")
        coder.press("u", "u")


def test_swapping_a_code_for_the_principal_one_leaves_that_first(coder, leader_and_other):
    leader, _ = leader_and_other
    coder.press("Shift+A")
    coder.select(coder.final_codes.all_text_contents()[2])
    coder.pick("s", leader, f"swapped for {leader}")
    expect(coder.final_codes.first).to_have_text(leader)


def test_a_double_click_does_one_thing(coder, page):
    coder.code()
    coder.button("Accept 427.31").dblclick()
    expect(coder.final_codes).to_have_text(["427.31"])
    coder.press("Shift+A")
    first, *others = coder.final_codes.all_text_contents()
    coder.button(f"Remove {first}").dblclick()
    expect(coder.final_codes).to_have_text(others)

    coder.press("/")
    page.keyboard.type("fracture")
    expect(page.get_by_role("option")).to_have_count(100)
    page.evaluate("window.clicked = []; addEventListener('click', (e) => clicked.push(e.detail))")
    page.get_by_role("option").nth(3).dblclick()
    expect(coder.final_codes).to_have_count(len(others) + 1)
    assert page.evaluate("clicked") == [1]


def test_a_double_click_still_selects_a_word(coder, page):
    coder.code("Gout.")
    coder.note.locator("mark").dblclick()
    assert page.evaluate("String(getSelection())") == "Gout"


def test_keys_act_on_the_selected_code_wherever_a_click_left_the_focus(coder, page):
    coder.code()
    coder.press("Shift+A")
    coder.select("427.31")
    for button in ("Reject 272.7", "Remove 428.0"):
        coder.button(button).click()
        expect(page.locator("#suggestions .selected .code")).to_have_text("427.31")
        coder.press("s")
        expect(page.locator("#picker-title")).to_have_text("Swap 427.31 for…")
        coder.press("Escape")
    coder.select("272.7")
    coder.button("Copy").press("Tab")
    expect(page.locator("#claim .selected :focus")).to_have_count(1)
