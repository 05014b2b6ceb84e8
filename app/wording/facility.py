"""Swings of load, events of power and cooling, and failures by cooling, in words."""

from typing import TYPE_CHECKING

from fleetgauge.app import wording
from fleetgauge.app.wording import counted, rate, whole
from fleetgauge.app.wording.power import Section, moment, throttling_section
from fleetgauge.app.wording.table import Table

if TYPE_CHECKING:
    from fleetgauge.analytics.performance.cooling import CoolingRate, CoolingRates, FacilityEvents
    from fleetgauge.analytics.performance.power import Power
    from fleetgauge.analytics.performance.swings import Swing


def sections(found: "Power") -> list[Section]:
    return [
        throttling_section(found),
        _swings(found.swings),
        _events(found.events),
        _cooling(found.cooling),
    ]


def _kilo(watts: float) -> str:
    return rate(watts / 1000)


def _swings(swings: "list[Swing]") -> Section:
    title = "Swings of load"
    if not swings:
        return Section(
            title,
            "Swings of load are unknown: collect DCGM_FI_DEV_POWER_USAGE every minute or less.",
        )
    largest = swings[0]
    answer = (
        f"The largest swing of load was {_kilo(largest.swing_w)} kW, over "
        f"{counted(largest.gpus, 'GPU')} of {largest.name}, at {moment(largest.swing_at)} UTC."
        if largest.swing_w
        else "The sampled load never moved; check that the exporter's readings are fresh."
    )
    header = (
        *("Where", "Is a", "Cluster", "GPUs", "Hours", "Every s", "Peak kW", "Swing kW"),
        *("Up W/s", "Down W/s"),
    )
    rows: list[tuple[str, ...]] = [
        (
            *(each.name, each.level, each.cluster, f"{each.gpus:,}", whole(each.observed_hours)),
            *(f"{each.tick_s:,}", _kilo(each.peak_w), _kilo(each.swing_w)),
            *(whole(each.ramp_up_w_per_s), whole(each.ramp_down_w_per_s)),
        )
        for each in swings
    ]
    note = (
        f"Samples up to {max(each.tick_s for each in swings):,} s apart hide anything faster, so "
        "the true swings and ramps are at least these. They are of the sampled GPUs alone."
    )
    return Section(title, answer, [Table("swings of load", header, rows)], [note])


def _events(events: "FacilityEvents") -> Section:
    title, total = "Supplies, coolant and leaks", sum(each.events for each in events.by_kind)
    unseen = "With no BMC log, only listed faults are seen; ingest each node's Redfish event log."
    warnings = [] if events.has_bmc_logs else [unseen]
    if not total:
        return Section(title, "No event of power or cooling is on record.", warnings=warnings)
    stops = sum(each.interruptions for each in events.by_kind)
    answer = (
        f"{counted(total, 'event')} of power or cooling, behind {counted(stops, 'interruption')}."
    )
    kinds: list[tuple[str, ...]] = [
        (
            *(each.kind, f"{each.events:,}", f"{each.places:,}", f"{each.faults:,}"),
            f"{each.interruptions:,}",
            whole(each.gpu_hours_lost) if each.interruptions else "",
            moment(each.last_at),
        )
        for each in events.by_kind
    ]
    latest: list[tuple[str, ...]] = [
        (moment(each.occurred_at), each.kind, each.place, each.cluster, each.message or "")
        for each in events.latest
    ]
    header = ("Kind", "Events", "Places", "Faults", "Interruptions", "GPU-hours lost", "Last")
    tables = [
        Table("facility events by kind", header, kinds),
        Table("facility events", ("When", "Kind", "Where", "Cluster", "Wording"), latest),
    ]
    return Section(title, answer, tables, warnings=warnings)


def _cooling(rates: "CoolingRates") -> Section:
    title = "Failures by kind of cooling"
    if not rates.by_cooling:
        return Section(
            title,
            "Failures by kind of cooling are unknown: they need job or fault records, and an "
            "inventory with a column `cooling`.",
        )
    has_bases = len({each.basis for each in rates.by_cooling}) > 1
    each_kind = "; ".join(
        f"{each.cooling}{f' ({wording.BASES[each.basis]})' if has_bases else ''} "
        f"{rate(each.per_8k_per_day)} ({wording.rate_interval(each.per_8k_low, each.per_8k_high)})"
        for each in rates.by_cooling
    )
    warnings = []
    if rates.is_confounded:
        way_out = (
            "Compare the rows of one platform."
            if rates.within_platform
            else "No known platform has two kinds, so this data can't tell them apart."
        )
        warnings.append(
            f"Cooling is confounded with platform: a difference may be due to either. {way_out}"
        )
    if rates.unplaced_incidents:
        incidents = counted(rates.unplaced_incidents, "incident")
        warnings.append(f"The rates leave out {incidents} on nodes of unknown or mixed cooling.")
    header = (
        *("Cooling", "Platform", "Basis", "GPU-hours", "Incidents", "Of class cooling"),
        *("Per 8K per day", "95% interval"),
    )
    rows = [_rate_row(each) for each in (*rates.by_cooling, *rates.within_platform)]
    answer = f"Incidents per 8K GPUs per day, by cooling: {each_kind}."
    note = f"The intervals allow for bursts: {rates.burst_factor:g} times Poisson's variance."
    return Section(title, answer, [Table("failures by cooling", header, rows)], [note], warnings)


def _rate_row(each: "CoolingRate") -> tuple[str, ...]:
    return (
        *(each.cooling, each.platform or "all", each.basis or "", whole(each.gpu_hours)),
        *(f"{each.incidents:,}", f"{each.cooling_incidents:,}", rate(each.per_8k_per_day)),
        wording.rate_interval(each.per_8k_low, each.per_8k_high),
    )
