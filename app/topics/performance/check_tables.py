"""The tables of the `checks` topic."""

from collections.abc import Iterator
from functools import partial

from fleetgauge.analytics.performance.checks import Checks
from fleetgauge.analytics.performance.checks.benchmarks import BadRun, Benchmark, FlaggedNode
from fleetgauge.analytics.performance.checks.cover import STATES, Requirement
from fleetgauge.analytics.performance.checks.escapes import Escapes
from fleetgauge.analytics.performance.checks.probes import SlowLink
from fleetgauge.app.document.blocks import Table
from fleetgauge.app.document.cells import (
    Cell,
    Number,
    Phrase,
    estimate,
    number,
    percent,
    rate,
    when,
    whole,
)
from fleetgauge.app.wording import UNKNOWN, first_names

_MESSAGE_CHARACTERS = 110
_REST = "`fleetgauge performance checks --all` lists every one"
_names = partial(first_names, most=2)
_share = partial(percent, decimals=0)


def tables(found: Checks, limit: int | None) -> Iterator[Table]:
    """`found` holds only the first `limit` rows of each long list."""
    runs, probed, table = found.benchmarks, found.probes.by_verdict, partial(Table.of, rest=_REST)
    note = "Speed is that of its bad runs, or its P99, as a share of its peers'."
    if len(runs.nodes) == limit:
        note += f" These are the first {limit:,}; {_REST}."
    yield table("Nodes that tests point to", map(_node, runs.nodes), note=note)
    tests = (
        {"Cluster": t.cluster, "Nodes": _names(t.nodes), "Run": t.test, "Because": t.reason}
        for t in found.next_tests
    )
    yield table("What to test next", tests, row_count=found.tests_to_run)
    slow_links = probed.get("slow", 0) + probed.get("slow tail", 0)
    yield table("Slow links", map(_link, found.probes.links), row_count=slow_links)
    note = "Unknown: no pass on record, but the records are shorter than the interval."
    yield table("Nodes by their last check", map(_cover, found.cover.requirements), note=note)
    if found.escapes:
        note = (
            f"An escape is a node's own fault within {found.escapes[0].escape_hours:g} h of a "
            "pass. Later is the rate after that: where the two are alike, the escapes are mostly "
            "new faults that no check could have seen. Intervals are 95%."
        )
        yield table("Faults that escape each check", map(_escapes, found.escapes), note=note)
    yield table("Benchmarks", map(_benchmark, runs.tests), most_printed=limit)
    yield table("Failed and slow runs", map(_bad_run, runs.bad_runs), row_count=runs.bad_run_count)


def _node(each: FlaggedNode) -> dict[str, Cell]:
    return {
        "Cluster": each.cluster,
        "Node": each.node,
        "Verdict": each.verdict,
        "Test": each.test,
        "Level": each.level,
        "Slow runs": Phrase(each.slow_runs, f"{each.slow_runs:,} of {each.runs:,}"),
        "Failed": whole(each.failed_runs),
        "Speed": _share(each.p99_ratio if each.verdict == "slow tail" else each.suspect_ratio),
    }


def _link(link: SlowLink) -> dict[str, Cell]:
    parts = (("GPU", link.gpu), (link.kind or "link", link.link), ("channel", link.channel))
    name = " ".join(f"{word} {value}" for word, value in parts if value is not None)
    probe = ", ".join(filter(None, (link.probe, _size(link.size_bytes))))
    return {
        "Node": link.node,
        "Link": f"{name} ({probe})" if probe else name,
        "Verdict": link.verdict,
        "Median": _measure(link.median_value, link.unit),
        "Baseline": _measure(link.baseline, link.unit),
        "P99": _measure(link.p99, link.unit),
        "Peers' P99": _measure(link.baseline_p99, link.unit),
        "Samples": whole(link.samples),
        "Peers": whole(link.peers),
    }


def _cover(each: Requirement) -> dict[str, Cell]:
    return {
        "Cluster": each.cluster,
        "Check": each.requirement,
        "Every": number(each.due_days, "g", " d"),
        **{state.capitalize(): whole(getattr(each, state)) for state in STATES},
        "As of": when(each.as_of.date()),
    }


def _escapes(each: Escapes) -> dict[str, Cell]:
    later = rate(each.later_per_8k_per_day).text
    if each.later_faults is not None:
        later += f" ({each.later_faults:,} in {whole(each.later_gpu_hours).text} GPU-h)"
    return {
        "Cluster": each.cluster,
        "Test": each.test,
        "Level": each.level,
        "Node passes": whole(each.passes),
        "Caught": whole(each.caught),
        "Escaped": whole(each.escapes),
        "Share escaped": estimate(_share, each.escape_share, each.share_low, each.share_high),
        "GPU-hours": whole(None if each.escapes is None else each.gpu_hours),
        "Per 8K per day": estimate(rate, each.per_8k_per_day, each.per_8k_low, each.per_8k_high),
        "Later": Phrase(each.later_per_8k_per_day, later),
    }


def _benchmark(each: Benchmark) -> dict[str, Cell]:
    on = "1 node" if each.node_count == 1 else f"{whole(each.node_count).text} nodes"
    on += f", {each.ranks:,} ranks" if each.ranks else ""
    on += " in a domain" if each.fabric == "nvlink" else ""
    baseline = f"{_measure(each.baseline, each.unit).text} ({whole(each.peers).text} peers)"
    return {
        "Cluster": each.cluster,
        "Test": each.test,
        "On": on,
        "Size": _size(each.size_bytes),
        "Runs": whole(each.runs),
        "Failed": whole(each.failed),
        "Slow": whole(each.slow if each.judged else None),
        "Median": _measure(each.median_value, each.unit),
        "Baseline": baseline if each.judged else each.unjudged_because or "no result",
    }


def _bad_run(run: BadRun) -> dict[str, Cell]:
    result = " against ".join(_measure(x, run.unit).text for x in (run.value, run.baseline))
    if run.passed is False:
        result = f"failed: {run.message[:_MESSAGE_CHARACTERS]}" if run.message else "failed"
    nodes = _names((run.nodes or UNKNOWN).split(","))
    return {"Started": when(run.started_at), "Test": run.test, "Nodes": nodes, "Result": result}


def _measure(value: float | None, unit: str | None) -> Number:
    return number(value, ",.2f" if abs(value or 0) >= 1 else ".3g", f" {unit}" if unit else "")


def _size(size_bytes: int | None) -> str:
    if size_bytes is None:
        return ""
    power = min(max(size_bytes + size_bytes // 1000, 1).bit_length() - 1, 30) // 10
    return f"{size_bytes / 1024**power:.4g} {('B', 'KiB', 'MiB', 'GiB')[power]}"
