"""Codes a stay: one claim for all its documents."""

import datetime

from notecoder.claims.stay.chart import Chart, chart_of
from notecoder.claims.stay.drafts import draft_documents
from notecoder.claims.stay.earlier_problems import earlier_problems
from notecoder.claims.stay.grounds import grounds_of
from notecoder.claims.stay.reply import CodedStay, ReadDocument
from notecoder.claims.stay.stay import Stay
from notecoder.claims.stay.timeline import timeline_of
from notecoder.claims.stay.worksheet import merged_worksheet
from notecoder.coding.admission import date_onsets, has_poa
from notecoder.coding.coder import Coder, DateTooEarly, apply_rules, check_date
from notecoder.coding.document import with_nothing_recommended
from notecoder.coding.report import Worked, report
from notecoder.runtime.stages import stage


def code_stay(
    coder: Coder,
    stay: Stay,
    *,
    id: str | None = None,
    top_k: int = 10,
    today: datetime.date | None = None,
) -> CodedStay:
    """Raises a DocumentError for a stay that is too large, or is of two patients."""
    chart = chart_of(stay, today)
    coded = report(
        work_chart(coder, chart),
        coder.identity,
        id=id,
        top_k=top_k,
        patient=chart.patient,
        discharge_status=stay.discharge_status,
    )
    if chart.is_cancelled:
        coded = with_nothing_recommended(coded, top_k)
    coded.warnings += chart.warnings()
    documents = [
        ReadDocument(type=e.type, date=e.date, text=e.content.text, used=not e.left_out)
        for e in sorted(chart.entries, key=lambda entry: entry.index)
    ]
    return CodedStay(**dict(coded), admitted=chart.admitted, documents=documents)


def work_chart(coder: Coder, chart: Chart) -> Worked:
    """The stay's finished worksheet, and the evidence for any of its mentions."""
    system = coder.knowledge.system
    try:
        check_date(coder.knowledge, chart.encounter.date)
    except DateTooEarly as error:
        if chart.is_date_given:
            raise
        raise DateTooEarly(f"{error} With none given, the stay's own was used.") from None
    drafts = draft_documents(coder, chart)
    with stage("rules"):
        sheet = merged_worksheet(drafts)
        apply_rules(sheet, [earlier_problems(drafts.quotes.note, chart.admitted), *system.rules])
        poa = {} if sheet.is_outpatient else date_onsets(sheet, timeline_of(chart, drafts))
        sheet.grounds = grounds_of(sheet, chart, drafts)
        sequence = system.claim_order(sheet)
    return Worked(sheet, drafts.quotes, poa if has_poa(sheet) else {}, sequence)
