"""What is slow, rather than broken?"""

from fleetgauge.analytics import Scope
from fleetgauge.analytics.performance.checks import checks
from fleetgauge.analytics.performance.checks.benchmarks import speed_ratios
from fleetgauge.analytics.performance.job_pace import job_pace
from fleetgauge.analytics.performance.network import network
from fleetgauge.analytics.performance.power import power_and_cooling
from fleetgauge.analytics.performance.stragglers import stragglers
from fleetgauge.analytics.performance.throughput import throughput
from fleetgauge.app.dashboard import address, notices
from fleetgauge.app.document import as_streamlit
from fleetgauge.app.document.blocks import MOST_ROWS
from fleetgauge.app.topics.performance.checks import blocks as check_blocks
from fleetgauge.app.topics.performance.network import blocks as network_blocks
from fleetgauge.app.topics.performance.power import blocks as power_blocks
from fleetgauge.app.topics.performance.stragglers import blocks as straggler_blocks
from fleetgauge.app.topics.performance.throughput import blocks as throughput_blocks
from fleetgauge.warehouse import Warehouse


def show(warehouse: Warehouse, scope: Scope) -> None:
    notices.begin("Performance", warehouse, scope)
    match address.choose_section(["Stragglers", "Throughput", "Checks", "Power", "Network"]):
        case "Stragglers":
            pace = job_pace(warehouse, scope, MOST_ROWS)
            as_streamlit.show(straggler_blocks(stragglers(warehouse, scope), pace))
        case "Throughput":
            as_streamlit.show(throughput_blocks(throughput(warehouse, scope)))
        case "Checks":
            found = checks(warehouse, scope, MOST_ROWS)
            as_streamlit.show(check_blocks(found, MOST_ROWS, speed_ratios(warehouse, scope)))
        case "Power":
            as_streamlit.show(power_blocks(power_and_cooling(warehouse, scope)))
        case "Network":
            as_streamlit.show(network_blocks(network(warehouse, scope)))
