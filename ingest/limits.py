"""Sizes past which a file is refused. docs/inputs.md states them for users."""

from fleetgauge.warehouse.files import delimiters

MIB = 1024 * 1024

LINE_BYTES = 1 * MIB
# JSON and XML often come as one line.
DOCUMENT_LINE_BYTES = 512 * MIB
JSON_VALUE_BYTES = 64 * MIB
XML_DOCUMENT_BYTES = 16 * MIB
XML_ELEMENTS = 500_000
NESTING_LEVELS = 100
TABLE_COLUMNS = delimiters.TABLE_COLUMNS
HEADER_SEARCH_ROWS = delimiters.HEADER_SEARCH_ROWS
HOSTS_PER_LIST = 262_144
BRACKETS_PER_HOST = 8
HOSTS_PER_FILE = 100_000_000
# In these two, a host counts each time it is named.
HOSTS_PER_SNAPSHOT = 500_000
HOSTS_PER_CONTROLLER_LOG = 5_000_000
# Lines of a training log that matter and are not steps.
TRAINING_LOG_MARKS = 1_000_000
YAML_BYTES = 4 * MIB
# With its aliases expanded.
YAML_VALUES = 1_000_000
WORKBOOK_BYTES = 512 * MIB
# A compressed file or an archive may grow to the larger of these.
EXPANSION_RATIO = 500
EXPANSION_FLOOR_BYTES = 256 * MIB
ARCHIVE_MEMBERS = 100_000
ARCHIVE_LEVELS = 3
# `--select` may give the larger of these.
SELECTED_ROWS = 2_000_000
SELECTED_ROWS_PER_ROW = 100
SELECT_SECONDS = 300
FILES_AT_ONCE = 4
# For each of them, DuckDB spills to disk past this.
ENGINE_MEMORY_MIB = 1200
ENGINE_MEMORY = f"{ENGINE_MEMORY_MIB}MiB"
