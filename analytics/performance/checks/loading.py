"""Rows of the checks' marts as dataclasses."""

from dataclasses import fields
from typing import TYPE_CHECKING, TypeVar

from fleetgauge.analytics.scope import Scope
from fleetgauge.analytics.scope_sql import on_platform
from fleetgauge.warehouse import Warehouse

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Row = TypeVar("Row", bound="DataclassInstance")

IN_PLACE = f"cluster = coalesce($cluster::varchar, cluster) and {on_platform()}"
"""For what stands as of the newest records, whatever the period. It takes `place`."""


def place(scope: Scope) -> dict[str, object]:
    return {"cluster": scope.cluster, "platform": scope.platform}


def load(warehouse: Warehouse, row: type[Row], rest: str, values: dict[str, object]) -> list[Row]:
    """`rest` is the query from its `from` on, and has a column for each field."""
    names = ", ".join(field.name for field in fields(row))
    return [row(**found) for found in warehouse.rows(f"select {names} {rest}", values)]
