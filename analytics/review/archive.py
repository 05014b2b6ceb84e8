"""What each published review said: one JSON file a week under reviews/, only ever added to."""

import hashlib
import re
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from fleetgauge.analytics.review.weeks import Week
from fleetgauge.warehouse import DataError, UsageError, Workspace
from fleetgauge.warehouse.files.durable import write_atomically

FOLDER = "reviews"


class _Kept(BaseModel):
    """Keys that a later release adds are carried along."""

    model_config = ConfigDict(frozen=True, extra="allow")


class Statement(_Kept):
    """A week's figures, and the class and owner of each interruption behind them."""

    figures: dict[str, float | None]
    interruptions: dict[str, tuple[str, str]]


class Edition(_Kept):
    issued_at: datetime
    had_ended: bool
    """Whether the records had reached the week's end."""
    statement: Statement
    restated: dict[str, Statement]
    """The earlier weeks that it corrected, by name."""


class _Record(_Kept):
    week: str
    cluster: str | None
    editions: list[Edition] = Field(min_length=1)


def file_stem(week: Week, cluster: str | None) -> str:
    """A cluster's name may be any text, so an awkward one is told apart by its digest."""
    return f"{week}{_suffix(cluster)}"


def read_editions(workspace: Workspace, cluster: str | None) -> dict[Week, list[Edition]]:
    """The published reviews of one cluster, or those of the whole fleet. Oldest first."""
    pattern = f"[0-9][0-9][0-9][0-9]-W[0-9][0-9]{_suffix(cluster)}.json"
    records = map(_read, sorted((workspace.root / FOLDER).glob(pattern)))
    return {week: record.editions for week, record in records}


def keep_edition(workspace: Workspace, week: Week, cluster: str | None, edition: Edition) -> None:
    """The caller holds the workspace's lock."""
    path = workspace.root / FOLDER / f"{file_stem(week, cluster)}.json"
    if path.exists():
        _, record = _read(path)
        record = record.model_copy(update={"editions": [*record.editions, edition]})
    else:
        record = _Record(week=str(week), cluster=cluster, editions=[edition])
    write_atomically(path, record.model_dump_json() + "\n")


def _suffix(cluster: str | None) -> str:
    if cluster is None:
        return ""
    name = re.sub(r"[^a-z0-9_-]+", "-", cluster.lower())[:40]
    digest = hashlib.sha256(cluster.encode()).hexdigest()[:8]
    return f"-{name}" if name == cluster else f"-{name.strip('-')}-{digest}"


def _read(path: Path) -> tuple[Week, _Record]:
    try:
        return Week.parse(path.name[:8]), _Record.model_validate_json(path.read_bytes())
    except (ValidationError, UsageError):
        raise DataError(
            path,
            "it is no record of a review; restore it from a backup, or move it away to go on "
            "without that week's published figures",
        ) from None
