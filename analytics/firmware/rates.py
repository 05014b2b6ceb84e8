"""The ratio of the two versions' rates, with limits that hold however doubtful records are read."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from fleetgauge.analytics.firmware.boundary import PLANNED_DAYS
from fleetgauge.analytics.firmware.estimator import Estimator, Looks
from fleetgauge.analytics.firmware.likeness import Likeness
from fleetgauge.analytics.firmware.records import Records
from fleetgauge.analytics.firmware.results import Ratio, finite
from fleetgauge.analytics.firmware.sequence import ALPHA, Floats
from fleetgauge.analytics.firmware.strata import build_strata
from fleetgauge.analytics.firmware.timeline import Flags
from fleetgauge.analytics.firmware.upgrades import find_upgrades


class Rates:
    """A node that was rolled back counts for neither version, and nor does a wave that no one saw.

    The limits also hold for the other readings. `high` allows for roll-backs that were made just
    before a fault, and for failed upgrades that pass for the baseline's faults. `low` allows for
    upgrades that were made because of a fault.
    """

    def __init__(self, records: Records, planned_days: int = PLANNED_DAYS) -> None:
        self.records, self.planned_days = records, planned_days
        self.upgrades = find_upgrades(records)
        self.likeness = Likeness(records, self.upgrades)
        self.strata = build_strata(records, self.upgrades, self.likeness)
        rows = self.strata.rows
        self._kept = ~rows.is_put_back & ~rows.in_wave
        self._estimator = self._prepared(self._kept)
        self.looks = self._incidents(self._estimator, self._kept)
        self._limits = self.looks.limits(planned_days)

        self._as_assigned = self._reading(~rows.in_wave)
        _, (last_seen_low, _) = self._reading(~rows.is_put_back)
        _, (_, sure_high) = self._reading(~rows.is_put_back & ~rows.in_doubt)
        self.low = np.minimum(self._limits[0], last_seen_low)
        self.high = np.max([self._limits[1], self._as_assigned[1][1], sure_high], axis=0)
        self.is_doubtful = bool(sure_high[-1] > 1.1 * self._limits[1][-1])
        """Whether the times of installs would narrow the limits much."""

    @cached_property
    def overall(self) -> Ratio:
        return _latest(self.looks, self.low, self.high)

    @property
    def as_assigned(self) -> Ratio:
        looks, limits = self._as_assigned
        return _latest(looks, *limits)

    @property
    def replacements(self) -> Ratio:
        looks = self._estimator.looks(self.strata.rows.replacements * self._kept)
        return _latest(looks, *looks.open_ended_limits(ALPHA))

    @property
    def by_class(self) -> dict[str, Ratio]:
        """The classes share the 5% between them, or one in a dozen would stand out by chance."""
        rows, found = self.strata.rows, {}
        classes = np.unique(rows.failure_class[self._kept & (rows.incidents > 0)])
        for each in classes:
            looks = self._incidents(self._estimator, self._kept & (rows.failure_class == each))
            limits = looks.open_ended_limits(ALPHA / len(classes))
            found[self.records.classes[each]] = _latest(looks, *limits)
        counts = {name: r.baseline_events + r.candidate_events for name, r in found.items()}
        return {
            name: found[name] for name in sorted(found, key=lambda n: -counts[n]) if counts[name]
        }

    def _reading(self, kept: Flags) -> tuple[Looks, tuple[Floats, Floats]]:
        if np.array_equal(kept, self._kept):
            return self.looks, self._limits
        looks = self._incidents(self._prepared(kept), kept)
        return looks, looks.limits(self.planned_days)

    def _prepared(self, kept: Flags) -> Estimator:
        exposure = self.strata.rows.exposure
        return Estimator(replace(exposure, gpu_hours=exposure.gpu_hours * kept))

    def _incidents(self, estimator: Estimator, kept: Flags) -> Looks:
        return estimator.looks(self.strata.rows.incidents * kept, self.strata.rows.blur * kept)


def _latest(looks: Looks, low: Floats, high: Floats) -> Ratio:
    return Ratio(
        float(looks.baseline_events[-1]),
        float(looks.candidate_events[-1]),
        float(looks.baseline_gpu_hours[-1]),
        float(looks.candidate_gpu_hours[-1]),
        finite(looks.evidence.ratio[-1]),
        float(low[-1]) if looks.is_judged[-1] else None,
        finite(high[-1]),
    )
