import pytest

from fleetgauge.data_samples.simulator import simulate
from tests.data_samples.reading import held_nodes, read_fleet


@pytest.fixture(scope="session")
def fleet(tmp_path_factory):
    """Just large enough for every habit."""
    fleet = read_fleet(simulate(tmp_path_factory.mktemp("fleet"), gpus=6144, days=56, seed=1))
    fleet.held = held_nodes(fleet)
    return fleet


@pytest.fixture(scope="session")
def large(tmp_path_factory):
    """About 1,400 faults, which is enough to pin rates down."""
    return read_fleet(simulate(tmp_path_factory.mktemp("large"), gpus=49_152, days=63, seed=2))
