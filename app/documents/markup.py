"""XML or HTML -> a tree without namespaces or comments. Nothing outside the text is ever read."""

from xml.etree.ElementTree import Element, TreeBuilder

from lxml import etree

from notecoder.documents.document import DocumentError, check_depth, check_markup

_LONGEST_NAMESPACE = 200


class _Tree:
    """Stops the parser at a limit. lxml's own tree takes quadratic time over attributes."""

    def __init__(self) -> None:
        self._builder = TreeBuilder()
        self._depth = self._pieces = 0
        # HTML may go on after </html>, and so have several roots.
        self.root = self._builder.start("", {})

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._pieces += 1
        check_depth(self._depth)
        check_markup(self._pieces)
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


def parse_xml(text: str) -> Element:
    tree = _XmlTree()
    parser = etree.XMLParser(  # type: ignore[call-overload]
        target=tree, encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True
    )
    try:
        etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        # Its own message quotes the document.
        line, column = error.position
        raise DocumentError(f"It is not valid XML, at line {line}, column {column}.") from None
    return tree.root[0]


def parse_html(text: str) -> Element:
    tree = _Tree()
    parser = etree.HTMLParser(  # type: ignore[call-overload]
        target=tree, encoding="utf-8", no_network=True
    )
    etree.fromstring(text.encode(errors="replace"), parser)
    return tree.root
