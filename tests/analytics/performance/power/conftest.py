from datetime import datetime

import pytest

from fleetgauge.warehouse import Workspace
from tests.analytics.performance.power import cases
from tests.support import built, reference_data, take, write

HEALTHY = (
    "nvidia_smi_csv/h100_query_gpu_all_fields_590.csv",
    "nvidia_smi_xml/a100_mig_v12.xml",
    "nvidia_smi_xml/gb200.xml",
    "nvidia_smi_xml/h100.xml",
    "redfish/gb200_leak_detector.json",
    "redfish/gb200_hmc_eventlog_year9999.json",
)
BRAKED = "nvidia_smi_text/h100x8_power_brake_535.txt"
OTHERWISE_ILL = (
    "nvidia_smi_text/a10_remap_pending_535.txt",
    "nvidia_smi_xml/gb200_gpu_lost_mock.xml",
    "redfish/gb200_system_eventlog.json",
)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("power")
    workspace = Workspace(folder / "workspace")
    take(workspace, *(write(folder / n, "\n".join(rows)) for n, rows in cases.tables().items()))
    take(workspace, write(folder / "bmc.json", cases.bmc_log()), cluster="events", node="n1")
    for cluster, names in (("real", (*HEALTHY, BRAKED)), ("ill", OTHERWISE_ILL)):
        paths = [reference_data(f"gpu/{name}") for name in names]
        take(workspace, *paths, cluster=cluster, node="{stem}")
    scrape = reference_data("gpu/dcgm_exporter/gb200_default_counters.prom")
    take(workspace, scrape, cluster="real", as_of=datetime(2026, 8, 21))
    with built(workspace) as warehouse:
        yield warehouse
