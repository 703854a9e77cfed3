"""When in the stay each word was written, which dates the conditions that it names."""

import datetime

from notecoder.claims.stay.chart import ON_ARRIVAL, Chart, Entry
from notecoder.claims.stay.drafts import Drafts
from notecoder.coding.timeline import Phase, Timeline, phases_of_note, plainly_named

_IN_THE_STAY = r"(?:hospital|post ?op\w*) day|pod ?\d*|(?:course|stay) was (?:\w+ )?complicated"
_FIRST_DAY, _FIRST_DAYS = datetime.timedelta(1), datetime.timedelta(3)


def timeline_of(chart: Chart, drafts: Drafts) -> Timeline:
    note = drafts.quotes.note
    phases = phases_of_note(note)
    has_arrival = any(entry.type in ON_ARRIVAL for entry in chart.used)
    after_operation = False
    for draft in drafts.drafts:
        entry, words = draft.entry, slice(draft.words.start, draft.words.stop)
        after_operation |= entry.type == "operative"
        if (phase := _phase(entry, chart.admitted, after_operation)) is not None:
            phases[words] = phase
            has_arrival |= phase == Phase.ARRIVAL and entry.type != "imaging"
        elif entry.is_summary:
            phases[words][phases[words] == Phase.UNKNOWN] = Phase.LOOKING_BACK
            # Its course may run on under the heading of its history.
            for _, cue in drafts.sentences.search(_IN_THE_STAY, draft.words):
                told = drafts.sentences.around(cue)
                phases[told.start : told.stop] = Phase.LOOKING_BACK
    threshold = drafts.leading.threshold
    drafted = [each for d in drafts.drafts for each in plainly_named(d.suggestions, threshold)]
    considered = [
        (code, entry.mentions)
        for draft in drafts.drafts
        for code, entry in draft.set_aside.items()
        if entry.reason == "uncertain"
    ]
    return Timeline(phases, drafted + considered, has_arrival)


def _phase(entry: Entry, admitted: datetime.date | None, after_operation: bool) -> Phase | None:
    """None for a document that may speak of any part of the stay."""
    since = entry.date - admitted if entry.date and admitted else None
    if entry.type in ON_ARRIVAL:
        # A second H&P is written on a transfer to intensive care.
        return Phase.LATER if since and since > _FIRST_DAY else Phase.ARRIVAL
    if entry.is_summary or (since is None and entry.type not in ("progress", "operative")):
        return None
    if since and since > _FIRST_DAYS:
        return Phase.MUCH_LATER
    if since is None or after_operation or since > _FIRST_DAY:
        return Phase.LATER
    return Phase.FIRST_DAY if since.days > 0 or entry.type == "progress" else Phase.ARRIVAL
