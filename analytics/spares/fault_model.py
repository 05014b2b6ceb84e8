"""What a plan believes about faults: fitted to a history, or the stated defaults."""

import math
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal, Self

from fleetgauge.analytics.ranges import require_between
from fleetgauge.analytics.spares.bursts import burst_levels
from fleetgauge.analytics.spares.history import History, lengths
from fleetgauge.analytics.spares.mixtures import Mixture
from fleetgauge.analytics.spares.neighbours import domain_clustering, matched_to_shortfalls
from fleetgauge.analytics.spares.process import Process
from fleetgauge.warehouse import UsageError
from fleetgauge.warehouse.catalogues import Platform

Source = Literal["history", "defaults", "stated"]

# What Process.fit finds in StepFun's InfiniteHBD trace: 400 servers of 8 GPUs over 349 days.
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
    is_apart: bool = False
    """Whether the history's whole-domain outages are kept out of `nodes`."""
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
        return replace(self, nodes=self.nodes.with_repairs_times(factor), domains=domains)

    def independent(self) -> Self:
        domains = self.domains and self.domains.independent()
        return replace(self, nodes=self.nodes.independent(), domains=domains, clustering=0.0)

    def assuming(self, stated: Assumptions) -> Self:
        model, nodes, domains = self, self.nodes, self.domains
        if stated.mtbi_gpu_hours:
            nodes = nodes.with_rate_times(self.mtbi_gpu_hours / stated.mtbi_gpu_hours)
        if stated.repair_hours:
            nodes = nodes.with_repairs_times(stated.repair_hours / 24 / nodes.repair_days)
        if stated.mtbi_gpu_hours and stated.repair_hours:
            model, nodes = replace(model, source="stated"), replace(nodes, error=0.0)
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
        outages = (history.of_single_nodes() if self.is_apart else history).outages
        return replace(
            basis,
            clusters=history.clusters,
            observed_from=history.first_day,
            observed_to=history.first_day and history.first_day + timedelta(history.days),
            node_days=history.exposure(),
            outages=len(outages),
            open_outages=int(outages["is_open"].sum()),
            domain_outages=len(history.of_domains().outages) if self.is_apart else None,
            simulated=history.simulated,
        )


def fit_fleet(history: History) -> FaultModel | None:
    """For the fleet that the history is of. None where it has too few repairs."""
    history = history.with_own_outages()
    return _fitted(history, apart=not history.of_domains().outages.empty)


def fit_platform(history: History, platform: Platform) -> FaultModel | None:
    """For a fleet of any size on a platform. None where the history has too few repairs."""
    history = history.with_own_outages()
    if platform.tray_gpus == platform.domain_gpus:
        return _fitted(history, apart=False)
    domains = history.of_domains()
    # Racks of a few servers say nothing of an NVLink domain's switches.
    has_such_domains = 0 < platform.domain_gpus / 2 * domains.exposure() <= domains.exposure("gpus")
    model = _fitted(history, apart=has_such_domains)
    if model is None:
        return None
    if not has_such_domains:
        return replace(model, domains=DEFAULT_DOMAINS, domain_source="defaults")
    clustering, pair_share = domain_clustering(history.of_single_nodes())
    # Part of what looked like fleet-wide bursts was this, and must not count twice.
    model = replace(model, nodes=model.nodes.without_variance(pair_share * clustering))
    if clustering:
        trays = model.for_units_of(platform.tray_gpus)
        clustering = matched_to_shortfalls(clustering, history, trays, platform)
    return replace(model, clustering=clustering)


def default_model(platform: Platform | None = None) -> FaultModel:
    if platform is None or platform.tray_gpus == platform.domain_gpus:
        return FaultModel()
    return FaultModel(domains=DEFAULT_DOMAINS, domain_source="defaults")


def _fitted(history: History, *, apart: bool) -> FaultModel | None:
    """With `apart`, whole-domain faults have a process of their own."""
    nodes = Process.fit(history.of_single_nodes() if apart else history)
    if nodes is None:
        return None
    node_gpus = history.exposure("gpus") / history.exposure()
    model = FaultModel(nodes, node_gpus, "history", history=history, is_apart=apart)
    if not apart:
        return model
    domains = history.of_domains()
    return replace(model, domains=Process.fit(domains) or _rare(domains), domain_source="history")


def _rare(history: History) -> Process:
    """Half an outage of the default length is added, so that none seen does not mean never."""
    seen = lengths(history.outages)
    count, downtime = len(seen) + 0.5, seen.sum() + 0.5 * DEFAULT_DOMAINS.repair_days
    # Exponential repairs double the variance of a count.
    error = math.sqrt(math.log1p(2 / count))
    process = Process(count / history.exposure(), float(downtime / count), error)
    if len(seen) < 2:
        return process
    # The few may be one event, such as a pod that lost its cooling.
    return replace(process, levels=burst_levels(history, seen), fitted_to=(history, seen))
