"""An integer program that is asked many times over, each time with other limits on its variables.

`scipy.optimize.milp` starts afresh for each question and takes a third of a second over it. Here
HiGHS keeps its last solution, so that one step of branch and bound takes about a millisecond.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from typing import Any, cast

import highspy
import numpy as np

from blocksight.vision.arrays import Floats, Ints

Limits = Mapping[int, tuple[float, float]]
"""The least and greatest value of some variables."""
Terms = tuple[Ints | int, Ints, int]
"""Rows, the variable that is summed in each, and the weight of them all."""

# A branch counts as this much better for each step down, which ends ties sooner.
HASTE = 0.05
# After so many steps, which only a muddled picture needs, the search goes straight down.
CAREFUL_STEPS = 30
WHOLE = 1e-5  # a value this near to a whole number is one

_Status = highspy.HighsModelStatus


@dataclass(frozen=True, eq=False)
class Solution:
    """If the work ran out, `values` are not all whole, and `gain` is the most there could be."""

    gain: float
    values: Floats
    is_whole: bool


class Program:
    """Maximises the gains of whole variables.

    `object_to` is shown each solution, and returns whether it has added a row that bars it.
    """

    def __init__(self, object_to: Callable[[Floats], bool]) -> None:
        self._object_to = object_to
        self._most, self._urgency = np.zeros(0), np.zeros(0)
        # Some releases of highspy have type hints, and they refuse arguments that it takes.
        self._highs = cast(Any, highspy).Highs()
        # No number of threads: HiGHS fails if other code has already used it with another.
        for option, value in {"output_flag": False, "presolve": "off", "parallel": "off"}.items():
            self._highs.setOptionValue(option, value)

    def variables(self, gains: Floats, most: int = 1, urgency: float = 1) -> Ints:
        """New variables, from 0 to `most`. The more urgent are made whole first."""
        numbers, ones = len(self._most) + np.arange(len(gains)), np.ones(len(gains))
        self._most = np.append(self._most, most * ones)
        self._urgency = np.append(self._urgency, urgency * ones)
        self._highs.addVars(len(gains), 0 * ones, most * ones)
        self._highs.changeColsCost(len(gains), numbers, -gains)
        return numbers

    def require(self, low: float, high: float, *terms: Terms) -> None:
        """New rows, numbered from 0, whose sums must each lie from `low` to `high`."""
        rows, columns, weights = np.hstack([np.broadcast_arrays(*each) for each in terms])
        order = np.argsort(rows, kind="stable")
        starts = np.searchsorted(rows[order], np.arange(rows.max(initial=-1) + 1))
        ones = np.ones(len(starts))
        self._highs.addRows(
            len(ones), low * ones, high * ones, len(rows), starts, columns[order], weights[order]
        )

    def best(
        self, limits: Limits, least: float, steps: int, careful: int = CAREFUL_STEPS
    ) -> Solution | None:
        """The best solution within these limits; None if there is none that gains `least`."""
        self._highs.setOptionValue("objective_bound", -least)
        branches, order, found = [limits], count(), None
        waiting: list[tuple[float, int, Limits, Solution]] = []
        for step in range(steps):
            for branch in branches:
                if (found := self._relaxed(branch)) and found.gain > least:
                    rank = -found.gain - HASTE * len(branch) - 1e3 * max(0, step - careful)
                    heappush(waiting, (rank, next(order), branch, found))
            if not waiting:
                return None
            *_, branch, found = heappop(waiting)
            if self._object_to(found.values):
                branches, found = [branch], Solution(found.gain, found.values, False)
            elif found.is_whole:
                break
            else:
                branches = self._split(branch, found.values)
        return found

    def _split(self, branch: Limits, values: Floats) -> list[Limits]:
        """The branches below and above the most urgent fraction."""
        off = abs(values - values.round())
        at = int((off * (off > WHOLE) * self._urgency).argmax())
        low, high = branch.get(at, (0, self._most[at]))
        return [
            {**branch, at: half} for half in ((low, values[at] // 1), (values[at] // 1 + 1, high))
        ]

    def _relaxed(self, branch: Limits) -> Solution | None:
        """The best solution if the variables need not be whole."""
        highs, columns = self._highs, sorted(branch)
        limits = np.reshape([branch[at] for at in columns], (-1, 2))
        highs.changeColsBounds(len(columns), columns, *limits.T)
        highs.run()
        status, found = highs.getModelStatus(), None
        if status in (_Status.kOptimal, _Status.kModelEmpty):
            values = np.array(highs.getSolution().col_value)
            is_whole = bool((abs(values - values.round()) <= WHOLE).all())
            found = Solution(-highs.getObjectiveValue(), values, is_whole)
        elif status not in (_Status.kInfeasible, _Status.kObjectiveBound):
            raise RuntimeError(f"The solver HiGHS failed: {highs.modelStatusToString(status)}.")
        highs.changeColsBounds(len(columns), columns, np.zeros(len(columns)), self._most[columns])
        return found
