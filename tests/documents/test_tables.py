"""A table is a line for each row, with tabs between its cells and its header row first."""

import pytest

from notecoder.documents.document import TooLarge
from tests.documents.writers import CCDA, HTML, RTF, ccda, read, rtf_table, section, table


def printed(*rows):
    return "\n".join(rows).replace("|", "\t")


@pytest.mark.parametrize(
    "rows",
    [
        ["Condition|Yes|No", "Migraine||No", "Gout|Yes|"],
        ["|Left|Right", "Cataract|Yes|No"],
        ["Migraine|No", "Gout|Yes"],
        ["Diagnosis|Date", "Gout|2019"],
    ],
)
def test_every_format_keeps_the_empty_cells(rows):
    for body, media_type in [
        (table(*rows), HTML),
        (table(*rows[1:], head=rows[0]), HTML),
        (ccda(section("", table(*rows))), CCDA),
        (rf"{{\rtf1 {rtf_table(*rows)}}}", RTF),
    ]:
        assert read(body, media_type).text == printed(*rows)


def test_questions_that_stand_side_by_side_each_get_their_answers():
    rows = ["Migraine|Gout", "No|Yes", "Yes|No"]
    assert read(table(*rows), HTML).text == printed(*rows)  # Only a marked header is sure.
    text = read(table(*rows[1:], head=rows[0]), HTML).text
    assert text == "Migraine: No\nGout: Yes\nMigraine: Yes\nGout: No"


@pytest.mark.parametrize(
    ("markup", "rows"),
    [
        (
            "<tr><td rowspan=2>Eye<td>a<td><tr><td>b<td>X<tr><td>Ear<td>c<td>",
            "Eye|a| Eye|b|X Ear|c|",
        ),
        ("<tr><td>a<td rowspan=3>No<tr><td>b<tr><td>c", "a|No b|No c|No"),
        ("<tr><td>a<td rowspan=0>m<td>x<tr><td>b<td>z", "a|m|x b|m|z"),
        ("<tr><td rowspan=2 colspan=2>m<td>x<tr><td>z", "m||x m||z"),
        ("<tbody><tr><td rowspan=9>m<td>x</tbody><tbody><tr><td>a<td>b</tbody>", "m|x a|b"),
        ("<tr hidden><td rowspan=2>m<td>x<tr><td>z", "|z"),
        ("<tr><td rowspan=x>a<td colspan=-1>b<tr><td>c<td>d", "a|b c|d"),
        ("<tbody><tr><td>a<td>b</tbody><thead><tr><td>P<td>Q</thead>", "P|Q a|b"),
        ("<tr><th>P<th>Q<th>R<tr><td>a<td>b<br>c", "P|Q|R a|b;_c|"),
        ("<tr><th>P<th>Q<tr><td>a<td>b<tr><td colspan=2>Old<tr><td>c<td>d", "P|Q a|b Old P|Q c|d"),
        (
            "<tr><th rowspan=2>P<th colspan=2>Answer<th colspan=2>Mother"
            "<tr><th>Yes<th>No<th>Yes<th>No<tr><td>a<td><td>X<td>X<td>",
            "P|Yes|No|Mother_Yes|Mother_No a||No|X|",
        ),
    ],
)
def test_each_cell_stands_in_its_own_column(markup, rows):
    assert read(f"<table>{markup}</table>", HTML).text == printed(*rows.split()).replace("_", " ")


def test_an_rtf_cell_that_is_merged_down_is_repeated():
    first = r"\trowd\cellx1\clvmgf\cellx2\intbl gout\cell No\cell\row"
    second = r"\trowd\cellx1\clvmrg\cellx2\intbl acne\cell\cell\row"
    assert read(rf"{{\rtf1 {first}{second}}}", RTF).text == printed("gout|No", "acne|No")


def test_a_label_and_its_value_are_a_question_and_its_answer():
    body = table("Smoker:|No", "Family history|acne", "Assessment|gout")
    assert read(body, HTML).text == "Smoker: No\nFamily history: acne\n\nAssessment: gout"


@pytest.mark.parametrize(
    ("body", "rows"),
    [
        (table("Acne|☐|☒", "Gout|x|", head="Item|Y|N"), ["Item|Y|N", "Acne||No", "Gout|Yes|"]),
        (table("Acne||X", head="Item|Self|Aunt"), ["Item|Self|Aunt", "Acne||X"]),
        (table("Acne|No|Gout|Yes"), ["Acne: No", "Gout: Yes"]),
    ],
)
def test_an_answer_is_given_in_words(body, rows):
    assert read(body, HTML).text == printed(*rows)


def test_two_tables_do_not_run_together():
    assert read(table("a|b", head="P|Q") * 2, HTML).text == printed("P|Q", "a|b", "", "P|Q", "a|b")


def test_repeated_cells_count_towards_the_length():
    with pytest.raises(TooLarge):
        read(f"<table><tr><td rowspan=0>{'a' * 200}<td>b{'<tr><td>b' * 1000}", HTML)
