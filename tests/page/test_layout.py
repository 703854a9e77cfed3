import pytest
from playwright.sync_api import expect

LONG_NOTE = (
    "Hypertension, congestive heart failure and stage 3 chronic kidney disease.\n"
    f"Type 2 diabetes with peripheral neuropathy.\n{'=' * 300}\n"
    + "She slept well and ate her breakfast.\n" * 50
    + "Fabry disease. No pneumonia."
)
# Whatever is wider than its box or the window, and any two pieces of text that overlap in a row.
MISFITS = """() => {
    const shown = (selector, within = document) =>
        [...within.querySelectorAll(selector)].filter((one) => one.checkVisibility());
    const tooWide = shown("body *:not(input, select, .unseen)").filter((one) =>
        one.getBoundingClientRect().right > document.documentElement.clientWidth + 1
        || (one.clientWidth && one.scrollWidth > one.clientWidth + 1));
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    const overlapping = shown(".row, .bar, .pane > header, .toolbar").filter((row) => {
        const parts = shown(".code, .title, .tag, .score, .icon, .small, .legend, h2, h3", row);
        const boxes = parts.flatMap((part) => [...part.getClientRects()]);
        return boxes.some((a, place) => boxes.slice(place + 1).some((b) => meet(a, b)));
    });
    return [...tooWide, ...overlapping].map((one) => one.outerHTML.slice(0, 120));
}"""
IS_UNCOVERED = """(one) => {
    const { left, top } = one.getClientRects()[0];
    return one.contains(document.elementFromPoint(left + 4, top + 8));
}"""


@pytest.mark.parametrize(("width", "height"), [(1366, 650), (1000, 526), (768, 1024), (320, 640)])
def test_nothing_is_clipped_or_overlapping(coder, page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    assert page.evaluate(MISFITS) == []
    page.get_by_label("Note ID").fill("x" * 120)
    coder.code(LONG_NOTE)
    coder.press("Shift+A")
    coder.pick("/", "804.45", "804.45")  # The longest title.
    assert page.evaluate(MISFITS) == []

    coder.press("l")
    assert page.evaluate(MISFITS) == []
    coder.press("h")

    coder.select("272.7")
    coder.press("k", "j")
    assert coder.chosen.first.evaluate(IS_UNCOVERED)
    assert coder.row("272.7").locator(".code").evaluate(IS_UNCOVERED)
    coder.press("s")
    expect(page.get_by_role("option", name="272.7")).to_be_in_viewport()
    assert page.evaluate(MISFITS) == []

    coder.press("Escape", "n")
    assert page.evaluate(MISFITS) == []
    page.get_by_role("tab", name="Thought records").click()
    coder.button("With self-harm wording").click()
    expect(page.get_by_role("heading", name="Possible self-harm wording")).to_be_visible()
    assert page.evaluate(MISFITS) == []


def test_a_stay_its_findings_and_its_dialogs_fit_each_window(coder, page):
    def check():
        for width, height in [(320, 640), (1000, 526)]:
            page.set_viewport_size({"width": width, "height": height})
            assert page.evaluate(MISFITS) == []

    coder.in_icd10()
    coder.button("Hospital stay").click()
    expect(coder.note).to_be_visible()
    coder.press("Shift+A")
    coder.add("O13.9", "S72.002A")
    expect(coder.final_row("O13.9").locator(".finding").first).to_be_visible()
    check()
    coder.press("l")
    check()
    coder.press("s")
    expect(page.locator("#choices select")).to_have_count(2)
    check()
    coder.press("Escape", "q")
    check()
    coder.press("Escape")
    coder.button("Edit the note").click()
    check()


@pytest.mark.parametrize(("width", "height"), [(1093, 526), (768, 1024), (375, 667)])
def test_the_final_codes_are_in_sight_or_one_press_away(coder, page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    denied = "fever cough asthma anemia pneumonia sepsis syncope headache nausea diarrhea".split()
    coder.code("Gout. " + " ".join(f"No {name}." for name in denied))
    coder.button("Accept 274.9").click()
    if width < 1000:
        expect(coder.button("Final codes (1)")).to_be_in_viewport(ratio=0.99)
        coder.button("Final codes (1)").click()
    assert coder.final_codes.evaluate(IS_UNCOVERED)
    expect(coder.button("Copy")).to_be_in_viewport()
    if width < 1000:
        coder.button("Suggestions").click()
    assert coder.row("274.9").locator(".code").evaluate(IS_UNCOVERED)
