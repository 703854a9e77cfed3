"""Codes a note that was read out of a document, over HTTP and on the command line alike."""

from notecoder.coding.coder import Coder
from notecoder.coding.encounter import Setting
from notecoder.coding.reply import CodedDocument, NoteWarning, Patient
from notecoder.documents.document import CAVEATS, Document, NoText, check_length


def code_document(
    coder: Coder,
    document: Document,
    *,
    id: str | None,
    top_k: int,
    setting: Setting,
    patient: Patient | None = None,
) -> CodedDocument:
    """The caller's age and sex each win over the document's."""
    check_length(len(document.text))
    if not document.text.strip():
        raise NoText("The note is blank.")
    given = patient or Patient()
    patient = Patient(
        age=document.age if given.age is None else given.age,
        sex=document.sex if given.sex == "unknown" else given.sex,
    )
    coded = coder.code(document.text, id=id, top_k=top_k, setting=setting, patient=patient)
    coded.warnings += [
        NoteWarning(code=caveat, message=message)
        for caveat, message in CAVEATS.items()
        if caveat in document.caveats
    ]
    return CodedDocument(**dict(coded), text=document.text)
