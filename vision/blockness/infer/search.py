"""The likeliest scene, as an integer program.

What plastic cannot do is barred. What the rules forbid has a finite cost, so that an arch in plain
view stays even where it is a foul. All scores are log-odds.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from blocksight.engine.blockness import End, Hole
from blocksight.engine.blockness.fouls import SEGMENTS_PER_COLOUR
from blocksight.engine.blockness.kit import PLAYER_COUNTS
from blocksight.vision.arrays import Floats, Ints
from blocksight.vision.blockness.infer.candidates import Candidates
from blocksight.vision.blockness.infer.program import (
    CAREFUL_STEPS,
    WHOLE,
    Limits,
    Program,
    Solution,
)

# For a foot that joins nothing and carries nothing, a head or tail that is not at an end, an
# eleventh segment, and each colour that is on the lake at all.
LOOSE_END, STRAY_FIGURE, EXTRA_SEGMENT, COLOUR = 4.5, 2.0, 8.0, 4.0
# A leg stands under a bar only if its own top is lower, give or take this much, in pitches.
HEIGHT_SLACK = 0.1
LEAST_GAIN = -7.0  # of an arch in a paint, to be tried at all
# Rings are sought among the links that are used more than each of these shares.
THREADS = (WHOLE, 0.3)
# The work allowed for the best scene, and for each question about it, in steps of the program.
MOST_STEPS, QUESTION_STEPS = 70, 8
MOST_SEGMENTS = 3 * SEGMENTS_PER_COLOUR


@dataclass(frozen=True)
class Scene:
    score: float
    colours: Mapping[int, int]
    """Each candidate that stands, and the number of its paint."""
    ends: Mapping[tuple[int, End], Hole]
    is_settled: bool = True
    """Otherwise the work ran out: this is the outline of a scene that could not be ruled out."""

    def count(self, colour: int) -> int:
        return len(self.numbers(colour))

    def numbers(self, colour: int) -> set[int]:
        return {number for number, own in self.colours.items() if own == colour}


class Search:
    """`misfits` are as `colours.misfits` gives them.

    An *arch* here is a candidate in one paint, and a *foot* is a hole in one paint.
    """

    def __init__(self, candidates: Candidates, misfits: Floats, is_in_play: bool = True) -> None:
        self._program = program = Program(self._bar_rings)
        gains, paints = candidates.odds[:, None] - misfits, np.arange(misfits.shape[1])
        self._numbers, self._paints = np.nonzero(gains > LEAST_GAIN)
        self._arches = program.variables(gains[self._numbers, self._paints], urgency=10)
        self._counts = program.variables(0.0 * paints, MOST_SEGMENTS, urgency=100)
        program.require(0, 0, (self._paints, self._arches, 1), (paints, self._counts, -1))
        # Each foot is (row, column, paint).
        places = np.insert(
            candidates.feet[self._numbers, :, ::-1], 2, self._paints[:, None], axis=2
        )
        self._feet, first, feet = np.unique(
            places.reshape(-1, 3), return_index=True, return_inverse=True, axis=0
        )
        self._feet_of_arches = feet.reshape(-1, 2)
        self._joints, self._feet_of_joints = np.zeros(0, int), np.zeros((0, 2), int)
        self._figures = np.zeros((0, 3), int)  # each is a variable, its foot, and its end
        self._fouls = np.zeros((0, 2), int)  # each is a variable and its paint
        self._bar_clashes(candidates)
        if is_in_play:
            self._join_up(candidates.figures[self._numbers].reshape(-1, len(End))[first])

    def best(self, steps: int = MOST_STEPS, careful: int = CAREFUL_STEPS) -> Scene:
        return self._scene(self._program.best({}, -np.inf, steps, careful)) or Scene(0, {}, {})

    def with_more(self, scene: Scene, colour: int, least: float) -> Scene | None:
        """The best scene in which this colour has more segments, if it scores `least`."""
        return self._solve({self._counts[colour]: (scene.count(colour) + 1, MOST_SEGMENTS)}, least)

    def with_fewer(self, scene: Scene, colour: int, least: float) -> Scene | None:
        return self._solve({self._counts[colour]: (0, scene.count(colour) - 1)}, least)

    def without_head(self, colour: int, holes: Collection[Hole], least: float) -> Scene | None:
        """The best scene in which this colour's head is on none of these holes."""
        return self._without(
            [
                variable
                for variable, end, paint, hole in self._described(self._figures)
                if (end, paint) == (End.HEAD, colour) and hole in holes
            ],
            least,
        )

    def without_fouls(self, colour: int, least: float) -> Scene | None:
        """The best scene in which this colour is one chain from its head to its tail."""
        return self._without(self._fouls[self._fouls[:, 1] == colour, 0].tolist(), least)

    def without_arch(self, number: int, colour: int, least: float) -> Scene | None:
        is_it = (self._numbers == number) & (self._paints == colour)
        return self._without(self._arches[is_it].tolist(), least)

    def _bar_clashes(self, candidates: Candidates) -> None:
        """One foot a hole, and no leg through a bar."""
        feet, tops = candidates.feet[self._numbers], candidates.tops[self._numbers]
        holes = np.unique(feet.reshape(-1, 2), axis=0)[:, None]
        stands = (holes[:, None] == feet).all(axis=3).any(axis=2)
        spans = ((holes >= feet[:, 0]) & (holes <= feet[:, 1])).all(axis=2) & ~stands
        bars, first = np.unique(self._numbers, return_index=True)
        hole, bar = np.nonzero(spans[:, first])
        through = stands[hole] & (tops > tops[first][bar, None] + HEIGHT_SLACK)
        groups = (through | (self._numbers == bars[bar, None]))[through.any(axis=1)]
        rows, arches = np.nonzero(np.vstack([stands, groups]))
        self._program.require(0, 1, (rows, self._arches[arches], 1))

    def _join_up(self, figure_odds: Floats) -> None:
        """Each foot joins one next to it, or carries the head or the tail, or is loose."""
        program, paint_of = self._program, self._feet[:, 2]
        feet, paints = np.arange(len(paint_of)), np.arange(len(self._counts))
        places = self._feet @ (1, 1j, 1000)
        apart = places - places[:, None]
        self._feet_of_joints = np.argwhere((apart == 1) | (apart == 1j))
        self._joints = program.variables(np.zeros(len(self._feet_of_joints)))
        loose = program.variables(np.full(len(feet), -LOOSE_END))
        ends, strays = (
            np.column_stack([program.variables(odds[odds > least]), np.argwhere(odds > least)])
            for odds, least in ((figure_odds, -LOOSE_END), (figure_odds - STRAY_FIGURE, 0))
        )
        self._figures = np.vstack([ends, strays])
        figures, carrier, end = self._figures.T
        standing = [(side, self._arches, 1) for side in self._feet_of_arches.T]
        joined = [(side, self._joints, -1) for side in self._feet_of_joints.T]
        program.require(0, 0, *standing, *joined, (feet, loose, -1), (ends[:, 1], ends[:, 0], -1))
        for foot in np.unique(strays[:, 1]):  # a foot carries one figure at most
            own = self._arches[(self._feet_of_arches == foot).any(axis=1)]
            program.require(0, 1, (0, own, 1), (0, figures[carrier == foot], -1))
        # The two feet of one arch do not join each other.
        arch, joint = np.nonzero(
            self._feet_of_arches[:, None] @ (1, 1j) == self._feet_of_joints @ (1, 1j)
        )
        rows = np.arange(len(arch))
        program.require(0, 1, (rows, self._arches[arch], 1), (rows, self._joints[joint], 1))

        used = program.variables(np.full(len(paints), -COLOUR), urgency=1000)
        extra = program.variables(np.full(len(paints), -EXTRA_SEGMENT), MOST_SEGMENTS)
        allowed = (paints, used, -SEGMENTS_PER_COLOUR), (paints, extra, -1)
        program.require(-np.inf, 0, (paints, self._counts, 1), *allowed)
        for which in range(len(End)):
            carried = paint_of[carrier[end == which]], figures[end == which], 1
            program.require(-np.inf, 0, carried, (paints, used, -1))
        program.require(0, max(PLAYER_COUNTS), (0, used, 1))
        self._fouls = np.hstack(
            [(loose, paint_of), (strays[:, 0], paint_of[strays[:, 1]]), (extra, paints)]
        ).T

    def _bar_rings(self, values: Floats) -> bool:
        """Bars any monster that closes on itself, and tells whether there was one."""
        links = np.append(self._arches, self._joints)
        feet = np.vstack([self._feet_of_arches, self._feet_of_joints])
        is_arch, shares = np.arange(len(links)) < len(self._arches), values[links]
        # Fractions of a ring may hang on a chain by a thread.
        for thread in THREADS:
            is_used = shares > thread
            graph = coo_array((shares[is_used], tuple(feet[is_used].T)), (len(self._feet),) * 2)
            groups = connected_components(graph, directed=False)[1][feet]
            joined = np.unique(groups[is_used & ~is_arch, 0])
            sides = (groups == joined[:, None, None]).sum(axis=2)
            joints, arches = (sides == 2) & ~is_arch, (sides > 0) & is_arch
            # A chain has one joint fewer than it has arches, and a ring has as many.
            spare = arches @ shares - joints @ shares - (arches * shares).max(axis=1, initial=0)
            for ring in (rings := np.flatnonzero(spare < -0.1).tolist()):
                others = np.delete(links[arches[ring]], shares[arches[ring]].argmax())
                self._program.require(-np.inf, 0, (0, links[joints[ring]], 1), (0, others, -1))
            if rings:
                return True
        return False

    def _described(self, figures: Ints) -> list[tuple[int, End, int, Hole]]:
        """Each figure's variable, end, paint and hole."""
        ends, feet = list(End), self._feet[figures[:, 1]].tolist()
        return [
            (variable, ends[end], paint, (row, column))
            for (variable, _, end), (row, column, paint) in zip(figures.tolist(), feet, strict=True)
        ]

    def _without(self, variables: Collection[int], least: float) -> Scene | None:
        return self._solve(dict.fromkeys(variables, (0, 0)), least)

    def _solve(self, limits: Limits, least: float) -> Scene | None:
        return self._scene(self._program.best(limits, least, QUESTION_STEPS))

    def _scene(self, found: Solution | None) -> Scene | None:
        if not found:
            return None
        is_chosen = found.values > 0.5 + WHOLE
        stands, figures = is_chosen[self._arches], self._figures[is_chosen[self._figures[:, 0]]]
        return Scene(
            found.gain,
            dict(zip(self._numbers[stands].tolist(), self._paints[stands].tolist(), strict=True)),
            {(paint, end): hole for _, end, paint, hole in self._described(figures)},
            found.is_whole,
        )
