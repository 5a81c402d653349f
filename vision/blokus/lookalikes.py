"""This photo's own palette: a doubtful cell leans to what the sure cells just like it are."""

import cv2
import numpy as np

from blocksight.vision.arrays import Floats, Mask
from blocksight.vision.blokus import nets
from blocksight.vision.blokus.classify import CellMap, cell_colours

SURE = 0.98
# Root mean square over a cell's middle, as a share of white. Two colours differ by ten times this.
SAME_LOOK = 0.03
# So many look-alikes that agree multiply a kind's odds by `MAX_BOOST`.
FULL_SUPPORT, MAX_BOOST = 4.0, 150.0
# A cell is compared in this many patches each way, less the outermost, which neighbours spill into.
PATCHES = 5
# So many like cells edge to edge are no piece, nor a few pieces laid wrongly.
OPEN_GROUND_CELLS, OPEN_GROUND_BOOST = 20, 400.0
SHEEN_ALLOWANCE = 0.7  # the share of a difference in brightness that is overlooked there
# Of 255. Under glare this bright, all cells look alike.
FEATURELESS = 232


def with_lookalikes(chances: Floats, cells: CellMap) -> Floats:
    """The net sees only a few cells round each, and so cannot know how this set looks elsewhere."""
    flat = chances.reshape(-1, chances.shape[-1])
    is_sure = flat.max(-1) > SURE
    unsure = np.flatnonzero(flat.max(-1) < 0.9999)
    looks = _looks(cells)
    ours, theirs = looks[unsure], looks[is_sure]
    # Not `@`, whose threads then spin, and starve the nets and other photos.
    apart = (ours**2).sum(1)[:, None] - 2 * np.einsum("ik,jk", ours, theirs) + (theirs**2).sum(1)
    likeness = np.exp(-apart / looks.shape[1] / SAME_LOOK**2)
    likeness[unsure[:, None] == np.flatnonzero(is_sure)] = 0
    support = np.minimum(likeness @ flat[is_sure].round() / FULL_SUPPORT, 1)
    odds = flat.copy()
    odds[unsure] *= MAX_BOOST**support
    odds[_open_ground(looks, cells), nets.TILES] /= OPEN_GROUND_BOOST
    shares: Floats = odds / odds.sum(-1, keepdims=True)
    return shares.reshape(chances.shape)


def _open_ground(looks: Floats, cells: CellMap) -> Mask:
    size = len(cells.in_picture)
    grid = looks.reshape(size, size, -1)
    # Cells on the even places of a finer grid, and between two of them whether they look alike.
    joined = np.zeros((2 * size - 1,) * 2, np.uint8)
    joined[::2, ::2] = cell_colours(cells.flat).min(-1) < FEATURELESS
    # A sheen brightens one cell a little more than the next, and leaves its pattern as it was.
    grid = grid - SHEEN_ALLOWANCE * grid.mean(-1, keepdims=True)
    joined[1::2, ::2], joined[::2, 1::2] = (
        (np.diff(grid, axis=axis) ** 2).mean(-1) < SAME_LOOK**2 for axis in (0, 1)
    )
    regions = cv2.connectedComponents(joined, connectivity=4)[1][::2, ::2].ravel()
    is_open: Mask = (regions > 0) & (np.bincount(regions)[regions] >= OPEN_GROUND_CELLS)
    return is_open


def _looks(cells: CellMap) -> Floats:
    size = len(cells.flat) // nets.CELL_PIXELS
    small = cv2.resize(cells.flat, (size * PATCHES,) * 2, interpolation=cv2.INTER_AREA)
    patches = (small / cells.white).reshape(size, PATCHES, size, PATCHES, 3).swapaxes(1, 2)
    looks: Floats = patches[:, :, 1:-1, 1:-1].reshape(size * size, -1)
    return looks
