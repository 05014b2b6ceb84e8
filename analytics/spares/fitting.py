"""Sorts a history into losses, node outages, domain faults and wider outages, and fits each."""

import math
from dataclasses import dataclass, replace

import pandas as pd

from fleetgauge.analytics.spares.bursts import burst_levels
from fleetgauge.analytics.spares.fault_model import DEFAULT_DOMAINS, FaultModel
from fleetgauge.analytics.spares.history import NO_ID, Array, History, lengths
from fleetgauge.analytics.spares.neighbours import domain_clustering, matched_to_shortfalls
from fleetgauge.analytics.spares.process import Process, Sample
from fleetgauge.analytics.spares.scrapped import Scrapped, without_scrapped
from fleetgauge.analytics.spares.shared_outages import SharedOutages
from fleetgauge.warehouse.workspace.catalogues import Platform


@dataclass(frozen=True)
class Fleet:
    nodes: int
    gpus: int
    model: FaultModel


def fit_as_it_is(history: History) -> Fleet | None:
    """The nodes that are left when the history ends, and how they fail."""
    installed = history.at_end("nodes")
    if not installed or (model := fit_fleet(history)) is None:
        return None
    # Nodes that nothing watches are taken to fail as the others do.
    installed, gpus = (
        installed + history.unwatched[0],
        history.at_end("gpus") + history.unwatched[1],
    )
    left = max(installed - len(model.scrapped.to_replace), 1)
    return Fleet(left, round(gpus * left / installed), model)


def fit_fleet(history: History) -> FaultModel | None:
    """For the fleet that the history is of. None where it has too few repairs."""
    history, scrapped = _without_losses(history)
    outages, (lone, _) = history.outages, _by_width(history.of_domains())
    is_shared = (outages["event"] != NO_ID).to_numpy(bool)
    in_domain = history.takes_domain() & outages["event"].isin(lone.outages["event"]).to_numpy()
    wide = _node_spans(history, is_shared & ~in_domain)
    return _fitted(history, scrapped, ~is_shared, None if lone.outages.empty else lone, wide)


def fit_platform(history: History, platform: Platform) -> FaultModel | None:
    """For a fleet of any size on a platform. None where the history has too few repairs."""
    history, scrapped = _without_losses(history)
    domains, has_trays = history.of_domains(), platform.tray_gpus < platform.domain_gpus
    # Racks of a few servers say nothing of an NVLink domain's switches.
    if has_trays and 0 < platform.domain_gpus / 2 * domains.exposure() <= domains.exposure("gpus"):
        return _on_such_domains(history, scrapped, platform)
    # An incident smaller than a domain is a few trays down, which its standby trays may absorb.
    events = history.outages["event"]
    gpus = events.groupby(events).transform("size") * _node_gpus(history)
    is_wide = ((events != NO_ID) & (gpus > platform.domain_gpus / 2)).to_numpy(bool)
    model = _fitted(history, scrapped, ~is_wide, None, _node_spans(history, is_wide))
    if model is None or not has_trays:
        return model
    return replace(model, domains=DEFAULT_DOMAINS, domain_source="defaults")


def _on_such_domains(history: History, scrapped: Scrapped, platform: Platform) -> FaultModel | None:
    domains, is_own = history.of_domains(), ~history.takes_domain()
    lone, wide = _by_width(domains)
    wide = wide.assign(nodes=wide["struck"], gpus=domains.exposure("gpus") / domains.exposure())
    if (model := _fitted(history, scrapped, is_own, lone, wide)) is None:
        return None
    own = replace(history, outages=history.outages[is_own].assign(event=NO_ID))
    own = own.since(model.nodes.since)
    clustering, pair_share = domain_clustering(own)
    # Part of what looked like fleet-wide bursts was this, and must not count twice.
    model = replace(model, nodes=model.nodes.without_variance(pair_share * clustering))
    if clustering:
        trays = model.for_units_of(platform.tray_gpus)
        clustering = matched_to_shortfalls(clustering, own, trays, platform)
    return replace(model, clustering=clustering)


def _without_losses(history: History) -> tuple[History, Scrapped]:
    history, scrapped = without_scrapped(history)
    return history.with_own_outages(), scrapped


def _by_width(domains: History) -> tuple[History, pd.DataFrame]:
    """The domains that went down alone, and the rows of those that went with others."""
    is_wide = domains.outages["event"].duplicated(keep=False)
    return replace(domains, outages=domains.outages[~is_wide]), domains.outages[is_wide]


def _node_gpus(history: History) -> float:
    return history.exposure("gpus") / history.exposure()


def _node_spans(history: History, is_wide: Array) -> pd.DataFrame:
    """An outage also holds the nodes that were down already, which have no row for it."""
    share_up = 1 - lengths(history.outages[~is_wide]).sum() / history.exposure()
    return history.outages[is_wide].assign(nodes=1, gpus=_node_gpus(history) / max(share_up, 0.5))


def _fitted(
    history: History, scrapped: Scrapped, is_own: Array, lone: History | None, wide: pd.DataFrame
) -> FaultModel | None:
    if (nodes := Process.fit(replace(history, outages=history.outages[is_own]))) is None:
        return None
    model = FaultModel(
        nodes,
        _node_gpus(history),
        "history",
        history=history,
        shared=SharedOutages.fit(history, wide),
        scrapped=scrapped,
    )
    if lone is None:
        return model
    domains = Process.fit(lone) or _rare(lone)
    findings = [
        replace(f, figure="domain_faults") for f in domains.findings if f.figure == "fault_rate"
    ]
    domains = replace(domains, findings=tuple(findings))
    return replace(model, domains=domains, domain_source="history", domain_history=lone)


def _rare(history: History) -> Process:
    """Fits a history with few outages. Half a default outage is added, so the rate is never 0."""
    seen = lengths(history.outages)
    count, downtime = len(seen) + 0.5, seen.sum() + 0.5 * DEFAULT_DOMAINS.repair_days
    # Exponential repairs double the variance of a count.
    error = math.sqrt(math.log1p(2 / count))
    process = Process(count / history.exposure(), float(downtime / count), error)
    if len(seen) < 2:
        return process
    # The few may have one cause, such as a pod whose racks tripped one by one.
    return replace(process, levels=burst_levels(history, seen), fitted_to=Sample(history, seen))
