"""Choosing a strong move within a fixed amount of work, so that the choice is repeatable.

Every legal move is ranked by the squares, corners and ground it leaves each colour. The best few
are then played on by quick greedy players: a few rounds, or near the end to the last move.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random

from blocksight.engine.blokus.bitboard import Bitboard, corner_neighbours, edge_neighbours
from blocksight.engine.blokus.moves import fits, open_corners, placements, room_for
from blocksight.engine.blokus.pieces import PIECE_BY_OUTLINE, Piece, outline
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.scoring import ALL_PLACED_BONUS
from blocksight.engine.blokus.variant import Colour

# Worth, in placed squares. Doubling either made no clear difference against greedy players.
CORNER_WORTH = 0.25
GROUND_WORTH = 0.12
# A colour's ground is what it reaches first within so many steps: about two pieces.
GROUND_STEPS = 7

SHORTLIST = 16
ROUNDS_AHEAD = 2
# With this few moves and pieces to choose from, a game is short enough to play to its end.
ENDGAME_MOVES = 60
ENDGAME_PIECES = 12
# A greedy player looks at so many orientations of its largest pieces.
GREEDY_SAMPLE = 12
# Moves made by greedy players for one hint; each takes about 0.1 ms.
WORK_BUDGET = 1000


@dataclass(slots=True)
class _Seat:
    """One colour, in the form that is quickest to play on."""

    friend: bool
    room: Bitboard
    corners: Bitboard
    hand: frozenset[Piece]
    squares: int

    def after_own(self, mask: Bitboard) -> "_Seat":
        room = self.room & ~(mask | edge_neighbours(mask))
        corners = ((self.corners if self.squares else 0) | corner_neighbours(mask)) & room
        hand = self.hand - {PIECE_BY_OUTLINE[outline(mask)]}
        return _Seat(
            self.friend, room, corners if hand else 0, hand, self.squares + mask.bit_count()
        )

    def after_other(self, mask: Bitboard) -> "_Seat":
        return _Seat(self.friend, self.room & ~mask, self.corners & ~mask, self.hand, self.squares)


def best_move(
    position: Position,
    colour: Colour,
    start: Bitboard | None = None,
    partners: Collection[Colour] = (),
) -> Bitboard | None:
    """The cells of the move, or None if there is none."""
    others = [each for each in position.colours_on_board if each != colour]
    seats = [
        _seat(position, colour, start, friend=True),
        *(_seat(position, other, None, friend=other in partners) for other in others),
    ]
    masks = placements(seats[0].room, seats[0].corners, seats[0].hand)
    if not masks:
        return None
    worth = {mask: _worth(_play(seats, 0, mask)) for mask in masks}
    shortlist = sorted(masks, key=worth.__getitem__, reverse=True)[:SHORTLIST]
    in_hand = len(seats[0].hand)
    endgame = len(masks) <= ENDGAME_MOVES and in_hand <= ENDGAME_PIECES
    return _best_by_trial(seats, shortlist, in_hand if endgame else ROUNDS_AHEAD)


def _seat(position: Position, colour: Colour, start: Bitboard | None, friend: bool) -> _Seat:
    hand = frozenset(position.pieces_left(colour))
    corners = open_corners(position, colour, start) if hand else 0
    squares = position.cells_of(colour).bit_count()
    return _Seat(friend, room_for(position, colour), corners, hand, squares)


def _play(seats: Sequence[_Seat], mover: int, mask: Bitboard) -> list[_Seat]:
    return [
        seat.after_own(mask) if index == mover else seat.after_other(mask)
        for index, seat in enumerate(seats)
    ]


def _best_by_trial(seats: Sequence[_Seat], shortlist: list[Bitboard], rounds: int) -> Bitboard:
    """Successive halving: equal work for each stage, and the worse half dropped after it."""
    totals = dict.fromkeys(shortlist, 0.0)
    stages = (len(shortlist) - 1).bit_length()
    trial = 0
    for _ in range(stages):
        work = 0
        while work < WORK_BUDGET / stages:
            trial += 1
            for mask in shortlist:  # the same luck for each, so that they differ by merit
                future, moves_made = _play_on(_play(seats, 0, mask), rounds, Random(trial))
                totals[mask] += _worth(future)
                work += moves_made + 1
        shortlist = sorted(shortlist, key=totals.__getitem__, reverse=True)
        del shortlist[(len(shortlist) + 1) // 2 :]
    return shortlist[0]


def _play_on(seats: list[_Seat], rounds: int, rng: Random) -> tuple[list[_Seat], int]:
    """The seats after so many rounds from the second seat on, and how many turns that took."""
    turns = 0
    for turn in range(1, rounds * len(seats) + 1):
        mover = turn % len(seats)
        if seats[mover].corners:
            turns += 1
            if mask := _greedy_move(seats, mover, rng):
                seats = _play(seats, mover, mask)
            else:
                seats[mover].corners = 0  # blocked for good
    return seats, turns


def _greedy_move(seats: Sequence[_Seat], mover: int, rng: Random) -> Bitboard:
    """One of the largest pieces, where it gains and covers most corners; 0 if none fits."""
    seat = seats[mover]
    fitting = [fit for fit in fits(seat.room, seat.corners) if fit[0] in seat.hand]
    if not fitting:
        return 0
    largest = [fit for fit in fitting if fit[0].size == fitting[-1][0].size]
    theirs = 0
    for other in seats:
        if other is not seat and not (other.friend and seat.friend):
            theirs |= other.corners
    best, most = 0, -1
    for _, shape, anchors in rng.sample(largest, min(GREEDY_SAMPLE, len(largest))):
        while anchors:
            place = anchors.bit_length() - 1
            anchors ^= 1 << place
            mask = shape << place
            gained = corner_neighbours(mask) & seat.room & ~(mask | edge_neighbours(mask))
            corners = (gained & ~seat.corners | mask & theirs).bit_count()
            if corners > most:
                best, most = mask, corners
    return best


def _worth(seats: Sequence[_Seat]) -> float:
    """How far the friends are ahead of the others, on average, in squares."""
    ours: list[float] = []
    theirs: list[float] = []
    for seat, ground in zip(seats, _ground(seats), strict=True):
        worth = seat.squares + CORNER_WORTH * seat.corners.bit_count() + GROUND_WORTH * ground
        (ours if seat.friend else theirs).append(worth if seat.hand else worth + ALL_PLACED_BONUS)
    return sum(ours) / len(ours) - (sum(theirs) / len(theirs) if theirs else 0)


def _ground(seats: Sequence[_Seat]) -> list[int]:
    """For each colour, how many cells it reaches from its corners no later than any other."""
    held = [seat.corners for seat in seats]
    for _ in range(GROUND_STEPS):
        taken = 0
        for cells in held:
            taken |= cells
        held = [
            cells | edge_neighbours(cells) & seat.room & ~taken
            for cells, seat in zip(held, seats, strict=True)
        ]
    return [cells.bit_count() for cells in held]
