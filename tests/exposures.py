"""Finds the marts that the review and the dashboard read, by running them.

`python -m tests.exposures WORKSPACE`, on a demo's workspace, writes them into the dbt exposures.
"""

import re
import sys
from contextlib import contextmanager
from unittest.mock import patch

import yaml
from streamlit.testing.v1 import AppTest

from fleetgauge.analytics.review import weekly_review
from fleetgauge.analytics.review.archive import Statement
from fleetgauge.analytics.review.restatements import restatement
from fleetgauge.warehouse import Warehouse
from tests.support import ROOT, model_files

FILE = ROOT / "models" / "marts" / "_exposures.yml"


def declared():
    exposures = yaml.safe_load(FILE.read_text())["exposures"]
    return {e["name"]: {ref.split("'")[1] for ref in e["depends_on"]} for e in exposures}


def named_in_code():
    files = [*ROOT.glob("analytics/**/*.py"), *ROOT.glob("app/**/*.py")]
    files += ROOT.glob("models/macros/stored/**/*.sql")
    return {word for file in files for word in re.findall(r"\w+", file.read_text())}


@contextmanager
def marts_read(root):
    """The set fills on leaving, with those that queries name and those that their macros do."""
    queries, found, run = [], set(), Warehouse._run

    def recording(warehouse, query, *rest):
        queries.append(query)
        return run(warehouse, query, *rest)

    with patch.object(Warehouse, "_run", recording):
        yield found
    with Warehouse.open(root) as warehouse:
        query = "from duckdb_functions() where database_name = 'warehouse'"
        macros = {row["function_name"]: row["macro_definition"] for row in warehouse.rows(query)}
    marts = {path.stem for path in model_files("marts")}
    for query in queries:
        found |= marts & set(re.findall(r"\w+", query))
        queries += [macros.pop(name) for name in set(re.findall(r'(\w+)"?\(', query)) & set(macros)]


def read_by_the_review(root):
    with marts_read(root) as found, Warehouse.open(root) as warehouse:
        review = weekly_review(warehouse)
        edition, nothing = review.issue.edition, Statement(figures={}, interruptions={})
        restatement(warehouse, review.week, edition, nothing, edition.statement)
    return found


def page(root, name):
    from fleetgauge.analytics import Scope
    from fleetgauge.app.dashboard.filters import choose_scope
    from fleetgauge.app.dashboard.navigation import find_views
    from fleetgauge.warehouse import Warehouse

    with Warehouse.open(root) as warehouse:
        choose_scope(warehouse)
        next(view for view in find_views() if view.name == name).module.show(warehouse, Scope())


def read_by_the_dashboard(root):
    from fleetgauge.app.dashboard.navigation import find_views

    with Warehouse.open(root) as warehouse:
        (one,) = warehouse.rows("select min(interruption_id) as id from fct_interruptions")
    visits = [*((view.name, {}) for view in find_views()), ("interruptions", one)]
    with marts_read(root) as found:
        for name, address in visits:
            app = AppTest.from_function(page, args=(str(root), name), default_timeout=300)
            app.query_params.update(address)
            assert not app.run().exception, name
    return found


READERS = {"weekly_review": read_by_the_review, "dashboard": read_by_the_dashboard}

if __name__ == "__main__":
    text = FILE.read_text()
    for name, reader in READERS.items():
        refs = "".join(f"      - ref('{mart}')\n" for mart in sorted(reader(sys.argv[1])))
        pattern = rf"(- name: {name}\n(?:.*\n)*?    depends_on:\n)(?:      - .*\n)*"
        text = re.sub(pattern, rf"\1{refs}", text)
    FILE.write_text(text)
