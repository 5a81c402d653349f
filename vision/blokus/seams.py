"""Paper of any colour lacks the ribs that part the board's cells, and the grooves of a piece."""

import cv2
import numpy as np

from blocksight.vision.arrays import Bgr, Floats, Ints
from blocksight.vision.blokus.nets import CELL_PIXELS, EMPTY
from blocksight.vision.blokus.paper import COMMON_KIND_CELLS, nearest

# A seam is measured as the log of its depth, against the usual one nearby. These are faint.
FAINT_RIB, FAINT_GROOVE = -0.65, -0.9
# What each step below that adds to the log-odds of paper, and the most that it adds.
NATS_A_STEP, MAX_NATS = 8.0, 16.0
# Compression wipes out seams too, but in more cells than paper covers. This is the usual faintest
# but so many.
USUAL_FAINTEST, PAPER_CELLS = -0.35, 8
# Of the board's white. Glare also wipes them out.
GLARING = 1.05
MIN_SEAMS = 6
NOISE = 0.3  # of 255


def seamlessness(flat: Bgr, kinds: Ints, colours: Floats) -> Floats:
    """What to add to each cell's log-odds of paper."""
    seams = np.minimum(_faintest(flat, kinds), _faintest(cv2.transpose(flat), kinds.T).T)
    seams[colours.min(-1) > GLARING] = 0
    faint = np.where(kinds == EMPTY, FAINT_RIB, FAINT_GROOVE)
    for kind in np.flatnonzero(np.bincount(kinds.ravel()) >= COMMON_KIND_CELLS):
        own = kinds == kind
        faint[own] += 2 * min(0, np.sort(seams[own])[PAPER_CELLS] - USUAL_FAINTEST)
    return np.asarray(((faint - seams) * NATS_A_STEP).clip(0, MAX_NATS))


def _faintest(flat: Bgr, kinds: Ints) -> Floats:
    """For each cell, its fainter seam with a cell of its kind to the left or right."""
    size, half = len(kinds), CELL_PIXELS // 2
    middles = cv2.blur(flat.astype(np.float32), (1, half))[half::CELL_PIXELS, half:-half]
    bends = np.diff(middles.reshape(size, size - 1, CELL_PIXELS, 3), 2, axis=2)
    depths = np.log(np.sqrt((bends**2).mean((2, 3))) + NOISE)
    seams = np.zeros((size, size + 1))
    for kind in np.unique(kinds):
        alike = (kinds[:, 1:] == kind) & (kinds[:, :-1] == kind)
        if alike.sum() >= MIN_SEAMS:
            near = np.sort(depths[alike][nearest(alike)])
            seams[:, 1:-1][alike] = depths[alike] - near[:, near.shape[1] * 2 // 5]
    return np.minimum(seams[:, 1:], seams[:, :-1])
