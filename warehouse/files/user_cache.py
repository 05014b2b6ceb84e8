"""The user's cache folder, outside any workspace. Everything in it can be made again."""

import os
from pathlib import Path


def cache_folder() -> Path:
    """Raises RuntimeError for a user with no home folder."""
    if named := os.environ.get("FLEETGAUGE_CACHE"):
        return Path(named)
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "fleetgauge"
