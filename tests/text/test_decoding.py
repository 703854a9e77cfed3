from io import BytesIO

import pytest

from notecoder.text.decoding import decode


def decoded(data, charset=None):
    return "".join(decode(BytesIO(data), charset))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        *("", "é", "38.5°", "Sjögren’s", "SJÖGREN", "BARRÉ’S", "CAFÉ–AU–LAIT", "é’s", "½–¾ €"),
        *("2 ×\xa03 cm", "1×½ tablet", "“my fiancé”\xa0said"),
    ],
)
def test_short_text_is_read_in_each_encoding(text, encoding):
    assert decoded(text.encode(encoding)) == text


@pytest.mark.parametrize("stray", [b"\xff", b"\x92", b"\xe9", b"\xe2\x80", b"\xb0 \xb0 \xb0"])
@pytest.mark.parametrize("text", ["Sjögren's", "it’s", "😀", "β"])
@pytest.mark.parametrize("between", [b" ", b" gout\n" * 30_000], ids=["near", "far"])
def test_utf_8_with_a_stray_byte_is_never_taken_for_windows_1252(text, stray, between):
    for data in (text.encode() + between + stray, stray + between + text.encode()):
        with pytest.raises(UnicodeError):
            decoded(data)


def test_a_byte_that_no_encoding_has_is_refused():
    with pytest.raises(UnicodeError):
        decoded(b"gout \x81")


def test_a_byte_order_mark_wins_over_a_charset_and_a_charset_over_the_content():
    assert decoded("β".encode("utf-16"), "iso-8859-7") == "β"
    assert decoded("Ã©".encode("cp1252"), "latin1") == "Ã©"
