"""The likeliest scene, as an integer program.

What plastic cannot do is barred. What the rules forbid has a finite cost, so that an arch in plain
view stays even where it is a foul. All scores are log-odds.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from blocksight.engine.blockness import End, Hole
from blocksight.engine.blockness.fouls import SEGMENTS_PER_COLOUR
from blocksight.engine.blockness.kit import PLAYER_COUNTS
from blocksight.engine.blockness.position import neighbours
from blocksight.vision.arrays import Floats
from blocksight.vision.blockness.infer.candidates import LEAST_ODDS, Candidates
from blocksight.vision.blockness.infer.program import Limits, Name, Program, Row, Solution

# For a foot that joins nothing and carries nothing, a head or tail that is not at an end, an
# eleventh segment, and each colour that is on the lake at all.
LOOSE_END, STRAY_FIGURE, EXTRA_SEGMENT, COLOUR = 4.5, 2.0, 8.0, 4.0
# A leg stands under a bar only if its own top is lower, give or take this much, in pitches.
HEIGHT_SLACK = 0.1
MOST_SEGMENTS = 3 * SEGMENTS_PER_COLOUR


@dataclass(frozen=True)
class Scene:
    score: float
    colours: Mapping[int, int]
    """Each candidate that stands, and the number of its paint."""
    ends: Mapping[tuple[int, End], Hole]

    def count(self, colour: int) -> int:
        return sum(own == colour for own in self.colours.values())


class Search:
    """Variables have tuples as names. `misfits` are as `colours.misfits` gives them."""

    def __init__(self, candidates: Candidates, misfits: Floats, is_in_play: bool = True) -> None:
        self._places = candidates.places
        self._gains: dict[Name, float] = {}
        self._rows: list[Row] = []
        self._arches: dict[int, list[tuple[str, int, int]]] = defaultdict(list)
        feet: dict[tuple[Hole, int], Counter[Name]] = defaultdict(Counter)
        figures: dict[Hole, Floats] = {}
        for number, colour in np.argwhere(candidates.odds[:, None] - misfits > LEAST_ODDS).tolist():
            arch = "arch", number, colour
            self._gains[arch] = candidates.odds[number] - misfits[number, colour]
            self._arches[colour].append(arch)
            for hole, odds in zip(self._places[number], candidates.figures[number], strict=True):
                feet[hole, colour][arch], figures[hole] = 1, odds
        limits: dict[Name, tuple[float, float]] = {}
        for colour, arches in self._arches.items():
            for kind, gain, most in (
                ("count", 0, MOST_SEGMENTS),
                ("used", -COLOUR * is_in_play, 1),
                ("extra", -EXTRA_SEGMENT, MOST_SEGMENTS),
            ):
                self._gains[kind, colour], limits[kind, colour] = gain, (0, most)
            self._rows.append(({**dict.fromkeys(arches, 1), ("count", colour): -1}, 0, 0))
        self._bar_clashes(candidates)
        if is_in_play:
            self._join_up(feet, figures)
        self._program = Program(self._gains, limits, self._rows, self._against_rings)

    def best(self, counts: Mapping[int, int] | None = None) -> Scene:
        """With so many segments of some colours, if the candidates allow it."""
        limits: Limits = {("count", colour): (n, n) for colour, n in (counts or {}).items()}
        return self._solve(limits) or self._solve({}) or Scene(0, {}, {})

    def with_more(self, scene: Scene, colour: int, least: float) -> Scene | None:
        """The best scene in which this colour has more segments, if it scores `least`."""
        return self._solve({("count", colour): (scene.count(colour) + 1, MOST_SEGMENTS)}, least)

    def with_other_count(self, scene: Scene, colour: int, least: float) -> Scene | None:
        """The same, or else with fewer."""
        fewer: Limits = {("count", colour): (0, scene.count(colour) - 1)}
        return self.with_more(scene, colour, least) or self._solve(fewer, least)

    def without(self, names: Iterable[Name], least: float) -> Scene | None:
        """The best scene that lacks all these variables, if it scores `least`."""
        return self._solve({name: (0, 0) for name in names if name in self._gains}, least)

    def without_any(self, scene: Scene, numbers: Collection[int], least: float) -> Scene | None:
        """A scene that scores `least` and lacks at least one of these arches."""
        return self._any_of([{("arch", n, scene.colours[n]): (0, 0)} for n in numbers], least)

    def fouls_of(self, colour: int) -> list[Name]:
        """The variables that break a rule."""
        kinds = ("loose", "stray", "extra")
        return [name for name in self._gains if name[0] in kinds and name[-1] == colour]

    def _bar_clashes(self, candidates: Candidates) -> None:
        """One foot a hole, and no leg through a bar."""
        of_number = defaultdict(list)
        for arches in self._arches.values():
            for arch in arches:
                of_number[arch[1]].append(arch)
        standing, spanning = defaultdict(list), defaultdict(list)
        for number in of_number:
            (top, left), (bottom, right) = self._places[number]
            first, *between, last = product(range(top, bottom + 1), range(left, right + 1))
            for hole in (first, last):
                standing[hole].append(number)
            for hole in between:
                spanning[hole].append(number)
        for hole, legs in standing.items():
            groups = {tuple(legs)}
            for bar in spanning[hole]:
                through = [
                    n for n in legs if candidates.tops[n] > candidates.tops[bar] + HEIGHT_SLACK
                ]
                groups |= {(bar, *through)} if through else set()
            self._rows += [
                ({a: 1 for n in group for a in of_number[n]}, 0, 1) for group in sorted(groups)
            ]

    def _join_up(
        self, feet: Mapping[tuple[Hole, int], Counter[Name]], figures: Mapping[Hole, Floats]
    ) -> None:
        """Each foot joins one next to it, or carries the head or the tail, or is loose."""
        gains, rows = self._gains, self._rows
        carriers: dict[tuple[End, int], Counter[Name]] = defaultdict(Counter)
        for (hole, colour), arches in feet.items():
            uses = Counter[Name]({("loose", hole, colour): -1})
            gains["loose", hole, colour] = -LOOSE_END
            for end, odds in zip(End, figures[hole], strict=True):
                gains[name := ("end", end, hole, colour)] = odds
                uses[name], carriers[end, colour][name] = -1, 1
                if odds > STRAY_FIGURE:
                    gains[name := ("stray", end, hole, colour)] = odds - STRAY_FIGURE
                    carriers[end, colour][name] = 1
            carried = [(kind, end, hole, colour) for kind in ("end", "stray") for end in End]
            if any(name in gains for name in carried[len(End) :]):  # a foot carries one at most
                rows.append(({**arches, **{name: -1 for name in carried if name in gains}}, 0, 1))
            for other in neighbours(hole):
                if (other, colour) in feet:
                    joint = "joint", min(hole, other), max(hole, other), colour
                    uses[joint], gains[joint] = -1, 0
                    if itself := arches & feet[other, colour]:  # its own two feet do not join
                        rows.append(({**itself, joint: 1}, 0, 1))
            rows.append(({**arches, **uses}, 0, 0))
        for colour in self._arches:
            used, extra = ("used", colour), ("extra", colour)
            rows.append(({("count", colour): 1, used: -SEGMENTS_PER_COLOUR, extra: -1}, -np.inf, 0))
            rows += [({**carriers[end, colour], used: -1}, -np.inf, 0) for end in End]
        rows.append(({("used", colour): 1 for colour in self._arches}, 0, max(PLAYER_COUNTS)))

    def _any_of(self, options: Iterable[Limits], least: float) -> Scene | None:
        return next(filter(None, (self._solve(limits, least) for limits in options)), None)

    def _solve(self, limits: Limits, least: float = -np.inf) -> Scene | None:
        can_be_met = self._gains and limits.keys() <= self._gains.keys()
        if not can_be_met or (chosen := self._program.best(limits, least)) is None:
            return None
        return Scene(
            sum(self._gains[name] * value for name, value in chosen.items()),
            {name[1]: name[2] for name in chosen if name[0] == "arch"},
            {(name[3], name[1]): name[2] for name in chosen if name[0] in ("end", "stray")},
        )

    def _against_rings(self, chosen: Solution) -> Row | None:
        """If a monster closes on itself, the row that bars those arches and joints."""
        across, beside = dict[Hole, Any](), dict[Hole, Any]()
        for name in chosen:
            if name[0] in ("arch", "joint"):
                one, other = self._places[name[1]] if name[0] == "arch" else name[1:3]
                links = across if name[0] == "arch" else beside
                links[one], links[other] = (other, name), (one, name)
        for start in across:
            hole, ring = start, []
            while across[hole][0] in beside:
                far, arch = across[hole]
                hole, joint = beside[far]
                ring += [arch, joint]
                if hole == start:
                    return dict.fromkeys(ring, 1), 0, len(ring) - 1
        return None
