"""Flaps of the backend network, as its switches report them. Most are too short to stop jobs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fleetgauge.data_samples.simulator.clock import DAY, arrivals, timestamp
from fleetgauge.data_samples.simulator.records import Records

# Harmless flaps per node and day.
RATES = {"host": 0.003, "leaf-spine": 0.002, "spine-core": 0.0005}
RELATIVE_RATES = {"east": 1, "west": 3}
DOWN_S = (2, 20)
UPLINKS = 4


@dataclass(frozen=True)
class Flap:
    at: int
    down_s: int
    link: str
    tier: str
    building: str
    node: str = ""
    interrupts: bool = False


def draw_flaps(records: Records) -> Iterator[Flap]:
    history, rng = records.history, records.stream("backend flaps")
    cluster, days = history.cluster, history.ends_at / DAY
    for rack in cluster.racks:
        for tier, rate in RATES.items():
            expected = rate * RELATIVE_RATES[rack.building] * len(rack.node_ids) * days
            for at in arrivals(rng, expected, 0, history.ends_at):
                node, port = cluster.nodes[rng.choice(rack.node_ids)], rng.randrange(UPLINKS)
                link = {
                    "host": f"{rack.switch}:{node.name}",
                    "leaf-spine": f"{rack.switch}:up{port}",
                    "spine-core": f"{cluster.spine}:{rack.building}{port}",
                }[tier]
                if node.in_service(at):
                    name = node.name if tier == "host" else ""
                    yield Flap(at, rng.randint(*DOWN_S), link, tier, rack.building, name)
    for drop in history.link_drops:
        node = cluster.nodes[drop.fault.node_ids[0]]
        link, building = f"{node.rack.switch}:{node.name}", node.rack.building
        yield Flap(drop.at, drop.down_s, link, "host", building, node.name, drop.interrupts)
    victims, buildings = history.victims(), {rack.switch: rack.building for rack in cluster.racks}
    for fault in history.faults:
        if fault.place in buildings:
            for port in range(UPLINKS):
                link, building = f"{fault.place}:up{port}", buildings[fault.place]
                harms = fault in victims
                yield Flap(fault.at, fault.repair_s, link, "leaf-spine", building, interrupts=harms)


def lines(fleet: Sequence[Records]) -> Iterator[str]:
    yield "cluster,occurred_at,link,event,tier,building,node"
    for records in fleet:
        history = records.history
        for flap in sorted(draw_flaps(records), key=lambda flap: flap.at):
            for at, event in ((flap.at, "down"), (flap.at + flap.down_s, "up")):
                if at < history.ends_at:
                    cells = timestamp(at), flap.link, event, flap.tier, flap.building, flap.node
                    yield ",".join((history.cluster.name, *cells))


def is_flapping(fleet: Sequence[Records]) -> bool:
    return any(next(draw_flaps(records), None) for records in fleet)


def truth(fleet: Sequence[Records]) -> list[dict[str, object]]:
    flaps = [flap for records in fleet for flap in draw_flaps(records)]
    counts = Counter((flap.tier, flap.building) for flap in flaps)
    harmful = Counter((flap.tier, flap.building) for flap in flaps if flap.interrupts)
    return [
        {"tier": key[0], "building": key[1], "flaps": count, "interrupting": harmful[key]}
        for key, count in sorted(counts.items())
    ]
