"""GPUs and hosts whose memory meets a return criterion, needs a reset, or gives warning."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

import pandas as pd

from fleetgauge.analytics.hardware import retirement
from fleetgauge.analytics.hardware.repairs import Proportion, proportion
from fleetgauge.analytics.hardware.retirement import Backtest
from fleetgauge.analytics.scope import Scope
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

Verdict = Literal["return", "retire", "reset", "watch"]
VERDICTS: tuple[Verdict, ...] = ("return", "retire", "reset", "watch")
SIGNATURES = {
    "remap_failed": "row remapping has failed",
    "sram_threshold": "SRAM errors are over the threshold",
    "retired_pages": "retired pages are at the limit",
    "remap_pending": "a memory repair waits for a reset",
    "unrepairable": "memory is marked unrepairable",
    "remap_failure_logged": "Xid 64 logged a failed remapping",
    "no_spare_rows": "a bank has no spare rows",
    "uncorrectable_recurring": "uncorrectable errors recur",
    "correctable_rising": "correctable errors are rising",
    "remapped_recurring": "rows are remapped again",
    "correctable_recurring": "correctable errors recur",
}
"""In order of gravity."""

_CURRENT = "from fct_memory_findings where is_current and cluster = coalesce(?::varchar, cluster)"


@dataclass(frozen=True)
class Finding:
    signature: str
    verdict: Verdict
    days: int
    last_at: datetime
    last_amount: float
    precedents: int | None
    """For a warning, those like it whose outcome was known when it was raised."""
    precedents_failed: int | None


@dataclass(frozen=True)
class Part:
    cluster: str
    node: str
    memory: str
    part: str
    slot: str | None
    serial: str | None
    verdict: Verdict
    findings: list[Finding]
    """The one behind the verdict comes first."""


@dataclass(frozen=True)
class SignatureRecord:
    memory: str
    signature: str
    warnings: int
    failed: Proportion


@dataclass(frozen=True)
class Coverage:
    """Nodes in service, and how many have any such telemetry. Of the rest it is unknown."""

    nodes: int
    with_return_criteria: int
    with_gpu_errors: int
    with_host_errors: int


@dataclass(frozen=True)
class Memory:
    parts: list[Part]
    """As of the newest records, whatever the period."""
    signatures: list[SignatureRecord]
    backtest: Backtest
    coverage: Coverage


@cached_per_build
def memory_health(warehouse: Warehouse, scope: Scope | None = None) -> Memory:
    """The parts to see to, what each signature has foretold, and what retiring would have saved."""
    scope = scope or Scope()
    settings = warehouse.workspace.settings().metrics
    decided = retirement.decisions(warehouse)
    faults = retirement.memory_faults(warehouse, scope)
    return Memory(
        flagged_parts(warehouse, scope.cluster, decided),
        _records(retirement.within(decided, scope)),
        retirement.backtest(
            decided, faults, scope, settings.memory_horizon_days, settings.memory_swap_hours
        ),
        Coverage(**warehouse.rows("from memory_coverage(?)", [scope.cluster])[0]),
    )


def flagged_parts(warehouse: Warehouse, cluster: str | None, decided: pd.DataFrame) -> list[Part]:
    warnings = {
        (row["cluster"], row["part"], row["signature"]): row
        for row in decided[decided["is_current"]].to_dict("records")
    }
    findings: dict[tuple[Any, ...], list[Finding]] = defaultdict(list)
    for row in warehouse.rows(_CURRENT, [cluster]):
        warning = warnings.get((row["cluster"], row["part"], row["signature"]), {})
        # A warning whose horizon has passed without a fault no longer predicts one.
        is_foretold = warning.get("retires") and row["outcome"] == "open"
        key = tuple(row[name] for name in ("cluster", "node", "memory", "part", "slot", "serial"))
        findings[key].append(
            Finding(
                row["signature"],
                ("retire" if is_foretold else "watch") if warning else row["kind"],
                row["days"],
                row["last_at"],
                row["last_amount"],
                warning.get("precedents"),
                warning.get("precedents_failed"),
            )
        )
    parts = []
    for (of_cluster, node, memory, part, slot, serial), found in findings.items():
        found.sort(key=_gravity)
        parts.append(Part(of_cluster, node, memory, part, slot, serial, found[0].verdict, found))
    return sorted(parts, key=lambda p: (_gravity(p.findings[0]), p.cluster, p.node, p.part))


def _gravity(finding: Finding) -> tuple[int, int]:
    return VERDICTS.index(finding.verdict), list(SIGNATURES).index(finding.signature)


def _records(warnings: pd.DataFrame) -> list[SignatureRecord]:
    return [
        SignatureRecord(
            str(memory),
            str(signature),
            len(alike),
            proportion(alike.loc[retirement.is_scored(alike), "outcome"] == "failed"),
        )
        for (memory, signature), alike in warnings.groupby(["memory", "signature"])
    ]
