"""What the controls of an HTML form show."""

from xml.etree.ElementTree import Element

from notecoder.documents.forms import EMPTY_BOX, TICKED_BOX, symbol, symbol_font

_TYPED_IN = ("text", "number", "date")


def entered(control: Element) -> str:
    kind = control.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        return TICKED_BOX if "checked" in control.attrib else EMPTY_BOX
    return control.get("value", "") if kind in _TYPED_IN else ""


def selected(select: Element) -> str:
    """A drop-down that nobody touched shows its first choice. A list box shows none."""
    grouped = (child if child.tag == "optgroup" else [child] for child in select)
    options = [option for group in grouped for option in group if option.tag == "option"]
    chosen = [option for option in options if "selected" in option.attrib]
    if "multiple" not in select.attrib:
        is_drop_down = select.get("size", "").strip() in ("", "0", "1")
        usable = [option for option in options if "disabled" not in option.attrib]
        chosen = chosen[-1:] or usable[:is_drop_down]
    return ", ".join(option.get("label") or option.text or "" for option in chosen)


def drawn(element: Element) -> str:
    """The box or bullet of a lone character in a symbol font, or ""."""
    if len(element) or len(character := (element.text or "").strip()) != 1:
        return ""
    return symbol(symbol_font(element.get("face") or element.get("style", "")), ord(character))
