"""A workspace's additions to the built-in catalogues of causes, classes and Xids."""

import re
from dataclasses import dataclass
from pathlib import Path

from fleetgauge.warehouse.dbt_files import PROJECT_FOLDER
from fleetgauge.warehouse.errors import DataError
from fleetgauge.warehouse.files.edited_csv import read_rows

OWNERS = ("vendor", "operator", "facility", "unknown")
_FLAGS = {"": False, "false": False, "no": False, "0": False, "true": True, "yes": True, "1": True}

Xid = tuple[str, int, str | None, bool, str, bool, str | None]
"""Kind, code, failure class, application, kills job, follow-on and description."""


@dataclass(frozen=True)
class Platform:
    """A kind of hardware. Sizes that don't fit together raise ValueError."""

    platform: str
    domain_gpus: int
    tray_gpus: int
    slice_gpus: int
    racks_per_domain: float
    description: str | None = None
    cooling: str | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.tray_gpus <= self.domain_gpus <= 10_000:
            raise ValueError("a domain must hold a tray, and at most 10,000 GPUs")
        if self.domain_gpus % self.tray_gpus:
            raise ValueError(f"a domain must be whole trays of {self.tray_gpus} GPUs")
        if not 0 < self.slice_gpus <= self.domain_gpus or self.slice_gpus % self.tray_gpus:
            raise ValueError(
                f"a slice must be whole trays of {self.tray_gpus} GPUs, and fit in the domain of "
                f"{self.domain_gpus}"
            )
        racks = self.racks_per_domain
        whole = max(racks, 1 / racks) if 0.001 <= racks <= 1000 else 0
        if not whole or abs(whole / round(whole) - 1) > 0.02:
            raise ValueError("a domain must fill whole racks, or a rack hold whole domains")


@dataclass(frozen=True)
class Catalogues:
    causes: list[tuple[int, str, str, bool]]
    """Line, phrase, failure class, and whether it means planned work."""
    classes: list[tuple[str, str]]
    """Failure class and owner."""
    xids: list[Xid]


def load_catalogues(folder: Path) -> Catalogues:
    classes = _read_classes(folder / "classes.csv")
    names = class_names(folder)
    causes = _read_causes(folder / "causes.csv", names)
    xids = _read_xids(folder / "xids.csv", names)
    return Catalogues(causes, list(classes.items()), xids)


def class_names(folder: Path) -> set[str]:
    """The built-in failure classes, and those that a catalogues folder adds."""
    built_in = _read_classes(PROJECT_FOLDER / "seeds" / "failure_classes.csv")
    return {*built_in, *_read_classes(folder / "classes.csv")}


def load_platforms(folder: Path) -> dict[str, Platform]:
    """The built-in platforms, and those that a catalogues folder adds. It need not exist."""
    built_in = read_platforms(PROJECT_FOLDER / "seeds" / "platforms.csv")
    return built_in | read_platforms(folder / "platforms.csv")


def read_platforms(path: Path) -> dict[str, Platform]:
    platforms: dict[str, Platform] = {}
    sizes = ("domain_gpus", "tray_gpus", "slice_gpus")
    for line, row in read_rows(path, ("platform", *sizes)):
        name, racks = (
            row["platform"].lower(),
            (row.get("racks_per_domain") or "1").replace(",", "."),
        )
        if not name or name in platforms:
            raise DataError(path, "the platform has no name of its own; give it one", line)
        for size in sizes:
            if not re.fullmatch(r"[0-9]{1,6}", row[size]):
                raise DataError(path, f"{size} is '{row[size]}'; write a whole number", line)
        if not re.fullmatch(r"[0-9]*\.?[0-9]+", racks):
            raise DataError(path, f"racks_per_domain is '{racks}'; write 1, 2 or 0.25", line)
        domain, tray, slice_gpus = (int(row[size]) for size in sizes)
        description = row.get("description") or None
        cooling = row.get("cooling", "").lower() or None
        try:
            platforms[name] = Platform(
                name, domain, tray, slice_gpus, float(racks), description, cooling
            )
        except ValueError as error:
            raise DataError(path, f"{error}; correct the sizes of {name}", line) from None
    return platforms


def _read_classes(path: Path) -> dict[str, str]:
    owners: dict[str, str] = {}
    for line, row in read_rows(path, ("failure_class", "owner")):
        name, owner = row["failure_class"].lower(), row["owner"].lower()
        if not re.fullmatch(r"[a-z0-9]+(_[a-z0-9]+)*", name):
            raise DataError(path, f"'{name}' is no class name; use letters, digits and _", line)
        if owner not in OWNERS:
            raise DataError(path, f"'{owner}' is no owner; use one of {', '.join(OWNERS)}", line)
        if owners.setdefault(name, owner) != owner:
            raise DataError(path, f"{name} has two owners; remove one of its rows", line)
    return owners


def _read_causes(path: Path, classes: set[str]) -> list[tuple[int, str, str, bool]]:
    causes = []
    for line, row in read_rows(path, ("phrase", "failure_class")):
        planned = _flag(path, line, row, "planned")
        failure_class = row["failure_class"].lower() or ("unattributed" if planned else "")
        if not any(character.isalnum() for character in row["phrase"]):
            raise DataError(path, "the phrase has no letter or digit; write the words", line)
        _require_class(path, line, failure_class, classes)
        causes.append((line, row["phrase"], failure_class, planned))
    return causes


def _read_xids(path: Path, classes: set[str]) -> list[Xid]:
    xids: dict[tuple[str, int], Xid] = {}
    for line, row in read_rows(path, ("code", "failure_class", "kills_job")):
        kind, failure_class = row.get("kind", "").lower() or "xid", row["failure_class"].lower()
        if kind not in ("xid", "sxid"):
            raise DataError(path, f"kind is '{kind}'; write xid or sxid", line)
        if not re.fullmatch(r"[0-9]{1,6}", row["code"]):
            raise DataError(path, f"code is '{row['code']}'; write a whole number", line)
        code, kills_job = int(row["code"]), row["kills_job"].lower()
        if (kind, code) in xids:
            raise DataError(path, f"{kind} {code} is listed twice; remove one of its rows", line)
        if not kills_job or (kills_job != "if_fatal" and kills_job not in _FLAGS):
            raise DataError(
                path, f"kills_job is '{kills_job}'; write true, false or if_fatal", line
            )
        if failure_class:
            _require_class(path, line, failure_class, classes)
        xids[kind, code] = (
            kind,
            code,
            failure_class or None,
            _flag(path, line, row, "application"),
            str(_FLAGS.get(kills_job, kills_job)).lower(),
            _flag(path, line, row, "follow_on"),
            row.get("description") or None,
        )
    return list(xids.values())


def _flag(path: Path, line: int, row: dict[str, str], name: str) -> bool:
    flag = _FLAGS.get(row.get(name, "").lower())
    if flag is None:
        raise DataError(path, f"{name} is '{row[name]}'; write true or false", line)
    return flag


def _require_class(path: Path, line: int, name: str, classes: set[str]) -> None:
    if name not in classes:
        cause = f"'{name}' is no failure class; add it to classes.csv, or use one of "
        raise DataError(path, cause + ", ".join(sorted(classes)), line)
