"""The way of a Blokus photo, from pixels to a position."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from blocksight.engine.blokus import Bitboard, Position
from blocksight.engine.errors import NoBoardError
from blocksight.vision.arrays import Floats, Mask
from blocksight.vision.blokus.advice import Tip, local_faults, picture_faults
from blocksight.vision.blokus.combine import combine_views
from blocksight.vision.blokus.decode import (
    DOUBT_MARGIN,
    Decoding,
    bitboard_of,
    most_likely_position,
)
from blocksight.vision.blokus.find import Setup, board_at, find_board
from blocksight.vision.blokus.impostors import is_other_game
from blocksight.vision.blokus.nets import EMPTY, STAND_IN
from blocksight.vision.blokus.observation import Observation
from blocksight.vision.photo import Photo

# Past the limits it was trained in, the net is surer than it should be.
POOR_PICTURE_MARGIN = DOUBT_MARGIN + 2
# Where many cells are doubtful, some that seem sure are wrong.
MANY_DOUBTS, TROUBLED_MARGIN = 8, DOUBT_MARGIN + 4
# So many doubts close together put in doubt the less sure cells this far round them.
TROUBLE_CELLS, TROUBLE_REACH = 2, 2
TROUBLE_EVERYWHERE_CELLS = 12
# Asking about more of the board than this is no help to anybody.
MAX_DOUBTFUL_SHARE = 0.25
# In cells. In a poor picture, a lattice that fits no better than this may have skipped a row.
MAX_OFF_CENTRE = 0.12


@dataclass(frozen=True)
class Reading:
    position: Position
    doubtful: Bitboard  # includes the stand-ins
    stand_ins: Bitboard
    advice: tuple[Tip, ...]
    observation: Observation  # of the first photo, which gives the grid its turn


def read_board(
    photos: Sequence[Photo], setup: Setup, corners: Sequence[Sequence[float]] | None = None
) -> Reading:
    """Read views of one position. `corners`, if known, are the board's in the first photo.

    Raises NoBoardError if a photo shows no whole board, or too little of it can be made out.
    """
    first = find_board(photos[0], setup) if corners is None else board_at(photos[0], corners, setup)
    if corners is None and is_other_game(first):
        raise NoBoardError("This looks like another game's board. Show a Blokus or Block Ness one.")
    reading = interpret([first, *(find_board(photo, setup) for photo in photos[1:])])
    if corners is None and _is_unreadable(reading):
        remedy = reading.advice[0].message if reading.advice else "Take a sharper photo from above."
        raise NoBoardError(f"Too little of the board can be made out. {remedy}")
    return reading


def _is_unreadable(reading: Reading) -> bool:
    seen = reading.observation
    may_have_slipped = seen.cells.off_centre > MAX_OFF_CENTRE and bool(picture_faults(seen))
    return (
        may_have_slipped or reading.doubtful.bit_count() > MAX_DOUBTFUL_SHARE * seen.variant.size**2
    )


def interpret(observations: Sequence[Observation]) -> Reading:
    first = observations[0]
    chances, disputed = combine_views(observations)
    faults = min(map(picture_faults, observations), key=len)
    # Under glare or in shade, black and white tiles can be just the grey of the board.
    is_colourless = "black" in first.tile_names.values()
    margin = POOR_PICTURE_MARGIN if faults or is_colourless else DOUBT_MARGIN
    decoding = most_likely_position(chances, first.variant, margin)
    if _unclear(decoding, chances).sum() > MANY_DOUBTS:
        decoding = most_likely_position(chances, first.variant, TROUBLED_MARGIN)
    doubtful = decoding.doubtful | disputed
    if len(observations) == 1:
        doubtful |= _patches_touching(first.washed_out, doubtful & _may_be_glare(chances))
    doubtful |= _round_trouble(doubtful, chances)
    unclear = doubtful & ~decoding.stand_ins
    advice = (*faults, *local_faults(first, unclear)) if unclear.any() else tuple(faults)
    return Reading(
        decoding.position, bitboard_of(doubtful), bitboard_of(decoding.stand_ins), advice, first
    )


def _unclear(decoding: Decoding, chances: Floats) -> Mask:
    """Doubtful, with no hand or paper to blame."""
    return np.asarray(decoding.doubtful & (chances[..., STAND_IN:].sum(-1) < 0.02))


def _round_trouble(doubtful: Mask, chances: Floats) -> Mask:
    """What spoils several cells together, such as glare or deep shade, spoils those beside them
    too. There the pixels alone must be sure: a reading that the rules like is not enough."""
    second, best = np.moveaxis(np.sort(chances)[..., -2:], -1, 0)
    is_shaky: Mask = second > best * np.exp(-TROUBLED_MARGIN)
    unclear = doubtful & ~_is_hidden(chances)
    crowds = cv2.filter2D(
        unclear.astype(np.uint8), -1, np.ones((5, 5)), borderType=cv2.BORDER_CONSTANT
    )
    trouble: Mask = unclear & (crowds >= TROUBLE_CELLS)
    for _ in range(TROUBLE_REACH):
        trouble |= is_shaky & (cv2.dilate(trouble.astype(np.uint8), np.ones((3, 3))) > 0)
    return is_shaky if (doubtful | trouble).sum() > TROUBLE_EVERYWHERE_CELLS else trouble


def _is_hidden(chances: Floats) -> Mask:
    return np.asarray(chances[..., STAND_IN:].sum(-1) > 0.5)


def _may_be_glare(chances: Floats) -> Mask:
    return np.asarray((chances[..., EMPTY] > 0.01) & ~_is_hidden(chances))


def _patches_touching(cells: Mask, seeds: Mask) -> Mask:
    """Bright light alone is no reason for doubt, but it is where it has cost a cell already."""
    patches = cv2.connectedComponents((cells | seeds).astype(np.uint8))[1]
    return np.asarray(cells & np.isin(patches, patches[seeds]))
