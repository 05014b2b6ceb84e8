import duckdb
from hypothesis import given
from hypothesis import strategies as st

from fleetgauge.ingest.cells.gpu_ids import TIDY_PCI_ADDRESS

DB = duckdb.connect()


def tidied(*texts):
    query = f"select {TIDY_PCI_ADDRESS.format('text')} from unnest(?) as texts(text)"
    return [address for (address,) in DB.execute(query, [texts]).fetchall()]


@given(st.integers(0, 0x1FFFF), st.integers(0, 255), st.integers(0, 31))
def test_every_spelling_of_an_address_becomes_the_kernels(domain, bus, device):
    kernels = f"{domain:04x}:{bus:02x}:{device:02x}"
    nvidia_smis = f"{domain:08X}:{bus:02X}:{device:02X}.0"
    assert tidied(kernels, f"PCI:{kernels}", f"{kernels}.0", nvidia_smis) == [kernels] * 4


def test_no_domain_is_domain_0_and_other_text_is_no_address():
    assert tidied("3B:00.0", "3", "GPU is lost") == ["0000:3b:00", None, None]
