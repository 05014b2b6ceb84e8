"""What a build needs of Spark, whether it runs here or behind a Thrift server."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

REQUIRED_OPTIONS = {
    "spark.sql.session.timeZone": "UTC",
    # Else `${...}` in a catalogue's text would be replaced.
    "spark.sql.variable.substitute": "false",
    # Times without a zone, as the raw store has them, are read as UTC.
    "spark.sql.parquet.inferTimestampNTZ.enabled": "false",
    "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
    "spark.sql.timestampType": "TIMESTAMP_LTZ",
    # A cluster set to skip unreadable files would give figures from part of the data.
    "spark.sql.files.ignoreCorruptFiles": "false",
    "spark.sql.files.ignoreMissingFiles": "false",
}
"""Settings that decide the rows, and so override the user's."""


@dataclass(frozen=True)
class SparkClient:
    execute: Callable[[str], list[tuple[object, ...]]]
    """Runs one statement and returns its rows. Raises BuildError."""
    profile: Mapping[str, object]
    """How dbt connects to the same Spark."""


def literal(text: object) -> str:
    """Quote a value as a string in Spark's SQL."""
    return "'" + str(text).replace("\\", "\\\\").replace("'", "\\'") + "'"


def brief(error: object) -> str:
    """Spark's message, without the plan and the stack that follow it."""
    return str(error).strip().partition("\n")[0][:500]
