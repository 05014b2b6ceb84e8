"""Who answers for what?"""

from fleetgauge.analytics.review import Review
from fleetgauge.analytics.review.costs import Account
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Paragraph, Section, Table
from fleetgauge.app.document.cells import Cell
from fleetgauge.app.review.sections import NEEDS_RECORDS, on_basis

_TITLE = "Owners' accounts"
_UNITS_S = {"minutes": 60, "hours": 3600}


def section(review: Review) -> Section:
    blocks: list[Block] = []
    for basis, week in review.this_week.by_basis.items():
        own = [account for account in review.accounts if account.basis == basis]
        is_quick = all((account.median_recovery_s or 0) < 2 * 3600 for account in own)
        rows = [_row(a, week.gpu_hours_lost, "minutes" if is_quick else "hours") for a in own]
        blocks.append(Table.of(on_basis(review, basis, "This week by owner"), rows))
    if unknown := sum(account.of_unknown_cost for account in review.accounts):
        note = (
            f"GPU-hours lost leave out {wording.counted(unknown, 'interruption')} of unknown cost."
        )
        blocks.append(Paragraph(note, "note"))
    if review.incidents:
        note = (
            "`fleetgauge override` corrects or disputes an attribution, and `fleetgauge supplier` "
            "packs a vendor's evidence."
        )
        blocks.append(Paragraph(note, "note"))
    return Section(_TITLE, blocks or [NEEDS_RECORDS])


def _row(account: Account, all_lost: float | None, unit: str) -> dict[str, Cell]:
    lost, recovery_s = account.gpu_hours_lost, account.median_recovery_s
    last = account.last_interruptions
    return {
        "Owner": account.owner,
        "Interruptions": cells.whole(account.interruptions),
        "Last week": cells.optional(cells.whole, last),
        "Incidents": cells.whole(account.incidents),
        "Disputed": cells.whole(account.disputed) if account.disputed else "",
        "GPU-hours lost": cells.whole(lost),
        "Share of the loss": cells.percent(lost / all_lost, 0)
        if all_lost and lost is not None
        else "",
        "Cost": cells.optional(cells.whole, account.cost),
        f"Median {unit} to recover": cells.whole(recovery_s and recovery_s / _UNITS_S[unit])
        if account.interruptions
        else "",
        "Commonest class": account.main_class or "",
    }
