"""What a plan believes about faults: fitted to a history, or the stated defaults."""

import math
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Literal, Self

from fleetgauge.analytics.ranges import require_between
from fleetgauge.analytics.spares.history import History, lengths
from fleetgauge.analytics.spares.mixtures import Mixture
from fleetgauge.analytics.spares.process import Process
from fleetgauge.analytics.spares.regime import Finding
from fleetgauge.analytics.spares.scrapped import LostNode, Scrapped
from fleetgauge.analytics.spares.shared_outages import SharedOutages, SharedSummary
from fleetgauge.warehouse import UsageError
from fleetgauge.warehouse.workspace.catalogues import Platform

Source = Literal["history", "defaults", "stated"]

# Process.fit on all outages of StepFun's InfiniteHBD trace: 400 servers of 8 GPUs over 349 days.
DEFAULT_NODE_GPUS = 8
DEFAULT_NODES = Process(DEFAULT_NODE_GPUS * 24 / 44_988, 5.55, 0.227, Mixture.gamma(0.73))
# No rate for NVLink domains is published. This is the 35 network switch and cable interruptions in
# 54 days on 16,384 GPUs of arXiv:2407.21783, Table 5, per 72 GPUs. The rest is assumed.
DEFAULT_DOMAINS = Process(35 / (54 * 16_384) * 72, 1.0, 0.5)
DEFAULTS_NOTE = (
    "The plan uses defaults. Node faults, repairs and bursts are those of StepFun's InfiniteHBD "
    "trace (400 servers, 349 days): an MTBI of 44,988 GPU-hours, and 5.55 days to repair."
)
DOMAIN_DEFAULTS_NOTE = (
    "Whole-domain faults are an assumption: about one a year per domain, from Llama 3's network "
    "switch and cable faults, and a day to repair. Give yours with --domain-faults-per-year."
)
_MOSTLY_UP = 0.25


@dataclass(frozen=True)
class Assumptions:
    """Figures that take the place of the history's or the defaults'."""

    mtbi_gpu_hours: float | None = None
    repair_hours: float | None = None
    domain_faults_per_year: float | None = None
    domain_repair_hours: float | None = None
    independent: bool = False

    def __post_init__(self) -> None:
        require_between("--mtbi", self.mtbi_gpu_hours, 1, 10**12)
        require_between("--repair-hours", self.repair_hours, 0.01, 100_000)
        require_between("--domain-faults-per-year", self.domain_faults_per_year, 0, 1000)
        require_between("--domain-repair-hours", self.domain_repair_hours, 0.01, 100_000)


@dataclass(frozen=True)
class Basis:
    """What a plan rests on. The counts are None where no history was used."""

    source: Source
    domain_source: Source | None
    stated: tuple[str, ...]
    """The fields below that were given, and so come from neither source."""
    mtbi_gpu_hours: float
    repair_hours: float
    down_share: float
    down_share_low: float
    down_share_high: float
    burstiness: float
    """The standard deviation of the chance of being down, as a share of its mean."""
    domain_clustering: float
    domain_faults_per_year: float | None
    domain_repair_hours: float | None
    clusters: tuple[str, ...] = ()
    observed_from: date | None = None
    observed_to: date | None = None
    node_days: float | None = None
    outages: int | None = None
    open_outages: int | None = None
    domain_outages: int | None = None
    simulated: bool = False
    planned_from: date | None = None
    """The day from which the rate of node outages is measured."""
    findings: tuple[Finding, ...] = ()
    shared_outages: SharedSummary | None = None
    lost_nodes: tuple[LostNode, ...] = ()
    """Those that are still to replace."""
    lost_after_days: float | None = None
    lost_share_per_year: float | None = None


@dataclass(frozen=True)
class FaultModel:
    nodes: Process = DEFAULT_NODES
    node_gpus: float = DEFAULT_NODE_GPUS
    source: Source = "defaults"
    domains: Process | None = None
    domain_source: Source | None = None
    clustering: float = 0.0
    """The variance of a domain's own chance of a tray being down, over its mean squared."""
    history: History | None = None
    """Without its losses."""
    domain_history: History | None = None
    """The outages of single whole domains, where they are kept out of `nodes`."""
    shared: SharedOutages | None = None
    scrapped: Scrapped = field(default_factory=Scrapped)
    stated: tuple[str, ...] = ()
    simulated: bool = False
    notes: tuple[str, ...] = ()

    @property
    def mtbi_gpu_hours(self) -> float:
        return self.node_gpus * 24 / self.nodes.outages_per_day

    def for_units_of(self, gpus: float) -> Process:
        """A tray or a node fails in proportion to its GPUs."""
        return self.nodes.with_rate_times(gpus / self.node_gpus)

    def with_rate_times(self, factor: float) -> Self:
        return replace(self, nodes=self.nodes.with_rate_times(factor))

    def with_repairs_times(self, factor: float) -> Self:
        domains = self.domains and self.domains.with_repairs_times(factor)
        nodes = self.nodes.with_repairs_times(factor)
        shared = self.shared and self.shared.with_repairs_times(factor)
        return replace(self, nodes=nodes, domains=domains, shared=shared)

    def independent(self) -> Self:
        """The downtime of shared outages is kept, as if each node had failed by itself."""
        nodes, domains = self.nodes.independent(), self.domains and self.domains.independent()
        if self.shared:
            nodes = nodes.with_rate_times(1 + self.shared.down_share / nodes.down_share)
        return replace(self, nodes=nodes, domains=domains, shared=None, clustering=0.0)

    @property
    def blackout_share(self) -> float:
        return self.shared.blackout_share if self.shared else 0.0

    @property
    def findings(self) -> tuple[Finding, ...]:
        """The findings about the history, except those about a figure that the user gave."""
        given = {
            "mtbi_gpu_hours": "fault_rate",
            "repair_hours": "repair_time",
            "domain_faults_per_year": "domain_faults",
        }
        parts = [part for part in (self.nodes, self.domains, self.shared) if part]
        moot = {given.get(name) for name in self.stated}
        return tuple(each for part in parts for each in part.findings if each.figure not in moot)

    @property
    def measured(self) -> tuple[date, date] | None:
        """The period that the rate of node outages stands for, if it isn't the whole history."""
        kinds = {found.kind for found in self.findings if found.figure == "fault_rate"} - {"burst"}
        if not (kinds and self.history and (first := self.history.first_day)):
            return None
        end = int(self.history.days)
        since = self.nodes.since if kinds == {"step"} else end - 1
        return first + timedelta(since), first + timedelta(end)

    def assuming(self, stated: Assumptions) -> Self:
        model, nodes, domains = self, self.nodes, self.domains
        if stated.mtbi_gpu_hours:
            nodes = nodes.with_rate_times(self.mtbi_gpu_hours / stated.mtbi_gpu_hours)
        if stated.repair_hours:
            nodes = nodes.with_repairs_times(stated.repair_hours / 24 / nodes.repair_days)
        if stated.mtbi_gpu_hours and stated.repair_hours:
            model, nodes = replace(model, source="stated"), nodes.known_exactly()
        if stated.domain_faults_per_year is not None:
            repair_days = (domains or DEFAULT_DOMAINS).repair_days
            domains = Process(stated.domain_faults_per_year / 365.25, repair_days)
            model = replace(model, domain_source=self.domain_source or "defaults")
        if stated.domain_repair_hours:
            if domains is None:
                raise UsageError("--domain-repair-hours needs --domain-faults-per-year here.")
            factor = stated.domain_repair_hours / 24 / domains.repair_days
            domains = domains.with_repairs_times(factor)
        given = [name for name, value in vars(stated).items() if value is not None]
        model = replace(
            model,
            nodes=nodes,
            domains=domains,
            stated=tuple(n for n in given if n != "independent"),
        )
        return model.independent() if stated.independent else model

    def all_notes(self) -> list[str]:
        notes = list(self.notes)
        if self.source == "defaults":
            is_changed = bool({"mtbi_gpu_hours", "repair_hours"} & set(self.stated))
            notes.append(DEFAULTS_NOTE + " The figure you gave replaces its own." * is_changed)
        elif self.history is None and self.nodes.levels.variance:
            notes.append("Bursts are a default: those of StepFun's InfiniteHBD trace.")
        if self.nodes.down_share > _MOSTLY_UP and self.nodes.levels.variance:
            notes.append(
                f"Nodes are down {self.nodes.down_share:.0%} of the time. Bursts are modelled for "
                "fleets that are mostly up, so this plan is rough."
            )
        if doubtful := self.scrapped.doubtful:
            notes.append(
                f"{doubtful:,} of the open tickets are over a month old, and count as repairs, as "
                "some here take that long. If a node was scrapped, give its in_service_to."
            )
        if self.domain_source == "defaults" and "domain_faults_per_year" not in self.stated:
            notes.append(DOMAIN_DEFAULTS_NOTE)
        return notes

    def basis(self) -> Basis:
        share, spread = self.nodes.down_share, math.exp(1.96 * self.nodes.error)
        basis = Basis(
            source=self.source,
            domain_source=self.domain_source,
            stated=self.stated,
            simulated=self.simulated,
            mtbi_gpu_hours=self.mtbi_gpu_hours,
            repair_hours=self.nodes.repair_days * 24,
            down_share=share,
            down_share_low=share / spread,
            down_share_high=min(share * spread, 1),
            burstiness=math.sqrt(self.nodes.levels.variance),
            domain_clustering=self.clustering,
            domain_faults_per_year=self.domains.outages_per_day * 365.25 if self.domains else None,
            domain_repair_hours=self.domains.repair_days * 24 if self.domains else None,
        )
        if (history := self.history) is None:
            return basis
        outages, domains = history.outages, self.domain_history
        in_domains = int(domains.outages["struck"].sum()) if domains else 0
        return replace(
            basis,
            clusters=history.clusters,
            observed_from=history.first_day,
            observed_to=history.date(history.days),
            node_days=history.exposure(),
            outages=len(outages) - in_domains,
            open_outages=int((outages["is_open"] & (lengths(outages) > 0)).sum()),
            domain_outages=len(domains.outages) if domains else None,
            simulated=history.simulated,
            planned_from=history.date(self.nodes.since),
            findings=self.findings,
            shared_outages=self.shared.summary if self.shared else None,
            lost_nodes=self.scrapped.to_replace,
            lost_after_days=self.scrapped.after_days,
            lost_share_per_year=self.scrapped.per_node_day * 365.25,
        )


def default_model(platform: Platform | None = None) -> FaultModel:
    if platform is None or platform.tray_gpus == platform.domain_gpus:
        return FaultModel()
    return FaultModel(domains=DEFAULT_DOMAINS, domain_source="defaults")
