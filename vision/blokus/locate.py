"""Where in a photo there are lattices of Blokus cells."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice

import cv2
import numpy as np

from blocksight.engine.blokus import CLASSIC
from blocksight.vision.arrays import Bgr, Floats
from blocksight.vision.blokus import nets
from blocksight.vision.blokus.classify import View, from_above
from blocksight.vision.lattice import Lattice, project
from blocksight.vision.lattice_search import Patch, find_patches, find_peaks
from blocksight.vision.lens import Lens
from blocksight.vision.net import run_net
from blocksight.vision.photo import Photo

# The net knows cells of 8 to 22 pixels. These are sides of squares with the search picture's
# area: the first suits a board that fills most of a photo, the last one a sixth of its width.
SEARCH_SIDES = (384, 620, 270, 960)
MAX_ENLARGEMENT = 2.5
# From a chair the rows are squeezed together, so the second size is also tried drawn out.
LOW_STRETCH = 0.7, 2.0
MIN_BOARD_PIXELS = 80
MIN_PEAK = 0.25
PATCHES_AT_A_ZOOM = 4
FEW_CELLS = 150  # Duo has 196
# Below this in the search picture, rows run together and a lattice may skip one.
SMALL_CELL_PIXELS = 9.5
CLOSE_UP_CELLS = 28


def candidate_patches(photo: Photo, lens: Lens, is_futile: Callable[[], bool]) -> Iterator[Patch]:
    """Likeliest first, and lazily: most photos need only the first. Pixels are straightened.

    `is_futile` is asked if few cells show at first, and before less likely sizes are tried.
    """
    for tried, zoom in enumerate(search_zooms(photo)):
        if not tried and (cell_centres(photo, zoom)[1] > 0.5).sum() < FEW_CELLS and is_futile():
            return
        if tried == 1:
            if is_futile():
                return
            yield from islice(_patches(photo, lens, *cell_centres(photo, zoom, LOW_STRETCH)), 2)
        patches = _patches(photo, lens, *cell_centres(photo, zoom))
        if first := next(patches, None):
            if _narrowest_cell(first) * zoom < SMALL_CELL_PIXELS:
                yield from islice(_patches(photo, lens, *_close_up(photo, lens, first)), 2)
            yield first
            yield from patches


def search_zooms(photo: Photo) -> list[float]:
    zooms = (side / math.sqrt(photo.width * photo.height) for side in SEARCH_SIDES)
    return [z for z in zooms if z <= MAX_ENLARGEMENT and z * min(photo.size) >= MIN_BOARD_PIXELS]


@lru_cache(maxsize=1)  # the look for a second board asks again
def cell_centres(
    photo: Photo, zoom: float, stretch: tuple[float, float] = (1, 1)
) -> tuple[Floats, Floats]:
    """Where the net sees them, in pixels of the full photo, and how strongly."""
    multiple = nets.LOCATOR_SIZE_MULTIPLE
    sides = np.multiply(photo.size, stretch) * zoom
    size = [max(1, round(side / multiple)) * multiple for side in sides.tolist()]
    peaks, strengths = find_centres(photo.resized(size[0], size[1]))
    return (peaks + 0.5) * np.divide(photo.size, size) - 0.5, strengths


def find_centres(bgr: Bgr) -> tuple[Floats, Floats]:
    logits = run_net(nets.LOCATOR, nets.net_input(bgr, nets.highlight_of(bgr))[None])[0, 0]
    peaks, strengths = find_peaks(1 / (1 + cv2.exp(-logits)), MIN_PEAK)
    return (peaks + 0.5) * nets.LOCATOR_STRIDE - 0.5, strengths


def _patches(photo: Photo, lens: Lens, points: Floats, strengths: Floats) -> Iterator[Patch]:
    patches = find_patches(lens.straighten(points, photo.size), strengths, CLASSIC.size)
    return islice(patches, PATCHES_AT_A_ZOOM)


def _narrowest_cell(patch: Patch) -> float:
    """In pixels. At a slant that is one of the far rows, from front to back."""
    (left, top), (right, bottom) = patch.nodes.min(0), patch.nodes.max(0)
    corners = np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)
    cells = project(patch.lattice.homography, corners[:, None] + np.array([(0, 0), (1, 0), (0, 1)]))
    return float(np.linalg.svd(cells[:, 1:] - cells[:, :1], compute_uv=False).min())


def _close_up(photo: Photo, lens: Lens, patch: Patch) -> tuple[Floats, Floats]:
    """The centres again, with the board made square and its cells a size that suits the net."""
    middle = (patch.nodes.min(0) + patch.nodes.max(0)) // 2
    span = np.arange(CLOSE_UP_CELLS) - CLOSE_UP_CELLS // 2
    view = View(photo, Lattice.flat(patch.lattice.homography), lens, None)
    columns, rows = (range(at + span[0], at + span[-1] + 1) for at in middle)
    peaks, strengths = find_centres(from_above(view, columns, rows, middle * 1.0)[0])
    nodes = (peaks + 0.5) / nets.CELL_PIXELS - 0.5 + middle + span[0]
    return view.to_pixels(nodes) if len(nodes) else nodes, strengths
