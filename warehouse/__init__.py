"""The workspace on disk, its builds, and read-only access to the result."""

from fleetgauge.warehouse.errors import (
    BuildError,
    DataError,
    FleetgaugeError,
    QueryError,
    UsageError,
    WorkspaceError,
)
from fleetgauge.warehouse.query.connection import Warehouse
from fleetgauge.warehouse.workspace.folder import Workspace

__all__ = [
    "BuildError",
    "DataError",
    "FleetgaugeError",
    "QueryError",
    "UsageError",
    "Warehouse",
    "Workspace",
    "WorkspaceError",
]
