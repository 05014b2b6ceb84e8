"""Gathers one supplier's figures and rows for a period."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from math import ceil
from typing import Any, Literal

from fleetgauge.analytics.causes.attribution import class_owners
from fleetgauge.analytics.scope import Scope, has_simulated_files
from fleetgauge.analytics.supplier.redaction import Redactor
from fleetgauge.analytics.survival import Estimate, Score, Selection
from fleetgauge.analytics.survival.results import DAYS_PER_YEAR
from fleetgauge.warehouse import UsageError, Warehouse

Row = dict[str, Any]
Verdict = Literal["above", "below", "undecided"]
_FREE_TEXT = ("description", "reason", "outcome", "message", "file")
"""The columns in which a name could stand."""


@dataclass(frozen=True)
class FailureRate:
    """Failures ÷ unit-years in service. It can pass 1, since units are repaired."""

    units: int
    failures: int
    unit_years: float
    afr: Estimate
    observed_from: date
    observed_to: date
    against_others: Score | None = None
    """Its row of the scorecard for the same failures, where there is anyone to compare with."""


@dataclass(frozen=True)
class SupplierPack:
    supplier: str
    scope: Scope
    kind: str
    classes: list[str]
    simulated: bool
    rate: FailureRate | None
    contracted_afr: float | None
    verdict: Verdict | None
    """Where the whole interval lies against the contract."""
    interruptions: int
    gpu_hours_lost: float | None
    returns_by_outcome: dict[str, int]
    faults: list[Row]
    returns: list[Row]
    evidence: list[Row]
    notes: list[str]


def suppliers(warehouse: Warehouse, column: str | None = None) -> dict[str, str | None]:
    """Each supplier, with the inventory's column that names it, or None if only repairs do."""
    rows = warehouse.rows(
        """
        select min(name) as name, max(attribute) as attribute from (
            select value as name, attribute from dim_node_attributes
            where list_contains(?, attribute)
            union select supplier, null from fct_repairs where supplier is not null
        ) group by lower(name) order by 1
        """,
        [[column] if column else ["supplier", "manufacturer"]],
    )
    return {row["name"]: row["attribute"] for row in rows}


def supplier_pack(
    warehouse: Warehouse,
    supplier: str,
    scope: Scope | None = None,
    *,
    contracted_afr: float | None = None,
    kind: str = "nodes",
    classes: Sequence[str] = (),
    column: str | None = None,
) -> SupplierPack:
    """The pack, with the names of users and jobs removed from every row.

    Failures count if they are of `classes`: by default, those whose owner is the vendor.
    """
    from fleetgauge.analytics.survival.loading import column_name

    scope = scope or Scope()
    if kind not in ("nodes", "gpus", "parts"):
        raise UsageError(f"--units {kind} can't be put to a supplier; use nodes, gpus or parts.")
    if contracted_afr is not None and not 0 < contracted_afr <= 100:
        raise UsageError("--contracted-afr must be above 0% and at most 10,000%.")
    known = suppliers(warehouse, column and column_name(column))
    name = next((n for n in known if n.casefold() == supplier.strip().casefold()), None)
    if name is None:
        way_out = f"there is {', '.join(list(known)[:30])}" if known else _NO_SUPPLIERS
        raise UsageError(f"There is no supplier {supplier}; {way_out}.")
    classes = _classes(warehouse, classes)
    selection = Selection(kind, scope, classes=() if kind == "parts" else tuple(classes))
    rate, counted, notes = _rate(
        warehouse, selection, "supplier" if kind == "parts" else known[name], name
    )
    redact = Redactor.of(warehouse)

    def redacted(macro: str, *leading: object) -> list[Row]:
        parameters = [name, known[name], *leading, *scope.arguments]
        rows = warehouse.rows(f"from {macro}({', '.join('?' * len(parameters))})", parameters)
        return [row | {key: redact(row[key]) for key in _FREE_TEXT if row.get(key)} for row in rows]

    faults = redacted("supplier_faults", classes, counted)
    evidence = redacted("supplier_evidence", classes, counted)
    returns = redacted("supplier_returns")
    interruptions = sum(row["interruptions"] for row in faults)
    uncosted = interruptions - sum(row.pop("costed_interruptions") for row in faults)
    if uncosted:
        notes.append(f"The cost of {uncosted:,} of {interruptions:,} interruptions is not known.")
    is_cost_known = interruptions > uncosted or (rate is not None and not interruptions)
    lost = sum(row["gpu_hours_lost"] or 0.0 for row in faults)
    if not warehouse.rows("from fct_repairs limit 1"):
        notes.append("Returns are not known; ingest a `repairs` table.")
    if rate and kind == "parts":
        notes.append(
            "The rate counts parts taken out, whatever the class or the outcome of the return, and "
            "not the faults listed."
        )
    outcomes = Counter((row["outcome"] or "not recorded").lower() for row in returns)
    return SupplierPack(
        supplier=name,
        scope=scope,
        kind=kind,
        classes=list(classes),
        simulated=has_simulated_files(warehouse),
        rate=rate,
        contracted_afr=contracted_afr,
        verdict=_verdict(rate.afr, contracted_afr) if rate and contracted_afr else None,
        interruptions=interruptions,
        gpu_hours_lost=lost if is_cost_known else None,
        returns_by_outcome=dict(outcomes.most_common()),
        faults=faults,
        returns=returns,
        evidence=evidence,
        notes=notes,
    )


_NO_SUPPLIERS = "give the inventory a manufacturer or supplier column, or the repairs a supplier"


def _classes(warehouse: Warehouse, asked: Sequence[str]) -> list[str]:
    owners = class_owners(warehouse)
    chosen = sorted({name.casefold() for name in asked})
    if unknown := [name for name in chosen if name not in owners]:
        raise UsageError(f"There is no class {unknown[0]}; use {', '.join(sorted(owners))}.")
    chosen = chosen or sorted(name for name, owner in owners.items() if owner == "vendor")
    if not chosen:
        raise UsageError("No failure class is owned by the vendor; name some with --class.")
    return chosen


def _rate(
    warehouse: Warehouse, selection: Selection, column: str | None, name: str
) -> tuple[FailureRate | None, list[str], list[str]]:
    """The rate, the faults that it counts, and notes."""
    from fleetgauge.analytics.survival import loading
    from fleetgauge.analytics.survival import spells as frames
    from fleetgauge.analytics.survival.scoring import score
    from fleetgauge.analytics.survival.variance import annual_rate

    if column is None:
        note = (
            f"No node in the inventory is {name}'s, so there is no failure rate; try --units "
            "parts, or name the inventory's column with --column."
        )
        return None, [], [note]
    loaded = loading.load(warehouse, str(selection.kind), selection, [column])
    if loaded.spells.empty:
        return None, [], loaded.notes
    owners = loaded.column(column)
    is_own = owners.str.casefold() == name.casefold()
    spells = loaded.spells[is_own]
    if spells.empty:
        return None, [], [f"None of {name}'s {selection.kind} were watched in this period."]
    first = int((spells["born_day"] + spells["entry_days"]).min() + 1e-6)
    after = ceil((spells["born_day"] + spells["exit_days"]).max() - 1e-5)
    scores = score(loaded.spells, {column: owners.mask(is_own, name)})[column]
    rate = FailureRate(
        frames.count_units(spells),
        frames.count_failures(spells),
        frames.unit_days(spells) / DAYS_PER_YEAR,
        annual_rate(spells),
        datetime.fromtimestamp(first * 86400, UTC).date(),
        datetime.fromtimestamp(after * 86400, UTC).date(),
        against_others=next((s for s in scores if s.group == name and s.ratio), None),
    )
    return rate, spells["fault_id"][spells["failed"]].dropna().tolist(), []


def _verdict(afr: Estimate, contracted: float) -> Verdict:
    if afr.low > contracted:
        return "above"
    return "below" if afr.high <= contracted else "undecided"
