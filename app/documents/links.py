"""How a document names its patient or its encounter, so that a reply can name them again."""

import re
from dataclasses import dataclass

from notecoder.documents.fhir_resources import Resource, objects_at, text_at

_OID = re.compile(r"[0-2](?:\.(?:0|[1-9][0-9]*+))++")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_URI = re.compile(r"[!-~]{1,1000}")
_LONGEST_VALUE = 256


@dataclass(frozen=True, repr=False)
class Link:
    """The parts of a FHIR Reference. Any may be ""."""

    reference: str = ""
    system: str = ""
    value: str = ""
    assigner: str = ""


def _link(reference: str, system: str, value: str, assigner: str = "") -> Link | None:
    """What could not stand in a FHIR reply is left out, and never cut to name someone else."""
    reference, system = (uri if _URI.fullmatch(uri) else "" for uri in (reference, system))
    value, assigner = (
        text.strip() if len(text) <= _LONGEST_VALUE and text.isprintable() else ""
        for text in (value, assigner)
    )
    return Link(reference, system, value, assigner) if reference or value else None


def fhir_link(holder: Resource, paths: tuple[str, ...], target: Resource) -> Link | None:
    """By the first Reference at the paths. `target` is what it leads to, if that was sent."""
    given = next((each for path in paths for each in objects_at(holder, path, 1)), {})
    reference = text_at(given, "reference")
    if not given and (id := text_at(target, "id")):
        reference = f"{text_at(target, 'resourceType')}/{id}"
    # A contained resource's name means nothing outside its holder.
    reference = "" if reference.startswith("#") else reference
    identifiers = objects_at(given, "identifier", 1) or objects_at(target, "identifier", 1)
    identifier = identifiers[0] if identifiers else {}
    return _link(reference, text_at(identifier, "system"), text_at(identifier, "value"))


def cda_link(root: str, extension: str) -> Link | None:
    if extension or not (uri := _urn(root)):
        return _link("", _urn(root), extension)
    return _link("", "urn:ietf:rfc:3986", uri)


def hl7_link(value: str, authority: str) -> Link | None:
    name, universal_id, *_ = [*authority.split("&", 2), ""]
    return _link("", _urn(universal_id), "" if value == '""' else value, name)


def _urn(id: str) -> str:
    if _UUID.fullmatch(id):
        return f"urn:uuid:{id.lower()}"
    return f"urn:oid:{id}" if _OID.fullmatch(id) else ""
