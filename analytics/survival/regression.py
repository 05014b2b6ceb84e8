"""Poisson regression on cells, with a free rate for each moment. With ages for moments it is Cox's.

log failures = log exposure + the moment's rate + the level's effect + terms @ their effects
"""

from dataclasses import dataclass, replace

import numpy as np

from fleetgauge.analytics.survival.spells import Array

FREE = 1e-4
"""The penalty of an effect that has none to speak of. It keeps what can't be estimated finite."""


@dataclass(frozen=True)
class Model:
    failures: Array
    exposure: Array
    moment: Array
    level: Array
    levels: int
    terms: Array
    """A column for each term."""
    penalties: Array
    """For each term, one over the variance that its effect is expected to have."""

    def adding(self, terms: Array, penalty: float = FREE) -> "Model":
        columns = np.column_stack([self.terms, terms])
        added = np.full(columns.shape[1] - len(self.penalties), penalty)
        return replace(self, terms=columns, penalties=np.r_[self.penalties, added])

    def sums(self, key: Array, values: Array) -> Array:
        """For each value of a key, the sum of `values` times each level's indicator and term."""
        size = int(key.max()) + 1
        by_level = np.bincount(key * self.levels + self.level, values, size * self.levels)
        by_term = [np.bincount(key, values * term, size) for term in self.terms.T]
        return np.column_stack([by_level.reshape(size, self.levels), *by_term])

    def score(self, fitted: Array) -> Array:
        surplus = self.failures - fitted
        return np.append(np.bincount(self.level, surplus, self.levels), surplus @ self.terms)

    def information(self, fitted: Array) -> Array:
        """Of the levels and then the terms, less what the moments' rates take."""
        weighted = self.terms * fitted[:, None]
        totals = np.bincount(self.level, fitted, self.levels)
        across = np.reshape(
            [np.bincount(self.level, term, self.levels) for term in weighted.T], (-1, self.levels)
        )
        whole = np.block([[np.diag(totals), across.T], [across, self.terms.T @ weighted]])
        by_moment = self.sums(self.moment, fitted)
        seen = np.maximum(np.bincount(self.moment, fitted), 1e-300)
        information: Array = whole - by_moment.T @ (by_moment / seen[:, None])
        return information

    @property
    def prior(self) -> Array:
        return np.append(np.full(self.levels, FREE), self.penalties)


def plain_model(
    failures: Array, exposure: Array, moment: Array, level: Array, levels: int
) -> Model:
    return Model(failures, exposure, moment, level, levels, np.empty((len(level), 0)), np.empty(0))


@dataclass(frozen=True)
class Fit:
    model: Model
    effects: Array
    """Logarithms: the levels', and then the terms'."""
    covariance: Array
    fitted: Array
    log_likelihood: float

    def aic(self, spread: float) -> float:
        """Akaike's criterion, where counts vary `spread` times as much as Poisson's."""
        freedom = len(self.effects) - np.diag(self.covariance) @ self.model.prior
        return float(2 * freedom - 2 * self.log_likelihood / spread)

    def pulls(self, effect: int) -> Array:
        """How far one more failure in each cell would move an effect."""
        model, row = self.model, self.covariance[effect]
        raw = row[model.level] + model.terms @ row[model.levels :]
        seen = np.maximum(np.bincount(model.moment, self.fitted), 1e-300)
        pulls: Array = raw - (np.bincount(model.moment, raw * self.fitted) / seen)[model.moment]
        return pulls


def fit(model: Model) -> Fit:
    """By Newton's method, halving any step that overshoots."""
    prior, totals = model.prior, np.bincount(model.moment, model.failures)
    failed = np.flatnonzero(model.failures)

    def at(effects: Array) -> tuple[Array, float]:
        power = effects[model.level] + model.terms @ effects[model.levels :]
        risk = model.exposure * np.exp(np.clip(power, -300, 300))
        fitted = risk / np.bincount(model.moment, risk)[model.moment] * totals[model.moment]
        return fitted, float(model.failures[failed] @ np.log(np.maximum(fitted[failed], 1e-300)))

    effects = np.zeros(len(prior))
    fitted, likelihood = at(effects)
    for _ in range(50):
        information = model.information(fitted) + np.diag(prior)
        score = model.score(fitted) - prior * effects
        step = np.linalg.solve(information, score)
        if score @ step < 1e-7:
            break
        best = likelihood - prior @ effects**2 / 2
        for _ in range(30):
            fitted, likelihood = at(moved := effects + step)
            if likelihood - prior @ moved**2 / 2 >= best - 1e-9:
                break
            step = step / 2
        effects = moved
    return Fit(model, effects, np.linalg.inv(information), fitted, likelihood)
