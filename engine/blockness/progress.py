"""Judging what the players did, one change at a time: the order of the moves, and their fouls."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from blocksight.engine.blockness.fouls import SEGMENTS_PER_COLOUR, Rule, foul, why_illegal
from blocksight.engine.blockness.position import Arch, End, Hole, Move, Position
from blocksight.engine.blockness.rules import OverOwnEnd, Rules, can_move
from blocksight.engine.log import Entry, EntryKind


@dataclass(frozen=True)
class Lift:
    """A segment came off the lake, and may have been stood elsewhere."""

    arch: Arch
    now: Arch | None = None


@dataclass(frozen=True)
class EndsPut:
    """A head and tail are where the moves do not explain. Unless the players say so, a foul."""

    colour: str
    head: Hole | None
    tail: Hole | None
    is_agreed: bool = False


Change = Move | Lift | EndsPut


@dataclass(frozen=True)
class Progress:
    """A game after some of its changes."""

    position: Position
    rules: Rules | None
    """None if the set is not known. Any skipped turn is then believed."""
    over_own_end: OverOwnEnd
    order: tuple[str, ...] = ()
    """The colours in the order in which they first moved."""
    entries: tuple[Entry, ...] = ()
    last_mover: str | None = None

    @property
    def fouls(self) -> int:
        return sum(entry.foul is not None for entry in self.entries)

    def can_move(self, colour: str) -> bool | None:
        """None where it takes a kit, or the place of a head or tail, to tell."""
        placed = len(self.position.arches_of(colour))
        if not self.rules:
            return False if placed >= SEGMENTS_PER_COLOUR else None
        if can_move(self.position, colour, self.rules):
            return True
        owned = self.rules.kit.sets[colour].pieces if colour in self.rules.kit.sets else ()
        has_ends = len(self.position.ends_of(colour)) == len(End)
        return False if has_ends or not placed or placed >= len(owned) else None

    def queue(self) -> tuple[str, ...]:
        """The colours whose order is known, from the one after the last to move."""
        at = self.order.index(self.last_mover) + 1 if self.last_mover else 0
        return self.order[at:] + self.order[:at]

    def after(self, change: Change) -> "Progress":
        if isinstance(change, Move):
            return self._after_move(change)
        return self._after_lift(change) if isinstance(change, Lift) else self._after_ends(change)

    def _after_move(self, move: Move) -> "Progress":
        colour, queue = move.colour, self.queue()
        skipped = queue[: queue.index(colour)] if colour in queue and self.last_mover else ()
        violation = why_illegal(self.position, move, self.rules, self.over_own_end)
        if set(self.position.colours) <= set(self.order) and any(map(self.can_move, skipped)):
            violation, skipped = violation or foul(Rule.OUT_OF_TURN, colour, move.arch.holes), ()
        passes = (
            Entry(EntryKind.PASS, each, (), text=f"{each.capitalize()} skips a turn.")
            for each in skipped
        )
        arch, text = move.arch, in_words(move)
        details = {"height": arch.height}
        entry = Entry(EntryKind.MOVE, colour, arch.holes, details, text, violation, arch.length)
        return replace(
            self,
            position=self.position.after(move),
            order=tuple(dict.fromkeys((*self.order, colour))),
            entries=(*self.entries, *passes, entry),
            last_mover=colour,
        )

    def _after_lift(self, lift: Lift) -> "Progress":
        gone, position = lift.arch, self.position
        arches = [arch for arch in (*position.arches, lift.now) if arch and arch != gone]
        ends = position.ends_of(gone.colour)
        kept = {end: hole for end, hole in ends.items() if hole not in gone.holes}
        after = replace(position, arches=tuple(arches)).with_ends(
            gone.colour, kept.get(End.HEAD), kept.get(End.TAIL)
        )
        # Before the first move that was seen, this may be the take-back of one that was not.
        is_foul = self.last_mover is not None or kept == ends
        holes = (*gone.holes, *(lift.now.holes if lift.now else ()))
        text = f"{gone.colour.capitalize()}'s segment at {_named(gone.holes)} was lifted."
        violation = foul(Rule.PIECE_MOVED, gone.colour, holes) if is_foul else None
        entry = Entry(EntryKind.LIFT, gone.colour, holes, text=text, foul=violation)
        return replace(self, position=after, entries=(*self.entries, entry))

    def _after_ends(self, put: EndsPut) -> "Progress":
        if put.is_agreed:
            return replace(self, position=self.position.with_ends(put.colour, put.head, put.tail))
        seen = {hole for hole in (put.head, put.tail) if hole}
        holes = tuple(sorted(seen ^ set(self.position.ends_of(put.colour).values())))
        text = f"{put.colour.capitalize()}'s head or tail is out of place."
        violation = foul(Rule.MISPLACED_END, put.colour, holes)
        entry = Entry(EntryKind.LIFT, put.colour, holes, text=text, foul=violation)
        return replace(self, entries=(*self.entries, entry))


def in_words(move: Move) -> str:
    where = f"{_named(move.arch.holes)}, with its {move.end} at {_named([move.to])}"
    return f"{move.colour.capitalize()} plays {where}."


def _named(holes: Sequence[Hole]) -> str:
    return " to ".join(f"{row},{column}" for row, column in holes)
