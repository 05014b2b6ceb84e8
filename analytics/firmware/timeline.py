"""What held for a node or a rack at a time, for millions of such questions at once.

Times are seconds since 1970. An interval here includes its end and not its start, so that a fault
finds its node as it was just before.
"""

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

HOUR, DAY = 3600, 86_400
NEVER = 2**33 - 1


def _keys(owner: Integers, at: Integers) -> Integers:
    return np.asarray(owner * (NEVER + 1) + np.clip(at, 0, NEVER))


class Marks:
    """Moments, each of one owner. Indexes are those of the arrays given."""

    def __init__(self, owner: Integers, at: Integers) -> None:
        keys = _keys(owner, at)
        self._order = np.argsort(keys, kind="stable")
        self._keys = keys[self._order]

    def count(self, owner: Integers, after: Integers, until: Integers) -> Integers:
        """How many are later than `after`, and no later than `until`."""
        first, last = (self._keys.searchsorted(_keys(owner, t), "right") for t in (after, until))
        return np.asarray(np.maximum(last - first, 0))

    def before(self, owner: Integers, at: Integers) -> Integers:
        """The index of the latest that is earlier than `at`, or -1."""
        return self._index(owner, self._keys.searchsorted(_keys(owner, at)) - 1)

    def since(self, owner: Integers, at: Integers) -> Integers:
        """The index of the first that is no earlier than `at`, or -1."""
        return self._index(owner, self._keys.searchsorted(_keys(owner, at)))

    def _index(self, owner: Integers, position: Integers) -> Integers:
        # Both ends of the list fall on the added entry, which has no owner.
        owners = np.append(self._keys // (NEVER + 1), -1)
        return np.where(owners[position] == owner, np.append(self._order, -1)[position], -1)


class Cover:
    """Intervals, merged where those of one owner overlap or touch."""

    def __init__(self, owner: Integers, start: Integers, end: Integers) -> None:
        starts, ends = (_keys(owner, t)[start < end] for t in (start, end))
        order = np.argsort(starts)
        starts, reach = starts[order], np.maximum.accumulate(ends[order])
        is_first = starts > np.append(-1, reach)[:-1]
        self._starts, self._ends = starts[is_first], reach[np.roll(is_first, -1)]

    def holds(self, owner: Integers, at: Integers) -> Flags:
        return self.began(owner, at) < at

    def began(self, owner: Integers, at: Integers) -> Integers:
        """The start of the interval that holds each time, or else the time itself."""
        keys = _keys(owner, at)
        last = self._starts.searchsorted(keys) - 1
        is_held = np.append(self._ends, -1)[last] >= keys
        return np.where(is_held, np.append(self._starts, 0)[last] % (NEVER + 1), at)

    @property
    def intervals(self) -> tuple[Integers, Integers, Integers]:
        return *np.divmod(self._starts, NEVER + 1), self._ends % (NEVER + 1)

    @property
    def edges(self) -> tuple[Integers, Integers]:
        """The owner and the time of every start and end."""
        return np.divmod(np.append(self._starts, self._ends), NEVER + 1)


def pick(values: Integers, index: Integers, missing: int) -> Integers:
    """`values` at each index, and `missing` where that is -1."""
    return np.asarray(np.append(values, missing)[index])


def pieces(owner: Integers, cut: Integers) -> tuple[Integers, Integers, Integers]:
    """The owner, start and end of each interval between an owner's consecutive cuts."""
    owner, cut = np.divmod(np.sort(_keys(owner, cut)), NEVER + 1)
    kept = (owner[1:] == owner[:-1]) & (cut[1:] > cut[:-1])
    return owner[1:][kept], cut[:-1][kept], cut[1:][kept]


def ranges(first: Integers, length: Integers) -> tuple[Integers, Integers]:
    """Each range's position, once for each number in it, and those numbers."""
    position = np.repeat(np.arange(len(first)), length)
    return position, (first - length.cumsum() + length)[position] + np.arange(len(position))


def members(group_of: Integers, groups: Integers) -> tuple[Integers, Integers]:
    """Each position in `groups`, once for each member of that group, and those members."""
    order = np.argsort(group_of, kind="stable")
    ranked = group_of[order]
    first, last = ranked.searchsorted(groups), ranked.searchsorted(groups, "right")
    position, within = ranges(first, last - first)
    return position, order[within]


def codes(*columns: Integers | Flags) -> Integers:
    """A number from 0 for each distinct row. The columns hold no negative number."""
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        width = int(column.max(initial=0)) + 1
        if int(key.max(initial=0)) * width >= 2**62:
            key = np.unique(key, return_inverse=True)[1]
        key = key * width + column
    if key.max(initial=0) < 8 * len(key):
        return np.asarray((np.cumsum(np.bincount(key) > 0) - 1)[key])
    return np.asarray(np.unique(key, return_inverse=True)[1])


def extreme(choose: np.ufunc, group: Integers, values: Integers, size: int) -> Integers:
    """Each group's np.minimum or np.maximum, which is NEVER or 0 for a group with no value."""
    found = np.full(size, NEVER if choose is np.minimum else 0)
    choose.at(found, group, values)
    return found
