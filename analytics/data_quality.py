"""What is wrong with the data, and which questions it can answer."""

from dataclasses import dataclass
from datetime import date

from fleetgauge.analytics.rates.reliability import UnknownBecause, Verdict
from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import in_scope, platform_parameters, stop_on_platform
from fleetgauge.warehouse import Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

# These say that an input is missing or that rows were rejected. No stored row is wrong.
_ADVICE = ("no_fault_records", "no_exposure", "rejected_rows")

_QUESTIONS = (
    (
        "How often are jobs interrupted?",
        "from dim_clusters where basis = 'allocated'",
        "job records with their GPUs: `fleetgauge pull slurm`, or a jobs table",
    ),
    (
        "How often do nodes fail, and how available are they?",
        "from dim_clusters where has_availability",
        "`scontrol show node -o` and `sacctmgr -P show event`, or an inventory and a faults table",
    ),
    (
        "What causes the interruptions?",
        "from fct_interruptions where failure_class != 'unattributed'",
        "`sacctmgr -P show event` and each node's kernel log, or a faults table",
    ),
    (
        "What is the goodput, and what do interruptions cost?",
        "from fct_goodput",
        "job records with their GPUs for an estimate, or training logs",
    ),
    (
        "How much time do saves, slow steps and lost work really take?",
        "from fct_goodput where method = 'measured'",
        "the jobs' training logs, or a training_events table",
    ),
    (
        "What is the throughput per GPU?",
        "from fct_attempt_throughput where coalesce(tokens_per_gpu_s, tflops_per_gpu) is not null",
        "training logs that give tokens or TFLOP/s, or step times and a training_setups table",
    ),
    (
        "What is the MFU?",
        "from fct_attempt_throughput where mfu is not null",
        "each job's TFLOP/s, precision and platform, and that platform's row in dim_peaks",
    ),
    (
        "Which links of the backend network flap?",
        "from fct_network_flaps",
        "a link_events table, or kernel logs",
    ),
    (
        "Which platform, rack or building is worse?",
        "from dim_nodes where coalesce(platform, domain, rack, building) is not null",
        "an inventory table with those columns, or topology.conf",
    ),
    (
        "Which GPUs log errors?",
        "from dim_sources where format in ('kernel-log', 'journal-json')",
        "each node's kernel log: `journalctl _TRANSPORT=kernel -o short-iso`",
    ),
    (
        "How are links, memory, power and heat doing?",
        "from fct_telemetry_daily",
        "DCGM: `fleetgauge pull prometheus URL`, or `nvidia-smi -q -x` from each node",
    ),
    (
        "How much time goes to power caps, power brakes and heat?",
        "from mart_throttling_daily where observed_s > 0",
        "DCGM's CLOCKS_EVENT_REASONS, POWER_VIOLATION and THERMAL_VIOLATION, or `nvidia-smi -q -x` "
        "from each node daily",
    ),
    (
        "How hard does the load of a rack swing?",
        "from mart_power_swings_daily where level = 'rack'",
        "DCGM's POWER_USAGE every minute or less, and an inventory with racks",
    ),
    (
        "Which supplies, pumps and leak detectors raise alarms?",
        "from fct_bmc_events",
        "each node's Redfish event log",
    ),
    (
        "Does the kind of cooling change the failure rate?",
        "select basis from node_cooling() inner join dim_clusters using (cluster) "
        "where basis is not null group by basis having count(distinct cooling) > 1",
        "job or fault records, and an inventory with two kinds in a column `cooling`",
    ),
    (
        "Which GPU, by serial, was where?",
        "from dim_gpus where serial is not null",
        "`nvidia-smi -q -x` from each node",
    ),
    (
        "Which firmware ran when?",
        "from fct_firmware_history",
        "`nvidia-smi -q -x` from each node, or a firmware table",
    ),
    (
        "Which nodes are slower than their peers in tests?",
        "from fct_check_nodes where verdict in ('slow', 'normal')",
        "nccl-tests output, or a validations table with values, of one test on enough nodes",
    ),
    (
        "Which links are slower than their peers?",
        "from mart_link_probes where baseline is not null",
        "a link_probes table, with enough links of one kind",
    ),
    (
        "Which nodes are due for a check?",
        "from mart_check_cover",
        "a validations table, or `dcgmi diag -j` from each node",
    ),
    (
        "How many faults escape each check?",
        "from fct_check_outcomes where gpu_hours > 0",
        "a validations table, with an inventory and fault records of the same days",
    ),
    ("What was repaired?", "from fct_repairs", "a repairs table"),
)

# A condition on fct_attribution_gaps, what is missing, and what to do. Ties go to the earlier.
_REMEDIES = (
    ("lacks_nodes", "list of nodes", "Export NodeList with sacct, or add the column nodes."),
    ("lacks_fault_list", "node events", "Ingest `sacctmgr -P show event`, or a faults table."),
    ("lacks_kernel_log", "kernel log", "Ingest each node's `journalctl _TRANSPORT=kernel`."),
    (
        "lacks_bmc_log and kind = 'unattributed'",
        "BMC log",
        "Ingest each node's Redfish event log, which outlives a loss of power.",
    ),
    (
        "lacks_training_log and kind != 'unattributed'",
        "training log",
        "Ingest the jobs' stdout and stderr, which show when a hang began.",
    ),
    (
        "lower(cause) not like '%not responding%'",
        "known phrase in its reason",
        "Add the wording in fct_attribution_gaps.cause to catalogues/causes.csv.",
    ),
)


@dataclass(frozen=True)
class Finding:
    cluster: str | None
    note: str
    occurrences: int
    message: str
    affects_figures: bool
    fails_check: bool
    first_day: date | None = None
    last_day: date | None = None
    """Of the days that it concerns. None where it concerns all."""


@dataclass(frozen=True)
class Trust:
    """The verdict that `status` gives a cluster over all its records."""

    cluster: str
    watched_share: float | None
    verdict: Verdict
    unknown_because: UnknownBecause | None


@dataclass(frozen=True)
class Question:
    question: str
    answerable: bool
    needs: str
    """What to export for it."""


@dataclass(frozen=True)
class Remedy:
    """A missing input, and at most how many stops it could explain."""

    missing: str
    unattributed: int
    unexplained: int
    advice: str


@dataclass(frozen=True)
class AttributionGaps:
    interruptions: int
    unattributed: int
    share: float | None
    unexplained: int
    """Failed attempts and rollbacks with no evidence either way. They are no interruptions."""
    remedies: list[Remedy]
    """The most useful first. A stop can lack several inputs."""


@cached_per_build
def attribution_gaps(warehouse: Warehouse, scope: Scope | None = None) -> AttributionGaps:
    """The unattributed share of interruptions, and which missing input would shrink it."""
    scope = scope or Scope()
    parameters = platform_parameters(scope)

    def count(table: str, condition: str) -> int:
        key = "interruption_id" if table == "fct_interruptions" else "stop_id"
        chosen = f"{in_scope('occurred_at')} and {stop_on_platform(key)}"
        query = f"select count(*) as n from {table} where {condition} and {chosen}"
        return int(warehouse.rows(query, parameters)[0]["n"])

    def gaps(condition: str) -> tuple[int, int]:
        return (
            count("fct_attribution_gaps", f"({condition}) and kind = 'unattributed'"),
            count("fct_attribution_gaps", f"({condition}) and kind != 'unattributed'"),
        )

    total, (unattributed, unexplained) = count("fct_interruptions", "is_counted"), gaps("true")
    remedies = [Remedy(missing, *gaps(lacks), advice) for lacks, missing, advice in _REMEDIES]
    useful = [remedy for remedy in remedies if remedy.unattributed or remedy.unexplained]
    useful.sort(key=lambda remedy: -remedy.unattributed)
    share = unattributed / total if total else None
    return AttributionGaps(total, unattributed, share, unexplained, useful)


def findings(warehouse: Warehouse, scope: Scope | None = None) -> list[Finding]:
    """The rows of mart_data_notes that concern a scope, with what makes a figure wrong first."""
    rows = warehouse.rows(
        "select cluster, note, occurrences, message, affects_figures, first_day, last_day, "
        "affects_figures and note not in ? as fails_check from data_notes(?, ?, ?) "
        "order by fails_check desc, affects_figures desc, cluster, note",
        [list(_ADVICE), *(scope or Scope()).arguments],
    )
    return [Finding(**row) for row in rows]


def trust(warehouse: Warehouse) -> list[Trust]:
    """For each cluster that has GPU-hours."""
    rows = warehouse.rows(
        "select clusters[1] as cluster, watched_share, verdict, unknown_because "
        "from reliability(per_cluster := true) where basis is not null order by cluster"
    )
    return [Trust(**row) for row in rows]


@cached_per_build
def questions(warehouse: Warehouse) -> list[Question]:
    """Which questions the data can answer, for at least one cluster."""
    return [
        Question(question, bool(warehouse.rows(f"{evidence} limit 1")), needs)
        for question, evidence, needs in _QUESTIONS
    ]
