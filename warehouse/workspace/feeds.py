"""Which feeds the last `refresh` found stale or broken. A build puts them beside the figures."""

import json
from collections.abc import Mapping

from fleetgauge.warehouse.errors import DataError
from fleetgauge.warehouse.files.durable import write_atomically
from fleetgauge.warehouse.workspace.folder import Workspace

_FILE = "feeds.json"


def feed_problems(workspace: Workspace) -> dict[str, str]:
    """Name → what is wrong, for the feeds that the settings still list."""
    path = workspace.root / _FILE
    listed = {feed.name for feed in workspace.settings().sources}
    try:
        return {n: str(text) for n, text in json.loads(path.read_bytes()).items() if n in listed}
    except FileNotFoundError:
        return {}
    except (ValueError, AttributeError):
        raise DataError(path, "it is damaged; run `fleetgauge refresh`") from None


def save_feed_problems(workspace: Workspace, problems: Mapping[str, str]) -> None:
    with workspace.lock():
        write_atomically(workspace.root / _FILE, json.dumps(problems, indent=1) + "\n")
