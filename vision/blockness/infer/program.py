"""An integer program that is asked many times over, each time with other limits on its variables.

`scipy.optimize.milp` starts afresh for each question and takes a third of a second over it. Here
HiGHS keeps its last solution, so that one step of branch and bound takes about a millisecond.
"""

from collections.abc import Callable, Mapping
from heapq import heappop, heappush
from itertools import count
from typing import Any, cast

import highspy
import numpy as np

Name = tuple[Any, ...]
Limits = Mapping[Name, tuple[float, float]]
"""The least and greatest value of some variables."""
Row = tuple[Mapping[Name, float], float, float]
"""A weighted sum of variables, with its least and greatest value."""
Solution = dict[Name, int]
"""The variables that are not zero."""
Branch = Mapping[int, tuple[float, float]]

# A branch counts as this much better for each step down, which ends ties sooner. After so many
# steps, which only a muddled picture needs, the search goes straight down to any solution.
HASTE, CAREFUL_STEPS, MAX_STEPS = 0.05, 60, 200


class Program:
    """Maximises the sum of `gains`. Variables are 0 or 1, but for those in `limits`.

    Those are also settled first. `objection` gives a further row that a solution breaks, if any.
    """

    def __init__(
        self,
        gains: Mapping[Name, float],
        limits: Limits,
        rows: list[Row],
        objection: Callable[[Solution], Row | None],
    ) -> None:
        self._names, self._objection = list(gains), objection
        self._column = {name: at for at, name in enumerate(gains)}
        self._limits = np.array([limits.get(name, (0, 1)) for name in gains], float).reshape(-1, 2)
        self._urgency = np.array([100.0 if name in limits else 1.0 for name in gains])
        # Some releases of highspy have type hints, and they refuse arguments that it takes.
        self._highs = cast(Any, highspy).Highs()
        for option, value in {"output_flag": False, "presolve": "off", "threads": 1}.items():
            self._highs.setOptionValue(option, value)
        self._highs.addVars(len(gains), *self._limits.T)
        self._highs.changeColsCost(
            len(gains), range(len(gains)), [-each for each in gains.values()]
        )
        for row in rows:
            self._add(row)

    def best(self, limits: Limits, least: float = -np.inf) -> Solution | None:
        """The best solution within these limits; None if none gains `least`."""
        branches: list[Branch] = [{self._column[name]: each for name, each in limits.items()}]
        order, waiting = count(), list[tuple[float, int, Branch, Any]]()
        for step in range(MAX_STEPS):
            haste, floor = (HASTE, least) if step < CAREFUL_STEPS else (1e3, -np.inf)
            for branch in branches:
                gain, values = self._relaxed(branch)
                if gain > floor:
                    heappush(waiting, (-gain - haste * len(branch), next(order), branch, values))
            if not waiting:
                break
            *_, branch, values = heappop(waiting)
            off = abs(values - values.round())
            at = int((off * self._urgency).argmax())
            if off[at] > 1e-5:
                low, high = branch.get(at, self._limits[at])
                halves = (low, np.floor(values[at])), (np.ceil(values[at]), high)
                branches = [{**branch, at: half} for half in halves]
                continue
            solution = {self._names[at]: round(values[at]) for at in np.flatnonzero(values > 0.5)}
            if not (row := self._objection(solution)):
                return solution
            self._add(row)
            branches = [branch]
        return None

    def _add(self, row: Row) -> None:
        terms, low, high = row
        columns = [self._column[name] for name in terms]
        self._highs.addRow(low, high, len(terms), columns, list(terms.values()))

    def _relaxed(self, branch: Branch) -> tuple[float, Any]:
        """The most that can be gained if the variables need not be whole, and their values."""
        highs, columns = self._highs, sorted(branch)
        limits = np.reshape([branch[at] for at in columns], (-1, 2))
        highs.changeColsBounds(len(columns), columns, *limits.T)
        highs.run()
        is_solved = highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
        gain, values = -highs.getObjectiveValue(), np.array(highs.getSolution().col_value)
        highs.changeColsBounds(len(columns), columns, *self._limits[columns].T)
        return gain if is_solved else -np.inf, values
