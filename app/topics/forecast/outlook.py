"""What goodput will a job of this size have, and what would raise it?"""

from fleetgauge.analytics.forecast import Forecast, Input, Scenario
from fleetgauge.analytics.forecast.inputs import OPTIONS
from fleetgauge.app import wording
from fleetgauge.app.document import cells
from fleetgauge.app.document.blocks import Block, Caveat, Paragraph, Rows, Table, Verdict

# Each input's name, and what one measurement of it is.
_INPUTS = {
    "incident_gpu_hours": ("GPU-hours per incident", "incident"),
    "shared_per_day": ("Shared incidents a day", "incident"),
    "interval_s": ("Checkpoint interval", "interval"),
    "save_s": ("Save, blocking", "save"),
    "background_s": ("Save, in background", "save"),
    "detect_s": ("Detection", "interruption"),
    "wait_s": ("Wait for nodes", "interruption"),
    "restart_s": ("Start-up and restore", "start"),
    "async_save_s": ("If async: blocking", None),
    "fast_detect_s": ("If faster: detection", None),
    "replicas": ("If by replica: replicas", None),
    "replica_pause_s": ("If by replica: pause", None),
}
_SCENARIOS = {
    "current": "As it is",
    "best_interval": "Best interval",
    "async_saves": "Asynchronous saves",
    "faster_detection": "Faster detection",
    "replica_recovery": "Replica recovery",
    "combined": "All three",
}


def blocks(found: Forecast) -> list[Block]:
    scenarios = ({"With": _SCENARIOS[s.name], **_figures(found, s)} for s in found.scenarios)
    inputs: Rows = (
        {
            "Input": _INPUTS[name][0],
            "Value": _value(name, given.value),
            "Source": _source(found, name, given),
        }
        for name, given in found.inputs.items()
    )
    return [
        Verdict(_answer(found)),
        Paragraph(_context(found)),
        Table.of("", scenarios),
        Table.of("", (_figures(found, each) for each in found.by_interval)),
        Table.of("", inputs),
        *map(Caveat.of, found.notes),
    ]


def _answer(found: Forecast) -> str:
    current, best = found.scenarios[:2]
    limits = _limits(current)
    within = f" (95%: {limits.text})" if limits and not found.is_lower_bound else ""
    return (
        f"At {found.gpus:,} GPUs, expect a goodput of {_goodput(found, current).text}{within}, "
        f"saving every {_duration(current.interval_s).text}. Saving every "
        f"{_duration(best.interval_s).text} is best, and gives {_goodput(found, best).text}."
    )


def _context(found: Forecast) -> str:
    rate = f"{'at most ' if found.is_lower_bound else ''}{wording.rate(found.incidents_per_day)}"
    text = f"The job meets {rate} incidents a day."
    if shared := found.inputs["shared_per_day"].value:
        text += f" Of those, {wording.rate(shared)} are shared and don't grow with its size."
    return f"{text} The target is {wording.percent(found.target, 0)}."


def _figures(found: Forecast, scenario: Scenario) -> dict[str, cells.Cell]:
    return {
        "Save every": _duration(scenario.interval_s),
        "Goodput": _goodput(found, scenario),
        "95% interval": _limits(scenario) or "",
        # Adding 0 turns -0.0 into 0.0.
        "Gain, points": cells.number(round(scenario.gain * 100, 1) + 0, ".1f"),
    }


def _goodput(found: Forecast, scenario: Scenario) -> cells.Number | cells.Phrase:
    if found.is_lower_bound:
        return cells.Phrase(scenario.low, f"at least {wording.percent(scenario.low, 1)}")
    return cells.percent(scenario.goodput, 1)


def _limits(scenario: Scenario) -> cells.Span | None:
    if scenario.low is None or scenario.high is None:
        return None
    return cells.Span(cells.percent(scenario.low, 1), cells.percent(scenario.high, 1))


def _source(found: Forecast, name: str, given: Input) -> str:
    option = OPTIONS["interval_minutes" if name == "interval_s" else name][0]
    if given.count is None:
        return f"given by {option}" if given.source == "option" else f"default; set {option}"
    text = f"measured on {wording.counted(given.count, _INPUTS[name][1] or '')}"
    if name == "incident_gpu_hours":
        text += f" in {wording.whole(found.gpu_hours)} GPU-hours {wording.BASES[found.basis]}"
    if given.source == "bound":
        return f"the lower 95% limit, {text}"
    if given.low is not None and given.high is not None:
        text += f" (95%: {_value(name, given.low).text} to {_value(name, given.high).text})"
    return text


def _value(name: str, value: float) -> cells.Number:
    if name == "shared_per_day":
        return cells.rate(value)
    return _duration(value) if name.endswith("_s") else cells.whole(value)


def _duration(seconds: float) -> cells.Number:
    text = f"{seconds / 60:.3g} min" if seconds <= 4 * 3600 else f"{seconds / 3600:,.1f} h"
    return cells.Number(seconds, f"{seconds:.3g} s" if seconds < 120 else text, unit="s")
