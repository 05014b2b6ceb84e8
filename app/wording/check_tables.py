"""The tables of `performance checks`, for the command and the page alike."""

from fleetgauge.analytics.performance.checks import Checks
from fleetgauge.analytics.performance.checks.benchmarks import BadRun, Benchmark
from fleetgauge.analytics.performance.checks.cover import STATES
from fleetgauge.analytics.performance.checks.escapes import Escapes
from fleetgauge.analytics.performance.checks.probes import SlowLink
from fleetgauge.app.wording import UNKNOWN, percent, rate, whole
from fleetgauge.app.wording.table import Table

_NAMES_SHOWN = 2
_MESSAGE_CHARACTERS = 110


def tables(found: Checks, limit: int | None) -> list[Table]:
    """Those that have rows. `limit` is the one that `found` was loaded with."""
    every = [
        _nodes(found, limit),
        _next_tests(found),
        _links(found),
        _cover(found),
        _escapes(found),
        _benchmarks(found, limit),
        _bad_runs(found),
    ]
    return [table for table in every if table.rows]


def _nodes(found: Checks, limit: int | None) -> Table:
    rows: list[tuple[str, ...]] = [
        (
            *(n.cluster, n.node, n.verdict, n.test, n.level),
            f"{n.slow_runs:,} of {n.runs:,}",
            f"{n.failed_runs:,}",
            _share(n.p99_ratio if n.verdict == "slow tail" else n.suspect_ratio),
        )
        for n in found.benchmarks.nodes
    ]
    return Table(
        "Nodes that tests point to",
        ("Cluster", "Node", "Verdict", "Test", "Level", "Slow runs", "Failed", "Speed"),
        rows,
        len(rows) == limit,
        "Speed is that of its bad runs, or its P99, as a share of its peers'.",
    )


def _next_tests(found: Checks) -> Table:
    return Table(
        "What to test next",
        ("Cluster", "Nodes", "Run", "Because"),
        [(each.cluster, _names(each.nodes), each.test, each.reason) for each in found.next_tests],
        found.tests_to_run > len(found.next_tests),
    )


def _links(found: Checks) -> Table:
    count = found.probes.by_verdict
    return Table(
        "Slow links",
        ("Node", "Link", "Verdict", "Median", "Baseline", "P99", "Peers' P99", "Samples", "Peers"),
        [_link(link) for link in found.probes.links],
        count.get("slow", 0) + count.get("slow tail", 0) > len(found.probes.links),
    )


def _link(link: SlowLink) -> tuple[str, ...]:
    parts = (("GPU", link.gpu), (link.kind or "link", link.link), ("channel", link.channel))
    name = " ".join(f"{word} {value}" for word, value in parts if value is not None)
    probe = ", ".join(filter(None, (link.probe, _size(link.size_bytes))))
    figures = (link.median_value, link.baseline, link.p99, link.baseline_p99)
    return (
        *(link.node, f"{name} ({probe})" if probe else name, link.verdict),
        *(_measure(figure, link.unit) for figure in figures),
        *(f"{link.samples:,}", f"{link.peers:,}"),
    )


def _cover(found: Checks) -> Table:
    return Table(
        "Nodes by their last check",
        ("Cluster", "Check", "Every", *map(str.capitalize, STATES), "As of"),
        [
            (
                *(each.cluster, each.requirement, f"{each.due_days:g} d"),
                *(f"{getattr(each, state):,}" for state in STATES),
                f"{each.as_of:%Y-%m-%d}",
            )
            for each in found.cover.requirements
        ],
        note="Unknown: no pass on record, but the records are shorter than the interval.",
    )


def _escapes(found: Checks) -> Table:
    hours = found.escapes[0].escape_hours if found.escapes else 0
    return Table(
        "Faults that escape each check",
        (
            *("Cluster", "Test", "Level", "Node passes", "Caught", "Escaped", "Share escaped"),
            *("GPU-hours", "Per 8K per day", "Later"),
        ),
        [_escape(each) for each in found.escapes],
        note=f"An escape is a node's own fault within {hours:g} h of a pass. Later is "
        "the rate after that: where the two are alike, the escapes are mostly new faults that no "
        "check could have seen. Intervals are 95%.",
    )


def _escape(e: Escapes) -> tuple[str, ...]:
    share = f"{_share(e.escape_share)} ({_share(e.share_low)} to {_share(e.share_high)})"
    per_8k = f"{rate(e.per_8k_per_day)} ({rate(e.per_8k_low)} to {rate(e.per_8k_high)})"
    later = f"{whole(e.later_faults)} in {whole(e.later_gpu_hours)} GPU-h"
    later = f"{rate(e.later_per_8k_per_day)} ({later})"
    return (
        *(e.cluster, e.test, e.level, f"{e.passes:,}", f"{e.caught:,}", whole(e.escapes)),
        UNKNOWN if e.escape_share is None else share,
        UNKNOWN if e.escapes is None else whole(e.gpu_hours),
        UNKNOWN if e.escapes is None else per_8k,
        UNKNOWN if e.later_faults is None else later,
    )


def _benchmarks(found: Checks, limit: int | None) -> Table:
    tests = found.benchmarks.tests
    return Table(
        "Benchmarks",
        ("Cluster", "Test", "On", "Size", "Runs", "Failed", "Slow", "Median", "Baseline"),
        [_benchmark(each) for each in tests[:limit]],
        len(tests) > len(tests[:limit]),
    )


def _benchmark(b: Benchmark) -> tuple[str, ...]:
    on = "1 node" if b.node_count == 1 else f"{whole(b.node_count)} nodes"
    on += f", {b.ranks:,} ranks" if b.ranks else ""
    on += " in a domain" if b.fabric == "nvlink" else ""
    baseline = f"{_measure(b.baseline, b.unit)} ({whole(b.peers)} peers)"
    return (
        *(b.cluster, b.test, on, _size(b.size_bytes), f"{b.runs:,}", f"{b.failed:,}"),
        f"{b.slow:,}" if b.judged else UNKNOWN,
        _measure(b.median_value, b.unit),
        baseline if b.judged else b.unjudged_because or "no result",
    )


def _bad_runs(found: Checks) -> Table:
    runs = found.benchmarks.bad_runs
    return Table(
        "Failed and slow runs",
        ("Started", "Test", "Nodes", "Result"),
        [
            (
                f"{r.started_at:%Y-%m-%d %H:%M}",
                r.test,
                _names((r.nodes or UNKNOWN).split(",")),
                _result(r),
            )
            for r in runs
        ],
        found.benchmarks.bad_run_count > len(runs),
    )


def _result(run: BadRun) -> str:
    if run.passed is False:
        return f"failed: {run.message[:_MESSAGE_CHARACTERS]}" if run.message else "failed"
    return f"{_measure(run.value, run.unit)} against {_measure(run.baseline, run.unit)}"


def _names(nodes: list[str]) -> str:
    more = len(nodes) - _NAMES_SHOWN
    return ", ".join(nodes[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def _share(share: float | None) -> str:
    return percent(share, 0)


def _measure(value: float | None, unit: str | None) -> str:
    if value is None:
        return UNKNOWN
    number = f"{value:,.2f}" if abs(value) >= 1 else f"{value:.3g}"
    return f"{number} {unit}" if unit else number


def _size(size_bytes: int | None) -> str:
    if size_bytes is None:
        return ""
    power = min(max(size_bytes + size_bytes // 1000, 1).bit_length() - 1, 30) // 10
    return f"{size_bytes / 1024**power:.4g} {('B', 'KiB', 'MiB', 'GiB')[power]}"
