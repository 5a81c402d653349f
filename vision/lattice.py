"""A square lattice seen in perspective: a homography, and a gentle bend on top of it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np

from blocksight.vision.arrays import Floats

# The bend is a cubic, which is what a lens adds, plus bumps for a warped board or retouching.
CUBIC_POWERS = np.array([(a, b) for a in range(4) for b in range(4 - a)])
BUMP_PLACES = np.dstack(np.meshgrid(*[np.linspace(-1, 1, 5)] * 2)).reshape(-1, 2)
BUMP_WIDTH = 0.4
# How many points' worth of evidence it takes to bend.
STIFFNESS = 0.3
# A cubic runs wild outside its points, so it stops growing a little past them.
MAX_EXTRAPOLATION = 1.35


@dataclass(frozen=True, eq=False)
class Lattice:
    """Maps nodes, (x, y) with a cell's centre at each whole number, to pixels."""

    homography: Floats
    bend: Floats  # weights of the basis functions, (terms, 2)
    middle: Floats  # of the nodes it was fitted to
    half_extent: float

    @classmethod
    def fit(cls, nodes: Floats, pixels: Floats, *, bumps: bool = False) -> Lattice | None:
        """None if the points do not pin a plane down."""
        nodes = np.asarray(nodes, np.float64)
        homography = fit_homography(nodes, pixels)
        if homography is None:
            return None
        low, high = nodes.min(0), nodes.max(0)
        # A small patch is scaled as if it were larger, which keeps it from bending to noise.
        middle, half_extent = (low + high) / 2, max(float((high - low).max()) / 2, 7)
        basis = _basis((nodes - middle) / half_extent, bumps)
        misses = project(np.linalg.inv(homography), pixels) - nodes
        # Not NumPy's product, whose threads then spin, and starve the nets and other photos.
        squares = cv2.mulTransposed(basis, aTa=True) + STIFFNESS * np.eye(basis.shape[1])
        bend = np.linalg.solve(squares, basis.T @ misses)
        return cls(homography, bend, middle, half_extent)

    @classmethod
    def fit_flat(cls, nodes: Floats, pixels: Floats) -> Lattice | None:
        homography = fit_homography(nodes, pixels)
        return None if homography is None else cls.flat(homography)

    @classmethod
    def flat(cls, homography: Floats) -> Lattice:
        return cls(homography, np.zeros((len(CUBIC_POWERS), 2)), np.zeros(2), 1.0)

    def to_pixels(self, nodes: Floats) -> Floats:
        return project(self.homography, nodes + self._bend_at(nodes))

    def to_nodes(self, pixels: Floats) -> Floats:
        bent = project(np.linalg.inv(self.homography), pixels)
        return bent - self._bend_at(bent - self._bend_at(bent))

    def starting_at(self, node: Floats) -> Lattice:
        """The same lattice, with `node` counted as (0, 0)."""
        shift = np.array([[1, 0, node[0]], [0, 1, node[1]], [0, 0, 1]], float)
        return replace(self, homography=self.homography @ shift, middle=self.middle - node)

    def _bend_at(self, nodes: Floats) -> Floats:
        if not self.bend.any():
            return np.zeros_like(nodes)
        places = (nodes.reshape(-1, 2) - self.middle) / self.half_extent
        bend: Floats = _basis(places, len(self.bend) > len(CUBIC_POWERS)) @ self.bend
        return bend.reshape(nodes.shape)


def node_grid(columns: range, rows: range) -> Floats:
    """(rows, columns, 2) of (x, y)."""
    return np.dstack(np.meshgrid(columns, rows)).astype(np.float64)


def project(homography: Floats, points: Floats) -> Floats:
    flat = np.asarray(points, np.float64).reshape(1, -1, 2)
    mapped: Floats = cv2.perspectiveTransform(flat, homography)
    return mapped.reshape(points.shape)


def fit_homography(nodes: Floats, pixels: Floats) -> Floats | None:
    """Linear least squares. Many times quicker than OpenCV's, which also iterates."""
    node_middle, pixel_middle = nodes.mean(0), pixels.mean(0)
    source = np.column_stack([nodes - node_middle, np.ones(len(nodes))])
    target = pixels - pixel_middle
    system = np.zeros((2, len(nodes), 8))
    system[0, :, :3] = system[1, :, 3:6] = source
    system[:, :, 6:] = -target.T[:, :, None] * source[:, :2]
    equations = system.reshape(-1, 8)
    try:
        solution = np.linalg.solve(equations.T @ equations, equations.T @ target.T.ravel())
    except np.linalg.LinAlgError:
        return None
    centred = np.append(solution, 1).reshape(3, 3)
    if not abs(np.linalg.det(centred)) > 1e-3:
        return None
    to_pixels, from_nodes = np.eye(3), np.eye(3)
    to_pixels[:2, 2], from_nodes[:2, 2] = pixel_middle, -node_middle
    return np.asarray(to_pixels @ centred @ from_nodes)


def _basis(places: Floats, bumps: bool) -> Floats:
    places = places.clip(-MAX_EXTRAPOLATION, MAX_EXTRAPOLATION)
    squares = places * places
    powers = np.stack([np.ones_like(places), places, squares, squares * places], axis=-1)
    cubic: Floats = powers[:, 0, CUBIC_POWERS[:, 0]] * powers[:, 1, CUBIC_POWERS[:, 1]]
    if not bumps:
        return cubic
    gaps = squares.sum(1)[:, None] - 2 * places @ BUMP_PLACES.T + (BUMP_PLACES**2).sum(1)
    return np.hstack([cubic, np.exp(-gaps / (2 * BUMP_WIDTH**2))])
