"""warehouse/ knows no model by name, and no package above it. import-linter sees only imports."""

import re

from fleetgauge.ingest import raw_schemas
from fleetgauge.warehouse.build.dbt_project import ingested_schemas
from tests.support import ROOT


def mentions(pattern):
    files = list((ROOT / "warehouse").rglob("*.py"))
    assert files
    return [(path.name, found) for path in files for found in re.findall(pattern, path.read_text())]


def test_it_names_no_model():
    assert mentions(r"\b(?:stg|int|dim|fct|mart)_\w+") == []


def test_it_starts_no_program_of_a_package_above_it():
    assert mentions(r"fleetgauge\.(?:app|ingest|analytics|data_samples)\b") == []


def test_the_dbt_sources_have_the_columns_that_ingest_stores():
    """After a change in ingest/tables/, make the same one in models/staging/_ingested.yml."""

    def in_order(schemas):
        return [
            (table, *column) for table, columns in schemas.items() for column in columns.items()
        ]

    assert in_order(ingested_schemas()) == in_order(raw_schemas())
