"""Chooses the reader for a file."""

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.plain.table_reader import PLAIN_TABLE, require_table
from fleetgauge.ingest.reader import Reader
from fleetgauge.ingest.registry import native_readers
from fleetgauge.ingest.text.content import Head
from fleetgauge.warehouse.errors import DataError, UsageError


def choose_reader(name: str, head: Head, options: ReadOptions) -> Reader:
    """A native format if one claims the file, else a plain table, else an error."""
    readers = native_readers()
    if options.format in readers:
        if options.select:
            raise UsageError(
                f"--select makes a plain table, and {options.format} is none; leave one out."
            )
        if head.container:
            raise DataError(name, f"it is {head.container}, but --format {options.format} is text")
        return readers[options.format]
    if options.format is None and not options.select and not head.container:
        claims = [reader for reader in readers.values() if reader.detect(head, options)]
        if len(claims) > 1:
            formats = " or ".join(reader.name for reader in claims)
            raise DataError(name, f"it could be {formats}; say which with --format")
        if claims:
            return claims[0]
    require_table(name, head, options)
    return PLAIN_TABLE
