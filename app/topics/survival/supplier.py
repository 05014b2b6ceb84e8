"""A supplier's pack in words, and as a workbook or a zip of CSV files."""

import io
import re
import zipfile
from pathlib import Path

from fleetgauge.analytics.supplier import SupplierPack
from fleetgauge.app import wording
from fleetgauge.app.document import as_csv, cells
from fleetgauge.app.document.blocks import Block, Caveat, Facts, Table, Verdict
from fleetgauge.app.topics.survival.terms import NOUNS, ranged, verdict
from fleetgauge.warehouse import FleetgaugeError
from fleetgauge.warehouse.files.durable import write_atomically

SUFFIXES = (".xlsx", ".zip")
_MOST_ROWS_IN_A_SHEET = 1_048_575
_VERDICTS = {"above": "above", "below": "within", "undecided": "too close to tell from"}
_METHOD = (
    "The rate is failures divided by years in service. A fault that stopped no work, struck a "
    "node that another fault had down, or took down several nodes of a rack at once is listed "
    "with in_rate false and left out of the rate. The 95% "
    "interval is Poisson's, widened for bursts. Times are UTC. The names of "
    "users and jobs are removed."
)


def blocks(pack: SupplierPack, file: Path) -> list[Block]:
    facts = Facts.of(_facts(pack) | {"Pack": str(file)})
    return [Verdict(_answer(pack)), facts, *map(Caveat, pack.notes)]


def _answer(pack: SupplierPack) -> str:
    if not pack.rate:
        return f"{pack.supplier}: no failure rate can be given."
    afr = pack.rate.afr
    text = (
        f"{pack.supplier}: an annualised failure rate of {afr.value:,.2%} per {NOUNS[pack.kind]} "
        f"(95%: {afr.low:,.2%} to {afr.high:,.2%})"
    )
    if pack.verdict:
        text += f", {_VERDICTS[pack.verdict]} the contracted {pack.contracted_afr:,.2%}"
    return f"{text}."


def _facts(pack: SupplierPack) -> dict[str, str]:
    facts, noun = {}, NOUNS[pack.kind]
    if rate := pack.rate:
        facts = {
            "Observed": f"{wording.through(rate.observed_from, rate.observed_to)} UTC",
            "Exposure": f"{wording.counted(rate.units, noun)}, {rate.unit_years:,.1f} {noun}-years",
            "Failures": f"{rate.failures:,} in the rate",
        }
        if pack.contracted_afr:
            allowed = wording.whole(pack.contracted_afr * rate.unit_years)
            facts["Failures"] += f"; the contract allows {allowed}"
        if score := rate.against_others:
            facts["Against others"] = (
                f"{ranged(score.ratio).text} times their rate, on the same dates and at the same "
                f"ages: {verdict(score)}"
            )
    interruptions = wording.counted(pack.interruptions, "interruption")
    outcomes = ", ".join(f"{name} {count:,}" for name, count in pack.returns_by_outcome.items())
    return facts | {
        "Classes": ", ".join(pack.classes),
        "Faults listed": f"{len(pack.faults):,}",
        "GPU-hours lost": f"{wording.whole(pack.gpu_hours_lost)}, in {interruptions}",
        "Returns": f"{len(pack.returns):,}: {outcomes}" if outcomes else "none on record",
        "Evidence": wording.counted(len(pack.evidence), "line"),
    }


def file_name(pack: SupplierPack) -> str:
    scope = pack.scope
    parts = ("supplier", pack.supplier, pack.kind, scope.cluster)
    words = [re.sub(r"\W+", "-", part).strip("-")[:40] for part in parts if part]
    words += [f"{n}-{day}" for n, day in (("from", scope.from_day), ("to", scope.to_day)) if day]
    return "-".join(words) + SUFFIXES[0]


def write_pack(pack: SupplierPack, target: Path) -> None:
    """Write all of it or, on failure, leave `target` as it was."""
    from fleetgauge.app.document import as_xlsx

    tables = _tables(pack)
    if target.suffix.lower() == ".zip":
        with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for table in tables:
                archive.writestr(f"{table.title.lower()}.csv", as_csv.render(table))
        write_atomically(target, file.getvalue())
    elif (longest := max(len(table.rows) for table in tables)) > _MOST_ROWS_IN_A_SHEET:
        raise FleetgaugeError(f"{longest:,} rows don't fit a sheet; give --output a .zip file.")
    else:
        write_atomically(target, as_xlsx.render_tables(pack.supplier, tables))


def _tables(pack: SupplierPack) -> list[Table]:
    summary = [("Finding", _answer(pack)), *[("Warning", wording.SIMULATED)] * pack.simulated]
    summary += [*_facts(pack).items(), *(("Note", n) for n in pack.notes), ("Method", _METHOD)]
    records = {"Faults": pack.faults, "Returns": pack.returns, "Evidence": pack.evidence}
    return [Table("Summary", ("Supplier", pack.supplier), summary)] + [
        Table(
            title, [*rows[0]] if rows else ["None"], [[*map(cells.exact, r.values())] for r in rows]
        )
        for title, rows in records.items()
    ]
