"""Errors that skip a file found in a folder, but refuse a file that was named."""

from fleetgauge.warehouse.errors import DataError


class UnknownFileError(DataError):
    """The file is empty, binary, or in no format that has a reader."""


def unknown_format(file: str) -> UnknownFileError:
    return UnknownFileError(
        file,
        "its format is unknown; `fleetgauge ingest --list-formats` lists the known ones, and "
        "--format with --map FIELD=COLUMN reads a table with other column names",
    )
