"""The questions behind `survival` and `scorecard`. lifelines loads with the first that is asked."""

from collections.abc import Sequence
from dataclasses import replace

from fleetgauge.analytics.survival.durations import option_days
from fleetgauge.analytics.survival.results import Scorecard, Survival
from fleetgauge.analytics.survival.selection import Selection
from fleetgauge.warehouse import UsageError, Warehouse
from fleetgauge.warehouse.query.cached import cached_per_build

USUAL_BURN_IN = ("7d", "14d", "30d")
_SITE_COLUMNS = ("site", "building", "cluster")


@cached_per_build
def survival(
    warehouse: Warehouse,
    selection: Selection | None = None,
    *,
    by: str | None = None,
    at: Sequence[str] = (),
    adjust: Sequence[str] = (),
    reference: str | None = None,
    burn_in: Sequence[str] = USUAL_BURN_IN,
) -> Survival:
    """Curves, Weibull fits, hazard ratios, competing risks and recurrence.

    `at` and `burn_in` are ages such as "90d". Groups of `by` are compared with `reference`, or
    the first in sorted order, within each value of the columns in `adjust`.
    """
    from fleetgauge.analytics.survival.loading import choose_kind, column_name, load

    selection = selection or Selection()
    ages = {text: option_days(text, "--at") for text in at}
    burn_in_days = [option_days(text, "--burn-in") for text in burn_in]
    if by is None and (adjust or reference is not None):
        raise UsageError("--adjust and --reference are for hazard ratios; add --by COLUMN.")
    if by is not None and column_name(by) in map(column_name, adjust):
        raise UsageError(f"{by} can't be both compared and adjusted for; drop it from --adjust.")
    columns = [] if by is None else [by, *adjust]
    kind = choose_kind(warehouse, selection, columns)
    loaded = load(warehouse, kind, selection, columns)
    if loaded.spells.empty:
        return Survival(kind, by, False, False, ages, None, [], None, None, None, loaded.notes)
    from fleetgauge.analytics.survival.analysis import analyse

    return analyse(loaded, kind, by, ages, adjust, reference, burn_in_days)


@cached_per_build
def scorecard(
    warehouse: Warehouse, selection: Selection | None = None, by: Sequence[str] = ()
) -> Scorecard:
    """Each group against the rest, on the same dates and at the same ages.

    By default it scores manufacturers, platforms and sites. The site is the inventory's `site`,
    else its building, else the cluster. A node's exposure is its GPU-years, so that nodes of 4 and
    of 8 GPUs can be compared.
    """
    from fleetgauge.analytics.survival import loading
    from fleetgauge.analytics.survival.scoring import score

    selection = selection or Selection()
    if not selection.kind and "nodes" in loading.kinds_present(warehouse, selection.scope.cluster):
        named = {loading.column_name(name) for name in (*by, *(n for n, _ in selection.where))}
        if named <= {"site", *loading.columns_of(warehouse, "nodes")}:
            selection = replace(selection, kind="nodes")
    kind = loading.choose_kind(warehouse, selection, by)
    known = loading.columns_of(warehouse, kind)
    site = next(name for name in _SITE_COLUMNS if name in known)
    names = [loading.column_name(name) for name in by] or ["manufacturer", "platform", "site"]
    columns = {name: site if name == "site" else name for name in names}
    missing = [] if by else [name for name, column in columns.items() if column not in known]
    columns = {name: column for name, column in columns.items() if name not in missing}
    loaded = loading.load(warehouse, kind, selection, columns.values())
    exposure = "GPU" if kind in ("nodes", "gpus") else "unit"
    if loaded.spells.empty:
        return Scorecard(kind, exposure, False, {}, loaded.notes)
    scores = score(loaded.spells, {name: loaded.column(column) for name, column in columns.items()})
    table = "lifetimes table" if kind == "lifetimes" else "inventory"
    notes = [f"The {table} has no column {name}, so there is no score by it." for name in missing]
    if kind in ("nodes", "gpus") and selection.scope.cluster is None:
        notes += _unequal_records(warehouse)
    return Scorecard(kind, exposure, loaded.simulated, scores, [*loaded.notes, *notes])


def _unequal_records(warehouse: Warehouse) -> list[str]:
    sorts = warehouse.rows(
        "select distinct has_listed_faults, coalesce(log_coverage, 0) > 0.5 from dim_clusters "
        "where cluster in (select cluster from fct_hardware_spells where kind = 'node')"
    )
    note = (
        "The clusters' faults come from different kinds of record, and fuller records look like "
        "worse hardware; check a finding within one --cluster."
    )
    return [note] if len(sorts) > 1 else []
