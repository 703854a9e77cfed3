"""FHIR's JSON: its values by path, and the resources that refer to one another within it."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from notecoder.documents.allowance import Allowance
from notecoder.documents.document import DocumentError, check_depth
from notecoder.runtime.interruption import stopping_point

Resource = dict[str, Any]
# Of a list, for its first text. Every note of a Bundle may look into the same Patient.
_MOST_SEARCHED = 30


def parse_resource(text: str, allowance: Allowance) -> Resource:
    allowance.spend(sum(map(text.count, "{[")))
    try:
        root = json.loads(text)
    except json.JSONDecodeError as error:
        raise DocumentError(f"It is not valid JSON, at character {error.pos}.") from None
    except RecursionError:
        check_depth(len(text))
        raise
    except ValueError:
        raise DocumentError("Its JSON has a number that is too long.") from None
    level, depth = [root], 0
    while level := [node for node in level if isinstance(node, dict | list)]:
        check_depth(depth := depth + 1)
        level = [child for node in level for child in _children(node)]
    if not isinstance(root, dict) or not text_at(root, "resourceType"):
        raise DocumentError("The JSON is not a FHIR resource: it has no resourceType.")
    return root


def _children(node: Resource | list[Any]) -> Iterable[Any]:
    stopping_point()
    return node.values() if isinstance(node, dict) else node


def _values_at(node: Resource, path: str, most: int | None = None) -> list[Any]:
    """As in FHIRPath, a list and a single value are walked alike."""
    values: list[Any] = [node]
    for name in path.split("."):
        found = [value[name] for value in values if isinstance(value, dict) and name in value]
        values = [
            item
            for value in found
            for item in (value[:most] if isinstance(value, list) else [value])
        ]
    return values


def objects_at(node: Resource, path: str, most: int | None = None) -> list[Resource]:
    return [value for value in _values_at(node, path, most) if isinstance(value, dict)]


def text_at(node: Resource, path: str) -> str:
    values = _values_at(node, path, _MOST_SEARCHED)
    return next((value for value in values if isinstance(value, str)), "")


def texts_at(node: Resource, path: str) -> list[str]:
    return [value for value in _values_at(node, path, _MOST_SEARCHED) if isinstance(value, str)]


def _listed(parent: Resource) -> Iterator[str]:
    for section in objects_at(parent, "section"):
        stopping_point()
        yield from (text_at(entry, "reference") for entry in objects_at(section, "entry"))
        yield from _listed(section)


class Resources:
    """A resource, or all of a Bundle's. A reference is looked up among them, and never fetched."""

    def __init__(self, root: Resource) -> None:
        self.all: list[Resource] = []
        self._named: dict[str, Resource] = {}
        self._contained: dict[tuple[int, str], Resource] = {}
        self._is_document = text_at(root, "type") == "document"
        self._add(root, "")

    def of_type(self, *types: str) -> list[Resource]:
        stopping_point()
        return [resource for resource in self.all if text_at(resource, "resourceType") in types]

    def composition(self) -> Resource:
        """The one that the other resources are parts of. Empty when they stand by themselves."""
        compositions = self.of_type("Composition")
        if len(compositions) != 1:
            return {}
        (composition,) = compositions
        listed = {id(self.find(reference, composition)) for reference in _listed(composition)}
        others = self.of_type("DiagnosticReport", "DocumentReference")
        lists_all = bool(others) and all(id(other) in listed for other in others)
        return composition if self._is_document or lists_all else {}

    def find(self, reference: str, holder: Resource) -> Resource:
        """Empty when it is not here."""
        if reference.startswith("#"):
            return self._contained.get((id(holder), reference[1:]), {})
        current = reference.partition("/_history/")[0]
        return self._named.get(current) or self._named.get("/".join(current.split("/")[-2:]), {})

    def _add(self, resource: Resource, url: str) -> None:
        stopping_point()
        kind = text_at(resource, "resourceType")
        if kind == "Bundle":
            for entry in objects_at(resource, "entry"):
                for member in objects_at(entry, "resource"):
                    self._add(member, text_at(entry, "fullUrl"))
            return
        self.all.append(resource)
        for name in filter(None, (url, f"{kind}/{text_at(resource, 'id')}")):
            self._named[name] = resource
        for part in objects_at(resource, "contained"):
            self._contained[id(resource), text_at(part, "id")] = part
