"""The planner's speed and numerical error, and its cover on simulated and real fleets."""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.measure import FLEETGAUGE, judge, measure
from fleetgauge.analytics import Scope, spares
from fleetgauge.warehouse import Warehouse, Workspace
from fleetgauge.warehouse.workspace.catalogues import Platform
from tests.analytics.spares import fleets
from tests.support import ROOT
from tests.support.lanl import ingest_as_the_manual_does

NVL72 = Platform("gb300-nvl72", 72, 4, 64, 1)
DEMAND = spares.Demand([1_000_000], NVL72)
DRAWS = 4_000_000
FLEETS = 300
LANL = ROOT.parent / "shared" / "data" / "lanl" / "lanl_1996_2005.csv.xz"
LANL_SYSTEMS = (2, 8, 9, 16, 18, 19, 20)


def cpu_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return min(times)


def sampled_cover(plan: spares.RackPlan, model: spares.FaultModel, draws: int) -> float:
    """The default model by plain Monte Carlo."""
    rng, trays, domains = np.random.default_rng(0), model.for_units_of(4), model.domains
    assert domains
    variance = trays.levels.variance
    tray = trays.down_share * rng.gamma(1 / variance, variance, draws)
    tray = (tray * rng.lognormal(0, trays.error, draws)).clip(0, 1)
    whole = 1 - domains.down_share * rng.lognormal(0, domains.error, draws)
    up = 1 - tray
    usable = whole * (up**18 + 18 * tray * up**17 + 153 * tray**2 * up**16)
    return float((rng.binomial(plan.racks, usable.clip(0, 1)) >= plan.active_racks).mean())


def speed() -> list[bool]:
    model, changes = spares.default_model(NVL72), spares.Changes(98_304)
    seconds = cpu_seconds(lambda: spares.plan_racks(DEMAND, model, changes=changes))
    met = [judge("Plan, curve and what-ifs for 1,000,000 GPUs, CPU s", seconds, at_most=1)]
    plan = spares.plan_racks(DEMAND, model)
    sampling = cpu_seconds(lambda: sampled_cover(plan, model, DRAWS))
    print(f"  That is {seconds / sampling:.2f} times one cover from {DRAWS:,} draws.")
    sampled = sampled_cover(plan, model, DRAWS)
    error = (sampled * (1 - sampled) / DRAWS) ** 0.5
    print(f"  Cover: {plan.probability:.4%} summed, {sampled:.4%} ± {error:.4%} sampled.")
    met.append(judge("  Apart by, in points", abs(sampled - plan.probability) * 100, at_most=0.05))

    start, end = fleets.storms(np.random.default_rng(0), 125_000 * fleets.FAULTS_PER_NODE_DAY, 365)
    history = spares.History.of(start, end, days=365, nodes=125_000)

    def fit_and_plan() -> None:
        fitted = spares.fit_platform(history, NVL72)
        assert fitted
        spares.plan_racks(DEMAND, fitted, changes=changes)

    print(
        f"  With a fit to {len(history.outages):,} outages: {cpu_seconds(fit_and_plan):.2f} CPU s"
    )
    with tempfile.TemporaryDirectory() as folder:
        command = [FLEETGAUGE, "spares", "plan", "--active-gpus", 10**6, "--workspace", folder]
        print(f"  The whole command: {measure(command)}")
    return met


def calibration() -> list[bool]:
    met = []
    print(f"\nMean cover of 90%, 95% and 99% plans on {FLEETS} simulated fleets of 1,000 nodes")
    for kind, days, is_judged in [
        (fleets.bad_days, 365, True),
        (fleets.batches, 365, True),
        (fleets.storms, 365, True),
        (fleets.rare_storms, 365, False),
        (fleets.bad_days, 90, False),
        (fleets.storms, 90, False),
        (fleets.rare_storms, 90, False),
    ]:
        covers = fleets.mean_cover(kind, fleets=FLEETS, history_days=days)
        print(f"{kind.__name__}, {days} days: {', '.join(f'{cover:.1%}' for cover in covers)}")
        if is_judged:
            miss = np.abs(covers - fleets.TARGETS).max() * 100
            met.append(judge("  Largest miss, in points", miss, at_most=2))
    return met


def lanl(file: Path) -> list[bool]:
    if not file.exists():
        print(f"\nLANL's records are not at {file}, so they are left out; name them with --lanl.")
        return []
    with tempfile.TemporaryDirectory() as folder:
        ingest_as_the_manual_does(file, Workspace(folder))
        with Warehouse.open(folder) as warehouse:
            print("\nBacktests of 99% plans on LANL's systems: spare nodes, cover, pinball loss")
            return [backtest_system(warehouse, system) for system in LANL_SYSTEMS]


def backtest_system(warehouse: Warehouse, system: int) -> bool:
    history = spares.load_history(warehouse, Scope(cluster=f"system{system}"))
    assert history
    result = spares.backtest(history, 0.99)
    print(f"System {system}: {len(history.outages):,} outages, {result.days:,.0f} days scored")
    methods = {"planner": result, "independent": result.independent, "trailing": result.trailing}
    for name, score in methods.items():
        print(
            f"  {name}: {score.mean_spare_nodes:.1f}, {score.coverage:.2%}, "
            f"{score.pinball_loss:.3f}"
        )
    return judge("  Cover, %", result.coverage * 100, at_least=98.5)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lanl", type=Path, default=LANL, help="LANL's failure records")
    records = parser.parse_args().lanl
    sys.exit(not all([*speed(), *calibration(), *lanl(records)]))
