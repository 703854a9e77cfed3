"""What an audit found, in sum. It names only real codes: any other cell may be patient text."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable

from notecoder.bulk.audit.output import status_of
from notecoder.claims.checks.reply import KINDS, CheckedClaim

_COMMONEST = 3


class Summary:
    def __init__(self) -> None:
        self.statuses = Counter[str]()
        self._claims = Counter[tuple[str, str]]()  # By severity and kind.
        self._codes: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)

    def add(self, checked: CheckedClaim, real_codes: Container[str]) -> None:
        self.statuses[status_of(checked)] += 1
        self._claims.update({(finding.severity, finding.kind) for finding in checked.findings})
        for finding in checked.findings:
            if codes := " + ".join(sorted(code for code in finding.codes if code in real_codes)):
                self._codes[finding.severity, finding.kind][codes] += 1

    def text(self, columns: Iterable[str]) -> str:
        counts, total = self.statuses, self.statuses.total()
        lines = [
            f"Columns read: {', '.join(columns)}.",
            f"{total:,} claim{'s' * (total != 1)}: {counts['error']:,} with an error,"
            f" {counts['warning']:,} with only warnings, {counts['clean']:,} clean,"
            f" {counts['unread']:,} not read.",
        ]
        if self._claims:
            lines.append(f"\n{'Finding':<26}{'Severity':<9}{'Claims':>7}  Commonest")
        for key in sorted(self._claims, key=lambda key: (key[0], KINDS.index(key[1]))):
            commonest = (
                f"{codes} ({n:,})" for codes, n in self._codes[key].most_common(_COMMONEST)
            )
            line = f"{key[1]:<26}{key[0]:<9}{self._claims[key]:>7,}  {', '.join(commonest)}"
            lines.append(line.rstrip())
        return "\n".join(lines)
