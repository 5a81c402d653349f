"""A frame of a Blokus board, turned to match the game, as evidence for the rules."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from blocksight.engine.blokus import Position, to_cells
from blocksight.engine.blokus.bitboard import bit
from blocksight.engine.blokus.follow.cell_odds import CERTAIN, UNKNOWN, CellOdds
from blocksight.engine.blokus.follow.explain import explain
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.stand_ins import with_stand_ins_counted
from blocksight.engine.errors import CoveredError, NoBoardError
from blocksight.vision.arrays import Floats, Mask
from blocksight.vision.blokus.decode import bitboard_of, most_likely_position
from blocksight.vision.blokus.find import Setup, find_board, follow_board
from blocksight.vision.blokus.nets import EMPTY, HIDDEN, STAND_IN
from blocksight.vision.blokus.observation import Observation
from blocksight.vision.photo import Photo

# Fewer hidden cells than a fingertip covers are specks in the reading.
MIN_HAND_CELLS = 3
SURE_OF_PAPER = 0.9
# Paper in a tile's colour is that colour's move anyway, and to miss it accuses the next player.
TILE_OVER_PAPER = 50.0
# The board has been turned only if nearly all of the game is found that way round.
MAX_MISSING_SHARE = 0.3
# An empty board is flat and plain, and an unclear picture looks like one.
MAX_UNCLEAR_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Frame:
    """One look at a followed board."""

    observation: Observation
    quarters: int
    """How many turns anticlockwise bring the observation into the game's frame."""

    @property
    def outline(self) -> tuple[tuple[float, float], ...]:
        corners = self.observation.corners
        return corners[self.quarters :] + corners[: self.quarters]

    @cached_property
    def chances(self) -> Floats:
        odds = np.rot90(self.observation.chances, self.quarters).copy()
        odds[odds[..., :STAND_IN].argmax(-1) != EMPTY, STAND_IN] /= TILE_OVER_PAPER
        chances: Floats = odds / odds.sum(-1, keepdims=True)
        return chances

    @cached_property
    def hand(self) -> Mask:
        in_picture = np.rot90(self.observation.cells.in_picture, self.quarters)
        hidden = (self.chances[..., HIDDEN] > 0.5) & in_picture
        _, labels, stats, _ = cv2.connectedComponentsWithStats(hidden.astype(np.uint8))
        hand: Mask = hidden & (stats[labels, cv2.CC_STAT_AREA] >= MIN_HAND_CELLS)
        return hand

    @cached_property
    def cell_odds(self) -> CellOdds:
        colours = self.observation.variant.colours
        covered = self.chances[..., STAND_IN] + self.chances[..., HIDDEN]
        covered = np.where(np.rot90(self.observation.washed_out, self.quarters), 1, covered)[
            ..., None
        ]
        seen = self.chances[..., 1 : 1 + len(colours)] * (covered < 1)
        chance = np.clip(seen + covered / (1 + np.exp(-UNKNOWN)), 1e-9, 1 - 1e-9)
        odds = np.minimum(np.log(chance / (1 - chance)), CERTAIN)
        return CellOdds(
            {colour: _by_cell(odds[..., slot]) for slot, colour in enumerate(colours)},
            hand=bitboard_of(self.hand),
            paper=bitboard_of(self.chances[..., STAND_IN] > SURE_OF_PAPER),
        )

    def as_record(self) -> Record:
        """A game that starts from what is seen. Raises CoveredError."""
        if self.hand.any():
            raise CoveredError
        board = self.observation
        seen = most_likely_position(self.chances, board.variant)
        paper, doubtful = bitboard_of(seen.stand_ins), bitboard_of(seen.doubtful)
        record = Record(seen.position, (), board.tile_names, doubtful & ~paper, paper)
        return replace(with_stand_ins_counted(record), is_followed=True)

    def explain(self, record: Record) -> Record:
        """Raises CoveredError or MismatchError."""
        # The first tile may mislead about Duo's edition; two colours settle it.
        is_named = record.names and len(record.position.colours_on_board) > 1
        if not is_named and (names := self.observation.tile_names) and names != record.names:
            record = replace(record, names=names)
        return explain(record, self.cell_odds)

    @property
    def is_legible(self) -> bool:
        unclear = self.cell_odds.unclear & ~self.cell_odds.hand
        return unclear.bit_count() <= MAX_UNCLEAR_SHARE * self.observation.variant.size**2


def look(photo: Photo, setup: Setup, known: Position | None, before: Frame | None) -> Frame:
    """Raises NoBoardError."""
    observation = None
    if before and before.observation.view.photo.size == photo.size:
        observation = follow_board(photo, before.observation)
    observation = observation or find_board(photo, setup)
    turns = [Frame(observation, quarters) for quarters in range(4)]
    if before:
        turns.sort(key=lambda frame: -float((_sides(frame) * _sides(before)).sum()))
    frame = _fitting(turns, known) if known else turns[0]
    if not frame.is_legible:
        raise NoBoardError("Too little of the board can be made out. Check the focus and light.")
    return frame


def _fitting(turns: list[Frame], known: Position) -> Frame:
    """The first, which is the least turned since the last look, unless the pieces say otherwise."""
    places = [
        (row, column, kind)
        for kind, cells in enumerate(known.bitboards, 1)
        for row, column in to_cells(cells)
    ]
    if not places:
        return turns[0]
    rows, columns, kinds = np.array(places).T

    def found(frame: Frame) -> float:
        return float(frame.chances[rows, columns, kinds].mean())

    def missing(frame: Frame) -> float:
        return 1 - found(frame) - float(frame.chances[rows, columns, STAND_IN:].sum(-1).mean())

    best = max(turns, key=found)
    is_turned = missing(best) < MAX_MISSING_SHARE < found(best) and missing(best) < missing(
        turns[0]
    )
    return best if is_turned else turns[0]


def _sides(frame: Frame) -> Floats:
    corners = np.array(frame.outline)
    sides: Floats = np.roll(corners, -1, axis=0) - corners
    return sides


def _by_cell(odds: Floats) -> dict[int, float]:
    rows, columns = np.nonzero(odds > -CERTAIN)
    places = zip(rows.tolist(), columns.tolist(), odds[rows, columns].tolist(), strict=True)
    return {bit(row, column): value for row, column, value in places}
