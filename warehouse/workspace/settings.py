"""The settings in fleetgauge.toml."""

import zoneinfo
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
)

from fleetgauge.warehouse.dbt_files import project_config
from fleetgauge.warehouse.files.edited_text import read_toml

_DBT_DEFAULTS = project_config()["vars"]
BURST_FACTOR: float = _DBT_DEFAULTS["burst_factor"]
"""The variance of the InfiniteHBD trace's daily counts over their mean."""


def check_timezone(name: str) -> str:
    """Return an IANA zone's name, or raise ValueError."""
    try:
        zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"'{name}' is no time zone; use a name like Europe/Berlin") from None
    return name


Timezone = Annotated[str, AfterValidator(check_timezone)]
Share = Annotated[float, Field(ge=0, le=1)]
CheckDays = Annotated[float, Field(gt=0, le=3660)]
Minutes = Annotated[float, Field(ge=0, le=24 * 60)]


class Section(BaseModel):
    """A misspelt setting is an error, since ignoring it would silently change a figure."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


_S = TypeVar("_S", bound=Section)


def _with_dbt_defaults(prefix: str = "") -> Callable[[type[_S]], type[_S]]:
    """Give each field the default of its variable in models/dbt_project.yml."""

    def decorate(section: type[_S]) -> type[_S]:
        for name, field in section.model_fields.items():
            value = _DBT_DEFAULTS[prefix + name]
            field.default = tuple(value) if isinstance(value, list) else value
        section.model_rebuild(force=True)
        return section

    return decorate


@_with_dbt_defaults(prefix="target_")
class Targets(Section):
    per_8k_per_day: float = Field(gt=0)
    availability: Share | None
    occupancy: Share
    goodput_pretraining: Share
    goodput_rl: Share


class Ingest(Section):
    max_reject_share: Share = 0.1
    timezone: Timezone = "UTC"


# It is written into the models' SQL, so it holds no quote, brace or backslash.
PlainName = Annotated[str, Field(pattern=r"^[\w .:/@+=,-]+$")]
NamePattern = Annotated[str, Field(pattern=r"^[\w .:/@+=,*-]+$")]


class JobRule(Section):
    """Applies to the jobs that match every name given. In a name, * stands for any text."""

    cluster: NamePattern | None = None
    partition: NamePattern | None = None
    account: NamePattern | None = None
    name: NamePattern | None = None


class Workload(JobRule):
    """The workload of jobs whose records state none."""

    workload: PlainName


class Standby(JobRule):
    """Jobs hold `gpus` spares in each whole `of` GPUs."""

    gpus: int = Field(ge=0)
    of: int = Field(ge=1, le=1_000_000)


def _within_their_whole(rule: Standby) -> Standby:
    if rule.gpus > rule.of:
        raise ValueError(f"{rule.gpus} of {rule.of} GPUs is more than all of them")
    return rule


@_with_dbt_defaults()
class Metrics(Section):
    """Thresholds of the models. Each reaches dbt as a variable of the same name."""

    fault_before_end_minutes: Minutes
    fault_after_end_minutes: Minutes
    watchdog_timeout_minutes: Minutes
    hang_minutes: Minutes
    longest_hang_minutes: Minutes
    slurmd_timeout_minutes: Minutes
    link_down_seconds: float = Field(ge=0, le=86400)
    fault_episode_minutes: Minutes
    related_error_seconds: float = Field(ge=0, le=3600)
    log_skew_seconds: float = Field(ge=0, le=3600)
    log_gap_hours: float = Field(ge=0, le=24 * 366)
    training_skew_seconds: float = Field(ge=0, le=3600)
    min_log_coverage: Share
    run_gap_hours: float = Field(ge=0)
    checkpoint_interval_minutes: float = Field(gt=0, le=1e6)
    startup_minutes: Minutes
    slow_step_ratio: float = Field(ge=1)
    lasting_slowdown_ratio: float = Field(ge=1)
    baseline_step_seconds: dict[PlainName, Annotated[float, Field(gt=0)]]
    assumed_precision: Literal["bf16", "fp16", "fp8", "fp4"] | None
    tail_min_rows: int = Field(ge=2, le=1_000_000_000)
    straggler_false_alarm_rate: float = Field(gt=0, lt=1)
    price_per_gpu_hour: float | None = Field(gt=0)
    standby: tuple[Annotated[Standby, AfterValidator(_within_their_whole)], ...]
    workloads: tuple[Workload, ...]
    refail_days: float = Field(gt=0, le=3660)
    repair_match_days: float = Field(ge=0, le=3660)
    memory_window_days: int = Field(ge=2, le=366)
    memory_error_days: int = Field(ge=2, le=366)
    memory_rising_errors: float = Field(ge=0, le=1e15)
    memory_rising_ratio: float = Field(ge=1, le=1e6)
    memory_repeat_days: int = Field(ge=1, le=3660)
    memory_horizon_days: int = Field(ge=1, le=366)
    memory_min_precision: Share
    memory_swap_hours: float = Field(ge=0, le=1e4)
    max_retired_pages: int = Field(ge=1, le=1_000_000)
    link_window_days: int = Field(ge=1, le=3660)
    link_persistent_days: int = Field(ge=2, le=3660)
    link_min_peers: int = Field(ge=2, le=1_000_000)
    link_min_recoveries: float = Field(ge=1, le=1e12)
    link_min_errors: float = Field(ge=1, le=1e15)
    link_max_ber: float = Field(ge=1e-20, le=1)
    peer_min_count: int = Field(ge=2, le=1_000_000)
    peer_slow_share: float = Field(gt=0, lt=1)
    peer_sigmas: float = Field(gt=0, le=100)
    peer_window_days: float = Field(ge=1, le=3660)
    tail_slow_share: float = Field(gt=0, lt=1)
    tail_min_samples: int = Field(ge=2, le=1_000_000)
    check_sweep_hours: float = Field(ge=0, le=1e4)
    node_check_days: CheckDays
    rack_check_days: CheckDays
    multi_rack_check_days: CheckDays
    required_check_days: dict[PlainName, CheckDays]
    escape_hours: float = Field(gt=0, le=24 * 366)
    throttle_min_seconds: float = Field(gt=0, le=86400)
    lowered_limit_ratio: Share
    idle_utilization: Share
    idle_minutes: Minutes
    power_tick_seconds: int = Field(ge=1, le=3600)
    swing_window_minutes: int = Field(ge=1, le=24 * 60)
    runaway_days: float = Field(gt=0)
    telemetry_gap_minutes: Minutes
    shared_fault_nodes: int = Field(ge=2)
    flap_hours: float = Field(ge=0, le=720)
    min_watched_share: Share
    min_gpu_hours: float = Field(ge=0, le=1e9)
    silent_days: int = Field(ge=1)


class ReviewSettings(Section):
    """None of these changes a build."""

    trend_weeks: int = Field(default=13, ge=2, le=53)
    noise_weeks: int = Field(default=26, ge=4, le=260)
    burst_factor: float = Field(default=BURST_FACTOR, ge=1, le=100)
    coverage_tolerance: Share = 0.05
    rollout_weeks: int = Field(default=4, ge=1, le=53)
    most_rows: int = Field(default=10, ge=1, le=1000)
    spare_cover: float = Field(default=0.99, ge=0.5, le=0.9999)
    spare_nodes: dict[str, Annotated[int, Field(ge=0)]] = {}


class Engine(Section):
    target: Literal["duckdb", "spark"] = "duckdb"
    memory_limit_gib: float | None = Field(default=None, ge=0.25, le=1e6)

    def for_duckdb(self) -> dict[str, str]:
        limit = self.memory_limit_gib
        return {"memory_limit": f"{round(limit * 1024)}MiB"} if limit else {}


class Storage(Section):
    keep_telemetry_days: int | None = Field(default=None, ge=2, le=36_600)
    keep_forgotten_days: int = Field(default=30, ge=0, le=36_600)
    compact_after_files: int = Field(default=100, ge=2)


class Cluster(Section):
    timezone: Timezone


class _Feed(Section):
    name: str = Field(min_length=1)
    cluster: str | None = None
    max_age_hours: float = Field(default=24, gt=0, le=1e6)


class FileFeed(_Feed):
    """Its other keys are options of `ingest`, and are checked when it is read."""

    model_config = ConfigDict(extra="allow")

    path: str = Field(min_length=1)
    judge_by: Literal["records", "file", "nothing"] = "records"


class SlurmFeed(_Feed):
    pull: Literal["slurm"]


class PrometheusFeed(_Feed):
    pull: Literal["prometheus"]
    url: str
    match: tuple[str, ...] = ()
    token_variable: str = "FLEETGAUGE_PROMETHEUS_TOKEN"


def _kind_of_feed(feed: object) -> object:
    return feed.get("pull", "files") if isinstance(feed, dict) else getattr(feed, "pull", "files")


Feed = Annotated[
    Annotated[FileFeed, Tag("files")]
    | Annotated[SlurmFeed, Tag("slurm")]
    | Annotated[PrometheusFeed, Tag("prometheus")],
    Discriminator(
        _kind_of_feed,
        custom_error_type="unknown_pull",
        custom_error_message="pull is slurm or prometheus",
    ),
]


def _distinctly_named(feeds: tuple[Feed, ...]) -> tuple[Feed, ...]:
    if len({feed.name for feed in feeds}) < len(feeds):
        raise ValueError("two sources have the same name")
    return feeds


class Spark(Section):
    host: str | None = Field(default=None, min_length=1)
    port: int = Field(default=10000, ge=1, le=65535)
    user: str | None = None
    password_variable: str = Field(default="FLEETGAUGE_SPARK_PASSWORD", pattern=r"^\w+$")
    use_ssl: bool = False
    auth: Literal["NONE", "NOSASL", "LDAP", "CUSTOM", "KERBEROS"] | None = None
    kerberos_service_name: str | None = Field(default=None, pattern=r"^[\w.-]+$")
    master: str = "local[*]"
    threads: int = Field(default=4, ge=1, le=64)
    options: dict[str, str | bool | int | float] = {}

    @property
    def spark_options(self) -> dict[str, str]:
        return {
            name: str(value).lower() if isinstance(value, bool) else str(value)
            for name, value in self.options.items()
        }


class Settings(Section):
    targets: Targets = Targets.model_validate({})
    ingest: Ingest = Ingest()
    metrics: Metrics = Metrics.model_validate({})
    review: ReviewSettings = ReviewSettings()
    engine: Engine = Engine()
    storage: Storage = Storage()
    spark: Spark = Spark()
    clusters: dict[str, Cluster] = {}
    sources: Annotated[tuple[Feed, ...], AfterValidator(_distinctly_named)] = ()


def load_settings(path: Path) -> Settings:
    """Read a settings file. Where there is none, every setting has its default."""
    return read_toml(path, Settings) if path.exists() else Settings()
