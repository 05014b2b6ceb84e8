"""A supplier's pack in words, and as a workbook or a zip of CSV files."""

import io
import re
import tempfile
import zipfile
from datetime import timedelta
from pathlib import Path

from fleetgauge.analytics.supplier import SupplierPack
from fleetgauge.app import wording
from fleetgauge.app.wording.survival import NOUNS, ranged, verdict
from fleetgauge.warehouse import FleetgaugeError
from fleetgauge.warehouse.files.durable import move_atomically
from fleetgauge.warehouse.files.spreadsheet_text import write_csv

SUFFIXES = (".xlsx", ".zip")
Sheet = list[list[object]]

_MOST_ROWS = 1_048_576
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_VERDICTS = {"above": "above", "below": "within", "undecided": "too close to tell from"}
_METHOD = (
    "The rate is failures divided by years in service. A fault that stopped no work, struck a "
    "node that another fault had down, or took down several nodes of a rack at once is listed "
    "with in_rate false and left out of the rate. The 95% "
    "interval is Poisson's, widened for bursts. Times are UTC. The names of "
    "users and jobs are removed."
)


def answer(pack: SupplierPack) -> str:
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


def facts(pack: SupplierPack) -> list[tuple[str, str]]:
    found, noun = [], NOUNS[pack.kind]
    if rate := pack.rate:
        last_day = rate.observed_to - timedelta(days=1)
        failures = f"{rate.failures:,} in the rate"
        if pack.contracted_afr:
            failures += (
                f"; the contract allows {wording.whole(pack.contracted_afr * rate.unit_years)}"
            )
        found += [
            ("Observed", f"{rate.observed_from} through {last_day} UTC"),
            (
                "Exposure",
                f"{wording.counted(rate.units, noun)}, {rate.unit_years:,.1f} {noun}-years",
            ),
            ("Failures", failures),
        ]
        if score := rate.against_others:
            ratio = (
                f"{ranged(score.ratio)} times their rate, on the same dates and at the same ages"
            )
            found.append(("Against others", f"{ratio}: {verdict(score)}"))
    lost = f"{wording.whole(pack.gpu_hours_lost)}, in "
    outcomes = ", ".join(f"{name} {count:,}" for name, count in pack.returns_by_outcome.items())
    return [
        *found,
        ("Classes", ", ".join(pack.classes)),
        ("Faults listed", f"{len(pack.faults):,}"),
        ("GPU-hours lost", lost + wording.counted(pack.interruptions, "interruption")),
        ("Returns", f"{len(pack.returns):,}: {outcomes}" if outcomes else "none on record"),
        ("Evidence", wording.counted(len(pack.evidence), "line")),
    ]


def file_name(pack: SupplierPack) -> str:
    scope = pack.scope
    parts = ("supplier", pack.supplier, pack.kind, scope.cluster)
    words = [re.sub(r"\W+", "-", part).strip("-")[:40] for part in parts if part]
    words += [f"{n}-{day}" for n, day in (("from", scope.from_day), ("to", scope.to_day)) if day]
    return "-".join(words) + SUFFIXES[0]


def write_pack(pack: SupplierPack, target: Path) -> None:
    """Write all of it or, on failure, leave `target` as it was."""
    summary: Sheet = [["Supplier", pack.supplier], ["Finding", answer(pack)]]
    summary += [["Warning", wording.SIMULATED]] if pack.simulated else []
    summary += [[*fact] for fact in (*facts(pack), *(("Note", note) for note in pack.notes))]
    sheets: dict[str, Sheet] = {"summary": [*summary, ["Method", _METHOD]]}
    for name in ("faults", "returns", "evidence"):
        rows = getattr(pack, name)
        sheets[name] = [[*rows[0]], *([*row.values()] for row in rows)] if rows else [["None"]]
    with tempfile.TemporaryDirectory() as folder:
        draft = Path(folder) / "pack"
        (_write_zip if target.suffix.lower() == ".zip" else _write_workbook)(sheets, draft)
        move_atomically(draft, target)


def _write_zip(sheets: dict[str, Sheet], path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, (header, *rows) in sheets.items():
            file = archive.open(f"{name}.csv", "w", force_zip64=True)
            with io.TextIOWrapper(file, "utf-8-sig", newline="") as stream:
                write_csv(stream, [str(cell) for cell in header], rows)


def _write_workbook(sheets: dict[str, Sheet], path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    if (longest := max(map(len, sheets.values()))) > _MOST_ROWS:
        raise FleetgaugeError(f"{longest:,} rows don't fit a sheet; give --output a .zip file.")
    workbook, bold = Workbook(write_only=True), Font(bold=True)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name.capitalize())
        sheet.freeze_panes = "A2"
        for number, column in enumerate(zip(*rows[:200], strict=True), start=1):
            width = min(max(len(str(value)) for value in column) + 2, 120)
            sheet.column_dimensions[get_column_letter(number)].width = width
        for number, row in enumerate(rows):
            cells = list(row)
            for position, value in enumerate(row):
                if isinstance(value, str):
                    cells[position] = cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("\ufffd", value))
                    # openpyxl would store text that starts with = as a formula.
                    cell.data_type = "s"
                    if not number:
                        cell.font = bold
            sheet.append(cells)
    workbook.save(path)
