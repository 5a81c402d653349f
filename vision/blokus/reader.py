"""The way of a Blokus photo, from pixels to a position."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from blocksight.engine.blokus import Bitboard, Position, audit
from blocksight.engine.blokus.bitboard import bit
from blocksight.engine.errors import BlocksightError, NoBoardError
from blocksight.engine.verdict import Advice
from blocksight.vision.arrays import Floats, Mask
from blocksight.vision.blokus.advice import (
    NO_COLOUR,
    NOT_WITHIN_CORNERS,
    local_faults,
    picture_faults,
    several_boards,
    why_unreadable,
)
from blocksight.vision.blokus.combine import combine_views
from blocksight.vision.blokus.decode import (
    DOUBT_MARGIN,
    Decoding,
    bitboard_of,
    most_likely_position,
    patches_touching,
)
from blocksight.vision.blokus.excuses import excuses
from blocksight.vision.blokus.find import Setup, another_board, board_at, find_board
from blocksight.vision.blokus.impostors import is_board_at_all, is_other_game, lacks_colour
from blocksight.vision.blokus.nets import EMPTY, STAND_IN
from blocksight.vision.blokus.observation import Observation
from blocksight.vision.blokus.stand_ins import with_whole_stand_ins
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
    advice: tuple[Advice, ...]
    observation: Observation  # of the first photo, which gives the grid its turn
    suspects: tuple[Bitboard, ...]  # each doubtful cell, the likeliest error first
    used: tuple[int, ...] = (0,)  # the places of the photos that were read


def read_board(
    photos: Sequence[Photo],
    setup: Setup,
    corners: Sequence[Sequence[float]] | None = None,
    is_film: bool = False,
) -> Reading:
    """Read views of one position. `corners`, if known, are the board's in the first photo.

    A photo with no whole board is left out, and so is a film's frame that shows another position.
    Raises NoBoardError if no photo is left, or too little of the board can be made out.
    """
    boards: dict[int, Observation] = {}
    refusals = []
    for number, photo in enumerate(photos):
        try:
            board = _best_board(photo, setup, None if number else corners)
            if is_film and boards:
                combine_views([*boards.values(), board])
        except BlocksightError as refusal:
            if refusal.code == "bad-corners":
                raise
            refusals.append(refusal)
        else:
            boards[number] = board
    if not boards:
        raise refusals[0]
    reading = replace(interpret(list(boards.values())), used=tuple(boards))
    if corners is None and _is_unreadable(reading):
        raise NoBoardError(why_unreadable(reading.observation))
    if (
        corners is None
        and len(photos) == 1
        and (other := another_board(reading.observation, setup))
    ):
        return replace(
            reading, advice=(several_boards(reading.observation, other), *reading.advice)
        )
    return reading


def _best_board(
    photo: Photo, setup: Setup, corners: Sequence[Sequence[float]] | None
) -> Observation:
    """A profile is a guess at what the photo shows, so it is used only where it helps."""
    boards, refusals = [], []
    for each in setup.with_less_of_the_profile():
        try:
            board = find_board(photo, each) if corners is None else board_at(photo, corners, each)
        except NoBoardError as refusal:
            refusals.append(refusal)
            continue
        if corners is None and is_other_game(board):
            refusals.append(NoBoardError())
        elif corners is not None and not is_board_at_all(board):
            refusals.append(NoBoardError(NOT_WITHIN_CORNERS))
        elif lacks_colour(board):
            refusals.append(NoBoardError(NO_COLOUR))
        else:
            boards.append(board)
    if not boards:
        raise refusals[-1]
    return min(boards, key=_trouble) if boards[1:] else boards[0]


def _trouble(board: Observation) -> float:
    """How many cells are in doubt or in a foul. Each tile that is seen makes up for a little."""
    reading = interpret([board])
    fouls = audit(reading.position, reading.doubtful)
    trouble = reading.doubtful.bit_count() + sum(len(foul.cells) for foul in fouls)
    return trouble - reading.position.occupied.bit_count() / 2


def _is_unreadable(reading: Reading) -> bool:
    seen = reading.observation
    if seen.cells.off_centre > MAX_OFF_CENTRE and (seen.cells.is_from_low or picture_faults(seen)):
        return True
    return reading.doubtful.bit_count() > MAX_DOUBTFUL_SHARE * seen.variant.size**2


def interpret(observations: Sequence[Observation]) -> Reading:
    first = observations[0]
    chances, disputed = combine_views(observations)
    chances = with_whole_stand_ins(chances, first.variant)
    faults = min(map(picture_faults, observations), key=len)
    # Under glare or in shade, black and white tiles can be just the grey of the board.
    is_colourless = "black" in first.tile_names.values()
    # From low down, light through a tile can tint an empty cell.
    is_low = all(each.cells.is_from_low for each in observations)
    margin = POOR_PICTURE_MARGIN if faults or is_colourless or is_low else DOUBT_MARGIN
    decoding = most_likely_position(chances, first.variant, margin)
    if _unclear(decoding, chances).sum() > MANY_DOUBTS:
        decoding = most_likely_position(chances, first.variant, TROUBLED_MARGIN)
    doubtful = decoding.doubtful | disputed
    if len(observations) == 1:
        # Bright light alone is no reason for doubt, but it is where it has cost a cell already.
        doubtful |= patches_touching(first.washed_out, doubtful & _may_be_glare(chances))
    doubtful |= _round_trouble(doubtful, chances)
    doubtful |= excuses(observations, chances, decoding, doubtful)
    unclear = doubtful & ~decoding.stand_ins
    advice = (*faults, *local_faults(first, unclear)) if unclear.any() else tuple(faults)
    belief = np.take_along_axis(chances, decoding.kinds[..., None], -1)[..., 0]
    cells = sorted(map(tuple, np.argwhere(doubtful).tolist()), key=lambda cell: belief[cell])
    return Reading(
        decoding.position,
        bitboard_of(doubtful),
        bitboard_of(decoding.stand_ins),
        advice,
        first,
        tuple(bit(*cell) for cell in cells),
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
    return is_shaky if (unclear | trouble).sum() > TROUBLE_EVERYWHERE_CELLS else trouble


def _is_hidden(chances: Floats) -> Mask:
    return np.asarray(chances[..., STAND_IN:].sum(-1) > 0.5)


def _may_be_glare(chances: Floats) -> Mask:
    return np.asarray((chances[..., EMPTY] > 0.01) & ~_is_hidden(chances))
