"""Judging what the players did, one look at a time: the order of the moves, and their fouls."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from blocksight.engine.blokus.bitboard import Bitboard, chains, to_cells
from blocksight.engine.blokus.moves import Move
from blocksight.engine.blokus.notation import cells_in_words
from blocksight.engine.blokus.placed import PlacedPieces
from blocksight.engine.blokus.rules import Rule, tile_name
from blocksight.engine.blokus.turns import (
    Order,
    orders_of,
    pass_foul,
    possible_orders,
    ranked,
    turn_foul,
)
from blocksight.engine.blokus.variant import Colour
from blocksight.engine.verdict import Violation

# A skipped turn looks the same whoever is at fault. A player with no more placements than this
# has most likely overlooked them and passed; with more, the next player has jumped in.
FEW_PLACEMENTS = 20
# A second turn foul within two rounds means that the order was learnt wrongly.
RELEARN_WITHIN_STEPS = 8


class Change(NamedTuple):
    """A piece put down or, with `lifted`, a placed piece moved or removed.

    With no cells at all, a piece that was taken back after others had played on: it used its turn.
    """

    colour: Colour
    placed: Bitboard
    lifted: Bitboard = 0


Batch = tuple[Change, ...]
"""All the pieces that appeared between two looks, in no order, or else one lift."""


class Step(NamedTuple):
    """A change in its place in the game. With no cells, a pass."""

    colour: Colour
    placed: Bitboard = 0
    lifted: Bitboard = 0
    foul: Violation | None = None


@dataclass(frozen=True)
class Progress:
    placed: PlacedPieces
    orders: frozenset[Order]
    steps: tuple[Step, ...] = ()
    passed: frozenset[Colour] = frozenset()
    """Have passed, rightly or not, and not played since. They are skipped without a word."""
    skipped: frozenset[Colour] = frozenset()
    """Lost their last turn to a move out of turn."""

    is_order_given: bool = False
    """A written record gave it, so it is not learnt from the play."""

    @classmethod
    def joining(cls, placed: PlacedPieces, order: tuple[Colour, ...] = ()) -> Self:
        orders = frozenset([Order(order)]) if order else possible_orders(placed.position)
        return cls(placed, orders, passed=placed.blocked, is_order_given=bool(order))

    @property
    def in_play(self) -> list[Colour]:
        """The colours that may be."""
        colours = self.placed.position.variant.colours
        return [c for c in colours if any(c in order.queue for order in self.orders)]

    @property
    def fouls(self) -> int:
        return sum(step.foul is not None for step in self.steps)

    def ranked_orders(self) -> list[Order]:
        return ranked(self.orders, self.placed.position, self.placed.blocked, self.placed.position)

    def after(self, batch: Batch) -> Self:
        if batch[0].lifted:
            return self._after_lift(batch[0])
        moves = [Move(change.colour, change.placed) for change in batch]
        if len(moves) == 1:
            return self._after_move(moves[0], self.placed.blocked)._with_passes()
        return self._after_several(moves)._with_passes()

    def _excused(self, blocked: Collection[Colour]) -> set[Colour]:
        unseen = filter(self.placed.may_have_played_paper, self.in_play)
        return {*blocked, *self.passed, *unseen}

    def _after_several(self, moves: Sequence[Move]) -> Self:
        """Take the order that breaks the fewest turns, and keep every other that breaks none."""
        end = self.placed
        for move in moves:
            end = end.plus(move)
        # Who was blocked when cannot be seen, so whoever is blocked by now may have passed.
        excused = self._excused(end.blocked)
        orders = ranked(self.orders, self.placed.position, self.placed.blocked, end.position)
        deals = [_deal(order, [move.colour for move in moves], excused) for order in orders]
        best = min(deals, key=lambda deal: deal.breaches)
        progress, waiting = replace(self, orders=frozenset([best.first])), list(moves)
        for colour in best.colours:
            move = _next_piece(progress.placed, [m for m in waiting if m.colour == colour])
            waiting.remove(move)
            progress = progress._after_move(move, end.blocked)
        if best.breaches:
            return progress
        return replace(progress, orders=frozenset(d.last for d in deals if not d.breaches))

    def _after_move(self, move: Move, blocked: Collection[Colour]) -> Self:
        colour, excused = move.colour, self._excused(blocked)
        foul = self.placed.why_misplaced(move) if move.mask else None
        fitting = [order for order in self.orders if order.allows(colour, excused)]
        if fitting:
            progress = self._passing(set.intersection(*({*o.before(colour)} for o in fitting)))
            progress = replace(progress, orders=frozenset(o.after(colour) for o in fitting))
        else:
            progress, turn_foul = self._out_of_turn(move, excused)
            foul = foul or turn_foul
        return replace(
            progress,
            placed=self.placed.plus(move),
            steps=progress.steps + ((Step(colour, move.mask, foul=foul),) if move.mask else ()),
            passed=progress.passed - {colour},
            skipped=progress.skipped - {colour},
        )

    def _out_of_turn(self, move: Move, excused: set[Colour]) -> tuple[Self, Violation | None]:
        colour = move.colour
        seated = [order for order in self.ranked_orders() if colour in order.queue]
        anew = frozenset(order.after(colour) for order in orders_of([*self.in_play, colour]))
        if not seated and self.is_order_given:  # a colour from the box has joined in
            orders = {Order((*order.queue, colour)) for order in self.orders}
            return replace(self, orders=frozenset(orders)), None
        if not self.is_order_given and len(self.placed.position.colours_on_board) == 1:
            playing = {*self.placed.position.colours_on_board, colour}  # alone, or now joined
            return replace(
                self, orders=frozenset(o.after(colour) for o in orders_of(playing))
            ), None
        if not seated:
            return replace(self, orders=anew), self._turn_foul(move, ())
        if self.is_order_given:
            foul = self._turn_foul(move, seated[0].wronged_by(colour, excused))
            return replace(self, orders=frozenset([seated[0].after(colour)])), foul
        # Play goes on either from the early mover, or from the one who was due.
        orders = {order.after(colour) for order in seated}
        orders |= {Order(order.queue, order.ahead | {colour}) for order in seated}
        progress = replace(self, orders=frozenset(orders))
        wronged = [set(order.wronged_by(colour, excused)) for order in seated]
        surely_wronged = [c for c in seated[0].queue if all(c in each for each in wronged)]
        if colour in self.passed or not move.mask:
            return progress, None  # it comes back in wherever the others let it
        if wronged[0] == {*surely_wronged} and all(map(self._has_given_up, surely_wronged)):
            passes = tuple(Step(c, foul=self._pass_foul(c)) for c in surely_wronged)
            return replace(
                progress, steps=self.steps + passes, passed=self.passed | wronged[0]
            ), None
        recent = self.steps[-RELEARN_WITHIN_STEPS:]
        if any(step.foul and step.foul.rule == Rule.OUT_OF_TURN for step in recent):
            progress = replace(progress, orders=progress.orders | anew)
        progress = replace(progress, skipped=self.skipped | {*surely_wronged[:1]})
        return progress, self._turn_foul(move, surely_wronged)

    def _has_given_up(self, colour: Colour) -> bool:
        return colour in self.skipped or len(self.placed.placements(colour)) <= FEW_PLACEMENTS

    def _with_passes(self) -> Self:
        """A blocked colour passes as its turn comes round."""
        blocked = self.placed.blocked
        dues = [(order, order.due(blocked)) for order in self.orders]
        return self._passing(
            set.intersection(*({*(o.before(d) if d else o.queue)} for o, d in dues))
        )

    def _passing(self, colours: set[Colour]) -> Self:
        new = colours & self.placed.blocked - self.passed
        if not new:
            return self
        passes = tuple(Step(c) for c in self.ranked_orders()[0].queue if c in new)
        return replace(self, steps=self.steps + passes, passed=self.passed | new)

    def _after_lift(self, change: Change) -> Self:
        rest = self.placed.without([Move(change.colour, change.lifted)])
        if not change.placed and self._could_have_been_last(change, rest):
            return replace(self.joining(rest), steps=(*self.steps, Step(*change)))
        size, name = rest.position.variant.size, tile_name(change.colour, rest.names)
        what = f"moved to {cells_in_words(change.placed, size)}" if change.placed else "taken away"
        message = (
            f"The {name} piece at {cells_in_words(change.lifted, size)} was {what}. "
            "Put it back: a placed piece stays where it is."
        )
        foul = Violation(
            Rule.PIECE_MOVED, change.colour, to_cells(change.lifted | change.placed), message
        )
        placed = rest.plus(Move(change.colour, change.placed))
        return replace(self, placed=placed, steps=(*self.steps, Step(*change, foul)))

    def _could_have_been_last(self, change: Change, rest: PlacedPieces) -> bool:
        """For a piece that lay there before the referee joined, with no move seen since."""
        if any(step.placed or step.foul for step in self.steps):
            return False
        had, has = (placed.position.cells_of(change.colour) for placed in (self.placed, rest))
        starts = rest.position.variant.any_start
        holds_others = len(chains(has)) > len(chains(had)) or (has and not has & starts)
        colours = [piece.colour for piece in self.placed.pieces]
        able = (colours.count(c) for c in self.in_play if c not in self.placed.blocked)
        return not holds_others and colours.count(change.colour) >= max(able, default=0)

    def _turn_foul(self, move: Move, wronged: Sequence[Colour]) -> Violation:
        return turn_foul(move, wronged[0] if wronged else None, self.placed.names)

    def _pass_foul(self, colour: Colour) -> Violation:
        return pass_foul(self.placed.position, self.placed.placements(colour), self.placed.names)


class _Deal(NamedTuple):
    first: Order
    colours: list[Colour]
    breaches: int
    last: Order


def _deal(order: Order, movers: list[Colour], excused: Collection[Colour]) -> _Deal:
    """The sequence in which these colours moved, if `order` is the true one."""
    strangers = [colour for colour in movers if colour not in order.queue]
    waiting = [colour for colour in movers if colour in order.queue]
    now, colours, breaches = order, [], len(strangers)
    while waiting:
        colour = next(each for each in now.queue if each in waiting)
        breaches += not now.allows(colour, excused)
        now = now.after(colour)
        waiting.remove(colour)
        colours.append(colour)
    return _Deal(order, colours + strangers, breaches, now)


def _next_piece(placed: PlacedPieces, moves: Sequence[Move]) -> Move:
    """Of one colour's new pieces, one that is legal now. Players lay large pieces first."""
    return min(
        moves,
        key=lambda m: (bool(m.mask and placed.why_misplaced(m)), -m.mask.bit_count(), m.mask),
    )
