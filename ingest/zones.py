"""Which time zone a time with no offset is in."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Self
from zoneinfo import ZoneInfo

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.warehouse.sql_text import literal
from fleetgauge.warehouse.workspace.settings import Settings


@dataclass(frozen=True)
class Zones:
    """`--timezone`, else the setting of the row's cluster, else the workspace's."""

    default: str
    by_cluster: Mapping[str, str]
    is_stated: bool = True
    """False where nobody named the default zone, so that UTC is only assumed."""

    @classmethod
    def choose(cls, options: ReadOptions, settings: Settings) -> Self:
        if options.timezone:
            return cls(options.timezone, {})
        by_cluster = {name: cluster.timezone for name, cluster in sorted(settings.clusters.items())}
        default = by_cluster.get(options.cluster or "", settings.ingest.timezone)
        is_stated = options.cluster in by_cluster or "timezone" in settings.ingest.model_fields_set
        return cls(default, by_cluster, is_stated)

    @property
    def are_all_utc(self) -> bool:
        return {self.default, *self.by_cluster.values()} == {"UTC"}

    def sql(self, cluster: str) -> str:
        """SQL for the zone's name, given SQL for the row's cluster."""
        cases = "".join(f" when {literal(c)} then {literal(z)}" for c, z in self.by_cluster.items())
        default = literal(self.default)
        return f"case {cluster}{cases} else {default} end" if cases else default

    def to_utc(self, time: datetime) -> datetime:
        aware = time if time.tzinfo else time.replace(tzinfo=ZoneInfo(self.default))
        return aware.astimezone(UTC)
