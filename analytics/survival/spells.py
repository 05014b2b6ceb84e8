"""The frame that every survival analysis takes: one row per unit and stretch at risk.

| column | meaning | default |
|---|---|---|
| `exit_days`, `failed` | the unit's age at the end, and whether a failure ended it | |
| `entry_days` | its age when it came under watch | 0 |
| `unit` | rows that share one are the history of a unit that is repaired and goes on | the row |
| `weight` | how many like units the row stands for | 1 |
| `host` | rows that share one may fail together, as a node's GPUs do | the unit |
| `rack` | and so may the hosts that share one | the host |
| `cluster` | each has a calendar of its own | the same for all |
| `size` | what a day of it counts for in a comparison, as a node's GPUs do | 1 |
| `born_day` | the date of age 0, in days from 1970 | unknown |
| `is_age_known` | if not, age 0 is only when it was first watched | true |
| `installed_day` | that of the first unit in its place, if it replaced a failure | `born_day` |
| `repeats_until_days` | the age until which a failure would be a repeat of the last | none |
| `make` | rows that share one are of the same design | the same for all |
| `burstiness` | the fleet's, where the warehouse measures it | from these failures |
| `cause` | the class of the failure | unknown |
| `group` | what is compared; None is a group too | |
| `stratum` | groups are compared only within one | the same for all |
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fleetgauge.warehouse import UsageError

Array = NDArray[Any]

Z_95 = 1.959963984540054
FEWEST_FAILURES = 10
"""Below this, a fitted model's interval can't be trusted."""
INSTANT_DAYS = 1e-6
"""The length given to a spell of none, so that its unit is at risk when it fails."""


def complete(spells: pd.DataFrame) -> pd.DataFrame:
    """The frame with every optional column filled in, and no spell of zero length."""
    if missing := {"exit_days", "failed"} - set(spells.columns):
        raise UsageError(f"The spells need the column {' and '.join(sorted(missing))}.")
    defaults: dict[str, Any] = {"entry_days": 0.0, "weight": 1, "born_day": np.nan, "cause": None}
    defaults |= {"stratum": 0, "cluster": 0, "make": 0, "size": 1, "is_age_known": True}
    defaults["unit"] = np.arange(len(spells))
    defaults["host"] = spells.get("unit", defaults["unit"])
    defaults["rack"] = spells.get("host", defaults["host"])
    spells = spells.assign(**{k: v for k, v in defaults.items() if k not in spells})
    entry, exit_ = ages(spells)
    if not (np.isfinite(exit_) & (entry >= 0) & (exit_ >= entry) & (spells["weight"] > 0)).all():
        raise UsageError("Each spell needs 0 <= entry_days <= exit_days, and a weight above 0.")
    if not spells["failed"].isin([0, 1]).all():
        raise UsageError("Each spell's `failed` must be true or false.")
    return spells.assign(
        exit_days=np.maximum(exit_, entry + INSTANT_DAYS), failed=spells["failed"].astype(bool)
    )


def as_installed(spells: pd.DataFrame) -> pd.DataFrame:
    """A unit that replaced a failed one goes on at that one's age.

    Replacements are young, and sit where failures happen. At their own ages they would make youth
    look risky, and flatter whichever group is younger.
    """
    if "installed_day" not in spells:
        return spells
    is_known = spells["installed_day"].notna()
    shift = (spells["born_day"] - spells["installed_day"]).fillna(0).clip(lower=0)
    return spells.drop(columns="installed_day").assign(
        born_day=spells["born_day"] - shift,
        entry_days=spells["entry_days"] + shift,
        exit_days=spells["exit_days"] + shift,
        is_age_known=is_known,
    )


def ages(spells: pd.DataFrame) -> tuple[Array, Array]:
    return spells["entry_days"].to_numpy(float), spells["exit_days"].to_numpy(float)


def count_failures(spells: pd.DataFrame) -> int:
    return int(spells["weight"][spells["failed"]].sum())


def count_units(spells: pd.DataFrame) -> int:
    return int(spells["weight"][~spells["unit"].duplicated()].sum())


def unit_days(spells: pd.DataFrame) -> float:
    return float((spells["weight"] * (spells["exit_days"] - spells["entry_days"])).sum())


def at_risk(spells: pd.DataFrame, age_days: Array) -> Array:
    """The units with entry < age <= exit, for each of some ages in rising order."""

    def passed(times: Array) -> Array:
        places = np.searchsorted(age_days, times, side="right")
        return np.bincount(places, spells["weight"], len(age_days) + 1).cumsum()[:-1]

    entry, exit_ = ages(spells)
    counts: Array = passed(entry) - passed(exit_)
    return counts


def failures_at(spells: pd.DataFrame, age_days: Array) -> Array:
    """The failures at each of some ages in rising order, among which is every age of failure."""
    failed = spells[spells["failed"]]
    places = np.searchsorted(age_days, failed["exit_days"])
    return np.bincount(places, failed["weight"], len(age_days))


def failure_ages(spells: pd.DataFrame) -> Array:
    return np.unique(spells["exit_days"][spells["failed"]])


def earlier_failures(spells: pd.DataFrame) -> Array:
    """How often each row's unit had failed before it."""
    order = np.argsort(spells["exit_days"].to_numpy(), kind="stable")
    failed = spells["failed"].iloc[order].astype(int).reset_index(drop=True)
    counts = np.empty(len(spells), int)
    counts[order] = failed.groupby(spells["unit"].to_numpy()[order]).cumsum() - failed
    return counts


def shared_hosts(spells: pd.DataFrame) -> Array | None:
    """A number for each row's host, or None where every row stands alone."""
    codes, hosts = pd.factorize(spells["host"])
    return codes if len(hosts) < len(spells) else None


class NoEstimateError(Exception):
    """The data can't support an estimate. The message says why, for the result to carry."""


@contextmanager
def fitting(otherwise: str) -> Iterator[None]:
    """Turn whatever lifelines says about a fit that didn't settle into one plain statement."""
    from lifelines.exceptions import ConvergenceError, ConvergenceWarning

    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        warnings.simplefilter("error", ConvergenceWarning)
        try:
            yield
        except (ConvergenceError, ConvergenceWarning, np.linalg.LinAlgError):
            raise NoEstimateError(otherwise) from None
