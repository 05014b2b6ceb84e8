"""The topics of the `performance` command and page, each of which is a module of their package."""

import importlib
import pkgutil
from dataclasses import dataclass
from types import ModuleType

_ORDER = ("stragglers", "throughput", "checks", "power", "network")


@dataclass(frozen=True)
class Summary:
    """A topic in one line, and for JSON. With no data, the line says which input is missing."""

    line: str
    figures: dict[str, object]


def find_topics(package: str) -> dict[str, ModuleType]:
    """By name, in the order shown. Modules that start with _ are no topics."""
    found = pkgutil.iter_modules(importlib.import_module(package).__path__)
    names = [each.name for each in found if not each.name.startswith("_")]
    names.sort(key=lambda name: _ORDER.index(name) if name in _ORDER else len(_ORDER))
    return {name: importlib.import_module(f"{package}.{name}") for name in names}
