"""From a heat map of cell centres to the lattices that they lie on."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from blocksight.vision.arrays import Floats, Ints, Mask
from blocksight.vision.lattice import Lattice

# Past this a point is nearer a grid line than a cell centre.
MAX_RESIDUAL_CELLS = 0.27
# Each step trusts the fit only a little further than the points that made it.
GROWTH_REACHES = (1.6, 2.6, 4, 6, 8.5, 11.5, 15, 20, 28)
# Random points fall within the residual of some node about three times in ten.
MIN_INLIER_SHARE = 0.55
MIN_POINTS = 40
MAX_SEEDS = 8
# Seen at a slant, a cell's diagonal can be shorter than its side, so the first axes may be skew.
SHEARS = np.array(
    [[[1, 0], [0, 1]], [[1, 1], [0, 1]], [[1, -1], [0, 1]], [[1, 0], [1, 1]], [[1, 0], [-1, 1]]]
)
QUARTER_TURN = np.array([[0, -1], [1, 0]])


@dataclass(frozen=True, eq=False)
class Patch:
    """Points that lie on one lattice, with x running as nearly rightwards as it can."""

    lattice: Lattice
    nodes: Ints
    pixels: Floats


def find_peaks(heat: Floats, threshold: float) -> tuple[Floats, Floats]:
    """The (x, y) of each local maximum, to a fraction of a pixel, and its height."""
    smooth = cv2.copyMakeBorder(
        cv2.GaussianBlur(heat, (3, 3), 0.55), 1, 1, 1, 1, cv2.BORDER_CONSTANT
    )
    rows, columns = np.nonzero((smooth >= cv2.dilate(smooth, None)) & (smooth > threshold))
    top = smooth[rows, columns]
    before = np.stack([smooth[rows, columns - 1], smooth[rows - 1, columns]], axis=1)
    after = np.stack([smooth[rows, columns + 1], smooth[rows + 1, columns]], axis=1)
    vertex = (after - before) / (2 * (2 * top[:, None] - before - after) + 1e-6)
    return np.stack([columns, rows], axis=1) - 1 + vertex, top


def find_patches(points: Floats, strengths: Floats, side: int) -> Iterator[Patch]:
    """Lattices of at most `side` nodes each way, grown from the most convincing places first.

    Each is grown flat, and only then allowed to bend: where far rows blur together, a bending
    lattice can skip one.
    """
    if len(points) < MIN_POINTS:
        return
    promise = _neighbourhood_strength(points, strengths)
    for _ in range(MAX_SEEDS):
        seed = int(promise.argmax())
        if promise[seed] <= 0:
            return
        distances = np.hypot(*(points - points[seed]).T)
        nearest = np.argsort(distances)
        promise[nearest[:20]] = 0
        for may_bend in (False, True):
            if grown := _grow(points, seed, points[nearest[1:9]] - points[seed], may_bend):
                nodes, members = grown
                promise[members] = 0
                yield from _squared_up(nodes, points[members], strengths[members], side)


def _neighbourhood_strength(points: Floats, strengths: Floats) -> Floats:
    """Highest in the middle of many strong points."""
    bins = ((points - points.min(0)) / (np.ptp(points, axis=0).max() + 1) * 24).astype(int)
    density = np.zeros((24, 24))
    np.add.at(density, (bins[:, 1], bins[:, 0]), strengths**2)
    promise: Floats = cv2.GaussianBlur(density, (0, 0), 2.5, borderType=cv2.BORDER_CONSTANT)[
        bins[:, 1], bins[:, 0]
    ]
    return promise * strengths


def _grow(points: Floats, seed: int, steps: Floats, may_bend: bool) -> tuple[Ints, Mask] | None:
    lengths = np.hypot(*steps.T) + 1e-9
    across = steps[np.abs(steps @ steps[0]) < 0.75 * lengths * lengths[0]]
    if not len(across):
        return None
    start = np.vstack([np.column_stack([steps[0], across[0], points[seed]]), [0, 0, 1]])
    lattice = Lattice.flat(start) if abs(np.linalg.det(start)) > 1 else None
    members = np.zeros(len(points), bool)
    for reach in GROWTH_REACHES:
        if lattice is None:
            return None
        places = lattice.to_nodes(points)
        nodes = places.round()
        near = np.hypot(*nodes.T) <= reach
        members = near & (np.abs(places - nodes).max(1) < MAX_RESIDUAL_CELLS)
        if members.sum() < 6 or (reach < 7 and members.sum() < MIN_INLIER_SHARE * near.sum()):
            return None
        lattice = (Lattice.fit if may_bend else Lattice.fit_flat)(nodes[members], points[members])
    members[members] = _has_neighbours(nodes[members].astype(int))
    return (nodes[members].astype(int), members) if members.sum() >= MIN_POINTS else None


def _has_neighbours(nodes: Ints) -> Mask:
    """Clutter on the table falls on a node now and then, but not several nodes together."""
    x, y = (nodes - nodes.min(0)).T
    seen = np.zeros((y.max() + 1, x.max() + 1), np.float32)
    seen[y, x] = 1
    around = cv2.boxFilter(seen, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
    enough: Mask = around[y, x] >= 3
    return enough


def _squared_up(nodes: Ints, pixels: Floats, strengths: Floats, side: int) -> Iterator[Patch]:
    """A square board's nodes are most compact along its true axes. A near tie gives both."""
    spreads = np.array(
        [np.trace(np.cov(shear @ nodes.T, aweights=strengths**4)) for shear in SHEARS]
    )
    for choice in np.argsort(spreads)[:2]:
        if spreads[choice] < 1.2 * spreads.min():
            upright = _upright(nodes @ SHEARS[choice].T, pixels)
            kept = _strongest_square(upright, strengths, side)
            if lattice := Lattice.fit(upright[kept].astype(float), pixels[kept], bumps=True):
                yield Patch(lattice, upright[kept], pixels[kept])


def _strongest_square(nodes: Ints, strengths: Floats, side: int) -> Mask:
    """A lattice can run on into a checked cloth, which would pull the board's own awry."""
    places = nodes - nodes.min(0)
    weights = np.zeros(places.max(0) + 1, np.float32)
    weights[*places.T] = strengths**2
    sums = cv2.boxFilter(weights, -1, (side, side), anchor=(0, 0), borderType=cv2.BORDER_CONSTANT)
    places -= np.unravel_index(sums.argmax(), sums.shape)
    kept: Mask = ((places >= 0) & (places < side)).all(1)
    return kept


def _upright(nodes: Ints, pixels: Floats) -> Ints:
    """Renumbered so that rows run as in the photo, and not as in a mirror."""
    sides = np.linalg.lstsq(nodes - nodes.mean(0), pixels - pixels.mean(0))[0]
    mirror = np.diag([1, 1 if np.linalg.det(sides) > 0 else -1])
    turns = [mirror @ np.linalg.matrix_power(QUARTER_TURN, quarters) for quarters in range(4)]
    best: Ints = nodes @ max(turns, key=lambda turn: float(np.trace(turn.T @ sides)))
    return best
