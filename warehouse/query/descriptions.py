"""The models' descriptions of tables and columns, read without the seconds that dbt needs."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import yaml

from fleetgauge.warehouse.build.own_models import own_files
from fleetgauge.warehouse.dbt_files import PROJECT_FOLDER
from fleetgauge.warehouse.workspace.folder import Workspace

_BLOCK = re.compile(r"{%-?\s*docs\s+(\w+)\s*-?%}(.*?){%-?\s*enddocs\s*-?%}", re.DOTALL)
_USE = re.compile(r"""{{\s*doc\(\s*['"](\w+)['"]\s*\)\s*}}""")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def descriptions(workspace: Workspace) -> dict[tuple[str, str | None], str]:
    """(table, column) → its description, and (table, None) → the table's."""
    files = [*(PROJECT_FOLDER / "marts").rglob("*"), *own_files(workspace)]
    blocks = {
        name: text
        for path in files
        if path.suffix == ".md"
        for name, text in _BLOCK.findall(path.read_text(encoding="utf-8", errors="replace"))
    }

    def described(entry: dict[str, Any]) -> str:
        text = str(entry.get("description") or "")
        return " ".join(_USE.sub(lambda use: blocks.get(use[1], ""), text).split())

    found: dict[tuple[str, str | None], str] = {}
    for path in files:
        if path.suffix in (".yml", ".yaml"):
            for model in _entries(_parsed(path.read_bytes()), "models"):
                found[model["name"], None] = described(model)
                for column in _entries(model, "columns"):
                    found[model["name"], column["name"]] = described(column)
    return found


@lru_cache(maxsize=512)
def _parsed(content: bytes) -> object:
    """None for invalid YAML, which the next build will report."""
    try:
        return yaml.load(content, _LOADER)
    except yaml.YAMLError:
        return None


def _entries(parent: object, key: str) -> Iterator[dict[str, Any]]:
    entries = parent.get(key) if isinstance(parent, dict) else None
    for entry in entries if isinstance(entries, list) else []:
        if isinstance(entry, dict) and isinstance(entry.get("name"), str):
            yield entry
