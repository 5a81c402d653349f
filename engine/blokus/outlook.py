"""Many positions at once, and how many points each colour may expect from each.

A board is an array of rows, and a row is an integer with a bit for each cell. A small net turns
counts of cells (within reach, reached first, out of the others' reach) and the pieces in hand into
the points still to come. `training/blokus/self_play.py` teaches it.
"""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from blocksight.engine.blokus.bitboard import STRIDE, Bitboard
from blocksight.engine.blokus.moves import placements
from blocksight.engine.blokus.pieces import PIECE_BY_OUTLINE, PIECES, SINGLE, outline
from blocksight.engine.blokus.scoring import ALL_PLACED_BONUS, SINGLE_LAST_BONUS
from blocksight.engine.blokus.variant import Variant

Rows = NDArray[np.integer[Any]]
"""The last axis is a board's rows. It ends in empty ones, so that boards can lie end to end."""
Floats = NDArray[np.float32]
Net = Sequence[tuple[Floats, Floats]]
"""Each layer's weights and biases."""

NETS_FILE = "outlook.json"
SPARE_ROWS = 2
SCRATCH_BYTES = 16 << 20
# A piece reaches four steps from its corner. The next may then slip through a diagonal gap.
EDGE_STEPS, CORNER_STEPS = 4, 3
_THREADS = ThreadpoolController().select(user_api="blas")
_SIZES = np.array([piece.size for piece in PIECES], np.float32)
_LAST_BONUSES = [ALL_PLACED_BONUS + SINGLE_LAST_BONUS * (piece is SINGLE) for piece in PIECES]


class Positions(NamedTuple):
    """Each array is by seat, and then by position. Seats are in turn order."""

    room: Rows
    """The empty cells that share no edge with the seat's colour."""
    corners: Rows
    hands: NDArray[np.bool_]
    points: Floats

    def taken(self, indices: Sequence[int] | NDArray[np.intp]) -> "Positions":
        return Positions._make(each.take(indices, 1) for each in self)


class Outlook:
    """Lists, makes and values the moves of one variant."""

    def __init__(self, variant: Variant, net: Net) -> None:
        # Once it has freed a block this large, the C library keeps smaller ones for their next use.
        # Otherwise half of a search goes on getting memory from the system.
        np.empty(SCRATCH_BYTES, np.uint8)
        self.variant, self.net = variant, net
        self.masks = placements(variant.board, variant.board, PIECES)
        """Every place of every piece, smallest first. A move is an index into them."""
        self.move_of = {mask: move for move, mask in enumerate(self.masks)}
        self._cells = self.rows(self.masks)
        numbers = {shape: PIECES.index(piece) for shape, piece in PIECE_BY_OUTLINE.items()}
        self._pieces = np.array([numbers[outline(mask)] for mask in self.masks])
        self.sizes = _SIZES[self._pieces]

    def rows(self, boards: Sequence[Bitboard]) -> Rows:
        size = self.variant.size
        packed = b"".join(board.to_bytes(size * STRIDE // 8 + 8, "little") for board in boards)
        octets = np.frombuffer(packed, np.uint8).reshape(len(boards), -1)
        rows = np.zeros((len(boards), size + SPARE_ROWS), np.min_scalar_type(1 << size))
        for row in range(size):
            at, shift = divmod(row * STRIDE, 8)
            rows[:, row] = octets[:, at : at + 4].view("<u4")[:, 0] >> shift & (1 << size) - 1
        return rows

    def moves(self, position: Positions, seat: int) -> NDArray[np.intp]:
        """The seat's legal moves in one position, smallest piece first."""
        masks = []
        if corners := _bitboard(position.corners[seat, 0]):
            held = position.hands[seat, 0].tolist()
            hand = {piece for piece, is_held in zip(PIECES, held, strict=True) if is_held}
            masks = placements(_bitboard(position.room[seat, 0]), corners, hand)
        return np.fromiter(map(self.move_of.__getitem__, masks), np.intp, len(masks))

    def after(self, position: Positions, seat: int, moves: NDArray[np.intp]) -> Positions:
        """One position, after each of the seat's moves."""
        cells, pieces = self._cells.take(moves, 0), self._pieces[moves]
        room, corners, hands, points = Positions._make(
            each.repeat(len(moves), 1) for each in position
        )
        room &= ~cells
        room[seat] &= ~_with_edges(cells)
        if not position.points[seat, 0]:
            corners[seat] = 0  # the other start squares
        corners[seat] |= _with_corners(cells)
        hands[seat, np.arange(len(moves)), pieces] = False
        points[seat] += _SIZES[pieces]
        if np.count_nonzero(position.hands[seat]) == 1:
            points[seat] += _LAST_BONUSES[pieces[0]]
            room[seat] = 0
        corners &= room
        return Positions(room, corners, hands, points)

    def final_points(self, positions: Positions, mover: int) -> Floats:
        """What each seat may expect to end with, by position and then by seat."""
        values = features(positions, mover)
        with _THREADS.limit(limits=1):  # on products this small, more only get in each other's way
            for weights, biases in self.net:
                values = values @ weights
                values += biases
                np.maximum(values, 0, out=values)
        to_come = values.take(np.arange(len(positions.room)) - mover, 1)
        return positions.points.T + to_come


def features(positions: Positions, mover: int) -> Floats:
    """What the net sees: a row for each position, with the seats from the one that has moved."""
    room, corners, hands, _ = positions
    seats, count, _ = room.shape
    reach = [corners]
    for step in [_with_edges] * EDGE_STEPS + [_with_corners] * CORNER_STEPS:
        reach.append(step(reach[-1]) & room)
    own = np.array([*reach, room])
    not_theirs = ~own.take(np.arange(seats) - 1, 1)
    for back in range(2, seats):
        not_theirs &= ~own.take(np.arange(seats) - back, 1)
    middles = _linked_twice(room)
    holds_three = _with_edges(middles) & room
    holds_four = _with_edges(middles & _edges(middles)) & room
    useful = np.array([corners & _edges(room), corners & holds_three, corners & holds_four])
    roomy = own[2:5:2] & holds_four
    cells = np.concatenate(
        [
            own,
            own[:-1] & not_theirs[:-1],  # reached first
            own[:5] & not_theirs[2:7],  # reached well before the others
            own[:5:2] & not_theirs[-1],  # closed to the others for good
            useful,
            useful[1:] & not_theirs[3],
            roomy,
            roomy[1:] & not_theirs[5],
        ]
    )
    by_word = np.bitwise_count(cells.view(np.uint64)).astype(np.float32)
    counts = by_word.reshape(-1, by_word.shape[-1]) @ np.ones(by_word.shape[-1], np.float32)
    seen = np.concatenate([np.sqrt(counts).reshape(-1, seats, count), hands.transpose(2, 0, 1)])
    from_mover: Floats = seen.take((np.arange(seats) + mover) % seats, 1)
    return from_mover.reshape(-1, count).T


@cache
def outlook_of(variant: Variant) -> Outlook:
    layers = json.loads(files(__package__).joinpath(NETS_FILE).read_bytes())[variant.name]
    return Outlook(variant, [(np.array(w, np.float32), np.array(b, np.float32)) for w, b in layers])


def _bitboard(rows: Rows) -> Bitboard:
    board = 0
    for row in rows[::-1].tolist():
        board = board << STRIDE | row
    return board


def _with_vertical(into: Rows, cells: Rows) -> Rows:
    """Adds the cells above and below `cells`."""
    flat, source = into.reshape(-1), cells.reshape(-1)
    flat[1:] |= source[:-1]
    flat[:-1] |= source[1:]
    return into


def _edges(cells: Rows) -> Rows:
    return _with_vertical(cells << 1 | cells >> 1, cells)


def _with_edges(cells: Rows) -> Rows:
    return _edges(cells) | cells


def _with_corners(cells: Rows) -> Rows:
    wide = cells | cells << 1 | cells >> 1
    return _with_vertical(wide.copy(), wide)


def _linked_twice(cells: Rows) -> Rows:
    """The cells that share an edge with at least two others."""
    left, right, flat = cells << 1, cells >> 1, cells.reshape(-1)
    twice = left & right | (left | right) & _with_vertical(np.zeros_like(cells), cells)
    twice.reshape(-1)[1:-1] |= flat[2:] & flat[:-2]
    return twice & cells
