"""What happened in one cluster. Every file is written from this record."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from fleetgauge.data_samples.simulator.faults import Fault
from fleetgauge.data_samples.simulator.fleet import Cluster, Rack
from fleetgauge.data_samples.simulator.maintenance import Maintenance, Rollout
from fleetgauge.data_samples.simulator.workload import Submission


@dataclass(eq=False, slots=True)
class Attempt:
    submission: Submission
    started_at: int
    gpus: int
    node_ids: Sequence[int]
    state: str = "RUNNING"
    ended_at: int | None = None
    stop: "Interruption | None" = None  # set from the fault on, while the attempt is still dying
    pauses: "list[Interruption]" = field(default_factory=list)
    failed_node: str = ""
    is_failure_masked: bool = False  # its batch script exited with 0 after the crash

    @property
    def recorded_state(self) -> str:
        return "COMPLETED" if self.is_failure_masked else self.state


@dataclass(eq=False, slots=True)
class Interruption:
    attempt: Attempt
    fault: Fault
    began_at: int  # when work stopped
    occurred_at: int  # the attempt's end, or `began_at` where the attempt ran on
    manifestation: str = "stop"
    recovery: str = "restart"
    recovered_at: int | None = None


@dataclass(frozen=True, slots=True)
class Reason:
    """A node's state in Slurm, from `at` until its next reason or the outage's end."""

    at: int
    state: str
    user: str
    text: str


@dataclass(frozen=True, slots=True)
class Outage:
    node_id: int
    started_at: int
    ended_at: int  # may be after the simulation's end
    reasons: Sequence[Reason]  # empty where Slurm never knew
    origin: Fault | Maintenance


@dataclass(frozen=True, slots=True)
class Install:
    node_id: int
    component: str
    version: str
    started_at: int | None  # None where it was done during a repair
    at: int  # may be after the simulation's end


@dataclass(frozen=True, slots=True)
class LinkDrop:
    """One of the many times that a flapping link goes down."""

    fault: Fault
    at: int
    down_s: int
    interrupts: bool


@dataclass
class History:
    cluster: Cluster
    ends_at: int
    repeat_offenders: Sequence[int]
    rollouts: Sequence[Rollout]
    attempts: list[Attempt] = field(default_factory=list)  # in order of start
    faults: list[Fault] = field(default_factory=list)  # in order, on idle nodes too
    outages: list[Outage] = field(default_factory=list)
    interruptions: list[Interruption] = field(default_factory=list)  # in order
    installs: list[Install] = field(default_factory=list)  # in order for each node and component
    link_drops: list[LinkDrop] = field(default_factory=list)
    tickets: dict[Fault, int] = field(default_factory=dict)  # on nodes, with when each is closed
    changes: dict[str, int] = field(default_factory=dict)  # made to all nodes, with when
    moves: dict[int, tuple[int, Rack]] = field(default_factory=dict)  # by node id, when and where

    def if_past(self, at: int) -> int | None:
        """What an export at the simulation's end can know of a moment."""
        return at if at < self.ends_at else None

    def victims(self) -> dict[Fault, list[Interruption]]:
        by_fault: dict[Fault, list[Interruption]] = {}
        for each in self.interruptions:
            by_fault.setdefault(each.fault, []).append(each)
        return by_fault
