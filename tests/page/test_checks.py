"""The final codes are checked as they change."""

from playwright.sync_api import expect

from tests.programs import eventually

NOTE = "DISCHARGE DIAGNOSES:\n1. Pneumonia.\n2. Acute kidney injury.\n\nNo evidence of asthma."
CHECK = "**/check-codes"


def test_findings_stand_beside_their_codes_with_the_drg_and_the_hccs(coder, page):
    coder.in_icd10()
    coder.code(NOTE)
    coder.button("Accept J18.9").click()
    expect(coder.check).to_have_text("DRG 195No findings")
    coder.button("Accept N17.9").click()
    coder.button("Put J18.9 1st").click()
    expect(page.locator("#groups")).to_contain_text("DRG 194Simple Pneumonia")
    expect(coder.final_row("N17.9").locator(".tag")).to_have_text("CC")

    coder.button("Remove N17.9").click()
    coder.add("J45.909", "I12.9", "E11.9")
    expect(coder.final_row("I12.9").locator(".finding.error")).to_contain_text("stage")
    expect(coder.final_row("J45.909").locator(".finding")).to_contain_text(["The text denies it"])
    expect(coder.final_row("E11.9")).to_contain_text("HCC 38")
    coder.select("J18.9")
    coder.press("f")
    expect(page.locator("#claim .selected .finding").first).to_be_in_viewport()
    coder.final_row("J45.909").locator(".quote").click()
    expect(coder.chosen).to_have_text("asthma")
    coder.button("Add N17.9").click()
    expect(page.locator("#claim-findings")).to_be_empty()
    coder.add("N18.2")
    expect(coder.final_row("I12.9").locator(".finding.error")).to_have_count(0)


def test_poa_and_the_discharge_status_are_set_checked_and_undone(coder, page):
    coder.in_icd10()
    coder.code(NOTE)
    coder.add("J18.9", "I10")
    given, added = (page.get_by_label(f"POA of {code}") for code in ("J18.9", "I10"))
    expect(given).to_have_value("Y")
    expect(coder.check).to_contain_text("1 POA to set")
    added.press("n")  # Here it is an indicator, and not the key for the next note.
    with page.expect_request(
        lambda sent: '"discharge_status":20' in (sent.post_data or "")
    ) as sent:
        coder.choose("Discharge status", "20")
    assert sent.value.post_data_json["poa"] == {"J18.9": "Y", "I10": "N"}
    coder.button("Undo").click()
    coder.press("u")
    expect(page.get_by_label("Discharge status")).to_have_value("1")
    expect(added).to_have_value("")


def test_a_late_or_failed_check_never_passes_for_the_claims_own(coder, page):
    def hold_one():
        count = len(held)
        eventually(lambda: page.title() and len(held) > count)

    held = []
    # Even a browser that can't call a request back must drop its reply.
    page.evaluate("() => { AbortSignal.any = () => new AbortController().signal }")
    coder.in_icd10()
    coder.code(NOTE)
    page.route(CHECK, lambda route: held.append(route))
    coder.button("Accept J18.9").click()
    hold_one()
    coder.button("Accept N17.9").click()
    hold_one()
    held[1].continue_()
    expect(coder.check).to_contain_text("DRG 194")
    with page.expect_request_finished(lambda request: request == held[0].request):
        held[0].continue_()
    coder.press("j")
    expect(coder.check).to_contain_text("DRG 194")

    coder.press("u")
    hold_one()
    held[2].fulfill(status=503, json={"detail": "It is shutting down."})
    expect(coder.check).to_have_text("Not checked. It is shutting down.Check again")
    page.unroute(CHECK)
    coder.button("Check again").click()
    expect(coder.check).to_contain_text("DRG 195")
