"""How many flagged links and repeat offenders were planted, and how many planted ones are found.

The default seeds are for reporting. To work on the models, use others:

    python -m benchmarks.hardware --seeds 1 2 --clean-seeds 3 --keep scratch
"""

import argparse
import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any
from unittest import mock

from benchmarks.attribution import share
from fleetgauge.analytics.hardware.links import links_in
from fleetgauge.analytics.hardware.offenders import FALSE_DISCOVERY_RATE, find_offenders
from fleetgauge.data_samples.simulator import Simulation, faults, simulate
from fleetgauge.data_samples.simulator.health import links
from fleetgauge.ingest import ingest, raw_schemas
from fleetgauge.warehouse import Warehouse, Workspace
from fleetgauge.warehouse.build.building import build

HELD_OUT_SEEDS = (9101, 9102, 9103, 9104, 9105, 9106)
HELD_OUT_CLEAN_SEEDS = (9107, 9108)
GPUS, DAYS = 4096, 365
WATCHED_RACKS = {"h100-nvl8": 6, "gb200-nvl72": 4}
GOAL = 0.9
# Neither answer depends on the jobs, which are most of a year's rows.
READ = ("inventory.csv", "events.psv", "kernel.log", "repairs.csv", "faults.csv", "nvlink.csv")

Truth = dict[str, Any]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=HELD_OUT_SEEDS)
    parser.add_argument("--clean-seeds", type=int, nargs="+", default=HELD_OUT_CLEAN_SEEDS)
    parser.add_argument("--keep", type=Path, help="keep the files and the warehouse in this folder")
    arguments = parser.parse_args()
    if set(arguments.seeds) & set(arguments.clean_seeds):
        parser.error("a seed can't be both planted and clean")
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        fleets = [_fleet(folder, seed, is_clean=False) for seed in arguments.seeds]
        clean = [_fleet(folder, seed, is_clean=True) for seed in arguments.clean_seeds]
        with _warehouse(folder, [*fleets, *clean]) as warehouse:
            sys.exit(not report(warehouse, list(map(_truth, fleets)), list(map(_truth, clean))))


def _fleet(folder: Path, seed: int, *, is_clean: bool) -> Simulation:
    offenders = 0 if is_clean else faults.REPEAT_OFFENDER_SHARE
    ailments = 0 if is_clean else links.AILMENTS_PER_RACK
    with (
        mock.patch.object(faults, "REPEAT_OFFENDER_SHARE", offenders),
        mock.patch.multiple(
            links, WATCHED_RACKS=WATCHED_RACKS, WATCHED_DAYS=14, AILMENTS_PER_RACK=ailments
        ),
    ):
        return simulate(folder / f"s{seed}", gpus=GPUS, days=DAYS, seed=seed, site=f"s{seed}")


def _warehouse(folder: Path, fleets: Sequence[Simulation]) -> Warehouse:
    workspace = Workspace(folder / "workspace")
    paths = [path for fleet in fleets for path in fleet.inputs if path.name in READ]
    if errors := [outcome.error for outcome in ingest(workspace, paths) if outcome.error]:
        sys.exit("\n".join(errors))
    if len(workspace.sources()) > len(paths):
        sys.exit(f"{workspace.root} also holds an older simulation; delete it.")
    build(workspace, raw_schemas())
    return Warehouse.open(workspace.root)


def _truth(fleet: Simulation) -> Truth:
    return json.loads((fleet.directory / "truth.json").read_bytes())


def report(warehouse: Warehouse, truths: Sequence[Truth], clean: Sequence[Truth]) -> bool:
    """Prints the scores, and says whether every goal is met."""
    flagged, planted = _flagged_links(warehouse, truths, "degraded"), _planted_links(truths)
    verdicts = [_score("degraded links", flagged, planted)]
    # One cartridge or switch tray brings dozens of links, so the lone ones are scored apart.
    lone = [key for key, part in flagged.items() if part == "link"]
    print(f"  precision, of those flagged alone: {_share_in(lone, planted)}")
    lone = [key for key, parts in planted.items() if parts == {"link"}]
    print(f"  recall, of those planted alone: {_share_in(lone, flagged)}")
    suspect = _flagged_links(warehouse, truths, "suspect")
    print(f"  recall, with the suspect ones: {_share_in(planted, flagged | suspect)}")
    hits = [part in planted[key] for key, part in flagged.items() if key in planted]
    print(f"  the part is right: {share(sum(hits), len(hits))}")
    bursts = _planted_links(truths, "transient").keys() - planted.keys()
    print(f"  bursts taken for degraded: {_share_in(bursts, flagged)}")
    stirred = suspect | _flagged_links(warehouse, truths, "transient")
    print(f"  bursts called transient or suspect: {_share_in(bursts, stirred)}")

    nodes = {node for truth in truths for node in truth["planted"]["repeat_offenders"]["nodes"]}
    verdicts.append(_score("repeat offenders", _flagged_nodes(warehouse, truths), nodes))

    false = len(_flagged_links(warehouse, clean, "degraded")), len(_flagged_nodes(warehouse, clean))
    healthy = len(_flagged_links(warehouse, clean, "healthy"))
    verdicts.append(false == (0, 0) and healthy > 0)
    print(
        f"{len(clean)} fleets with none planted: {false[0]} degraded links beside {healthy:,} "
        f"healthy, and {false[1]} offenders (goal: none) {'met' if verdicts[-1] else 'MISSED'}"
    )
    return all(verdicts)


def _score(title: str, flagged: Collection[Any], planted: Collection[Any]) -> bool:
    is_met = sum(each in planted for each in flagged) >= GOAL * len(flagged) > 0
    print(f"{title}: {len(flagged):,} flagged, {len(planted):,} planted")
    verdict = "met" if is_met else "MISSED"
    print(f"  precision: {_share_in(flagged, planted)} (goal: {GOAL}) {verdict}")
    print(f"  recall: {_share_in(planted, flagged)}")
    return is_met


def _share_in(these: Collection[Any], those: Collection[Any]) -> str:
    hits = sum(each in those for each in these)
    return f"{hits:,} of {len(these):,}, {share(hits, len(these))}"


def _flagged_links(warehouse: Warehouse, truths: Sequence[Truth], state: str) -> dict[Any, Any]:
    return {
        (link.node, link.gpu, link.link): link.part
        for truth in truths
        for cluster in truth["clusters"]
        for link in links_in(warehouse, cluster, (state,))
    }


def _planted_links(truths: Sequence[Truth], state: str = "degraded") -> dict[Any, set[str]]:
    parts = defaultdict(set)
    for ailment in (each for truth in truths for each in truth["links"] if each["state"] == state):
        for link in ailment["links"]:
            parts[link["node"], str(link["gpu"]), str(link["link"])].add(ailment["part"])
    return dict(parts)


def _flagged_nodes(warehouse: Warehouse, truths: Sequence[Truth]) -> set[str]:
    """Fleet by fleet, as its own warehouse would: others' offenders would lower the bar."""
    scores = warehouse.sql("from node_fault_scores()")
    fleets = (scores[scores["cluster"].isin(truth["clusters"])] for truth in truths)
    return {
        offender.node
        for fleet in fleets
        for offender in find_offenders(fleet, FALSE_DISCOVERY_RATE).offenders
    }


if __name__ == "__main__":
    main()
