import re

import pytest
from playwright.sync_api import expect

from tests.api.clients import client_of
from tests.page.coder import NOTE

FILLER = "She slept well and ate her breakfast.\n" * 60
PROBLEMS = (
    "Gout, Asthma, Hypothyroidism, Atrial fibrillation, Hyperlipidemia, GERD, Depression, Anemia, "
    "Osteoporosis, Glaucoma, Psoriasis, Migraine, Hypokalemia, Obesity, Sleep apnea, Pneumonia"
).split(", ")


def is_in_frame(mark, frame):
    box = frame.bounding_box()
    return box["y"] < mark.bounding_box()["y"] < box["y"] + box["height"]


def test_the_note_stands_beside_both_lists_and_what_was_set_aside(coder, page):
    coder.code()
    expect(page.get_by_label("Frequent codes")).to_contain_text("Atrial fibrillation")
    expect(page.get_by_label("Rare codes")).to_contain_text("272.7")
    expect(coder.row("427.31").locator(".score")).to_have_text(re.compile(r"\d\d%"))
    coder.select("427.31")
    expect(coder.chosen).to_have_text("Atrial fibrillation")
    expect(coder.row("427.31")).to_contain_text("I48.91")
    coder.button("Set aside (1)").click()
    expect(coder.row("486")).to_contain_text("The note denies it")
    expect(coder.chosen).to_have_text("pneumonia")
    expect(coder.final_codes).to_have_count(0)


def test_overlapping_evidence_keeps_the_text_and_the_rule_is_shown(coder):
    coder.code(text := "Hypertension and stage 3 chronic kidney disease.")
    coder.select("403.90")
    expect(coder.row("403.90").locator("dl")).to_contain_text(re.compile("Rule.*Hypertension"))
    expect(coder.chosen).to_have_text(text[:-1])
    coder.button("Accept 403.90").click()
    coder.select("585.3")
    expect(coder.note.locator("mark")).to_have_text(["Hypertension and", text[17:-1]])
    expect(coder.chosen).to_have_text("stage 3 chronic kidney disease")
    coder.note.get_by_text("Hypertension and").click()
    expect(coder.chosen).to_have_text(text[:-1])
    assert coder.note.text_content() == text


def test_highlights_stay_on_their_words_after_an_emoji(coder):
    coder.code(text := "Cheerful 😀👩‍👩‍👧 today.\nDiagnosis: 🩺 atrial fibrillation 🎉.")
    coder.select("427.31")
    assert coder.chosen.all_text_contents() == ["atrial fibrillation"]
    assert coder.note.text_content() == text


def test_markup_stays_text(coder, page):
    markup = '<img src=x onerror="document.title=1"><script>document.title=1</script>&amp;'
    page.get_by_label("Note ID").fill(markup)
    coder.code(text := f"{markup}\nAtrial <b>fibrillation</b>.\n</mark></div>Gout.")
    assert coder.note.text_content() == text
    expect(page.locator("#note-id")).to_have_text(markup)
    coder.button("Next note").click()
    expect(page.locator("#sitting")).to_contain_text(markup)
    expect(page.locator("main :is(img, script, b)")).to_have_count(0)
    expect(page).to_have_title("notecoder")


def test_selecting_a_code_scrolls_to_each_piece_of_its_evidence(coder):
    coder.code(text := f"Gout 😀.\n{FILLER}Atrial fibrillation.\n{FILLER}Atrial fibrillation.")
    assert coder.note.text_content() == text
    coder.select("274.9")
    expect(coder.chosen).to_be_in_viewport()
    coder.select("427.31")
    expect(coder.note.get_by_text("Gout")).not_to_be_in_viewport()
    expect(coder.chosen).to_have_text(["Atrial fibrillation"] * 2)
    places = coder.chosen.all()
    seen = [is_in_frame(place, coder.note) for place in places]
    coder.press("e")
    assert sorted(seen) == [False, True]
    assert [not is_in_frame(place, coder.note) for place in places] == seen
    expect(coder.status).to_contain_text("Evidence 2 of 2")


def test_a_review_by_mouse(coder, page):
    coder.code()
    for name in ("Accept 34.91", "Accept 427.31", "Accept 428.0", "Reject 272.7"):
        coder.button(name).click()
    expect(coder.final_codes).to_have_text(["428.0", "427.31", "34.91"])
    expect(coder.button("Reject 272.7")).to_have_attribute("aria-pressed", "true")
    coder.select("428.0")
    coder.button("Swap").click()
    page.get_by_role("option", name="428.22").click()
    expect(coder.chosen.last).to_contain_text("failure")
    coder.button("Move 427.31 up").click()
    expect(coder.final_codes).to_have_text(["427.31", "428.22", "34.91"])
    coder.button("Remove 34.91").click()
    coder.button("Accept 427.31").click()
    expect(coder.final_codes).to_have_text(["428.22"])


def test_a_review_by_keyboard_alone(coder, page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.keyboard.insert_text(NOTE)
    coder.press("Control+Enter")
    expect(coder.note).to_be_visible()
    first, second = page.locator("#suggestions .code").all_text_contents()[:2]
    coder.press("r", "a")
    expect(coder.row(first)).to_have_attribute("data-decision", "rejected")
    expect(coder.final_codes).to_have_text([second])
    coder.press("u", "u", "Shift+A")
    others = page.locator("#claim .code").all_text_contents()[1:3]
    assert sorted(others) == ["272.7", "427.31"]

    coder.pick("/", "sarcoidosis", "135")
    coder.press("p", "ArrowRight", "ArrowDown")
    expect(page.locator("#claim :focus")).to_contain_text("428.0")
    coder.pick("s", "acute on chronic diast", "428.33")
    coder.press("Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown", "Shift+ArrowUp")
    expect(coder.final_codes).to_have_text(["135", others[0], "428.33", others[1], "34.91"])
    coder.press("j", "r")
    expect(page.locator("#claim :focus")).to_contain_text("34.91")
    coder.press("c")
    expect(coder.status).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == f"135, {others[0]}, 428.33, 34.91"
    coder.press("n")
    expect(coder.text).to_be_focused()
    expect(coder.text).to_be_empty()


def test_copying_works_where_plain_http_withholds_the_clipboard(coder, page):
    page.evaluate("delete Navigator.prototype.clipboard")
    coder.code("Gout.")
    coder.press("a", "c", "n", "Control+v")
    expect(coder.text).to_have_value("274.9")


def test_a_code_with_no_digits_is_swapped_within_its_section(coder, page):
    coder.code("Pneumonia.")
    coder.select("486")
    coder.press("s")
    expect(page.get_by_role("option", selected=True)).to_contain_text("486")
    expect(page.get_by_role("option", name="482.41")).to_be_attached()
    coder.press("ArrowUp", "Enter")
    expect(coder.final_codes).to_have_text(["485"])
    coder.press("u")
    expect(coder.row("485")).to_have_count(0)
    expect(page.locator("#suggestions :focus")).to_have_count(1)


def test_a_code_typed_without_a_dot_is_taken_for_a_diagnosis_first(coder):
    coder.code("Seen today.")
    for typed, code in [("042", "042"), ("4019", "401.9"), ("40.19", "40.19")]:
        coder.pick("/", typed, code)
    assert sorted(coder.final_codes.all_text_contents()) == ["042", "40.19", "401.9"]


def test_a_search_can_find_nothing_and_be_left(coder, page):
    coder.code()
    coder.press("/", *"qqqq", "Enter")
    expect(page.locator("#picker-status")).to_contain_text("No billable")
    coder.press("Escape")
    expect(page.locator("#suggestions :focus")).to_have_count(1)
    expect(coder.final_codes).to_have_count(0)


def test_letter_keys_can_be_turned_off(coder, page):
    coder.code()
    coder.press("?")
    page.get_by_label("Use the letter and symbol keys").uncheck()
    coder.press("Escape", "a")
    expect(coder.final_codes).to_have_count(0)


def test_a_note_with_no_codes_has_a_warning_and_can_still_be_coded(coder, page):
    coder.code("...")
    expect(page.locator("#note-warnings")).to_contain_text("No code is likely")
    coder.press("a", "j", "s", "e", "p", "l", "u", "w", "c", "d")
    expect(coder.status).to_have_text("No note of your own is finished. No code accepted.")
    coder.pick("/", "E888.9", "E888.9")
    expect(coder.final_row("E888.9").locator(".finding.error")).to_be_visible()


def test_a_long_note_still_shows_its_near_misses(coder, page, service):
    coder.code(text := "DISCHARGE DIAGNOSES:\n" + "\n".join(f"- {name}." for name in PROBLEMS))
    with client_of(service.url) as client:
        ranked = client.post("/code-note", json={"text": text, "top_k": 100}).json()["frequent"]
    near_misses = [entry["code"] for entry in ranked if not entry["recommended"]]
    assert len(ranked) - len(near_misses) > 10
    listed = page.get_by_label("Frequent codes").locator(".code").all_text_contents()
    assert set(near_misses[:10]) <= set(listed)
    assert page.get_by_label("Frequent codes").locator("details .row").count() <= 10


def test_search_takes_a_clinicians_words(coder):
    coder.code("Seen today.")
    for words, code in [("COPD", "496"), ("acute kidney injury", "584.9"), ("stroke", "434.91")]:
        coder.pick("/", words, code)


@pytest.mark.parametrize(
    ("example", "code"),
    [("Discharge summary", "428.23"), ("Clinic visit", "401.9"), ("Operative report", "51.23")],
)
def test_each_example_is_coded(coder, example, code):
    coder.button(example).click()
    expect(coder.row(code)).to_contain_text("Recommended")
