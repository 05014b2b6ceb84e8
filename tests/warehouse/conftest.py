import pytest

from fleetgauge.warehouse import Warehouse


@pytest.fixture
def warehouse(small):
    with Warehouse.open(small.root) as opened:
        yield opened
