import pytest

from notecoder.text.layout import find_layout


def cells(text):
    return [
        (cell.header and text[slice(*cell.header)], text[cell.start : cell.end])
        for cell in find_layout(text).cells
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Problem\tOnset\tStatus\nGout\t\tOver\nAcne\t2001",
        "- Problem\tOnset\tStatus\r\n- Gout\t\tOver\r\n- Acne\t2001",
        "Problem | Onset | Status\nGout | | Over\nAcne | 2001 |",
        "| Problem | Onset | Status |\n|---|---|---|\n| Gout | | Over |\n| Acne | 2001 | |",
        "Problem   Onset   Status\nGout              Over\nAcne       2001",
    ],
)
def test_each_cell_has_its_columns_header(text):
    assert cells(text) == [
        ("Problem", "Gout"),
        ("Status", "Over"),
        ("Problem", "Acne"),
        ("Onset", "2001"),
    ]


@pytest.mark.parametrize(
    ("text", "header"),
    [
        ("\tMum\tDad\nGout\tno\tyes", "Dad"),
        ("        Mum   Dad\nGout    no    yes", "Dad"),
        ("Illness\tYes\tNo\nGout\t\tX", "No"),
        ("Toe\tLook\tFeel\nFirst\tred\thot", "Feel"),
        ("Toe | Look\n--- | ---\nFirst | Red", "Look"),
        ("Test\t3/1\t3/2\nUrate\t9\t7", "3/2"),
        ("Diagnosis    Date\n• Acne\n• Gout       2001", "Date"),
        ("Drug\tDose\tRoute\nIron\t1\tPO\nTest\tResult\tUnits\nUrate\t9\tmg", "Units"),
        ("Gout\tYes\nAcne\tNo", None),
        ("No   Gout\nYes   Acne\nYes   Mumps", None),
        ("Diagnosis\tGout\nDate\t3/4", None),
    ],
)
def test_a_header_row_is_told_from_a_row_of_values(text, header):
    assert cells(text)[-1][0] == header


@pytest.mark.parametrize(
    "text",
    [
        "She is well.  No gout.\nHe is ill.  No acne.",
        "Name:\tLee\nAge:\t50",
        "1.\tGout\n2.\tAcne",
        "[ ] gout   [x] acne\n[ ] mumps   [ ] rash",
        "Toe: red   Heel: dry\nKnee: hot   Hip: stiff",
    ],
)
def test_what_only_looks_like_a_table_has_no_cells(text):
    assert cells(text) == []
