"""Choosing a strong move within a fixed amount of work, so that the choice is repeatable.

A position is valued by each colour's squares, and the cells within reach of its open corners.
Alpha-beta search goes deeper until the work is spent, and tries only the moves that look best.
Against several colours it expects one reply a round, the worst of any (Schadd and Winands'
best-reply search). All the colours' boards lie side by side in one int, so one shift serves all.
"""

import math
from collections.abc import Collection, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple, Self

from blocksight.engine.blokus.bitboard import STRIDE, Bitboard, corner_neighbours, edge_neighbours
from blocksight.engine.blokus.moves import open_corners, placements, room_for
from blocksight.engine.blokus.pieces import PIECE_BY_OUTLINE, SINGLE, Piece, outline
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.scoring import ALL_PLACED_BONUS, SINGLE_LAST_BONUS
from blocksight.engine.blokus.variant import Colour
from blocksight.engine.levels import HINT_LEVEL, noticed

# A cell within so many steps of an open corner counts as this much of a placed square.
REACH_STEPS, REACH_VALUE = 3, 0.33
# How many moves are tried at the root, and further down.
ROOT_WIDTH, WIDTH = 16, 7
# Positions valued for one hint. Each takes about 4 microseconds.
HINT_WORK = 110_000
LISTING_WORK = 15
# With this many moves to choose from, the smaller pieces can wait.
PLENTY = 120
# A quick player takes the best of so many moves.
QUICK_SAMPLE = 10
_BOARD_BITS = STRIDE * (STRIDE + 1)
_ONE_BOARD = (1 << _BOARD_BITS) - 1


class Seat(NamedTuple):
    """One colour as the search takes it."""

    is_friend: bool
    room: Bitboard
    corners: Bitboard
    hand: frozenset[Piece]
    squares: int

    @classmethod
    def at(
        cls,
        position: Position,
        colour: Colour,
        hand: Collection[Piece],
        start: Bitboard | None,
        is_friend: bool,
    ) -> Self:
        corners = open_corners(position, colour, start) if hand else 0
        squares = position.cells_of(colour).bit_count()
        return cls(is_friend, room_for(position, colour), corners, frozenset(hand), squares)


class State(NamedTuple):
    room: int
    corners: int
    hands: tuple[frozenset[Piece], ...]
    points: tuple[int, ...]


class _OutOfWorkError(Exception):
    pass


class Search:
    """Looks ahead for the first of some seats, which are in turn order."""

    def __init__(self, seats: Sequence[Seat]) -> None:
        self.work = 0.0
        self.start = State(
            sum(seat.room << at * _BOARD_BITS for at, seat in enumerate(seats)),
            sum(seat.corners << at * _BOARD_BITS for at, seat in enumerate(seats)),
            tuple(seat.hand for seat in seats),
            tuple(seat.squares for seat in seats),
        )
        self._sides = [
            [at for at, s in enumerate(seats) if s.is_friend == f] for f in (True, False)
        ]
        self.weights = [
            (1 if seat.is_friend else -1) / len(self._sides[not seat.is_friend]) for seat in seats
        ]
        self._friends = sum(_ONE_BOARD << at * _BOARD_BITS for at in self._sides[0])
        self._ours = self.weights[0]
        self._theirs = min(0, *self.weights)
        self._effects = lru_cache(None)(self._effect)
        self._reached_horizon = False

    def moves(self, state: State, seat: int) -> list[Bitboard]:
        """Smallest piece first."""
        shift = seat * _BOARD_BITS
        corners = state.corners >> shift & _ONE_BOARD
        self.work -= LISTING_WORK
        return (
            placements(state.room >> shift & _ONE_BOARD, corners, state.hands[seat])
            if corners
            else []
        )

    def after(self, state: State, seat: int, mask: Bitboard) -> State:
        hands, points, piece = (
            list(state.hands),
            list(state.points),
            PIECE_BY_OUTLINE[outline(mask)],
        )
        kept, gained, size = self._effects(seat, mask)
        room, own = state.room & kept, _ONE_BOARD << seat * _BOARD_BITS
        corners = (state.corners if points[seat] else state.corners & ~own) | gained
        hands[seat] -= {piece}
        points[seat] += size
        if not hands[seat]:
            points[seat] += ALL_PLACED_BONUS + SINGLE_LAST_BONUS * (piece is SINGLE)
            room &= ~own
        return State(room, corners & room, tuple(hands), tuple(points))

    def lead(self, state: State) -> float:
        """How many points the friends are ahead of the others, on average."""
        return sum(weight * each for weight, each in zip(self.weights, state.points, strict=True))

    def outlook(self, state: State) -> tuple[int, int, int]:
        """The first seat's open corners and cells in reach, and the other side's cells in reach."""
        reach = state.corners
        for _ in range(REACH_STEPS):
            reach = (reach | edge_neighbours(reach)) & state.room
        own = (state.corners & _ONE_BOARD).bit_count(), (reach & _ONE_BOARD).bit_count()
        return *own, (reach & ~self._friends).bit_count()

    def ranked(self, work: float, also: Bitboard = 0) -> list[tuple[float, Bitboard]]:
        """The first seat's best few moves, and `also`. Only its value and the first are exact."""
        self.work = work
        best = sorted(self._valued(self.start, 0, self._worth_trying(self.start, 0)), reverse=True)
        found = [(value, mask) for value, _, mask in best[:ROOT_WIDTH] if mask != also]
        found += [
            (value, mask) for value, _, mask in self._valued(self.start, 0, [also] if also else [])
        ]
        depth, self._reached_horizon = 1, len(found) > 1
        while self._reached_horizon:
            self._reached_horizon, deeper, alpha = False, [], -math.inf
            try:
                for _, mask in found:
                    floor = -math.inf if mask == also else alpha
                    value = -self._best(
                        self.after(self.start, 0, mask), 1, depth, -math.inf, -floor
                    )
                    deeper.append((value, mask))
                    alpha = max(alpha, value)
            except _OutOfWorkError:
                if also or not deeper:
                    break
                self._reached_horizon = False  # the old best came first, so any better one is sound
            found, depth = sorted(deeper, key=lambda each: -each[0]), depth + 1
        return sorted(found, key=lambda each: -each[0])

    def played_out(self, state: State, rng: Random) -> float:
        """The final lead, once quick players have gone on from the second seat to the end."""
        able = [*range(1, len(state.hands)), 0]
        while able:
            for seat in tuple(able):
                if masks := self._worth_trying(state, seat, QUICK_SAMPLE):
                    sample = rng.sample(masks, min(QUICK_SAMPLE, len(masks)))
                    state = self.after(state, seat, max(self._valued(state, seat, sample))[2])
                else:
                    able.remove(seat)
        return self.lead(state)

    def _best(self, state: State, side: int, depth: int, alpha: float, beta: float) -> float:
        """The value for `side`, which is 0 for the friends, when it is to move."""
        if self.work < 0:
            raise _OutOfWorkError
        options, cutoff = [], beta if depth == 1 else math.inf
        for seat in self._sides[side]:
            options += self._valued(state, seat, self._worth_trying(state, seat), cutoff)
            if options and options[-1][0] >= cutoff:
                break
        if not options:
            blocked = sum(_ONE_BOARD << seat * _BOARD_BITS for seat in self._sides[side])
            if not (rest := state.corners & ~blocked):
                return self.lead(state) * (-1 if side else 1)
            return -self._best(state._replace(corners=rest), 1 - side, depth, -beta, -alpha)
        if depth == 1:
            self._reached_horizon = True
            return max(options)[0]
        best = -math.inf
        for _, seat, mask in sorted(options, reverse=True)[:WIDTH]:
            after = self.after(state, seat, mask)
            best = max(best, -self._best(after, 1 - side, depth - 1, -beta, -max(alpha, best)))
            if best >= beta:
                break
        return best

    def _worth_trying(self, state: State, seat: int, plenty: int = PLENTY) -> list[Bitboard]:
        """Largest piece first."""
        masks = self.moves(state, seat)[::-1]
        if len(masks) <= plenty:
            return masks
        smallest = masks[plenty - 1].bit_count()
        return [mask for mask in masks if mask.bit_count() >= smallest]

    def _valued(
        self, state: State, seat: int, masks: Sequence[Bitboard], enough: float = math.inf
    ) -> list[tuple[float, int, Bitboard]]:
        """Each move's value at a glance to the one who makes it, until one is worth `enough`."""
        weight, friends, ours, theirs = self.weights[seat], self._friends, self._ours, self._theirs
        sign, lead, found = math.copysign(1, weight), self.lead(state), []
        is_last = len(state.hands[seat]) == 1
        before = state.corners
        if not state.points[seat]:
            before &= ~(_ONE_BOARD << seat * _BOARD_BITS)
        for mask in masks:
            kept, gained, size = self._effects(seat, mask)
            room = state.room & kept
            reach = (before | gained) & room
            for _ in range(REACH_STEPS):
                reach = (reach | reach << 1 | reach >> 1 | reach << STRIDE | reach >> STRIDE) & room
            own = (reach & friends).bit_count()
            points = lead + weight * (size + ALL_PLACED_BONUS * is_last)
            value = sign * (
                points + REACH_VALUE * (ours * own + theirs * (reach.bit_count() - own))
            )
            found.append((value, seat, mask))
            if value >= enough:
                break
        self.work -= len(found)
        return found

    def _effect(self, seat: int, mask: Bitboard) -> tuple[int, int, int]:
        """The room that a move leaves all the seats, the corners that it gives, and its size."""
        taken = sum(mask << at * _BOARD_BITS for at in range(len(self.weights)))
        shift = seat * _BOARD_BITS
        beside, corners = edge_neighbours(mask) << shift, corner_neighbours(mask) << shift
        return ~(taken | beside), corners, mask.bit_count()


def best_move(seats: Sequence[Seat], work: float = HINT_WORK) -> Bitboard | None:
    """The cells of the first seat's move, or None if it has none."""
    return next((mask for _, mask in Search(seats).ranked(work)), None)


def move_at(level: int, seats: Sequence[Seat], rng: Random) -> Bitboard | None:
    """The lower levels notice only some of the moves, and do not look ahead."""
    if level >= HINT_LEVEL:
        return best_move(seats) if level == HINT_LEVEL else best_move(seats, 3 * HINT_WORK)
    search = Search(seats)
    masks = noticed(search.moves(search.start, 0), (2, 8, 100)[level - 1], rng)
    return max(search._valued(search.start, 0, masks))[2] if masks else None
