"""The Table of Drugs and Chemicals, with the names that came into use after it."""

from pathlib import Path

from app.codes.tables import DrugRow
from training.coding.open_data import OpenData

NEWER_DRUGS = Path(__file__).parents[1] / "data" / "drugs.tsv"


def drug_rows(data: OpenData) -> dict[str, DrugRow]:
    rows = {
        name.lower().removesuffix(" nec"): DrugRow(*entry.codes)
        for entry in data.drugs
        if len(entry.codes) == len(DrugRow._fields)
        for name in entry.wordings()
    }
    for line in NEWER_DRUGS.read_text(encoding="utf-8").splitlines():
        *codes, names = line.split("\t")
        rows |= {name.strip().lower(): DrugRow(*codes) for name in names.split("|")}
    return rows
