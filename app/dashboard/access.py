"""Where the dashboard is reached, and what its visitors may do."""

import os
import re
from dataclasses import dataclass

from fleetgauge.warehouse import UsageError

READ_ONLY_VARIABLE = "FLEETGAUGE_DASHBOARD_READ_ONLY"
_ADDRESS = re.compile(
    r"(?P<scheme>https?)://(?P<host>[a-z0-9][a-z0-9._-]*)(:\d{1,5})?(?P<path>(/[\w~-][\w.~-]*)*)/?",
    re.ASCII | re.IGNORECASE,
)


@dataclass(frozen=True)
class PublicUrl:
    """The address that people open, at a proxy."""

    host: str
    path: str
    """Empty, or with a slash before it and none after."""

    @classmethod
    def parse(cls, text: str) -> "PublicUrl":
        if not (found := _ADDRESS.fullmatch(text)):
            raise UsageError(
                f"--public-url {text} is no plain address; write it as "
                "https://gpu.example.org/fleetgauge."
            )
        return cls(found["host"].lower(), found["path"])


def is_read_only() -> bool:
    return os.environ.get(READ_ONLY_VARIABLE) == "1"
