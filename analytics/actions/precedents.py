"""How many more faults came to similar nodes that were left unrepaired."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

import numpy as np

from fleetgauge.analytics.actions.action import GAIN_DAYS

RECENT_DAYS = 90
_DAY = timedelta(days=1)
_PRIOR_PRECEDENTS = 10
# All nodes share one sorted axis of days, on which no window reaches from one node to the next.
_NODE_SPACING_DAYS = 1_000_000


class Precedents:
    def __init__(self, faults_by_node: Iterable[Sequence[Mapping[str, Any]]]) -> None:
        """Each node's faults in order, with `failed_at`, `watched_to` and `is_repaired`."""
        rows = [
            (
                number * _NODE_SPACING_DAYS + (fault["failed_at"] - datetime.min) / _DAY,
                (fault["watched_to"] - fault["failed_at"]) / _DAY,
                fault["is_repaired"],
            )
            for number, faults in enumerate(faults_by_node)
            for fault in faults
        ]
        self._days, self._watched_days, self._is_repaired = np.reshape(rows, (-1, 3)).T
        self._recent = self._faults_by(0) - self._faults_by(-RECENT_DAYS)

    def faults_to_come(self, promised: float, recent: int, quiet_days: float) -> float:
        """The faults to expect of a node, given what its rate predicts (`promised`).

        Real runs of faults end, so the prediction is lowered towards what happened to nodes with as
        many recent faults and as long a quiet spell.
        """
        horizon = quiet_days + GAIN_DAYS
        is_alike = (
            (3 * self._recent >= 2 * recent)
            & (self._recent >= min(recent, 3))
            & (self._faults_by(quiet_days) == self._faults_by(0))
            & (self._watched_days >= horizon)
            & (self._is_repaired == 0)
        )
        followed = (self._faults_by(horizon) - self._faults_by(0))[is_alike]
        mean = (followed.sum() + _PRIOR_PRECEDENTS * promised) / (len(followed) + _PRIOR_PRECEDENTS)
        return min(promised, float(mean))

    def _faults_by(self, days_later: float) -> np.ndarray:
        return np.asarray(np.searchsorted(self._days, self._days + days_later, side="right"))
