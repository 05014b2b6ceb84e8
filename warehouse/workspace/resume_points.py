"""How far each pull has come, so that the next one asks only for what is new."""

import json
from datetime import datetime

from fleetgauge.warehouse.errors import DataError
from fleetgauge.warehouse.files.durable import write_atomically
from fleetgauge.warehouse.workspace.folder import Workspace

_FILE = "resume.json"


def resume_point(workspace: Workspace, feed: str) -> datetime | None:
    return _read(workspace).get(feed)


def save_resume_point(workspace: Workspace, feed: str, reached: datetime) -> None:
    """Call it once the rows are committed. A crash in between only fetches them twice."""
    with workspace.lock():
        points = {name: at.isoformat() for name, at in (_read(workspace) | {feed: reached}).items()}
        write_atomically(workspace.root / _FILE, json.dumps(points, indent=1) + "\n")


def _read(workspace: Workspace) -> dict[str, datetime]:
    path = workspace.root / _FILE
    try:
        return {f: datetime.fromisoformat(at) for f, at in json.loads(path.read_bytes()).items()}
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError, AttributeError):
        raise DataError(path, "it is damaged; delete it, and pull again with --from") from None
