"""The manual against the product."""

import re

import pytest
import typer

from fleetgauge.app.cli.main import cli as command_line
from fleetgauge.ingest import format_names
from fleetgauge.warehouse import Warehouse
from tests.support import ROOT, cli, model_files

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
MANUAL = "\n".join(path.read_text() for path in PAGES)


def page(name):
    return (ROOT / "docs" / name).read_text()


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_every_command_and_option_is_described():
    def names(group, prefix=""):
        for name, command in group.commands.items():
            if hasattr(command, "commands"):
                yield from names(command, f"{name} ")
            else:
                yield f"`{prefix}{name}"
                yield from (
                    flag
                    for option in command.params
                    for flag in option.opts
                    if flag.startswith("--")
                )

    assert [
        name for name in names(typer.main.get_command(command_line)) if name not in MANUAL
    ] == []


def test_every_format_and_mart_is_listed():
    assert [name for name in format_names() if f"`{name}`" not in MANUAL] == []
    marts = (path.stem for path in model_files("marts"))
    assert [name for name in marts if f"`{name}`" not in MANUAL] == []


def test_every_stored_macro_is_listed_and_described(empty):
    with Warehouse.open(empty.root) as warehouse:
        rows = warehouse.rows("from duckdb_functions() where database_name = 'warehouse'")
    names = [row["function_name"] for row in rows]
    source = "".join(path.read_text() for path in (ROOT / "models/macros/stored").rglob("*.sql"))
    assert "reliability" in names
    assert [name for name in names if not re.search(rf"`{name}[`(]", MANUAL)] == []
    assert [name for name in names if f"#}}\n{{% macro stored_{name}()" not in source] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", path.read_text()):
        target = path.parent / file if file else path
        assert target.exists()
        if anchor:
            assert anchor in (
                re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-")
                for h in re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            )


def test_the_examples_run(demo, capsys):
    queries = "".join(blocks(page(name), "sql")[0] for name in ("sql.md", "macros.md"))
    queries = queries.strip(";\n").split(";")
    with Warehouse.open(demo.root) as warehouse:
        assert [query for query in queries if not warehouse.rows(query)] == []
    exec(
        blocks(page("sql.md"), "python")[0].replace('"fleetgauge-workspace"', repr(str(demo.root)))
    )
    assert len(capsys.readouterr().out.split()) == 4


def test_the_readme_shows_what_status_prints(trace):
    shown = blocks(PAGES[0].read_text(), "console")[0].splitlines()[3:-1]
    assert cli("status", workspace=trace).stdout.splitlines()[: len(shown)] == shown
