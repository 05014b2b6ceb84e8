"""A node that recent tests single out as slow, with no repair or good run since."""

from collections.abc import Iterator

from fleetgauge.analytics.actions.action import GAIN_DAYS, Proposal
from fleetgauge.warehouse import Warehouse


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Proposal]:
    for row in warehouse.rows("from slow_in_tests(?, ?)", [GAIN_DAYS, cluster]):
        yield Proposal(
            row["cluster"],
            row["node"],
            "reserve",
            "it is slower than its peers in tests",
            (
                f"{row['test']} was slow in {row['slow_runs']:,} of {row['runs']:,} runs, "
                f"lately at {row['suspect_ratio']:.0%} of its peers' speed",
            ),
            seen_at=row["last_run_at"],
            may_be_fabric=True,
        )
