"""Finds the commands: a module defines the function of its own name, and a package is a group."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import wraps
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
            group.command(context_settings=settings)(_flattened(getattr(module, entry.name)))


def _subgroup(package: ModuleType, name: str) -> typer.Typer:
    """A package that defines the function of its own name runs it when no subcommand is given."""
    if callable(own := getattr(package, name, None)):
        return typer.Typer(callback=_flattened(own), invoke_without_command=True)
    return typer.Typer(no_args_is_help=True, help=package.__doc__)


def _flattened(command: Callable[..., None]) -> Callable[..., None]:
    """Commands share options as a dataclass. Typer gets its fields, after the command's own."""
    own = inspect.signature(command, eval_str=True).parameters.values()
    groups: dict[str, Any] = {p.name: p.annotation for p in own if is_dataclass(p.annotation)}

    @wraps(command)
    def run(**given: object) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    shared = [p for group in groups.values() for p in inspect.signature(group).parameters.values()]
    flat = inspect.Signature([*(p for p in own if p.name not in groups), *shared])
    run.__signature__ = flat  # type: ignore[attr-defined]
    return run


def _position(name: str) -> int:
    return _ORDER.index(name) if name in _ORDER else len(_ORDER)
