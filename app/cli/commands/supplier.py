from pathlib import Path
from typing import Annotated

import typer

from fleetgauge.analytics.supplier import SupplierPack, supplier_pack
from fleetgauge.app.cli.commands._lifetimes import Classes, flat
from fleetgauge.app.cli.options import option
from fleetgauge.app.cli.request import Request
from fleetgauge.app.topics.survival import supplier as packs
from fleetgauge.warehouse import UsageError


def supplier(
    request: Request,
    name: Annotated[str, typer.Argument(help="As the inventory or the repairs spell it.")],
    contracted_afr: Annotated[
        str | None, option("RATE", "The annualised failure rate agreed, as 2% or 0.02.")
    ] = None,
    units: Annotated[str, option("KIND", "What the rate is per: nodes, gpus or parts.")] = "nodes",
    classes: Classes = None,
    column: Annotated[
        str | None, option("COLUMN", "The inventory's column that names it.", "--column")
    ] = None,
    file: Annotated[
        Path | None, option("FILE", "A .xlsx or .zip; by default in reports/.", "--output")
    ] = None,
) -> None:
    """Write a pack for a supplier: failure rate, serials, returns, lost GPU-hours and evidence.

    Example: fleetgauge supplier Acme --contracted-afr 20% --from 2026-01-01 --to 2026-04-01
    """
    if file and file.suffix.lower() not in packs.SUFFIXES:
        raise UsageError(f"--output {file} must end in {' or '.join(packs.SUFFIXES)}.")
    with request.open() as warehouse:
        pack = supplier_pack(
            warehouse,
            name,
            request.scope,
            contracted_afr=None if contracted_afr is None else _fraction(contracted_afr),
            kind=units,
            classes=classes or (),
            column=column,
        )
        file = file or warehouse.workspace.root / "reports" / packs.file_name(pack)
    packs.write_pack(pack, file)
    document = _document(pack) | {"file": file}
    request.answer(packs.blocks(pack, file), document, simulated=pack.simulated)


def _fraction(text: str) -> float:
    number = text.strip().removesuffix("%")
    try:
        value = float(number)
    except ValueError:
        raise UsageError(f"--contracted-afr {text} is no rate; write it as 2% or 0.02.") from None
    if number != text.strip():
        return value / 100
    if 1 <= value <= 10_000:
        raise UsageError(
            f"--contracted-afr {text} could be {value:g}% or {100 * value:g}%; add the % sign."
        )
    return value


def _document(pack: SupplierPack) -> dict[str, object]:
    figures = ("units", "failures", "unit_years", "observed_from", "observed_to")
    rows = {key: value for key, value in vars(pack).items() if key not in ("scope", "rate")}
    score = pack.rate.against_others if pack.rate else None
    return (
        flat("afr", pack.rate.afr if pack.rate else None)
        | {key: getattr(pack.rate, key, None) for key in figures}
        | flat("ratio", score.ratio if score else None)
        | {"ratio_verdict": score.verdict if score else "no_comparison"}
        | {"confounded_with": score and score.confounded_with}
        | rows
    )
