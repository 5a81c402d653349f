"""A Block Ness lake's hole map and zones, from the shade of the water round each hole."""

from collections.abc import Mapping, Sequence
from itertools import product

import numpy as np
from skimage.filters import threshold_multiotsu

from blocksight.engine.blockness import Hole
from blocksight.engine.blockness.kit import NO_HOLE, PLAYER_COUNTS
from blocksight.engine.blockness.position import neighbours
from blocksight.engine.errors import BlocksightError
from blocksight.vision.arrays import Floats, Ints

ZONES = len(PLAYER_COUNTS)
FITTING_ROUNDS = 6
MAD_TO_DEVIATION = 1.48
# Neighbouring shades must differ by this many times the scatter within a shade. Cutting mere
# noise or a smooth slope into three gives up to about 3.5.
MIN_SEPARATION = 4.0


def learn_lake(shades_bgr: Mapping[Hole, Sequence[float]]) -> tuple[tuple[str, ...], bool]:
    """Rows as in `Kit.lake`, and whether three shades of water stood clearly apart.

    If they did not, every hole is put in the darkest zone, where no foul can hang on it.
    """
    if len(shades_bgr) < 4 * ZONES:
        raise BlocksightError("bad-kit", "Too few holes were seen. Show the whole, empty lake.")
    holes = list(shades_bgr)
    blue, green, red = np.array(list(shades_bgr.values()), float).T + 1
    # Patchy light spoils the first measure of paleness, and shades of one hue spoil the second.
    measures = np.log([blue + green + red, (green + red) / blue])
    fits = (_rank_shades(np.array(holes, float), each) for each in measures)
    ranks, separation = max(fits, key=lambda fit: fit[1])
    is_clear = separation >= MIN_SEPARATION
    zones = dict(zip(holes, (ranks * is_clear).tolist(), strict=True))
    return _rows(_nested(_with_enclosed_holes(zones))), is_clear


def _rank_shades(places: Floats, paleness: Floats) -> tuple[Ints, float]:
    """Fit three shades under light that changes smoothly across the lake. 0 is the darkest.

    A bowl of light looks much like the zones themselves, so it is let in only once they are found.
    """
    x, y = (places - places.mean(axis=0)).T
    light = np.column_stack([x, y, x * x, x * y, y * y])
    ranks = np.zeros(len(places), int)
    for terms in [light[:, :2]] * FITTING_ROUNDS + [light] * FITTING_ROUNDS:
        weights = np.linalg.lstsq(np.column_stack([terms, np.eye(ZONES)[ranks]]), paleness)[0]
        evened = paleness - terms @ weights[:-ZONES]
        if len(np.unique(evened.round(3))) < ZONES:
            return ranks * 0, 0
        ranks = np.digitize(evened, threshold_multiotsu(evened, ZONES) + np.ptp(evened) / 512)
    means = np.array([evened[ranks == rank].mean() for rank in range(ZONES)])
    scatter = MAD_TO_DEVIATION * float(np.median(abs(evened - means[ranks])))
    return ranks, float(np.diff(means).min()) / max(scatter, 0.005)


def _with_enclosed_holes(zones: dict[Hole, int]) -> dict[Hole, int]:
    """Glare can hide a hole. One whose four neighbours were all seen is taken to be there."""
    gaps = {beside for hole in zones for beside in neighbours(hole)} - set(zones)
    return zones | {
        gap: sorted(zones[hole] for hole in neighbours(gap))[1]
        for gap in gaps
        if all(hole in zones for hole in neighbours(gap))
    }


def _nested(zones: dict[Hole, int]) -> dict[Hole, int]:
    """A hole with darker water on all four sides is a ripple or a glint, and joins that water."""

    def darkest_towards(hole: Hole, down: int, right: int) -> int:
        line = ((hole[0] + down * step, hole[1] + right * step) for step in (1, 2))
        return min(zones.get(each, ZONES) for each in line)

    return {
        hole: min(rank, max(darkest_towards(hole, *way) for way in neighbours((0, 0))))
        for hole, rank in zones.items()
    }


def _rows(zones: Mapping[Hole, int]) -> tuple[str, ...]:
    rows, columns = (range(min(axis), max(axis) + 1) for axis in zip(*zones, strict=True))
    marks = {
        hole: str(PLAYER_COUNTS[zones[hole]]) if hole in zones else NO_HOLE
        for hole in product(rows, columns)
    }
    return tuple("".join(marks[row, column] for column in columns) for row in rows)
