"""Memory that meets a return criterion, is foretold to fail, or waits for a reset."""

from collections.abc import Iterator

from fleetgauge.analytics.actions.action import Proposal
from fleetgauge.analytics.hardware.memory import SIGNATURES, Finding, Part, flagged_parts
from fleetgauge.analytics.hardware.retirement import decisions
from fleetgauge.warehouse import Warehouse


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Proposal]:
    swap_hours = warehouse.workspace.settings().metrics.memory_swap_hours
    for part in flagged_parts(warehouse, cluster, decisions(warehouse)):
        if part.verdict == "watch":
            continue
        first = part.findings[0]
        yield Proposal(
            part.cluster,
            part.node,
            part.verdict,
            f"{'GPU' if part.memory == 'gpu' else 'host'} memory: {SIGNATURES[first.signature]}",
            tuple(_evidence(part, each) for each in part.findings),
            faults_avoided=_faults_avoided(first),
            is_urgent=part.verdict == "return",
            seen_at=first.last_at,
            hours_out=swap_hours if part.verdict == "retire" else None,
        )


def _faults_avoided(finding: Finding) -> float | None:
    """Jobs run on unharmed while a remapping is pending, so a reset has no gain to state."""
    if finding.verdict == "return":
        return 1
    if finding.precedents and finding.precedents_failed is not None:
        return finding.precedents_failed / finding.precedents
    return None


def _evidence(part: Part, finding: Finding) -> str:
    serial = f" (serial {part.serial})" if part.serial else ""
    line = (
        f"{part.part}{serial}: {SIGNATURES[finding.signature]}, last on {finding.last_at:%Y-%m-%d}"
    )
    if finding.verdict == "return":
        return f"{line}; NVIDIA's field diagnostic must confirm it"
    if finding.precedents:
        return f"{line}; {finding.precedents_failed} of {finding.precedents} such parts then failed"
    return line
