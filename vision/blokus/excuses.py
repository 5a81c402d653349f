"""Patches that look a little like paper or a spare piece, and on which a foul hangs.

Alone they are not worth a question, but nobody is to be accused for them.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from blocksight.engine.blokus.pieces import LARGEST_PIECE
from blocksight.engine.blokus.stand_ins import faults_of
from blocksight.vision.arrays import Floats, Ints, Mask
from blocksight.vision.blokus.decode import Decoding, bitboard_of, patches_touching
from blocksight.vision.blokus.nets import EMPTY, STAND_IN, Lying
from blocksight.vision.blokus.observation import Observation
from blocksight.vision.blokus.paper import without_shade

# Chances: of paper or a hand; and by the clutter net, of anything at all, and of paper where the
# colour is odd too.
FAINTLY_COVERED, PLAINLY, A_LITTLE_LIKE_PAPER = 0.01, 0.9, 0.07
# In log shares of a colour channel: how far a piece may be from the nearest tiles of its colour.
ODD_COLOUR = 0.2


def excuses(
    observations: Sequence[Observation], chances: Floats, decoding: Decoding, doubtful: Mask
) -> Mask:
    position, known = decoding.position, bitboard_of(doubtful)
    found, first = np.zeros_like(doubtful), observations[0]
    if not (faults := faults_of(position, known)):
        return found
    # Each kind of patch, and how many fouls it has to explain.
    suspects = [(chances[..., STAND_IN:].sum(-1) > FAINTLY_COVERED, 1)]
    if len(observations) == 1:
        paper, is_odd = (
            first.lying[..., Lying.PAPER],
            _oddly_coloured(first.colours, decoding.kinds),
        )
        is_plain = first.lying[..., Lying.NOTHING] < 1 - PLAINLY
        suspects += [
            (patches_touching(first.lying[..., Lying.NOTHING] < 0.7, is_plain), 1),
            (patches_touching(is_odd, paper > A_LITTLE_LIKE_PAPER), 1),
            (is_odd, 2),  # a stray piece of one colour, in a gap of another's
        ]
    for cells, least in suspects:
        count, patches = cv2.connectedComponents(cells.astype(np.uint8))
        for patch in (patches == number for number in range(1, count)):
            found |= patch & (faults - faults_of(position, known | bitboard_of(patch)) >= least)
    return found


def _oddly_coloured(colours: Floats, kinds: Ints) -> Mask:
    """The pieces that are unlike all the others of their colour, as coloured paper is."""
    hues, is_odd = without_shade(np.log(colours + 0.05)), np.zeros(kinds.shape, bool)
    for kind in np.unique(kinds[kinds != EMPTY]):
        count, pieces = cv2.connectedComponents(np.uint8(kinds == kind), connectivity=4)
        for own in (pieces == number for number in range(1, count) if count > 2):
            apart = np.linalg.norm(hues[own][:, None] - hues[(pieces > 0) & ~own], axis=-1)
            gaps = apart.min(1)
            is_odd[own] = (gaps if own.sum() > LARGEST_PIECE else np.median(gaps)) > ODD_COLOUR
    return is_odd
