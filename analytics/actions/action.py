from dataclasses import dataclass
from typing import Literal

Verb = Literal["return", "retire", "drain", "reset", "reserve", "release", "inspect"]
VERBS: tuple[Verb, ...] = ("return", "retire", "drain", "reset", "reserve", "release", "inspect")
"""Where several are proposed for one node, the first of these stands."""
GAIN_DAYS = 30


@dataclass(frozen=True)
class Action:
    cluster: str
    node: str
    action: Verb
    reason: str
    """A short sentence with no user's text in it, as it may become the reason of a drain."""
    evidence: tuple[str, ...]
    faults_avoided: float | None = None
    """Over GAIN_DAYS. A rule gives this or the gain, and the ranking prices it."""
    gain_gpu_hours: float | None = None
    """Over GAIN_DAYS, before the cost of the action itself. None is "not known"."""
    is_urgent: bool = False
    """The node is broken now, and not just likely to fail."""
    command: str | None = None
    """The `scontrol` line. None where the node is out already, or its name is unsafe to pass."""
    component: str = "node"
    """What `node` names: a node or, for `inspect`, a rack or a group of nodes."""
