"""Codes a stay."""

import datetime
from itertools import accumulate

from notecoder.claims.stay.reply import CodedStay, ReadDocument
from notecoder.claims.stay.stay import Stay, check_size
from notecoder.coding.coder import Coder
from notecoder.coding.encounter import DEFAULT_SETTING, Encounter
from notecoder.coding.quotes import Quotes
from notecoder.coding.report import Worked, report


def work_stay(coder: Coder, stay: Stay, today: datetime.date | None = None) -> Worked:
    """The stay's finished worksheet, and the evidence for any of its mentions."""
    texts = [document.content.text for document in stay.documents]
    check_size(len(texts), sum(map(len, texts)))
    day = stay.discharged or today or datetime.date.today()
    encounter = Encounter(stay.setting or DEFAULT_SETTING, stay.patient.age, stay.patient.sex, day)
    worked = coder.work("\n\n".join(texts), encounter)
    starts = [0, *accumulate(len(text) + 2 for text in texts[:-1])]
    quotes = Quotes(worked.quotes.note, starts, range(len(texts)))
    return Worked(worked.sheet, quotes, worked.poa, worked.sequence)


def code_stay(
    coder: Coder,
    stay: Stay,
    *,
    id: str | None = None,
    top_k: int = 10,
    today: datetime.date | None = None,
) -> CodedStay:
    """Raises a DocumentError for a stay that is too large, or is of two patients."""
    coded = report(
        work_stay(coder, stay, today),
        coder.identity,
        id=id,
        top_k=top_k,
        patient=stay.patient,
        discharge_status=stay.discharge_status,
    )
    documents = [
        ReadDocument(type=d.type or "other", date=d.date, text=d.content.text, used=True)
        for d in stay.documents
    ]
    return CodedStay(**dict(coded), admitted=stay.admitted, documents=documents)
