"""Swings of load, events of power and cooling, and failures by kind of cooling."""

from collections.abc import Iterator

from fleetgauge.analytics.performance import cooling
from fleetgauge.analytics.performance.swings import Swing
from fleetgauge.app.document.blocks import Block, Caveat, Chart, Heading, Paragraph, Table
from fleetgauge.app.document.cells import Cell, estimate, rate, span, when, whole
from fleetgauge.app.topics.performance import charts, short_table
from fleetgauge.app.wording import BASES, counted


def swings(found: list[Swing]) -> Iterator[Block]:
    yield Heading("Swings of load")
    if not found:
        yield Paragraph("They are unknown: collect DCGM_FI_DEV_POWER_USAGE every minute or less.")
        return
    largest = found[0]
    yield Paragraph(
        f"The largest swing of load was {rate(largest.swing_w / 1000).text} kW, over "
        f"{counted(largest.gpus, 'GPU')} of {largest.name}, at {when(largest.swing_at).text} UTC."
        if largest.swing_w
        else "The sampled load never moved; check that the exporter's readings are fresh."
    )
    yield short_table("swings of load", map(_swing, found))
    note = (
        f"Samples up to {max(each.tick_s for each in found):,} s apart hide anything faster, so "
        "the true swings and ramps are at least these. They are of the sampled GPUs alone."
    )
    yield Paragraph(note, "note")


def events(found: cooling.FacilityEvents) -> Iterator[Block]:
    yield Heading("Supplies, coolant and leaks")
    total = sum(each.events for each in found.by_kind)
    stops = sum(each.interruptions for each in found.by_kind)
    yield Paragraph(
        f"{counted(total, 'event')} of power or cooling, behind {counted(stops, 'interruption')}."
        if total
        else "No event of power or cooling is on record."
    )
    if not found.has_bmc_logs:
        yield Caveat(
            "With no BMC log, only listed faults are seen; ingest each node's Redfish event log."
        )
    yield short_table("facility events by kind", map(_kind, found.by_kind))
    yield short_table("facility events", map(_event, found.latest), row_count=total)


def failures_by_cooling(found: cooling.CoolingRates) -> Iterator[Block]:
    yield Heading("Failures by kind of cooling")
    if not found.by_cooling:
        needs = "job or fault records, and an inventory with a column `cooling`"
        yield Paragraph(f"They are unknown: they need {needs}.")
        return
    has_bases = len({each.basis for each in found.by_cooling}) > 1
    each_kind = "; ".join(
        f"{each.cooling}{f' ({BASES[each.basis]})' if has_bases else ''} "
        + estimate(rate, each.per_8k_per_day, each.per_8k_low, each.per_8k_high).text
        for each in found.by_cooling
    )
    yield Paragraph(f"Incidents per 8K GPUs per day, by cooling: {each_kind}.")
    if found.is_confounded:
        yield Caveat(
            "Cooling is confounded with platform: a difference may be due to either. "
            + (
                "Compare the rows of one platform."
                if found.within_platform
                else "No known platform has two kinds, so this data can't tell them apart."
            )
        )
    if found.unplaced_incidents:
        incidents = counted(found.unplaced_incidents, "incident")
        yield Caveat(f"The rates leave out {incidents} on nodes of unknown or mixed cooling.")
    rates = [*found.by_cooling, *found.within_platform]
    note = f"The intervals allow for bursts: {found.burst_factor:g} times Poisson's variance."
    yield Table.of("", map(_rate, rates), name="failures by cooling", note=note)
    if len(rates) > 1:
        yield Chart("", lambda: charts.rates_by_cooling(rates))


def _swing(each: Swing) -> dict[str, Cell]:
    return {
        "Where": each.name,
        "Is a": each.level,
        "Cluster": each.cluster,
        "GPUs": whole(each.gpus),
        "Hours": whole(each.observed_hours),
        "Every s": whole(each.tick_s),
        "Peak kW": rate(each.peak_w / 1000),
        "Swing kW": rate(each.swing_w / 1000),
        "Up W/s": whole(each.ramp_up_w_per_s),
        "Down W/s": whole(each.ramp_down_w_per_s),
    }


def _kind(each: cooling.EventKind) -> dict[str, Cell]:
    return {
        "Kind": each.kind,
        "Events": whole(each.events),
        "Places": whole(each.places),
        "Faults": whole(each.faults),
        "Interruptions": whole(each.interruptions),
        "GPU-hours lost": whole(each.gpu_hours_lost) if each.interruptions else "",
        "Last": when(each.last_at),
    }


def _event(each: cooling.FacilityEvent) -> dict[str, Cell]:
    return {
        "When": when(each.occurred_at),
        "Kind": each.kind,
        "Where": each.place,
        "Cluster": each.cluster,
        "Wording": each.message or "",
    }


def _rate(each: cooling.CoolingRate) -> dict[str, Cell]:
    return {
        "Cooling": each.cooling,
        "Platform": each.platform or "all",
        "Basis": each.basis or "",
        "GPU-hours": whole(each.gpu_hours),
        "Incidents": whole(each.incidents),
        "Of class cooling": whole(each.cooling_incidents),
        "Per 8K per day": rate(each.per_8k_per_day),
        "95% interval": span(rate, each.per_8k_low, each.per_8k_high),
    }
