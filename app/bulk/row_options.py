"""What a table's row says beside its note: the patient, the setting, the code system and so on."""

import datetime
import re
from collections.abc import Collection
from contextlib import suppress
from typing import TypeVar

from pydantic import ValidationError

from notecoder.bulk.options import MOST_CODES, DateOrder
from notecoder.bulk.row_dates import read_date
from notecoder.coders import code_system_named
from notecoder.coding.encounter import Setting, Sex
from notecoder.coding.reply import Patient
from notecoder.errors import UserError
from notecoder.tables.reading import Row

T = TypeVar("T")

_NO_VALUE = frozenset(
    ["", "null", "none", "na", "n/a", "nan", "nat", "\\n", "-", "unknown", "unk", "u"]
)
_SEXES: dict[str, Sex] = {"female": "female", "f": "female", "male": "male", "m": "male"}
_SEXES |= dict.fromkeys(["other", "o", "x"], "unknown")
_SETTINGS: dict[str, Setting] = {"inpatient": "inpatient", "ip": "inpatient", "i": "inpatient"}
_SETTINGS |= dict.fromkeys(["outpatient", "op", "o"], "outpatient")
# De-identified archives write the oldest patients as 90+ or >89.
_AGE = re.compile(r">?=? ?(\d+(?:[.,]\d+)?)\+? ?(?:y|yo|yrs?|years?)?")
_OLDEST = 125
_TOP_K = re.compile(r"([0-9]{1,3})(?:[.,]0+)?")  # pandas writes a column with gaps as floats.
_BAD_PATIENT = {
    "age": f"'patient.age' must be a number of years, under {_OLDEST}, or null.",
    "sex": "'patient.sex' must be female, male or unknown.",
}


def age_of(row: Row) -> float | None:
    if (value := _value(row, "age")) is None:
        return None
    if (found := _AGE.fullmatch(value)) and (age := float(found[1].replace(",", "."))) < _OLDEST:
        return age
    raise UserError(f"'age' must be a number of years, under {_OLDEST}, or empty.")


def sex_of(row: Row) -> Sex | None:
    return _choice(row, "sex", _SEXES, "female, male or unknown")


def with_patient_object(
    row: Row, age: float | None, sex: Sex | None
) -> tuple[float | None, Sex | None]:
    """`patient` is as in a /code-note request, and fills in what `age` and `sex` leave out."""
    patient = _patient_object(row)
    if patient.age is not None:
        if age not in (None, patient.age):
            raise UserError("'age' and 'patient.age' differ. Give one of them.")
        age = patient.age
    if patient.sex != "unknown":
        if sex not in (None, "unknown", patient.sex):
            raise UserError("'sex' and 'patient.sex' differ. Give one of them.")
        sex = patient.sex
    return age, sex


def setting_of(row: Row) -> Setting | None:
    return _choice(row, "setting", _SETTINGS, "inpatient or outpatient")


def top_k_of(row: Row) -> int | None:
    if (value := _value(row, "top_k")) is None:
        return None
    if (found := _TOP_K.fullmatch(value)) and 1 <= (top_k := int(found[1])) <= MOST_CODES:
        return top_k
    raise UserError(f"'top_k' must be a whole number from 1 to {MOST_CODES}, or empty.")


def code_system_of(row: Row, offered: Collection[str]) -> str | None:
    if (value := _value(row, "code_system")) is None:
        return None
    if (name := code_system_named(value)) and name in offered:
        return name
    raise UserError(f"'code_system' must be {' or '.join(offered)}, or empty.")


def date_of(row: Row, order: DateOrder | None, column: str = "date") -> datetime.date | None:
    return None if (value := _value(row, column)) is None else read_date(value, order, column)


def discharge_status_of(row: Row) -> int | None:
    if (value := _value(row, "discharge_status")) is None:
        return None
    if (found := _TOP_K.fullmatch(value)) and 1 <= (status := int(found[1])) <= 99:
        return status
    raise UserError("'discharge_status' must be a UB-04 code from 1 to 99, or empty.")


def has_value(row: Row, column: str) -> bool:
    return _value(row, column) is not None


def _patient_object(row: Row) -> Patient:
    if (fields := row.cells.get("patient", "")) == "":
        return Patient()
    if isinstance(fields, dict) and isinstance(age := fields.get("age"), str):
        with suppress(ValueError):  # An archive's JSON numbers come as they were written.
            fields = fields | {"age": float(age)}
    try:
        return Patient.model_validate(fields)
    except ValidationError as error:
        # Any other field goes unnamed, as its name may be the patient's.
        otherwise = "'patient' must be an object with no fields but 'age' and 'sex'."
        field = ".".join(map(str, error.errors()[0]["loc"]))
        raise UserError(_BAD_PATIENT.get(field, otherwise)) from None


def _choice(row: Row, column: str, meanings: dict[str, T], allowed: str) -> T | None:
    if (value := _value(row, column)) is None:
        return None
    if meaning := meanings.get(re.sub(r"[ -]", "", value)):
        return meaning
    raise UserError(f"'{column}' must be {allowed}, or empty.")


def _value(row: Row, column: str) -> str | None:
    value = row.text(column).strip().casefold()
    return None if value in _NO_VALUE else value
