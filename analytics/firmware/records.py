"""What a comparison reads, as parallel arrays. Nodes count from 0, and times are `timeline`'s."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from fleetgauge.analytics.firmware.sequence import Floats
from fleetgauge.analytics.firmware.timeline import DAY, Flags, Integers


@dataclass(frozen=True)
class Table:
    def where(self, chosen: Flags | Integers) -> Self:
        return type(self)(*(getattr(self, field.name)[chosen] for field in fields(self)))


@dataclass(frozen=True)
class Nodes(Table):
    group: Integers
    """Its cluster and platform."""
    platform: Integers
    cohort: Integers
    rack: Integers
    """A node with none is a rack of its own."""
    place: Integers
    """The switch that has the firmware, or else its rack."""
    history_from: Integers
    rollout_at: Integers
    """NEVER where its group has not had both versions."""
    observed_to: Integers
    is_retired: Flags


@dataclass(frozen=True)
class Spans(Table):
    """The macro `version_spans`, in the order of node and time."""

    node: Integers
    start: Integers
    end: Integers
    is_candidate: Flags
    changed_from: Integers
    """NEVER where no earlier version is known."""
    seen_until: Integers
    is_sighted: Flags

    @property
    def is_dated(self) -> Flags:
        """Whether the change to it has a date and no time."""
        return np.asarray((self.start % DAY == 0) & (self.changed_from == self.start))


@dataclass(frozen=True)
class Faults(Table):
    """The macro `node_faults`."""

    node: Integers
    start: Integers
    end: Integers
    incident: Integers
    is_shared: Flags
    is_own: Flags
    is_external: Flags


@dataclass(frozen=True)
class Events(Table):
    """Shares of incidents, and replacements, each at the time when its fault began."""

    node: Integers
    at: Integers
    incident: Integers
    """-1 for a replacement."""
    failure_class: Integers
    share: Floats


@dataclass(frozen=True)
class Steps(Table):
    """How the GPUs in use under each label changed in a day."""

    label: Integers
    day: Integers
    gpus: Floats
    gpu_hours: Floats
    """What those changes add to that day's GPU-hours."""


@dataclass(frozen=True)
class Records:
    nodes: Nodes
    spans: Spans
    faults: Faults
    events: Events
    classes: list[str]
    refail_s: int
    steps: Callable[[Integers, Integers, Integers, Integers], Steps]
    """For the node, start, end and label of some spans. Jobs can be too many to load."""
