"""The way of a Blokus photo, from pixels to a position."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from engine.blokus import Bitboard, Position
from engine.errors import NoBoardError
from vision.arrays import Floats, Mask
from vision.blokus.advice import Tip, local_faults, picture_faults
from vision.blokus.combine import combine_views
from vision.blokus.decode import DOUBT_MARGIN, Decoding, bitboard_of, most_likely_position
from vision.blokus.find import Setup, board_at, find_board
from vision.blokus.impostors import is_other_game
from vision.blokus.nets import EMPTY, STAND_IN
from vision.blokus.observation import Observation
from vision.photo import Photo

# Past the limits it was trained in, the net is surer than it should be.
POOR_PICTURE_MARGIN = DOUBT_MARGIN + 2
# Where many cells are doubtful, some that seem sure are wrong.
MANY_DOUBTS, TROUBLED_MARGIN = 8, DOUBT_MARGIN + 4
TROUBLE_CELLS, TROUBLE_MARGIN = 2, 7.0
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
    too_many = MAX_DOUBTFUL_SHARE * first.variant.size**2
    may_have_slipped = first.cells.off_centre > MAX_OFF_CENTRE and bool(picture_faults(first))
    if corners is None and (reading.doubtful.bit_count() > too_many or may_have_slipped):
        remedy = reading.advice[0].message if reading.advice else "Take a sharper photo from above."
        raise NoBoardError(f"Too little of the board can be made out. {remedy}")
    return reading


def interpret(observations: Sequence[Observation]) -> Reading:
    first = observations[0]
    chances, disputed = combine_views(observations)
    faults = min(map(picture_faults, observations), key=len)
    margin = POOR_PICTURE_MARGIN if faults else DOUBT_MARGIN
    decoding = most_likely_position(chances, first.variant, margin)
    if _unclear(decoding, chances).sum() > MANY_DOUBTS:
        decoding = most_likely_position(chances, first.variant, TROUBLED_MARGIN)
    doubtful = decoding.doubtful | disputed | _round_trouble(_unclear(decoding, chances), chances)
    if len(observations) == 1:
        doubtful |= _patches_touching(first.washed_out, doubtful & _may_be_glare(chances))
    unclear = doubtful & ~decoding.stand_ins
    advice = (*faults, *local_faults(first, unclear)) if unclear.any() else tuple(faults)
    return Reading(
        decoding.position, bitboard_of(doubtful), bitboard_of(decoding.stand_ins), advice, first
    )


def _unclear(decoding: Decoding, chances: Floats) -> Mask:
    """Doubtful, with no hand or paper to blame."""
    return np.asarray(decoding.doubtful & (chances[..., STAND_IN:].sum(-1) < 0.02))


def _round_trouble(unclear: Mask, chances: Floats) -> Mask:
    """What spoils several cells together, such as glare or deep shade, spoils those beside them
    too. There the pixels alone must be sure: a reading that the rules like is not enough."""
    crowds = cv2.boxFilter(
        unclear.astype(np.float32), -1, (5, 5), normalize=False, borderType=cv2.BORDER_CONSTANT
    )
    trouble = unclear & (crowds >= TROUBLE_CELLS)
    second, best = np.sort(chances[..., :STAND_IN])[..., -2:].transpose(2, 0, 1)
    is_shaky = second > best * np.exp(-TROUBLE_MARGIN)
    return np.asarray(is_shaky & (cv2.dilate(trouble.astype(np.uint8), np.ones((3, 3))) > 0))


def _may_be_glare(chances: Floats) -> Mask:
    return np.asarray((chances[..., EMPTY] > 0.01) & (chances[..., STAND_IN:].sum(-1) < 0.5))


def _patches_touching(cells: Mask, seeds: Mask) -> Mask:
    """Bright light alone is no reason for doubt, but it is where it has cost a cell already."""
    patches = cv2.connectedComponents((cells | seeds).astype(np.uint8))[1]
    return np.asarray(cells & np.isin(patches, patches[seeds]))
