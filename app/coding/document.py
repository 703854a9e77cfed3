"""Codes a note that was read out of a document, over HTTP and on the command line alike."""

import datetime

from notecoder.coding.claim import HOME
from notecoder.coding.code_system import Sequence
from notecoder.coding.coder import Coder, DateTooEarly
from notecoder.coding.encounter import DEFAULT_SETTING, Setting
from notecoder.coding.reply import CodedDocument, CodedNote, NoteWarning, Patient
from notecoder.documents.document import CAVEATS, Document, NoText, check_length

_CANCELLED = "A document that is cancelled or entered in error supports no code."


def code_document(
    coder: Coder,
    document: Document,
    *,
    id: str | None,
    top_k: int,
    setting: Setting | None,
    patient: Patient | None = None,
    date: datetime.date | None = None,
    today: datetime.date | None = None,
    discharge_status: int = HOME,
) -> CodedDocument:
    """The caller's setting, age, sex and date each win over the document's."""
    check_length(len(document.text))
    if not document.text.strip():
        raise NoText("The note is blank.")
    given = patient or Patient()
    patient = Patient(
        age=document.age if given.age is None else given.age,
        sex=document.sex if given.sex == "unknown" else given.sex,
    )
    setting = setting or document.setting or DEFAULT_SETTING
    day = date or document.date or today
    try:
        coded = coder.code(
            document.text,
            id=id,
            top_k=top_k,
            setting=setting,
            patient=patient,
            date=day,
            discharge_status=discharge_status,
        )
    except DateTooEarly as error:
        if date:
            raise
        raise DateTooEarly(f"{error} With none given, the document's own was used.") from None
    if document.is_cancelled:
        coded = with_nothing_recommended(coded, top_k)
    coded.warnings += [
        NoteWarning(code=caveat, message=message)
        for caveat, message in CAVEATS.items()
        if caveat in document.caveats
    ]
    return CodedDocument(**dict(coded), text=document.text)


def with_nothing_recommended(coded: CodedNote, top_k: int) -> CodedNote:
    """The suggestions stay listed, for a coder who knows that the status is wrong."""
    overruled = {"recommended": False, "rule": _CANCELLED, "poa": None}
    lists = {
        name: [
            code.model_copy(update=overruled) if code.recommended else code
            for code in getattr(coded, name)[:top_k]
        ]
        for name in ("frequent", "few_zero_shot")
    }
    no_claim: dict[str, object] = {
        "sequence": Sequence(None, [], []),
        "impact": None,
        "queries": [],
    }
    return coded.model_copy(update={**lists, **no_claim})
