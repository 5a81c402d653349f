"""Choosing a move within a fixed amount of work, so that the choice is repeatable.

A tree of likely moves grows from the position. Each visit follows the moves that have done best,
or have been tried too little (Rosin's PUCT), and ends at a position where every move is valued at a
glance. Each colour plays for its own side.
"""

import math
from collections.abc import Collection, Sequence
from random import Random
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from blocksight.engine.blokus.bitboard import Bitboard
from blocksight.engine.blokus.outlook import Floats, Positions, outlook_of
from blocksight.engine.blokus.pieces import PIECES, Piece
from blocksight.engine.blokus.variant import Variant
from blocksight.engine.levels import noticed


class Strength(NamedTuple):
    notices: float | None
    """How many of its moves a player sees, on average; None for all."""
    work: int
    """How many positions it values in looking ahead, on the Duo board."""


STRENGTHS = {
    1: Strength(1.25, 0),
    2: Strength(5, 0),
    3: Strength(40, 0),
    4: Strength(None, 40_000),
    5: Strength(None, 600_000),
}
# What else counts as work: valuing a position of the large board, listing a colour's moves,
# setting out to value them, and a step down the tree.
LARGE_BOARD_WORK, LISTING_WORK, BATCH_WORK, STEP_WORK = 5, 30, 150, 3
# How many moves of a position are followed, and how many are valued.
WIDTH, PLENTY = 20, 200
# In points: how far a glance is trusted, how much an untried move tempts, and a player's mood.
GLANCE_ERROR, CURIOSITY, WHIM = 1.5, 8.0, 0.25
# The second best move seldom gets more than this share of the visits to come.
RIVALS_SHARE = 0.7


class Seat(NamedTuple):
    """One colour as the search takes it."""

    side: int
    room: Bitboard
    corners: Bitboard
    hand: Collection[Piece]
    squares: int


class _Node:
    """A position, with the best-looking moves of the seat that is due."""

    def __init__(self, seat: int, moves: list[int], after: Positions, leads: Floats) -> None:
        self.seat, self.moves, self.after = seat, moves, after
        self.glances: list[list[float]] = leads.tolist()
        """Each seat's lead after each move."""
        self.values: list[float] = [glance[seat] for glance in self.glances]
        likings = [math.exp((value - self.values[0]) / GLANCE_ERROR) for value in self.values]
        self.lures = [CURIOSITY * liking / sum(likings) for liking in likings]
        self.visits = [1] * len(moves)
        self.total = 1
        self.children: dict[int, Self | list[float]] = {}
        """A finished game is each seat's lead."""

    def most_tempting(self) -> int:
        urge = math.sqrt(self.total)
        worths = [
            value + urge * lure / visits
            for value, lure, visits in zip(self.values, self.lures, self.visits, strict=True)
        ]
        return worths.index(max(worths))

    def learn(self, at: int, leads: list[float]) -> None:
        self.total += 1
        self.visits[at] += 1
        self.values[at] += (leads[self.seat] - self.values[at]) / self.visits[at]


class Search:
    """Looks ahead for the first of some seats, which are in turn order."""

    def __init__(self, variant: Variant, seats: Sequence[Seat]) -> None:
        self.outlook, count = outlook_of(variant), len(variant.colours)
        everyone = [*seats, *[Seat(-1, 0, 0, (), 0)] * (count - len(seats))]
        self.start = Positions(
            self.outlook.rows([seat.room for seat in everyone])[:, None],
            self.outlook.rows([seat.corners for seat in everyone])[:, None],
            np.array([[[piece in seat.hand for piece in PIECES]] for seat in everyone]),
            np.array([[seat.squares] for seat in everyone], np.float32),
        )
        # A seat's lead is its side's points over the others', each on average.
        self._to_leads = np.zeros((count, count), np.float32)
        for at, seat in enumerate(seats):
            friends = np.array([other.side == seat.side for other in seats])
            shares = np.where(friends, 1 / friends.sum(), -1 / max(1, (~friends).sum()))
            self._to_leads[: len(seats), at] = shares
        self._seats = len(seats)
        self._spent = 0.0
        self._dearness = 1 if variant.starts_opposite else LARGE_BOARD_WORK

    def best(self, strength: Strength, seed: int | None = None) -> Bitboard | None:
        """The first seat's move, or None if it has none. It varies with the seed."""
        moves = self.outlook.moves(self.start, 0)
        if not len(moves):
            return None
        rng = Random(f"{seed} {self.start.room.tolist()}")
        moves = np.array(noticed(moves.tolist(), strength.notices, rng))
        whims = np.array([0 if seed is None else rng.gauss(0, WHIM) for _ in moves], np.float32)
        root = self._node(self.start, 0, moves, whims)
        self._grow(root, strength.work)
        return self.outlook.masks[root.moves[root.visits.index(max(root.visits))]]

    def loss_at_a_glance(self, mask: Bitboard) -> float:
        """How many points worse than the first seat's best move this one looks."""
        moves = self.outlook.moves(self.start, 0)
        best, this = (self._node(self.start, 0, each) for each in (moves, self._only(mask)))
        return best.values[0] - this.values[0]

    def lead(self, mask: Bitboard, work: int) -> float:
        """How many points ahead the first seat's side may expect to end, after this move."""
        reply = self._next(self.outlook.after(self.start, 0, self._only(mask)), 0)
        if isinstance(reply, list):
            return reply[0]
        self._spent, leads = 0, []
        while self._spent < work:
            leads.append(self._visit(reply)[0])
        return fmean(leads[len(leads) // 2 :])  # the early visits try poor moves too

    def _only(self, mask: Bitboard) -> NDArray[np.intp]:
        return np.array([self.outlook.move_of[mask]])

    def _grow(self, root: _Node, work: int) -> None:
        """Until the work is spent, or what is left is unlikely to change the most visited move."""
        self._spent = 0
        while len(root.moves) > 1 and self._spent < work:
            self._visit(root)
            second, first = sorted(root.visits)[-2:]
            visits_left = root.total * (work / self._spent - 1)
            if first - second > RIVALS_SHARE * visits_left:
                return

    def _visit(self, node: _Node) -> list[float]:
        self._spent += STEP_WORK
        at = node.most_tempting()
        if (child := node.children.get(at)) is None:
            child = node.children[at] = self._next(node.after.taken([at]), node.seat)
            leads = child if isinstance(child, list) else child.glances[0]
        else:
            leads = child if isinstance(child, list) else self._visit(child)
        node.learn(at, leads)
        return leads

    def _next(self, position: Positions, mover: int) -> _Node | list[float]:
        for later in range(1, self._seats + 1):
            seat = (mover + later) % self._seats
            self._spent += LISTING_WORK
            if len(moves := self.outlook.moves(position, seat)):
                if len(moves) > PLENTY:  # the smaller pieces can wait
                    sizes = self.outlook.sizes[moves]
                    moves = moves[sizes >= sizes[-PLENTY]]
                return self._node(position, seat, moves)
            position.corners[seat] = 0
        return list((position.points[:, 0] @ self._to_leads).tolist())

    def _node(
        self, position: Positions, seat: int, moves: NDArray[np.intp], whims: Floats | float = 0
    ) -> _Node:
        self._spent += BATCH_WORK + self._dearness * len(moves)
        after = self.outlook.after(position, seat, moves)
        leads = self.outlook.final_points(after, seat) @ self._to_leads
        leads[:, seat] += whims
        kept = np.argsort(-leads[:, seat], kind="stable")[:WIDTH]
        return _Node(seat, moves[kept].tolist(), after.taken(kept), leads[kept])
