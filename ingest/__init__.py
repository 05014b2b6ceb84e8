"""Reads files into the raw store: one reader per format, the raw schemas, and quality checks."""

from fleetgauge.ingest.options import ReadOptions
from fleetgauge.ingest.pipeline.coverage import Coverage, raw_coverage
from fleetgauge.ingest.pipeline.ingesting import FileOutcome, ingest
from fleetgauge.ingest.pipeline.refresh import FeedOutcome, refresh_feeds
from fleetgauge.ingest.registry import format_names, raw_schemas

__all__ = [
    "Coverage",
    "FeedOutcome",
    "FileOutcome",
    "ReadOptions",
    "format_names",
    "ingest",
    "raw_coverage",
    "raw_schemas",
    "refresh_feeds",
]
