"""The code system, the date, and what only ICD-10 has: POA, queries and a code's details."""

from playwright.sync_api import expect


def test_the_code_system_and_the_date_pick_the_codes(coder, page):
    expect(page.locator("#code-system option")).to_have_text(["ICD-9-CM", "ICD-10-CM/PCS"])
    coder.code("Cough.")
    coder.button("Accept 786.2").click()
    expect(page.locator("#claim .poa")).to_have_count(0)
    coder.button("Edit the note").click()
    coder.in_icd10(date="2015-01-01")
    coder.button("Suggest codes").click()
    expect(coder.errors).to_contain_text("2015")
    coder.in_icd10(date="2020-01-01")
    coder.code("Cough.")
    expect(coder.final_codes).to_have_count(0)
    coder.select("R05")
    expect(coder.row("R05")).to_contain_text("ICD-9-CM786.2")
    coder.pick("/", "low back pain", "M54.5 accepted")

    coder.button("Edit the note").click()
    coder.in_icd10(date="2026-03-05")
    coder.code("Cough.")
    coder.final_row("M54.5").get_by_role("button", name="Swap for M54.50").click()
    expect(coder.final_codes).to_have_text(["M54.50"])
    coder.press("n")
    expect(page.locator("#sitting .quiet")).to_contain_text(["ICD-9-CM", "ICD-10-CM"])


def test_a_swap_offers_details_as_choices(coder, page):
    coder.in_icd10()
    coder.code("Seen today.")
    coder.add("S93.409A")
    coder.choose("POA of S93.409A", "N")
    coder.press("s")
    expect(page.get_by_role("option", name="S93.419A")).to_be_attached()
    expect(page.get_by_role("option", name="S93.402A")).to_have_count(0)
    held = []
    page.route("**/S93.402A/relatives*", lambda route: held.append(route))
    with page.expect_request("**/S93.402A/relatives*"):
        page.locator("[data-name=Side] select").select_option("left")
    # Before the first choice is answered, so that the second must build on it.
    page.locator("[data-name=Encounter] select").select_option("sequela")
    held[0].continue_()
    coder.button("Swap for S93.402S").click()
    expect(coder.final_codes).to_have_text(["S93.402S"])
    expect(coder.final_row("S93.402S").get_by_text("exempt")).to_be_visible()

    for code, name, keys, swapped in [
        ("N18.9", "Stage", "Stage 4", "N18.4"),
        ("O13.9", "Trimester", "Third", "O13.3"),
    ]:
        coder.add(code)
        coder.press("o", "o", "s")
        expect(page.locator(f"[data-name={name}]")).to_be_visible()
        coder.press("Tab")
        page.keyboard.type(keys)
        coder.press("Enter")
        expect(coder.status).to_have_text(f"{code} swapped for {swapped}.")
        expect(page.get_by_label(f"POA of {swapped}")).to_have_value("N")


def test_a_query_is_copied_with_no_codes_and_closed_by_a_swap(coder, page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    coder.in_icd10()
    coder.code("DISCHARGE DIAGNOSES:\n1. Chronic kidney disease.")
    expect(coder.row("N18.9")).to_contain_text("Query")
    coder.button("Queries (1)").click()
    coder.button("Copy the query about N18.9").click()
    expect(page.locator("#queries-status")).to_contain_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    for part in ('"Chronic kidney disease"', "?\n", "[ ] Stage 4", "[ ] Unable to determine"):
        assert part in copied
    assert "N18" not in copied
    page.locator("#queries .quote").click()
    expect(coder.chosen).to_have_text("Chronic kidney disease")
    coder.pick("s", "N18.4", "N18.4")
    expect(page.locator("#show-queries")).to_be_hidden()


def test_the_principal_diagnosis_has_its_reason_and_an_alternative_can_lead(coder, page):
    def with_an_alternative(route):
        reply = route.fetch().json()
        reply["sequence"] |= {"principal": "J18.9", "reason": "<Why>.", "alternatives": ["N17.9"]}
        route.fulfill(json=reply)

    page.route("**/code-note", with_an_alternative)
    coder.in_icd10()
    coder.code("DISCHARGE DIAGNOSES:\n1. Pneumonia.\n2. Acute kidney injury.")
    coder.select("J18.9")
    expect(coder.row("J18.9")).to_contain_text("Principal<Why>.Or elseN17.9")
    coder.button("Accept J18.9").click()
    expect(coder.final_row("J18.9")).to_contain_text("<Why>.")
    coder.final_row("J18.9").get_by_role("button", name="Make N17.9 principal").click()
    expect(coder.final_codes).to_have_text(["N17.9", "J18.9"])
    expect(coder.status).to_contain_text("The principal diagnosis is now N17.9.")
    expect(coder.final_row("N17.9")).to_contain_text("Could lead instead:J18.9")
    coder.press("u")
    expect(coder.final_codes).to_have_text(["J18.9"])
