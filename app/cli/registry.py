"""Finds the commands: a module defines the function of its own name, and a package is a group."""

import importlib
import pkgutil
from types import ModuleType
from typing import Any

import typer
from typer.core import TyperGroup

# The order of the help: getting data in, then questions, then upkeep.
_ORDER = (
    *("demo", "init", "ingest", "pull", "refresh", "build", "check"),
    *("status", "review", "explain", "override", "goodput", "forecast"),
    *("survival", "scorecard", "firmware", "hardware", "performance", "actions"),
    *("spares", "occupancy", "replay", "sql", "dbt", "dashboard", "docs"),
    *("sources", "forget", "restore", "simulate"),
)


class InOrderOfUse(TyperGroup):
    """Typer would list the groups after all the commands."""

    def list_commands(self, ctx: Any) -> list[str]:
        return sorted(self.commands, key=_position)


def register_commands(group: typer.Typer, package: ModuleType) -> None:
    """Add each module of the package to the group. Those that start with _ are no commands."""
    found = [m for m in pkgutil.iter_modules(package.__path__) if not m.name.startswith("_")]
    for entry in found:
        module = importlib.import_module(f"{package.__name__}.{entry.name}")
        if entry.ispkg:
            subgroup = _subgroup(module, entry.name)
            register_commands(subgroup, module)
            group.add_typer(subgroup, name=entry.name)
        else:
            settings = getattr(module, "CONTEXT_SETTINGS", None)
            group.command(context_settings=settings)(getattr(module, entry.name))


def _subgroup(package: ModuleType, name: str) -> typer.Typer:
    """A package that defines the function of its own name runs it when no subcommand is given."""
    if callable(own := getattr(package, name, None)):
        return typer.Typer(callback=own, invoke_without_command=True)
    return typer.Typer(no_args_is_help=True, help=package.__doc__)


def _position(name: str) -> int:
    return _ORDER.index(name) if name in _ORDER else len(_ORDER)
