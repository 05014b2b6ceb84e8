"""A node that recent tests single out as slow, with no repair or good run since."""

from collections.abc import Iterator

from fleetgauge.analytics.actions.action import GAIN_DAYS, Proposal
from fleetgauge.warehouse import Warehouse

# One slow run is too little to take a node out on. Where its jobs were slow too, they say what it
# costs, and the rule for stragglers speaks.
_SLOW = f"""
    select benchmarks.*
    from mart_node_benchmarks as benchmarks left join dim_clusters using (cluster)
    where verdict = 'slow' and slow_runs >= 2 and cluster = coalesce(?::varchar, cluster)
        and coalesce(last_run_at::date >= observed_to::date - {GAIN_DAYS}, true)
        and not exists (
            from fct_stragglers as spells
            where spells.cluster = benchmarks.cluster and spells.node = benchmarks.node
                and suspects = 1 and ended_at is null
                and last_slow_at::date >= observed_to::date - {GAIN_DAYS}
        )
    order by cluster, node, test, level, fabric
"""


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Proposal]:
    for row in warehouse.rows(_SLOW, [cluster]):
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
