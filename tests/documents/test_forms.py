"""Tick boxes, drop-downs and list marks."""

import pytest

from tests.documents.writers import HTML, RTF, read

FONTS = r"{\fonttbl{\f0 Times;}{\f4\fcharset2{\*\panose 05}Wingdings;}{\f5 Wingdings 2;}}"
CHOICES = r"{\*\ffl Choose one}{\*\ffl Pr\'e9sent}{\*\ffl No}"


def field(state, result=""):
    return rf"{{\field{{\*\fldinst {{\*\formfield{{{state}}}}}}}{{\fldrslt {result}}}}}"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (field(r"\fftype1\ffres1") + "acne" + field(r"\fftype1\ffres0") + "gout", "☒ acne ☐ gout"),
        (field(r"\fftype1\ffres25\ffdefres1") + "acne", "☒ acne"),
        (field(r"\fftype1\ffres0\ffdefres1", "x") + r"\tab acne", "☐ acne"),
        ("acne " + field(r"\fftype1"), "☐ acne"),
        (r"{\header " + field(r"\fftype1") + "}acne", "acne"),
        (r"{\strike " + field(r"\fftype1") + "gout}acne", "acne"),
        ("Acne " + field(rf"\fftype2\ffres2{CHOICES}"), "Acne: No"),
        ("Acne: " + field(rf"\fftype2\ffres25\ffdefres1{CHOICES}"), "Acne: Présent"),
        ("Acne: " + field(rf"\fftype2\ffres2{CHOICES}", "No"), "Acne: No"),
        ("Acne? " + field(rf"\fftype2{CHOICES}"), "Acne? Not answered"),
        ("Acne: " + field(rf"\fftype2\ffres9{CHOICES}"), "Acne: Not answered"),
        (field(r"\fftype0{\*\ffdeftext gout}", "acne"), "acne"),
        (r"\f4 o\f0  acne \f4\'fd\plain  x", "☐ acne ☒ x"),
        (r"{\f4\u-3928\'a8} acne {\f5 R} gout", "☐ acne ☒ gout"),
        (r'{\field{\*\fldinst SYMBOL 168 \\f "Wingdings"}{\fldrslt\f4}} acne', "☐ acne"),
        (r"{\f4 pox}", "pox"),
        (r"{\listtext\f4 q\tab}acne\par{\listtext\'b7\tab}gout", "- acne\n- gout"),
        (r"{\listtext\f4 q\tab}acne\par{\listtext\f4\'fe\tab}gout", "☐ acne\n☒ gout"),
    ],
)
def test_an_rtf_form_is_read_as_it_is_drawn(markup, text):
    assert read(rf"{{\rtf1\ansi{FONTS}{markup}}}", RTF).text == text


OFF, ON = "<input type=radio>", "<input type=checkbox checked>"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<label>Acne</label> <select><option>Absent<option>Mild</select>", "Acne: Absent"),
        ("Acne: <select><option disabled>a<optgroup><option label=b>c</select>", "Acne: b"),
        ("Acne: <select><option selected>a<option selected>b</select>", "Acne: b"),
        ("Acne: <select multiple><option selected>a<option selected>b</select>", "Acne: a, b"),
        ("Acne: <select size=3><option>Yes</select>", "Acne: Not answered"),
        ("Acne: <select><option>-- Select --<option>Yes</select>", "Acne: Not answered"),
        ("Acne: <select><option>+<option>-</select>", "Acne: +"),
        ("has <select><option>no</select> acne", "has no acne"),
        (f"<label>acne{OFF}</label><label>gout{ON}</label>", "☐ acne ☒ gout"),
        (f"Acne: Yes {OFF} No {ON}", "Acne: ☐ Yes ☒ No"),
        (f"Acne Yes {OFF} No {ON}", "Acne ☐ Yes ☒ No"),
        (f"<li>Acne: {OFF}", "- ☐ Acne"),
        (f"Acne {OFF} Yes {ON} No", "Acne ☐ Yes ☒ No"),
        (
            "<span style='font-family:Wingdings'>¨</span>acne<font face=Wingdings>x</font>gout",
            "☐ acne ☒ gout",
        ),
    ],
)
def test_an_html_form_is_read_as_it_is_shown(markup, text):
    assert read(markup, HTML).text == text
