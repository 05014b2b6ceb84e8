"""Who is at the dashboard. The token gate tells the pages in a header, which it always sets."""

import json
from dataclasses import asdict, dataclass

VISITOR_HEADER = "x-fleetgauge-visitor"


@dataclass(frozen=True)
class Visitor:
    name: str = ""
    """As the proxy gave it."""
    names_self: bool = False
    """They opened the printed address, and there is no proxy, so they may type any name."""

    def as_header(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_header(cls, value: str | None) -> "Visitor":
        return cls(**json.loads(value or "{}"))
