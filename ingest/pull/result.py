from dataclasses import dataclass
from datetime import datetime

from fleetgauge.ingest.pipeline.ingesting import FileOutcome


@dataclass(frozen=True)
class Pull:
    outcomes: list[FileOutcome]
    newest_at: datetime | None
    """The time of the newest record that this feed has ever given, by which it is judged stale."""
