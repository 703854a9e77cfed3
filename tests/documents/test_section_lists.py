"""The problems, procedures, immunizations and directives of a summary of care."""

from datetime import date

import pytest

from notecoder.documents.dates import is_dated_before
from tests.documents.writers import CCDA, FHIR, ccda, composition, read, section, table

PROBLEMS, PROCEDURES = "11450-4", "47519-4"
ADMITTED = """<componentOf><encompassingEncounter><effectiveTime><low value="20220610"/>
</effectiveTime></encompassingEncounter></componentOf>"""
NEGATED, VOID = 'negationInd="true"', '<statusCode code="nullified"/>'
RESOLVED = """<entryRelationship><observation><code code="33999-4"/><value code="413322009"/>
</observation></entryRelationship>"""


def text_of(code, narrative, *entries, header=ADMITTED):
    more = "".join(f"<entry>{entry}</entry>" for entry in entries)
    return read(ccda(section("", narrative, code, more), header=header), CCDA).text.replace(
        "\t", "|"
    )


def statement(tag, inside="", attributes="", to="a"):
    return f'<{tag} {attributes}><text><reference value="#{to}"/></text>{inside}</{tag}>'


def problem(*details, concern='<statusCode code="completed"/>', **link):
    observation = statement("observation", *details, **link)
    return (
        f'<act>{concern}<entryRelationship typeCode="SUBJ">{observation}</entryRelationship></act>'
    )


def ended(day):
    return f'<effectiveTime><high value="{day}"/></effectiveTime>'


def item(words):
    return f'<list><item ID="a">{words}</item></list>'


@pytest.mark.parametrize(
    ("narrative", "entries", "line"),
    [
        (item("Acne"), [problem()], "- Acne"),
        (item("Acne"), [problem("", NEGATED)], "- Acne (ruled out)"),
        (item("No acne"), [problem("", NEGATED)], "- No acne"),
        (item("Acne"), [problem("", NEGATED), problem()], "- Acne"),
        (item("Acne"), [problem(RESOLVED)], "- Acne (resolved)"),
        (item("Acne"), [problem(ended("20220520"))], "- Acne (resolved 2022-05-20)"),
        (item("Acne"), [problem(ended("20220612"))], "- Acne"),
        (item("Acne, active"), [problem(ended("2001"))], "- Acne, active"),
        (item("Acne<br/>mild"), [problem("", NEGATED)], "- Acne (ruled out)\nmild"),
        (
            item("Acne"),
            [problem('<value displayName="ACNE"/>', NEGATED, to="z")],
            "- Acne (ruled out)",
        ),
        (table('<content ID="a"/>Acne|mild'), [problem("", NEGATED)], "Acne (ruled out)|mild"),
        (
            table("May 2022|Acne").replace("<tr", '<tr ID="a"'),
            [problem(RESOLVED)],
            "May 2022|Acne (resolved)",
        ),
        (
            table("Acne|a", "Gout|b").replace("<table", '<table ID="a"'),
            [problem(VOID)],
            "Acne|a\nGout|b",
        ),
        (table("Acne|refuted"), [], "Acne|Ruled out"),
    ],
)
def test_a_problem_gets_the_status_that_its_entry_is_sure_of(narrative, entries, line):
    assert text_of(PROBLEMS, narrative, *entries) == f"Problem list:\n{line}"


@pytest.mark.parametrize(
    ("row", "entry"),
    [
        ('<content ID="a">Acne</content>|mild', problem(VOID)),
        ('<content ID="a">Acne</content>|mild', problem(concern=VOID)),
        ("Acne|Entered-in-error", ""),
    ],
)
def test_an_item_entered_in_error_is_left_out_with_a_warning(row, entry):
    body = ccda(section("", table(row, "Gout|mild"), more=f"<entry>{entry}</entry>"))
    document = read(body, CCDA)
    assert (document.text, document.caveats) == ("Gout\tmild", {"omitted_text"})


@pytest.mark.parametrize(
    ("entry", "text"),
    [
        (statement("procedure", "", NEGATED), "- Biopsy (not done)"),
        (statement("act", '<statusCode code="cancelled"/>'), "- Biopsy (not done)"),
        (statement("procedure", "", 'moodCode="RQO"'), "- Biopsy (planned)"),
        (statement("procedure", ended("202206110930")), "- Biopsy (2022-06-11)"),
        (statement("procedure", ended("2011")), "Past surgical history:\n- Biopsy (2011)"),
    ],
)
def test_a_procedure_gets_its_entrys_status_or_date(entry, text):
    assert text_of(PROCEDURES, item("Biopsy"), entry) == text


def test_procedures_before_the_admission_are_history():
    rows = table("Biopsy|Feb 2022", "Dialysis|6/11/2022", "Lavage|", head="Procedure|Date")
    assert text_of(PROCEDURES, rows) == (
        "Procedure|Date\nDialysis|6/11/2022\nLavage|\n\n"
        "Past surgical history:\nProcedure|Date\nBiopsy|Feb 2022"
    )


@pytest.mark.parametrize("header", ["", '<effectiveTime value="20220410"/>'])
def test_with_no_admission_date_a_recent_procedure_may_be_this_stays(header):
    assert text_of(PROCEDURES, item("Biopsy, Feb 2022"), header=header) == "- Biopsy, Feb 2022"


def test_problems_that_resolved_long_ago_are_history():
    rows = table(
        "Gout|2001|", "Acne|2001|2004", "Ileus|2022-06-10|2022-06-12", head="Name|Noted|Resolved"
    )
    assert text_of(PROBLEMS, rows) == (
        "Problem list:\nName|Noted|Resolved\nGout|2001|\nIleus|2022-06-10|2022-06-12\n\n"
        "Past medical history:\nName|Noted|Resolved\nAcne|2001|2004"
    )


def test_a_fhir_section_is_read_alike():
    body = composition("<ul><li>Biopsy (2011)</li></ul>", date="2022-06-10")
    body["section"][0]["title"] = "Procedures"
    assert read(body, FHIR).text == "Past surgical history:\n- Biopsy (2011)"


@pytest.mark.parametrize(
    ("narrative", "entries", "line"),
    [
        (table("Oct 2021|Rabies"), [], "Oct 2021|Rabies vaccine"),
        (
            table("Dr Li|Rabies", head="Given by|Vaccine"),
            [],
            "Given by|Vaccine\nDr Li|Rabies vaccine",
        ),
        (item("Hepatitis A, Oct 2021"), [], "- Hepatitis A vaccine, Oct 2021"),
        (item("Tetanus toxoid"), [], "- Tetanus toxoid"),
        (
            item("Mumps"),
            [statement("substanceAdministration", "", NEGATED)],
            "- Mumps vaccine (not given)",
        ),
    ],
)
def test_an_immunization_names_a_vaccine_and_no_disease(narrative, entries, line):
    assert text_of("11369-6", narrative, *entries) == f"Immunizations:\n{line}"


def test_a_directive_is_no_procedure():
    assert text_of("42348-3", table("Tube feeding|Yes", "Do not resuscitate|2020")).splitlines()[
        1:
    ] == [
        "Advance directive in case of Tube feeding|Yes",
        "Do not resuscitate|2020",
    ]


@pytest.mark.parametrize(
    ("text", "is_before"),
    [
        *(
            (text, True)
            for text in ("2021", "20220530", "May 3rd, 2022", "3-May-2022", "5/30/22", "5/2022")
        ),
        *((text, False) for text in ("2022", "2022-06-01", "5/6/2022", "2001 to June 2022")),
        *((text, False) for text in ("", "2000 mL", "19301")),
    ],
)
def test_a_printed_date_is_past_only_when_it_surely_is(text, is_before):
    assert is_dated_before(text, date(2022, 6, 7)) == is_before
