"""What stands where: the geometry of a scene, before any look is chosen."""

from dataclasses import dataclass

import numpy as np

from blocksight.engine.blockness import Hole, Kit, Position
from blocksight.engine.blockness.position import DIRECTIONS
from blocksight.vision.arrays import Ints


@dataclass(frozen=True)
class Hoop:
    """An arch of player `owner`, whose top is `height` pitches above the lake."""

    owner: int
    holes: tuple[Hole, Hole]
    height: float

    def spanned(self) -> list[Hole]:
        (top, left), (bottom, right) = sorted(self.holes)
        return [(r, c) for r in range(top, bottom + 1) for c in range(left, right + 1)]


@dataclass(frozen=True)
class Figure:
    """A head or a tail, standing on the end of `hoop` that is in `hole`."""

    hoop: Hoop
    hole: Hole
    is_head: bool


@dataclass(frozen=True, eq=False)
class Layout:
    """`zones` is 0 where the lake has no hole, else 1 (darkest) to 3."""

    zones: Ints
    hoops: tuple[Hoop, ...]
    figures: tuple[Figure, ...]
    level_step: float  # the least difference between two heights, in pitches


def layout_of(position: Position, kit: Kit, colours: tuple[str, ...]) -> Layout:
    """`position` built with `kit`. The owners are numbered as in `colours`."""
    zones = np.array([[int(mark) - 1 if mark.isdigit() else 0 for mark in row] for row in kit.lake])
    hoops = {
        arch: Hoop(colours.index(arch.colour), arch.holes, kit.top_in_pitches(arch.height))
        for arch in position.arches
    }
    figures = tuple(
        Figure(hoops[arch], hole, is_head)
        for is_head, holes in ((True, position.heads), (False, position.tails))
        for colour, hole in holes.items()
        if (arch := position.arch_at(hole, colour))
    )
    step = float(np.diff(kit.levels_mm).min()) / kit.pitch_mm
    return Layout(zones, tuple(hoops.values()), figures, step)


def random_layout(rng: np.random.Generator) -> Layout:
    """A tangle that could be built but need not be legal, so that no net learns to hide a foul."""
    zones = _random_zones(rng)
    step = rng.uniform(0.3, 0.85)
    lowest = rng.uniform(0.6, 1.5)
    heights = [h for h in lowest + step * np.arange(rng.integers(3, 9)) if h < 5.4]
    longest = int(rng.integers(3, 9))
    players = int(rng.choice([2, 3, 4, 4]))
    rounds = 10 if rng.random() < 0.85 else int(rng.integers(0, 8))
    crossing_wish = rng.uniform(0.3, 0.9)
    roof = np.where(zones > 0, 0.0, -1.0)  # what a new arch must clear; a foot needs exactly 0
    hoops: list[Hoop] = []
    ends: dict[tuple[int, bool], Figure] = {}
    free = np.argwhere(zones > 0)
    middle = free[np.argsort(np.linalg.norm(free - free.mean(axis=0), axis=1))[: len(free) // 2]]
    for turn in range(rounds * players):
        owner = turn % players
        for _ in range(80):
            is_head = bool(rng.random() < 0.5)
            if (owner, is_head) in ends and rng.random() < 0.99:
                near = np.add(ends[owner, is_head].hole, DIRECTIONS[rng.integers(4)])
            else:
                near = middle[rng.integers(len(middle))]
            far = near + np.multiply(DIRECTIONS[rng.integers(4)], rng.integers(1, longest + 1))
            # Low arches tend to go first, which leaves the tall ones something to cross.
            level = np.clip(rng.normal(turn / (9 * players), 0.3), 0, 0.999) * (turn >= players)
            height = heights[int(level * len(heights))]
            hoop = Hoop(owner, ((int(near[0]), int(near[1])), (int(far[0]), int(far[1]))), height)
            if len(hoop.spanned()) == 2 and rng.random() < 0.6:
                continue  # the shortest arch nearly always fits, and would crowd out the rest
            if not _fits(hoop, roof, list(ends.values())):
                continue
            if rng.random() > crossing_wish or any(roof[hole] > 0 for hole in hoop.spanned()):
                hoops.append(hoop)
                for hole in hoop.spanned():
                    roof[hole] = height
                ends[owner, is_head] = Figure(hoop, hoop.holes[1], is_head)
                ends.setdefault((owner, not is_head), Figure(hoop, hoop.holes[0], not is_head))
                break
    return Layout(zones, tuple(hoops), tuple(ends.values()), step)


def _fits(hoop: Hoop, roof: np.ndarray, figures: list[Figure]) -> bool:
    rows, columns = roof.shape
    if not all(0 <= r < rows and 0 <= c < columns and roof[r, c] == 0 for r, c in hoop.holes):
        return False
    spanned = hoop.spanned()
    return all(roof[hole] < hoop.height for hole in spanned) and not any(
        figure.hole in spanned for figure in figures
    )


def _random_zones(rng: np.random.Generator) -> Ints:
    rows = int(rng.integers(10, 19))
    columns = int(np.clip(rows + rng.integers(-3, 4), 9, 19))
    y, x = np.meshgrid(np.linspace(-1, 1, rows), np.linspace(-1, 1, columns), indexing="ij")
    power = rng.choice([1.5, 2, 2.5, 3, 5, 30])
    angle = np.arctan2(y, x)
    wobble = sum(rng.uniform(0, 0.07) * np.sin(k * angle + rng.uniform(0, 7)) for k in (2, 3, 5))
    radius = (abs(x) ** power + abs(y) ** power) ** (1 / power) * (1 + wobble * (power < 30))
    inner = rng.uniform(0.5, 0.75)
    zones = 1 + (radius > inner).astype(int) + (radius > (inner + 1.05) / 2)
    return np.asarray(zones * (radius < 1.08))
