"""Finds the pages: each module of views/ defines `show(warehouse, scope)`, and is one page."""

import importlib
import pkgutil
from dataclasses import dataclass
from types import ModuleType

from fleetgauge.app.dashboard import views

_ORDER = (
    *("overview", "interruptions", "goodput", "fleet_map", "hardware", "performance"),
    *("survival", "firmware", "spares", "capacity", "data_quality", "sql"),
)
# A new build would wipe the answer that their user waited for, so they take it at the next click.
_ASKED_BY_FORM = ("capacity", "sql")


@dataclass(frozen=True)
class View:
    name: str
    module: ModuleType

    @property
    def title(self) -> str:
        return "SQL" if self.name == "sql" else self.name.replace("_", " ").capitalize()

    @property
    def follows_builds(self) -> bool:
        return self.name not in _ASKED_BY_FORM


def find_views() -> list[View]:
    names = [m.name for m in pkgutil.iter_modules(views.__path__) if not m.name.startswith("_")]
    names.sort(key=lambda name: _ORDER.index(name) if name in _ORDER else len(_ORDER))
    return [View(name, importlib.import_module(f"{views.__name__}.{name}")) for name in names]
