"""How long do repairs take, are they checked, and do they hold?"""

from fleetgauge.analytics.hardware.repairs import Phase, Proportion, Repairs
from fleetgauge.app.document.blocks import Block, Facts, Table, Verdict
from fleetgauge.app.document.cells import Cell, whole
from fleetgauge.app.topics.hardware import NEEDS_FAULTS, share_of
from fleetgauge.app.wording import counted

_PHASES = {
    "repair": "Fault to repair",
    "validation": "Repair to validation",
    "release": "Validation to release",
    "total": "Fault to release",
}


def blocks(found: Repairs) -> list[Block]:
    facts = {
        "Validated": _share(found.validated, "before release", "a `repairs` table or test results"),
        "Quarantined": _share(found.quarantined, "took no job until release", "job records"),
    }
    phases = [_phase(each) for each in found.phases if each.finished or each.still_open]
    failed_again = [_failed_again(*each) for each in found.failed_again_by.items()]
    return [
        Verdict(_answer(found)),
        Facts.of(facts if found.cycles else {}),
        Table.of("", phases, name="repair phases"),
        Table.of("", failed_again, name="failed again"),
    ]


def _answer(found: Repairs) -> str:
    if not found.cycles:
        return f"No repair is on record; ingest a `repairs` table, or {NEEDS_FAULTS}."
    again = found.failed_again
    if not again.of or found.follow_up_days is None:
        repairs = counted(found.cycles, "repair")
        return f"{repairs}, none followed for long enough to tell whether it held."
    chance = found.failed_again_by_chance
    return (
        f"{share_of(again).text} of {counted(again.of, 'repair')} were followed by another "
        f"fault on that node within {found.follow_up_days:g} days"
        + (f", where chance gives {chance:.1%}." if chance else ".")
    )


def _share(found: Proportion, what: str, needs: str) -> str:
    if not found.of:
        return f"unknown: it needs {needs}"
    return f"{share_of(found).text} of {found.of:,} {what}"


def _phase(each: Phase) -> dict[str, Cell]:
    return {
        "Phase": _PHASES[each.name],
        "Finished": whole(each.finished),
        "Still open": whole(each.still_open),
        "Median hours": whole(each.median_hours),
        "P90 hours": whole(each.p90_hours),
    }


def _failed_again(after: str, found: Proportion) -> dict[str, Cell]:
    return {
        "After": after,
        "Failed again": whole(found.count),
        "Of": whole(found.of),
        "Share (95%)": share_of(found),
    }
