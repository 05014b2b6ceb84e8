"""A simulation's files and truth as pandas tables."""

import json
from types import SimpleNamespace

import pandas as pd
from ClusterShell.NodeSet import NodeSet

START = pd.Timestamp("2026-01-05")
HOUR = pd.Timedelta(hours=1)
DAY = pd.Timedelta(days=1)
ATTEMPT = ["cluster", "job_id", "attempt"]


def with_times(table):
    for column in table.filter(regex="_at$|^in_service").columns:
        table[column] = pd.to_datetime(table[column], format="%Y-%m-%dT%H:%M:%SZ")
    return table


def slurm_table(directory, name, *times):
    tables = [pd.read_csv(path, sep="|", dtype={"JobID": str, "JobIDRaw": str}, na_values=["Unknown"], low_memory=False) for path in directory.glob(f"*/{name}")]  # fmt: skip
    table = pd.concat(tables, ignore_index=True)
    return table.assign(**{time: pd.to_datetime(table[time], unit="s") for time in times})


def read_fleet(simulation):
    directory, end = simulation.directory, START + simulation.days * DAY
    truth = json.loads((directory / "truth.json").read_text())
    jobs = slurm_table(directory, "sacct.psv", "Start", "End").dropna(subset="User")
    jobs = jobs.assign(cluster=jobs.Cluster, job_id=jobs.JobID, attempt=jobs.Restarts.astype(int) + 1, until=jobs.End.fillna(end))  # fmt: skip
    jobs["gpus"] = jobs.AllocTRES.str.extract(r"gpu=(\d+)")[0].astype(int)
    events = slurm_table(directory, "events.psv", "TimeStart", "TimeEnd")
    tables = {path.stem: with_times(pd.read_csv(path, dtype={"job_id": str, "version": str})) for path in directory.glob("*.csv")}  # fmt: skip
    # A node that moved has a second spell, and nothing else of it changes.
    spells = tables.pop("inventory")
    inventory = spells.drop_duplicates("node").assign(in_service_to=lambda t: t.node.map(spells.drop_duplicates("node", keep="last").set_index("node").in_service_to))  # fmt: skip
    planted = with_times(pd.DataFrame(truth["interruptions"]))
    return SimpleNamespace(
        **tables,
        spells=spells,
        inventory=inventory,
        simulation=simulation,
        end=end,
        truth=truth,
        totals=pd.DataFrame(truth["clusters"]).T,
        attempts=jobs,
        events=events.assign(node=events.NodeName, back_at=events.TimeEnd.fillna(end)),
        planted=planted.drop(columns="gpus").merge(jobs, on=ATTEMPT, how="left"),
        true_faults=with_times(pd.DataFrame(truth["faults"])),
    )


def kernel_lines(fleet):
    return [line for path in fleet.simulation.directory.glob("*/kernel.log") for line in path.read_text().splitlines()]  # fmt: skip


def node_faults(fleet):
    return fleet.true_faults.merge(fleet.inventory, left_on="place", right_on="node")


def held_nodes(fleet):
    nodes = {text: list(NodeSet(text)) for text in set(fleet.attempts.NodeList)}
    return fleet.attempts.assign(node=fleet.attempts.NodeList.map(nodes)).explode("node", ignore_index=True)  # fmt: skip


def sightings(fleet):
    if not hasattr(fleet, "sightings"):
        paths = fleet.simulation.directory.glob("*/nvidia-smi.txt")
        lines = (line for path in paths for line in path.read_text().splitlines()[1:])
        rows = pd.DataFrame([line.replace(": ", ", ").split(", ") for line in lines], columns=["node", "seen_at", "gpu", "version"])  # fmt: skip
        rows["seen_at"] = pd.to_datetime(rows.seen_at).astype(fleet.firmware.installed_at.dtype)
        fleet.sightings = rows.sort_values("seen_at", ignore_index=True)
    return fleet.sightings


def versions_of(fleet, component):
    """Each node's changes of version, in order: from firmware.csv, or else from snapshots."""
    rows = fleet.firmware[fleet.firmware.component == component]
    rows = rows.rename(columns={"installed_at": "seen_at"}).sort_values("seen_at")
    if rows.empty:
        rows = sightings(fleet)
    return rows[rows.version != rows.groupby("node").version.shift()][["node", "seen_at", "version"]]  # fmt: skip
