import pytest

from fleetgauge.ingest import gate


@pytest.fixture
def _no_gate(monkeypatch):
    """Great Expectations takes longer than the rest of a small ingest."""
    monkeypatch.setattr(gate, "judge", lambda *_: {})
