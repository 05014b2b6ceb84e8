"""A simulated GPU fleet: the files that its operator would have, and the truth behind them."""

from fleetgauge.data_samples.simulator.habits import HABITS
from fleetgauge.data_samples.simulator.simulation import Simulation, simulate

__all__ = ["HABITS", "Simulation", "simulate"]
