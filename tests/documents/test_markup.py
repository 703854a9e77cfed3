"""HTML and RTF, and the tables and headings that all markup shares."""

import pytest

from notecoder.documents.document import DocumentError
from notecoder.reader.reader import default_reader
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.assertion import assertion_name
from notecoder.text.note import NoteReader
from notecoder.text.sections import SECTIONS
from tests.documents.writers import CCDA, HTML, RTF, ccda, read, rtf_table, section, table


def said_of(word, document):
    note = NoteReader(Abbreviations({})).read(document.text)
    (at,) = [place for place, found in enumerate(note.words) if found == word]
    return assertion_name(default_reader()(note).flags()[at]), SECTIONS[note.section[at]]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<h2>Assessment</h2><ul><li>no wheeze<li>GOUT</ul>", "Assessment:\n- no wheeze\n- GOUT"),
        ("no sign\n of <b>go</b>ut<br>a &lt; b&nbsp;c", "no sign of gout\na < b c"),
        ("<title>a</title><style>b</style><script>c</script><!-- d -->gout", "gout"),
        ("<pre>no wheeze\nGOUT</pre>", "no wheeze\nGOUT"),
        ("<html><body>gout</body></html><p>anemia", "gout\nanemia"),
        ("gout<sup>1</sup>", "gout^1"),
        ("<dl><dt>Gout<dd>No</dl>", "Gout: No"),
        ("Gout: <select><option>Yes<option selected>No</select>", "Gout: No"),
        ("<table>gout<tr><td><p>Plan:</p><p>rest</p></table>", "gout\nPlan:\nrest"),
        ("<p>Family history: gout</p><p>Has anemia</p>", "Family history: gout\n\nHas anemia"),
    ],
)
def test_html_gives_the_lines_that_a_browser_shows(markup, text):
    document = read(markup, HTML)
    assert (document.text, document.caveats) == (text, set())


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (r'{\field{\*\fldinst{HYPERLINK "sepsis"}}{\fldrslt gout}}', "gout"),
        (r"{\header sepsis}{\info{\title sepsis}}{\pict 00ff}gout", "gout"),
        (r"M\'e9ni\u232?re \u-10179?\u-8704?", "Ménière 😀"),
        (r"{\fonttbl{\f1\fcharset161 G;}}{\f1\'e2} blocker", "β blocker"),
        (r"{\pntext 1.\tab}gout\line anemia", "1. gout\nanemia"),
        (r"{\shp{\*\shpinst{\sp{\sn a}}{\shptxt gout}}{\shprslt{\shptxt gout}}}", "gout"),
        ("{\\pict\\bin4 }\0{\0}gout", "gout"),
    ],
)
def test_rtf_gives_the_text_that_a_word_processor_shows(markup, text):
    assert read(rf"{{\rtf1\ansi {markup}}}", RTF).text == text


@pytest.mark.parametrize(
    ("body", "media_type"),
    [
        *((f"<{tag}>sepsis</{tag}>gout", HTML) for tag in ("del", "s", "strike")),
        ("<p hidden>sepsis</p>gout", HTML),
        ('<b style="DISPLAY: none">sepsis</b>gout', HTML),
        ("<style>b.x, .y{text-decoration:line-through}</style><b class=y>sepsis</b>gout", HTML),
        *((rf"{{\rtf1 {{\{word} sepsis\par}}gout}}", RTF) for word in ("v", "deleted", "striked1")),
        (r"{\rtf1 \strike sepsis \u233?\strike0 gout}", RTF),
        (r"{\rtf1 \v sepsis\plain gout}", RTF),
        (ccda(section("", '<content revised="delete">sepsis</content>gout')), CCDA),
    ],
)
def test_hidden_and_struck_text_is_left_out_with_a_warning(body, media_type):
    document = read(body, media_type)
    assert (document.text, document.caveats) == ("gout", {"omitted_text"})


@pytest.mark.parametrize(
    ("head", "rows"),
    [
        (None, ["Asthma|No", "Gout|Yes"]),
        (None, ["1|Asthma|N", "2|Gout|Y"]),
        (None, ["Asthma|2019|Ruled out", "Gout|2020|Active"]),
        (None, ["Gout|Yes|Asthma|No"]),
        ("Condition|Onset|Present", ["Asthma|2019|No", "Gout|2020|Yes"]),
        ("Condition|Yes|No", ["Asthma||X", "Gout|X|"]),
        ("Diagnosis|Present on admission", ["Gout|No", "No asthma|"]),
        ("Date|Diagnosis|Status", ["May 2019|Asthma|Absent", "June 2020|Gout|Active"]),
    ],
)
def test_a_row_keeps_its_meaning(head, rows):
    as_rtf = rtf_table(*filter(None, [head, *rows]))
    for document in (read(table(*rows, head=head), HTML), read(rf"{{\rtf1 {as_rtf}}}", RTF)):
        assert said_of("asthma", document)[0] == "negated", document.text
        assert said_of("gout", document)[0] == "present", document.text


def test_a_question_may_be_the_name_of_a_column():
    document = read(table("No|Yes", head="Asthma|Gout"), HTML)
    assert [said_of(word, document)[0] for word in ("asthma", "gout")] == ["negated", "present"]


RELATIVES = table(*["Stroke|57"] * 60, "Asthma|6", head="Diagnosis|Age at onset")


@pytest.mark.parametrize(
    ("body", "media_type"),
    [
        (f"<h2>Family history</h2><p>Father</p>{RELATIVES}<h2>Today</h2>gout", HTML),
        (f"<p><b>FAMILY HISTORY</b></p>{RELATIVES}<p>Assessment: gout", HTML),
        (table("Family history|asthma", "Assessment|gout"), HTML),
        (ccda(section("Kin", f"<br/>{RELATIVES}", "10157-6"), section("Today", "gout")), CCDA),
        (
            ccda(
                section("Family history", "", more=section("Diagnosis", "Problem: asthma")),
                section("", "gout"),
            ),
            CCDA,
        ),
    ],
)
def test_family_history_lasts_as_long_as_its_markup(body, media_type):
    document = read(body, media_type)
    assert said_of("asthma", document) == ("family", "family_history")
    assert said_of("gout", document)[0] == "present"


def test_the_name_of_a_column_opens_no_section():
    drugs = table("Allopurinol|gout", head="Drug|Indications")
    assert said_of("gout", read(ccda(section("Medications", drugs)), CCDA))[1] == "medications"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("gout", "not RTF"),
        (r"{\rtf1 {gout}", "cut short"),
        (r"{\rtf1 gout}{\rtf1 anemia}", "after its end"),
        (r"{\rtf1 \u99999999?}", "not valid"),
        (r"{\rtf1 \strike gout}", "struck out"),
    ],
)
def test_broken_rtf_is_refused_with_its_cause(body, cause):
    with pytest.raises(DocumentError, match=cause):
        read(body, RTF)
