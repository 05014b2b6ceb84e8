"""Which memory should be returned, retired or reset, and would retiring it have paid?"""

from fleetgauge.analytics.hardware.memory import SIGNATURES, Memory, Part, SignatureRecord
from fleetgauge.analytics.hardware.retirement import Backtest
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Caveat, Facts, Paragraph, Table, Verdict
from fleetgauge.app.topics.hardware import share_of, tally
from fleetgauge.app.wording import UNKNOWN, counted, whole

_MOST_WATCHED = 10


def blocks(found: Memory) -> list[Block]:
    most = sum(part.verdict != "watch" for part in found.parts) + _MOST_WATCHED
    rest = "they are only to watch, and --json lists them all"
    backtest: list[Block] = [
        Verdict(_backtest_answer(found.backtest)),
        Facts.of(_backtest_facts(found.backtest)),
        Table.of("", map(_signature, found.signatures), name="memory signatures"),
    ]
    return [
        Verdict(_answer(found)),
        Paragraph("The list is as of the newest records. The backtest follows the period.", "note"),
        *map(Caveat, _gaps(found)),
        Table.of("", map(_part, found.parts), name="memory", most_printed=most, rest=rest),
        *(backtest if found.signatures else []),
    ]


def _answer(found: Memory) -> str:
    if verdicts := [part.verdict for part in found.parts]:
        return f"Memory is flagged on {counted(len(verdicts), 'part')}: {tally(verdicts)}."
    seen = found.coverage
    if not (seen.with_return_criteria or seen.with_gpu_errors or seen.with_host_errors):
        return "Memory health is unknown: no telemetry tells of it, and no other record flags any."
    return "No memory is flagged in what was collected."


def _gaps(found: Memory) -> list[str]:
    seen = found.coverage
    gpu, host = "DCGM_FI_DEV_ECC_SBE_VOL_TOTAL", "node_edac_correctable_errors_total"
    return [
        f"{what} are unknown on {seen.nodes - read:,} of {counted(seen.nodes, 'node')}; "
        f"ingest {needed}."
        for read, what, needed in (
            (seen.with_return_criteria, "Return criteria", "`nvidia-smi -q -x`"),
            (seen.with_gpu_errors, "Correctable GPU errors", f"{gpu} over time"),
            (seen.with_host_errors, "Correctable host errors", f"{host} over time"),
        )
        if read < seen.nodes
    ]


def _part(part: Part) -> dict[str, cells.Cell]:
    uuid = part.part if part.part.startswith("GPU-") else "a GPU"
    gpu = f"GPU {part.slot}" if part.slot else uuid
    return {
        "Verdict": part.verdict,
        "Node": part.node,
        "Cluster": part.cluster,
        "Part": "host memory" if part.memory == "host" else gpu,
        "Serial": part.serial or UNKNOWN,
        "Why": "; ".join(SIGNATURES[each.signature] for each in part.findings),
        "Last": cells.when(max(each.last_at for each in part.findings).date()),
    }


def _signature(each: SignatureRecord) -> dict[str, cells.Cell]:
    return {
        "Memory": "GPU" if each.memory == "gpu" else "host",
        "Warning": SIGNATURES[each.signature],
        "Raised": cells.whole(each.warnings),
        "Scored": cells.whole(each.failed.of),
        "Failed": cells.whole(each.failed.count),
        "Share (95%)": share_of(each.failed) if each.failed.of else UNKNOWN,
    }


def _backtest_answer(test: Backtest) -> str:
    faults = counted(test.recall.of, "memory fault")
    if pulled := test.parts_pulled + test.parts_unscored:
        return (
            f"Going by the past alone, retirement would have pulled "
            f"{counted(pulled, 'part')} and prevented {test.recall.count:,} of {faults}."
        )
    return f"No warning had yet foretold enough faults to retire a part on ({faults} on record)."


def _backtest_facts(test: Backtest) -> dict[str, str]:
    facts = {}
    if test.parts_pulled:
        facts["Precision"] = (
            f"{share_of(test.precision).text} of {counted(test.parts_pulled, 'part')} "
            f"failed within {test.horizon_days} days"
        )
    if test.recall.of and (test.parts_pulled or test.parts_unscored):
        facts["Recall"] = f"{share_of(test.recall).text} of {test.recall.of:,}"
    if test.parts_pulled:
        facts["GPU-hours saved"] = (
            f"{whole(test.gpu_hours_saved)}, less {whole(test.gpu_hours_swapping)} for the swaps: "
            f"{whole(test.net_gpu_hours_per_part)} per part pulled"
            if test.net_gpu_hours_per_part is not None
            else "unknown: it needs job records and an inventory"
        )
    if (median := test.median_lead_days) is not None:
        facts["Lead time"] = f"median {median:.1f} days, shortest {test.shortest_lead_days:.1f}"
    if test.parts_unscored:
        facts["Not scored"] = (
            f"{counted(test.parts_unscored, 'part')}, too recent or swapped anyway"
        )
    return facts
