"""`scontrol show node --json`, and slurmrestd's /nodes, in the old shape and the new."""

import re
from collections.abc import Iterator

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.reader import Reader, Reading, Rows
from fleetgauge.ingest.readers.slurm_nodes.snapshot import SeenNode, snapshot_rows
from fleetgauge.ingest.text.content import Head
from fleetgauge.ingest.text.json_stream import JsonValue, json_values

_NODES = re.compile(r'"nodes"\s*:\s*\[\s*\{')
_OWN_KEYS = ('"reason_changed_at"', '"gres_drained"', '"slurmd_start_time"')


def _detect(head: Head, options: ReadOptions) -> bool:
    has_own_key = head.is_json and any(key in head.text for key in _OWN_KEYS)
    return has_own_key and _NODES.search(head.text) is not None


def _read(reading: Reading) -> Iterator[Rows]:
    times = {_time(item.value) for item in json_values(reading, ("last_update",))}
    clusters = {_text(item.value) for item in json_values(reading, ("meta", "slurm", "cluster"))}
    if len(times) > 1 or len(clusters) > 1:
        raise reading.refuse("it holds several snapshots; give each its own file")
    cluster = next(iter(clusters), None)
    nodes = [_node(item, cluster) for item in json_values(reading, ("nodes",))]
    if not nodes:
        raise reading.refuse("it lists no nodes; export it with scontrol show node --json")
    yield from snapshot_rows(reading, nodes, next(iter(times), None))


def _node(item: JsonValue, cluster: str | None) -> SeenNode:
    node = item.value
    if not isinstance(node, dict) or not node.get("name") or not node.get("state"):
        return SeenNode(line=item.line, text=item.text, problem="the node has no name or state")
    # Old releases keep DRAIN apart from the state, which then reads as idle.
    state = "+".join(filter(None, (_text(node.get(key), "+") for key in ("state", "state_flags"))))
    return SeenNode(
        line=item.line,
        text=item.text,
        cluster=_text(node.get("cluster_name")) or cluster,
        name=_text(node["name"]),
        state=state.upper(),
        reason=_text(node.get("reason")),
        reason_at=_time(node.get("reason_changed_at")),
        set_by=_text(node.get("reason_set_by_user")),
        gres=_text(node["gres"]) if "gres" in node else None,
        tres=_text(node.get("tres")),
        facts={key: _text(node.get(key)) for key in ("partitions", "features")},
    )


def _text(value: object, between: str = ",") -> str:
    if isinstance(value, list):
        return between.join(map(str, value))
    return "" if value is None else str(value)


def _time(value: object) -> str | None:
    """Epoch seconds, bare or as `{set, infinite, number}`. 0 is no time."""
    if isinstance(value, dict):
        value = value.get("number") if value.get("set", True) else None
    return str(value) if value else None


READER = Reader("scontrol-nodes-json", _detect, _read)
