"""What a year's published files say. Each file is known by its content."""

import io
import re
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

import openpyxl

from notecoder.code_systems.icd10cm.notation import parse
from notecoder.coding.labels.facts import Kind
from notecoder.errors import UserError
from notecoder.text.decoding import decode
from notecoder.training.code_systems.icd10cm.sources import index, tabular_codes, workbooks
from notecoder.training.code_systems.icd10cm.sources.tabular import TabularEntry, read_tabular
from notecoder.training.code_systems.icd10cm.update.downloads import Download, downloads
from notecoder.training.code_systems.icd10cm.update.listings import Form, Listing, read_listing
from notecoder.training.sources.index_terms import IndexEntry

_ADDENDA = re.compile(r"^\s*(?:Add|Delete|Revise (?:from|to)|No Change)\b", re.I | re.M)
_XML_ROOT = re.compile(r"<(ICD10(?:CM|PCS)[\w.]*)")
_POA_HEADER = re.compile(r"POA[ _]?exempt[ _]?Code", re.IGNORECASE)
_START = 4000  # Characters that are enough to know a file by.
_FORMS = {Form.ORDER: "order file", Form.CODES: "codes file"}
_TITLES = {"diagnosis": "ICD-10-CM", "procedure": "ICD-10-PCS"}


@dataclass
class Release:
    listings: dict[Kind, Listing] = field(default_factory=dict)
    tabular: dict[str, TabularEntry] = field(default_factory=dict)
    index: list[IndexEntry] = field(default_factory=list)  # With the external causes.
    drugs: list[IndexEntry] = field(default_factory=list)
    neoplasms: list[IndexEntry] = field(default_factory=list)
    predecessors: dict[str, list[str]] = field(default_factory=dict)
    poa_exempt: list[str] = field(default_factory=list)
    # The rest are by file name.
    years: dict[str, int] = field(default_factory=dict)
    used: dict[str, str] = field(default_factory=dict)  # What each was taken for.
    skipped: list[str] = field(default_factory=list)


def read_release(paths: Iterable[Path]) -> Release:
    reader = _Reader()
    for download in downloads(paths):
        reader.read(download)
    return reader.finished()


class _Reader:
    def __init__(self) -> None:
        self._release = Release()
        self._addenda: list[str] = []
        self._procedure_tables: list[tuple[str, int, set[str]]] = []

    def read(self, download: Download) -> None:
        name = download.name
        if download.is_workbook:
            what = self._workbook(download)
        else:
            text = "".join(decode(io.BytesIO(download.content), errors="replace")).strip("\ufeff")
            is_xml = text.lstrip().startswith("<") and _XML_ROOT.search(text[:_START])
            what = self._xml(name, text) if is_xml else self._text(name, text)
        if what:
            self._release.used[name] = what
        else:
            self._release.skipped.append(name)

    def finished(self) -> Release:
        release = self._release
        if self._addenda and not release.listings:
            raise UserError(
                f"{self._addenda[0]} holds addenda, which list only a year's changes. Give the"
                " whole order file, codes file or tabular list."
            )
        for name, year, codes in self._procedure_tables:
            if "procedure" in release.listings and release.listings["procedure"].billable == codes:
                release.years[name], release.used[name] = year, "ICD-10-PCS tables, for their year"
                release.skipped.remove(name)
        if not release.used:
            found = ", ".join(release.skipped[:3]) or "no file"
            raise UserError(
                f"Found {found}{' and more' * (len(release.skipped) > 3)}, but no ICD-10 order"
                " file, codes file, tabular list, index, conversion table or POA-exempt list as"
                " CMS and CDC publish them. See docs/yearly-update.md."
            )
        return release

    def _xml(self, name: str, text: str) -> str | None:
        release = self._release
        try:
            root = ElementTree.fromstring(text.lstrip())
        except ElementTree.ParseError as error:
            raise UserError(f"{name} is cut short or damaged ({error}).") from None
        version = re.search(r"20\d\d", root.findtext("version", ""))
        if "addend" in f"{root.tag} {root.findtext('title')}".lower():
            self._addenda.append(name)
        elif root.tag == "ICD10PCS.tabular" and version:
            codes = tabular_codes.read_procedure_codes(root)
            self._procedure_tables.append((name, int(version[0]), codes))
        elif root.tag in ("ICD10CM.tabular", "ICD10CM.index"):
            if version:
                release.years[name] = int(version[0])
            return self._index(root) if root.tag == "ICD10CM.index" else self._tabular(name, root)
        return None

    def _tabular(self, name: str, root: ElementTree.Element) -> str:
        codes = tabular_codes.read_diagnosis_codes(root)
        if odd := [
            code for code in codes if parse(code, "diagnosis") != code or not codes[code][1]
        ]:
            raise UserError(f"{name} lists '{odd[0]}', which is not a code with a title.")
        try:
            self._release.tabular = read_tabular(root)
        except IndexError:
            raise UserError(f"{name} has a chapter or section with no range of codes.") from None
        self._add(Listing(name, "diagnosis", Form.TABULAR, codes))
        return "tabular list"

    def _index(self, root: ElementTree.Element) -> str:
        release, entries = self._release, index.read_index(root)
        columns = " ".join(head.text or "" for head in root.iter("head")).lower()
        if "poisoning" in columns:
            release.drugs += entries
            return "drug table"
        if "malignant" in columns:
            release.neoplasms += entries
            return "neoplasm table"
        release.index += entries
        return (
            "external-cause index" if "external" in root.findtext("title", "").lower() else "index"
        )

    def _text(self, name: str, text: str) -> str | None:
        start = text[:_START]
        if _POA_HEADER.search(start):
            return self._poa(name, [re.split(r"[\t,;|]", line) for line in text.splitlines()])
        if {"Level", "Term", "See", "Code"} <= set(start.partition("\n")[0].strip().split(",")):
            try:
                self._release.index += index.read_index_csv(text)
            except (ValueError, TypeError, AttributeError):
                raise UserError(f"{name} has a row that is cut short or has no level.") from None
            return "index"
        if listing := read_listing(name, text):
            self._add(listing)
            return f"{_TITLES[listing.kind]} {_FORMS[listing.form]}"
        if 4 * len(_ADDENDA.findall(start)) > start.count("\n"):
            self._addenda.append(name)
        return None

    def _workbook(self, download: Download) -> str | None:
        try:
            sheets = openpyxl.load_workbook(io.BytesIO(download.content), read_only=True)
            rows = [
                ["" if cell is None else str(cell) for cell in row]
                for sheet in sheets
                for row in sheet.iter_rows(max_col=4, values_only=True)
            ]
        except (zipfile.BadZipFile, SyntaxError, KeyError, ValueError, OSError) as error:
            raise UserError(f"{download.name} is a damaged workbook ({error}).") from None
        start = " ".join(cell for row in rows[:10] for cell in row)
        if _POA_HEADER.search(start):
            return self._poa(download.name, rows)
        if not re.search(r"previous code", start, re.IGNORECASE):
            return None
        self._release.predecessors |= workbooks.read_predecessors(io.BytesIO(download.content))
        if year := re.search(r"\bFY ?(20\d\d)", start):
            self._release.years[download.name] = int(year[1])
        return "conversion table"

    def _poa(self, name: str, rows: list[list[str]]) -> str | None:
        rows = [[cell.strip(' "') for cell in row] for row in rows]
        headers = ((n, c) for n, row in enumerate(rows) for c, cell in enumerate(row))
        found = next(((n, c) for n, c in headers if _POA_HEADER.fullmatch(rows[n][c])), None)
        if found is None:
            return None
        header, column = found
        cells = (cell.upper() for row in rows[header + 1 :] for cell in row[column : column + 1])
        if not (codes := [code for cell in cells if (code := parse(cell, "diagnosis"))]):
            return None
        if year := re.search(r"\border(\d\d)\b", " ".join(rows[header]).lower()):
            self._release.years[name] = 2000 + int(year[1])
        # CMS's archive also has the year's additions and deletions, in the same layout.
        self._release.poa_exempt = max(self._release.poa_exempt, codes, key=len)
        return "POA-exempt list"

    def _add(self, listing: Listing) -> None:
        other = self._release.listings.setdefault(listing.kind, listing)
        first, second = sorted((other, listing), key=lambda each: each.form)
        # A tabular list's seventh characters are worked out from prose, so they may be off.
        length = 7 if second.form is Form.TABULAR else 8
        one, two = ({code[:length] for code in each.billable} for each in (first, second))
        if differing := one ^ two:
            raise UserError(
                f"{first.name} and {second.name} differ in {len(differing):,} codes, such as"
                f" {min(differing)}. One is cut short, or they are of two releases: give one"
                " release at a time."
            )
        codes = {c: entry for c, entry in second.codes.items() if not entry.billable} | first.codes
        self._release.listings[listing.kind] = Listing(first.name, first.kind, first.form, codes)
