"""A node that the failed tests of several different sets of nodes have in common."""

from collections.abc import Iterator

from fleetgauge.analytics.actions.action import Proposal
from fleetgauge.warehouse import Warehouse

_SINGLED_OUT = """
    from mart_node_benchmarks
    where verdict = 'failing' and node_count > 1 and cluster = coalesce(?::varchar, cluster)
    order by cluster, node, test, level, fabric
"""


def propose(warehouse: Warehouse, cluster: str | None) -> Iterator[Proposal]:
    for row in warehouse.rows(_SINGLED_OUT, [cluster]):
        yield Proposal(
            row["cluster"],
            row["node"],
            "drain",
            "tests with several different nodes single it out",
            (
                f"{row['test']} failed or was slow on {row['suspect_sets']} sets of nodes that "
                f"share it, since {row['suspect_since']:%Y-%m-%d}",
            ),
            faults_avoided=1,
            is_urgent=True,
            seen_at=row["last_run_at"],
            may_be_fabric=True,
        )
