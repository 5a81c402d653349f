"""Patches that look a little like paper or a spare piece, and on which a foul hangs.

Alone they are not worth a question, but nobody is to be accused for them.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from blocksight.engine.blokus.stand_ins import faults_of
from blocksight.vision.arrays import Floats, Mask
from blocksight.vision.blokus.decode import Decoding, bitboard_of, patches_touching
from blocksight.vision.blokus.nets import STAND_IN, Lying
from blocksight.vision.blokus.observation import Observation

FAINTLY_COVERED = 0.01  # the chance of paper or a hand
# The clutter net's chances, in the middle of a patch and at its rim.
LIKE_PAPER, LIKE_CLUTTER = (0.3, 0.1), (0.93, 0.3)


def excuses(
    observations: Sequence[Observation], chances: Floats, decoding: Decoding, doubtful: Mask
) -> Mask:
    position, known = decoding.position, bitboard_of(doubtful)
    found = np.zeros_like(doubtful)
    if not (faults := faults_of(position, known)):
        return found
    suspects = [chances[..., STAND_IN:].sum(-1) > FAINTLY_COVERED]
    if len(observations) == 1:
        lying = observations[0].lying
        for chance, (middle, rim) in (
            (lying[..., Lying.PAPER], LIKE_PAPER),
            (lying[..., Lying.HAND :].sum(-1), LIKE_CLUTTER),
        ):
            suspects.append(patches_touching(chance > rim, chance > middle))
    for cells in suspects:
        count, patches = cv2.connectedComponents(cells.astype(np.uint8))
        for patch in (patches == number for number in range(1, count)):
            found |= patch & (faults_of(position, known | bitboard_of(patch)) < faults)
    return found
