"""A document's own day of discharge or service."""

import pytest

from tests.documents.writers import (
    CCDA,
    FHIR,
    HL7,
    attachment,
    bundle,
    ccda,
    message,
    obx,
    read,
    reference,
    section,
)


def fhir(kind, **period):
    encounter = {"resourceType": "Encounter", "class": {"code": kind}, "period": period}
    return bundle(encounter, reference(attachment("gout"), date="2026-10-03T09:00:00Z")), FHIR


def cda(times="", header=""):
    encounter = (
        f"<encompassingEncounter><effectiveTime>{times}</effectiveTime></encompassingEncounter>"
    )
    header += f'<effectiveTime value="20261003"/><componentOf>{encounter}</componentOf>'
    return ccda(section("", "gout"), header=header), CCDA


def hl7(kind, admitted="", discharged="", written=""):
    visit = f"PV1||{kind}{'|' * 42}{admitted}|{discharged}"
    return message(visit, f"TXA{'|' * 6}{written}", obx("gout")), HL7


OPERATION = """<documentationOf><serviceEvent><effectiveTime value="20260929"/></serviceEvent>
</documentationOf>"""


@pytest.mark.parametrize(
    ("document", "day"),
    [
        (fhir("IMP", start="2026-09-28", end="2026-10-01T23:00:00-08:00"), "2026-10-01"),
        (fhir("IMP", start="2026-09-28"), "2026-10-03"),
        (fhir("AMB", start="2026-09-28"), "2026-09-28"),
        (fhir("AMB", start="2026-09", end="9999-12-31"), "2026-10-03"),
        (cda('<low value="20260928"/><high value="202610011200"/>'), "2026-10-01"),
        (cda(header=OPERATION), "2026-09-29"),
        (cda(), "2026-10-03"),
        (hl7("I", "20260928", "20261001", "20261003"), "2026-10-01"),
        (hl7("O", "20260928", written="20261003"), "2026-09-28"),
        (hl7("I", "20260928"), "2026-09-28"),
        ((reference(attachment("gout")), FHIR), "None"),
    ],
)
def test_the_day_of_discharge_or_service_comes_before_that_of_writing(document, day):
    assert str(read(*document).date) == day
