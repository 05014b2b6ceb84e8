"""What the rules could not look at, so that a short list doesn't pass for a healthy fleet."""

from fleetgauge.analytics.actions.standing import lagging_clusters
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

_UNSEEN = (
    ("fct_hardware_spells", "fault records with an inventory", "repeat offenders"),
    ("fct_log_coverage", "kernel logs", "GPUs that need a reset"),
    ("fct_telemetry_daily", "telemetry", "bad links and memory"),
    ("(from mart_link_health where state = 'healthy')", "days of NVLink counters", "bad links"),
    ("(from mart_job_pace where is_searched)", "step times of like jobs", "stragglers"),
    ("mart_throttling_daily", "clock-event reasons", "braked and overheating GPUs"),
)


@cached_per_build
def blind_spots(warehouse: Warehouse, cluster: str | None = None) -> list[str]:
    """A sentence for each cluster whose records are old, and each input that some cluster lacks."""
    outcome = "it gets no action" if cluster is None else "this list is as of then"
    sentences = [
        f"The records of {name} end on {last_day}, long before the newest, so {outcome}."
        for name, last_day in lagging_clusters(warehouse).items()
        if cluster in (None, name)
    ]
    for table, needed, missed in _UNSEEN:
        rows = warehouse.rows(
            f"select cluster from dim_clusters anti join {table} using (cluster) "
            "where cluster = coalesce(?::varchar, cluster) order by cluster",
            [cluster],
        )
        if names := ", ".join(row["cluster"] for row in rows):
            sentences.append(f"Without {needed} for {names}, {missed} can't be found there.")
    return sentences
