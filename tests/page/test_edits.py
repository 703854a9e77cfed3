"""Editing a note keeps the coder's work, and flags what the edit has undermined."""

from playwright.sync_api import expect

from tests.page.coder import NOTE


def test_an_edit_keeps_the_decisions_and_the_next_notes_draft(coder, page):
    coder.code("Gout. Atrial fibrillation.")
    coder.press("Shift+A", "n")
    coder.text.fill("Half typed")
    page.locator("#sitting .bare").click()
    coder.button("Edit the note").click()
    page.get_by_label("Setting").select_option("outpatient")
    coder.code("Gout. Hypothyroidism.")
    expect(page.locator("#note-facts")).to_have_text("Outpatient")
    assert sorted(coder.final_codes.all_text_contents()) == ["274.9", "427.31"]
    coder.select("274.9")
    coder.press("w")
    expect(coder.row("244.9").locator(".main")).to_be_focused()
    coder.press("n")
    expect(coder.text).to_have_value("Half typed")
    expect(page.locator("#sitting li")).to_have_count(1)


def test_a_swapped_code_keeps_its_evidence_and_can_still_be_undone(coder, page):
    coder.code()
    coder.button("Accept 427.31").click()
    coder.select("427.31")
    coder.pick("s", "135", "135")
    coder.edit(f"Seen on the ward 😀.\n{NOTE}", age="70")
    coder.select("135")
    expect(coder.row("135")).to_contain_text("Replaces 427.31")
    expect(coder.chosen).to_have_text("Atrial fibrillation")
    expect(page.locator(".doubt")).to_have_count(0)
    coder.edit(NOTE.replace("2. Atrial fibrillation.\n", ""))
    expect(coder.final_row("135").locator(".doubt")).to_be_visible()
    coder.press("u")
    expect(coder.final_codes).to_have_text(["427.31"])
    expect(coder.final_row("427.31").locator(".doubt")).to_be_visible()
    coder.press("u")
    expect(coder.final_codes).to_have_count(0)


def test_codes_that_an_edit_negates_or_removes_are_flagged_until_they_are_decided(coder, page):
    coder.code("Gout. Pneumonia. Fabry disease.")
    for code in ("274.9", "486", "272.7"):
        coder.button(f"Accept {code}").click()
    coder.pick("/", "135", "135")
    flags = page.locator("#claim .doubt")
    for age in ("60", "61"):  # A second edit forgets nothing.
        coder.edit("Gout. No evidence of pneumonia.", age=age)
        expect(coder.status).to_contain_text("2 accepted codes to check")
        expect(coder.final_row("486")).to_contain_text("Now set aside: negated")
        expect(coder.final_row("272.7").locator(".doubt")).to_be_visible()
    expect(page.get_by_label("Added by you").locator(".code")).to_have_text(["135"])
    coder.press("Shift+R", "d")
    expect(coder.status).to_contain_text("2 codes to check after the edit")
    coder.button("Keep 272.7").click()
    coder.button("Remove 486").click()
    expect(flags).to_have_count(0)
    expect(coder.button("Download 1 note")).to_be_visible()
    coder.press("u", "u")
    expect(flags).to_have_count(2)
