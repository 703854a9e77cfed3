"""Short stays for tests."""

import datetime

from notecoder.claims.stay.coding import code_stay
from notecoder.claims.stay.stay import Stay, StayDocument
from notecoder.documents.document import Document

ADMITTED = datetime.date(2026, 3, 2)
ED, HP, PROGRESS, CONSULT = "emergency", "history_and_physical", "progress", "consult"
OPERATIVE, SUMMARY, IMAGING, PATHOLOGY = "operative", "discharge_summary", "imaging", "pathology"


def document(kind, day, text, *caveats):
    """`day` is counted from the admission."""
    date = None if day is None else ADMITTED + datetime.timedelta(day)
    return StayDocument(Document(text).noting(*caveats), kind, date)


def stay_of(*documents, **facts):
    dates = {"admitted": ADMITTED, "discharged": ADMITTED + datetime.timedelta(6)}
    return Stay([document(*each) for each in documents], **dates | facts)


def coded(coder, *documents, **facts):
    return code_stay(coder, stay_of(*documents, **facts))


def claim(reply):
    return {s.code: s for s in reply.frequent + reply.few_zero_shot if s.recommended}
