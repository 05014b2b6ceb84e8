"""A simulated rollout as plain tables, and as the records that a warehouse of them would give."""

import numpy as np
import pandas as pd

from benchmarks.habits.rollouts import (
    BLOCK_DAYS,
    FLAP,
    OWN,
    RACKS_PER_POD,
    SHARED,
    Rollout,
)
from benchmarks.habits.tables import FIRST_DAY, Tables
from fleetgauge.analytics.firmware.records import Events, Faults, Nodes, Records, Spans, Steps
from fleetgauge.analytics.firmware.timeline import DAY, NEVER, codes, members

_ZERO = int(pd.Timestamp(FIRST_DAY).timestamp())


def add_tables(tables: Tables, cluster: str, rollout: Rollout) -> None:
    """The component has the cluster's name."""
    scenario, faults, versions = rollout.scenario, rollout.faults, rollout.versions
    names = np.array([f"{cluster}-{node:05}" for node in range(len(rollout.entered))])
    rack = np.arange(len(names)) // scenario.rack_size
    inventory = {"node": names, "gpus": scenario.node_gpus, "in_service_from": rollout.entered}
    places = {"rack": [f"r{r}" for r in rack], "pod": [f"p{p}" for p in rack // RACKS_PER_POD]}
    tables.add("inventory", cluster, pd.DataFrame(inventory | places))
    # Planned work at both ends makes the records span all the days.
    ends = np.array([[0, 0, 1e-4, 3], [0, scenario.end - 2e-4, scenario.end - 1e-4, 3]])
    faults = np.concatenate([faults, ends])
    listed = {
        "node": names[faults[:, 0].astype(int)],
        "started_at": faults[:, 1],
        "ended_at": np.where(faults[:, 2] < np.inf, faults[:, 2], np.nan),
        "failure_class": np.array(["gpu", "gpu", "power", ""])[faults[:, 3].astype(int)],
        "planned": faults[:, 3] == 3,
    }
    tables.add("faults", cluster, pd.DataFrame(listed))
    installs = {"node": names[versions[:, 0].astype(int)], "installed_at": versions[:, 1]}
    installs |= {"component": cluster, "version": versions[:, 2].astype(int)}
    tables.add("firmware", cluster, pd.DataFrame(installs))
    if scenario.jobs:
        node, start, end, has_failed = _jobs(rollout)
        jobs = {"job_id": np.arange(len(node)), "nodes": names[node], "gpus": scenario.node_gpus}
        jobs |= {"started_at": start, "ended_at": end}
        jobs |= {"state": np.where(has_failed, "NODE_FAIL", "COMPLETED")}
        tables.add("jobs", cluster, pd.DataFrame(jobs))


def _jobs(rollout: Rollout) -> tuple[np.ndarray, ...]:
    """A node runs a job of its own whenever it is busy and up."""
    scenario, faults = rollout.scenario, rollout.faults
    steps = np.diff(rollout.busy * 1, prepend=0, append=0)
    node, block = np.nonzero(steps)
    struck = faults[:, 0].astype(int)
    at = np.concatenate([block * BLOCK_DAYS, faults[:, 1], faults[:, 2]]).clip(
        0, scenario.end - 1e-4
    )
    step = np.concatenate([steps[node, block], np.repeat([-1, 1], len(faults))])
    is_fault = np.repeat([False, True, False], [len(node), len(faults), len(faults)])
    node = np.concatenate([node, struck, struck])
    order = np.lexsort((at, node))
    runs = np.flatnonzero((step[order].cumsum() > 0)[:-1] & (np.diff(at[order]) > 1e-4))
    return node[order][runs], at[order][runs], at[order][runs + 1], is_fault[order][runs + 1]


def _seconds(days: np.ndarray) -> np.ndarray:
    return np.minimum(np.round(days * DAY) + _ZERO, NEVER).astype(np.int64)


def records_of(rollout: Rollout) -> Records | None:
    """The short cut. None where no record shows version 2."""
    scenario, spans = rollout.scenario, _spans(rollout)
    if not spans.is_candidate.any():
        return None
    node, kind = (rollout.faults[:, column].astype(int) for column in (0, 3))
    start, end = (_seconds(rollout.faults[:, column]) for column in (1, 2))
    is_shared = kind == SHARED
    incident = codes(np.where(is_shared, 0, node + 1), start - _ZERO)
    faults = Faults(node, start, end, incident, is_shared, kind == OWN, is_shared)
    everyone, last = np.arange(len(rollout.entered)), _ZERO + scenario.end * DAY
    entered = _seconds(rollout.entered)
    stops = faults.where(kind != FLAP)
    if scenario.jobs:
        holder, *times, has_failed = _jobs(rollout)
        exposure = holder, *map(_seconds, times), np.ones(len(holder))
        stops = stops.where(np.isin(stops.start, exposure[2][has_failed]))
    else:
        exposure = (
            *(np.append(everyone, node), np.append(entered, start)),
            np.append(entered * 0 + last, end),
            np.repeat([1, -1], [len(everyone), len(node)]),
        )
    share = 1 / np.bincount(stops.incident)[stops.incident]
    events = Events(stops.node, stops.start, stops.incident, stops.is_shared * 1, share)

    def steps(node: np.ndarray, start: np.ndarray, end: np.ndarray, label: np.ndarray) -> Steps:
        piece, own = members(exposure[0], node)
        start, end = (
            np.maximum(start[piece], exposure[1][own]),
            np.minimum(end[piece], exposure[2][own]),
        )
        kept = start < end
        gpus = exposure[3][own][kept] * scenario.node_gpus
        day, into = np.divmod(np.append(start[kept], end[kept]), DAY)
        label, step = np.tile(label[piece][kept], 2), np.append(gpus, -gpus) * 1.0
        cell = codes(label, day - _ZERO // DAY)
        example = np.zeros(cell.max(initial=-1) + 1, int)
        example[cell] = np.arange(len(cell))
        totals = (np.bincount(cell, each) for each in (step, step * (DAY - into) / 3600))
        return Steps(label[example], day[example], *totals)

    began = spans.start[spans.is_candidate].min()
    is_young = entered > max(_ZERO, began - 56 * DAY)
    cohort = np.where(
        is_young, 1000 + (entered - began) // (7 * DAY), -((_ZERO - entered) // (30 * DAY))
    )
    rack, none = everyone // scenario.rack_size, everyone * 0
    times = none + _ZERO, none + began, none + last
    nodes = Nodes(none, none, cohort, rack, rack, *times, none > 0)
    return Records(nodes, spans, faults, events, ["gpu", "power"], 7 * DAY, steps)


def _spans(rollout: Rollout) -> Spans:
    rows, is_sighted = rollout.versions, bool(rollout.scenario.snapshot_days)
    run = rows[:, 0] * 4 + rows[:, 2]
    first = np.flatnonzero(np.diff(run, prepend=-1))
    node, version = rows[first, 0].astype(int), rows[first, 2]
    start, last_seen = _seconds(rows[first, 1]), _seconds(rows[np.roll(first, -1) - 1, 1])
    is_first, is_last = np.diff(node, prepend=-1) > 0, np.diff(node, append=-1) != 0
    end = np.where(is_last, NEVER, np.roll(start, -1))
    changed_from = np.where(is_first, NEVER, np.roll(last_seen, 1) if is_sighted else start)
    seen_until = last_seen if is_sighted else end
    spans = Spans(node, start, end, version == 2, changed_from, seen_until, node * 0 < is_sighted)
    return spans.where(version < 3)
