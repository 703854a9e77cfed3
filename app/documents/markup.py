"""XML or HTML -> a tree without namespaces or comments. Nothing outside the text is ever read."""

from io import BytesIO
from xml.etree.ElementTree import Element, TreeBuilder

from lxml import etree

from notecoder.documents.allowance import Allowance
from notecoder.documents.document import DocumentError, check_depth
from notecoder.runtime.interruption import stopping_point
from notecoder.text.escapes import without_escapes

_LONGEST_NAMESPACE = 200


class _Source:
    """The parser asks for a few kilobytes at a time, and so can be stopped."""

    def __init__(self, text: str) -> None:
        self._data = BytesIO(text.encode(errors="replace"))

    def read(self, size: int = -1, /) -> bytes:
        stopping_point()
        return self._data.read(size)


class _Tree:
    """Stops the parser at a limit. lxml's own tree takes quadratic time over attributes."""

    def __init__(self, allowance: Allowance) -> None:
        self._builder = TreeBuilder()
        self._allowance = allowance
        self._depth = 0
        # HTML may go on after </html>, and so have several roots.
        self.root = self._builder.start("", {})

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        check_depth(self._depth)
        self._allowance.spend(max(1, len(attributes) // 2))
        self._builder.start(tag.rpartition("}")[2], dict(attributes))

    def end(self, tag: str) -> None:
        self._depth -= 1
        self._builder.end(tag.rpartition("}")[2])

    def data(self, text: str) -> None:
        self._builder.data(text)

    def close(self) -> None:
        pass


class _XmlTree(_Tree):
    def start_ns(self, prefix: str, name: str) -> None:
        # lxml copies it into the name of every element and attribute.
        if len(name) > _LONGEST_NAMESPACE:
            raise DocumentError(f"A namespace is over {_LONGEST_NAMESPACE} characters.")

    def doctype(self, *_: str) -> None:
        raise DocumentError("XML with a DOCTYPE is not read, as no entity is ever followed.")


def parse_xml(text: str, allowance: Allowance) -> Element:
    tree = _XmlTree(allowance)
    parser = etree.XMLParser(  # type: ignore[call-overload]
        target=tree, encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True
    )
    try:
        etree.parse(_Source(without_escapes(text).lstrip()), parser)
    except etree.XMLSyntaxError as error:
        # Its own message quotes the document.
        line, column = error.position
        raise DocumentError(f"It is not valid XML, at line {line}, column {column}.") from None
    return tree.root[0]


def parse_html(text: str, allowance: Allowance) -> Element:
    tree = _Tree(allowance)
    parser = etree.HTMLParser(  # type: ignore[call-overload]
        target=tree, encoding="utf-8", no_network=True
    )
    etree.parse(_Source(text), parser)
    return tree.root
