"""What merely lies on the board: a spare piece, a hand, or anything else. It hides the cells."""

import cv2
import numpy as np

from blocksight.vision.arrays import Floats, Ints, Mask
from blocksight.vision.blokus import nets
from blocksight.vision.blokus.classify import CellMap
from blocksight.vision.blokus.nets import EMPTY, HIDDEN, STAND_IN, TILES, Lying
from blocksight.vision.net import run_net

# Something lies there if one cell is this sure of it. From a slant, the walls of tall tiles reach
# into other cells as a spare piece does, so it takes more.
TILT_DEGREES, PLAINLY_LOG_ODDS = (42, 55), (2.5, 6.5)
# The chances at which it reaches a cell beside that one, and a cell beside those.
FAINTLY = 0.02, 0.15
# Beside it, a cell that is less sure than this of its own kind is partly beneath it.
UNSPOILT = 0.99
# What still shows of a hidden cell is kept as a hint: this share of its chance, and flattened.
HINT_SHARE, HINT_POWER = 1e-3, 0.5
# What lies beneath may be anything, and is a little more often nothing.
ANY_TILE_HINT, EMPTY_HINT = 0.135, 0.15


def lying_chances(cells: CellMap) -> Floats:
    """(row, column, `Lying`)."""
    logits = run_net(nets.CLUTTER, nets.net_input(cells.flat, cells.white)[None])[0]
    odds = np.exp(logits - logits.max(0), dtype=np.float64).transpose(1, 2, 0)
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def what_lies(lying: Floats, chances: Floats, tilt_degrees: float) -> Ints:
    """For each cell, the `Lying` that hides it, or 0. `chances` are as in `Observation`."""
    clutter = lying[..., Lying.HAND :]
    chance, least = clutter.sum(-1), np.interp(tilt_degrees, TILT_DEGREES, PLAINLY_LOG_ODDS)
    is_odd = is_plain = chance > 1 / (1 + np.exp(-least))
    is_spoilt = chances[..., :STAND_IN].max(-1) < UNSPOILT
    for faintly in FAINTLY:
        is_beside = cv2.dilate(is_odd.astype(np.uint8), None) > 0
        is_odd = is_odd | is_beside & (is_spoilt | (chance > faintly))
    # The classifier takes a finger or a spare piece for paper.
    is_odd = is_odd | (chances[..., STAND_IN:].sum(-1) > 0.5)
    patches = cv2.connectedComponents(is_odd.astype(np.uint8))[1]
    kinds = np.zeros(patches.shape, int)
    for patch in np.unique(patches[is_plain]):
        kinds[patches == patch] = Lying.HAND + clutter[patches == patch].sum(0).argmax()
    return kinds


def with_cells_hidden(chances: Floats, is_hidden: Mask, lying: Floats) -> Floats:
    """The colour that most of the covered cells seem to have is that of the thing on them."""
    if not is_hidden.any():
        return chances
    hints, cover = chances[is_hidden] ** HINT_POWER, 1 - lying[is_hidden, Lying.NOTHING]
    own = TILES.start + (cover @ chances[is_hidden, TILES]).argmax()
    hints[:, own] *= np.maximum(1 - cover, ANY_TILE_HINT)
    hints[:, EMPTY] += EMPTY_HINT * cover
    hints[:, TILES] += ANY_TILE_HINT * cover[:, None]
    hints[:, STAND_IN:] = 0
    hints *= HINT_SHARE / (hints.sum(-1, keepdims=True) + 1e-30)
    hints[:, HIDDEN] = 1 - HINT_SHARE
    changed = chances.copy()
    changed[is_hidden] = hints
    return changed
