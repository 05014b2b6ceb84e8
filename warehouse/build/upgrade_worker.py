"""The process in which upgrade.py rebuilds a workspace. It prints warnings, or exits with why."""

import sys

from fleetgauge.warehouse.build.building import build
from fleetgauge.warehouse.build.dbt_project import ingested_schemas
from fleetgauge.warehouse.errors import FleetgaugeError
from fleetgauge.warehouse.workspace.folder import Workspace
from fleetgauge.warehouse.workspace.own_code import OwnCode

if __name__ == "__main__":
    try:
        result = build(Workspace(sys.argv[1]), ingested_schemas(), own_code=OwnCode.SKIP)
    except (FleetgaugeError, OSError) as error:
        sys.exit(str(error))
    for warning in result.warnings:
        print(warning)
