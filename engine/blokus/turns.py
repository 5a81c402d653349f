"""Whose turn it is, the fouls against that, and the orders that the play leaves possible."""

from collections.abc import Collection, Iterable, Sequence
from functools import reduce
from itertools import pairwise, permutations
from operator import or_
from typing import NamedTuple, Self

from blocksight.engine.blokus.bitboard import regions, to_cells
from blocksight.engine.blokus.moves import Move, open_corners
from blocksight.engine.blokus.notation import cells_in_words
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.rules import Rule, TileNames, tile_name
from blocksight.engine.blokus.variant import Colour
from blocksight.engine.verdict import Violation


class Order(NamedTuple):
    queue: tuple[Colour, ...]
    """The colours in play, from the one whose turn comes next."""
    ahead: frozenset[Colour] = frozenset()
    """Colours that played early, and so may sit out their own turn once."""

    def before(self, colour: Colour) -> tuple[Colour, ...]:
        return self.queue[: self.queue.index(colour)]

    def led_by(self, colour: Colour) -> Self:
        return type(self)(self.queue[self.queue.index(colour) :] + self.before(colour), self.ahead)

    def wronged_by(self, colour: Colour, excused: Collection[Colour]) -> tuple[Colour, ...]:
        """The colours that lose a turn if `colour` plays now."""
        return tuple(c for c in self.before(colour) if c not in excused and c not in self.ahead)

    def allows(self, colour: Colour, excused: Collection[Colour]) -> bool:
        return colour in self.queue and not self.wronged_by(colour, excused)

    def after(self, colour: Colour) -> Self:
        gone = (*self.before(colour), colour)
        return type(self)(self.queue[len(gone) :] + gone, self.ahead - {*gone})

    def due(self, blocked: Collection[Colour]) -> Colour | None:
        able = [colour for colour in self.queue if colour not in blocked]
        return next((colour for colour in able if colour not in self.ahead), next(iter(able), None))


def turn_foul(move: Move, due: Colour | None, names: TileNames | None) -> Violation:
    """For a move out of turn. `due` is None if it is not known whose turn it was."""
    name = tile_name(move.colour, names)
    reason = f"it was {tile_name(due, names)}'s turn" if due else f"it was not {name}'s turn"
    message = f"{name.capitalize()} played, but {reason}. Take the piece back."
    return Violation(Rule.OUT_OF_TURN, move.colour, move.cells, message)


def pass_foul(position: Position, moves: Sequence[Move], names: TileNames | None) -> Violation:
    """For a pass by the colour that had these moves. It marks the corners that they use."""
    colour = moves[0].colour
    usable = reduce(or_, (move.mask for move in moves)) & open_corners(position, colour)
    message = (
        f"{tile_name(colour, names).capitalize()} passed, but can still place a piece. "
        f"Look at {cells_in_words(usable, position.variant.size)}."
    )
    return Violation(Rule.ILLEGAL_PASS, colour, to_cells(usable), message)


def possible_orders(position: Position) -> frozenset[Order]:
    """Until some colour has played twice, the others may yet join in or stay in the box."""
    variant, started = position.variant, set(position.colours_on_board)
    if not variant.starts_opposite and any(_pieces(position, c) > 1 for c in started):
        return orders_of(started)
    return frozenset(
        Order(queue)
        for players in range(2, len(variant.colours) + 1)
        for queue in permutations(variant.colours, players)
        if started <= set(queue)
    )


def orders_of(colours: Iterable[Colour]) -> frozenset[Order]:
    return frozenset(map(Order, permutations(set(colours))))


def ranked(
    orders: Collection[Order], position: Position, blocked: Collection[Colour], seated: Position
) -> list[Order]:
    """Likeliest first: who has fewer pieces out is due, and play goes clockwise.

    That is only a guess, so it orders the record but never accuses. `seated` shows the corners.
    """
    if len(orders) == 1:
        return list(orders)
    variant = position.variant
    counts = {colour: _pieces(position, colour) for colour in variant.colours}
    seats = {
        colour: seat
        for colour in variant.colours
        for seat, start in enumerate(variant.starts)
        if seated.cells_of(colour) & start
    }

    def strangeness(order: Order) -> tuple[object, ...]:
        able = [counts[colour] for colour in order.queue if colour not in blocked]
        round_table = [seats[colour] for colour in order.queue if colour in seats]
        by_box = [variant.colours.index(colour) for colour in order.queue]
        return (
            _falls(able),
            _falls(round_table + round_table[:1]),
            -len(order.queue),
            _falls(by_box + by_box[:1]),
            by_box,
            sorted(order.ahead),
        )

    return sorted(orders, key=strangeness)


def _falls(numbers: list[int]) -> int:
    return sum(first > second for first, second in pairwise(numbers))


def _pieces(position: Position, colour: Colour) -> int:
    return len(regions(position.cells_of(colour)))
