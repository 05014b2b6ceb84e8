from dataclasses import dataclass, fields
from datetime import datetime
from typing import Literal

Verb = Literal["return", "retire", "drain", "reset", "reserve", "release", "inspect"]
VERBS: tuple[Verb, ...] = ("return", "retire", "drain", "reset", "reserve", "release", "inspect")
"""Where several are proposed for one node, the first of these stands."""
GAIN_DAYS = 30
GAIN_HOURS = 24 * GAIN_DAYS
FABRIC_CLASSES = ("nvlink", "nvswitch")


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
    """What `node` names: a node, rack, group, cable cartridge or switch tray."""
    nodes: tuple[str, ...] = ()
    """The nodes of anything wider than one."""
    cost_gpu_hours: float | None = None
    """The work that those GPUs would have done while they are out."""
    net_gain_gpu_hours: float | None = None
    """Negative for an `inspect` that stands in for an action that would lose this much."""

    @property
    def members(self) -> tuple[str, ...]:
        return self.nodes or (self.node,)


@dataclass(frozen=True, kw_only=True)
class Proposal(Action):
    """What a rule found, before it is priced and set against what was done since."""

    seen_at: datetime
    """The newest evidence. An action that was taken since then ends the advice."""
    hours_out: float | None = None
    """How long the nodes are out, where that is not what the action usually takes."""
    is_gain_partial: bool = False
    """It does more good than can be measured, so too small a gain doesn't show that it loses."""
    may_be_fabric: bool = False
    """A bad cable cartridge or switch tray behind the node would explain the evidence."""
    price_notes: tuple[str, ...] = ()

    def as_action(self) -> Action:
        return Action(**{field.name: getattr(self, field.name) for field in fields(Action)})
