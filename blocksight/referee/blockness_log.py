"""What was done in a Block Ness game, in order. Levels and fouls are worked out from it anew."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from blocksight.calibration.blockness.pieces import MIN_LEVEL_STEP, level_tops, nearest_level
from blocksight.engine.blockness import (
    Arch,
    End,
    Hole,
    Kit,
    Move,
    Position,
    Rules,
    can_move,
    legal_moves,
)
from blocksight.engine.blockness.fouls import SEGMENTS_PER_COLOUR, Rule, foul, why_illegal
from blocksight.engine.blockness.kit import PLAYER_COUNTS
from blocksight.engine.blockness.position import DIRECTIONS, neighbours
from blocksight.engine.blockness.records import skipped
from blocksight.engine.verdict import Violation
from blocksight.referee.protocol import Entry, Kind, Turn
from blocksight.vision.blockness.proposals import MAX_LENGTH

# Each level clears the one below, but bars measure thicker, and levels nearer, than they are.
STEP_IN_THICKNESSES = 0.65


class Segment(NamedTuple):
    """An arch apart from its level: without a kit, levels are renumbered as new ones appear."""

    colour: str
    holes: tuple[Hole, Hole]

    def at(self, level: int) -> Arch:
        return Arch(self.colour, self.holes, level)


@dataclass(frozen=True)
class Placed:
    segment: Segment
    end: End
    to: Hole
    announced_level: int


@dataclass(frozen=True)
class Lifted:
    """A segment came off out of turn, and may have been stood elsewhere."""

    segment: Segment
    now: Segment | None = None


@dataclass(frozen=True)
class EndsPut:
    """A head and tail are somewhere that the moves do not explain. Unless `agreed`, a foul."""

    colour: str
    head: Hole | None
    tail: Hole | None
    agreed: bool


Step = Placed | Lifted | EndsPut


@dataclass(frozen=True)
class Outcome:
    position: Position
    entries: tuple[Entry, ...]
    moves: tuple[Move, ...]
    order: tuple[str, ...]
    """The colours in the order in which they first moved."""
    is_order_known: bool


@dataclass(frozen=True)
class Log:
    kit: Kit | None
    start: tuple[Segment, ...] = ()
    start_heads: Mapping[str, Hole] = field(default_factory=dict)
    start_tails: Mapping[str, Hole] = field(default_factory=dict)
    steps: tuple[Step, ...] = ()
    tops: Mapping[Segment, float] = field(default_factory=dict)
    """In pitches, for every segment that the start or a step names."""
    thickness: float = MIN_LEVEL_STEP
    """Of the bars, in pitches, as measured so far."""

    @cached_property
    def level_tops(self) -> list[float]:
        if self.kit:
            return self.kit.tops_in_pitches
        least_step = max(MIN_LEVEL_STEP, STEP_IN_THICKNESSES * self.thickness)
        return level_tops([self.tops[segment] for segment in self.named], least_step)

    @cached_property
    def named(self) -> set[Segment]:
        stepped = {step.segment for step in self.steps if not isinstance(step, EndsPut)}
        moved = {step.now for step in self.steps if isinstance(step, Lifted) and step.now}
        return {*self.start, *stepped, *moved}

    @cached_property
    def levels(self) -> dict[Segment, int]:
        """Two arches that stand crossed differ in level, however close their measured tops."""
        levels: dict[Segment, int] = {}
        for segment in sorted(self.named, key=lambda each: (self.tops[each], each)):
            spanned = set(segment.at(1).spanned)
            under = [n for each, n in levels.items() if spanned & set(each.at(1).footprint)]
            nearest = nearest_level(self.tops[segment], self.level_tops)
            levels[segment] = nearest if self.kit else max([nearest, *(n + 1 for n in under)])
        return levels

    @cached_property
    def start_position(self) -> Position:
        arches = tuple(segment.at(self.levels[segment]) for segment in self.start)
        return Position(arches, self.start_heads, self.start_tails)

    @cached_property
    def outcome(self) -> Outcome:
        so_far = Outcome(self.start_position, (), (), (), is_order_known=False)
        for step in self.steps:
            if isinstance(step, Placed):
                so_far = self._after_move(so_far, step)
            elif isinstance(step, Lifted):
                so_far = self._after_lift(so_far, step)
            else:
                so_far = _after_ends(so_far, step)
        return so_far

    @property
    def standing(self) -> set[Segment]:
        return {Segment(arch.colour, arch.holes) for arch in self.outcome.position.arches}

    @property
    def fouls(self) -> int:
        return sum(entry.foul is not None for entry in self.outcome.entries)

    @property
    def fouled(self) -> set[Segment]:
        """Those whose placing was a foul."""
        moves = (entry for entry in self.outcome.entries if entry.kind is Kind.MOVE)
        played = zip(self.outcome.moves, moves, strict=True)
        return {Segment(move.colour, move.arch.holes) for move, entry in played if entry.foul}

    @property
    def loose(self) -> dict[Segment, Hole]:
        """The moves that no later one has joined, each with the foot that it started from."""
        position, standing = self.outcome.position, self.standing
        return {
            segment: move.near_foot
            for move in self.outcome.moves
            if (segment := Segment(move.colour, move.arch.holes)) in standing
            and move.to in position.ends_of(move.colour).values()
        }

    @property
    def turns_owed(self) -> dict[str, int]:
        """For each colour, the turns since its last move, with the one that it may have now."""
        movers = [move.colour for move in self.outcome.moves]
        owed = {}
        for colour in self.outcome.position.colours:
            since = Counter(takewhile(colour.__ne__, reversed(movers)))
            missed = max(since.values(), default=1) - 1
            owed[colour] = missed + (self.turn.to_move in (None, colour))
        return owed

    @cached_property
    def turn(self) -> Turn:
        now = self.outcome
        colours = now.position.colours
        blocked = tuple(colour for colour in colours if self._is_blocked(now.position, colour))
        finished = len(blocked) == len(colours) >= min(PLAYER_COUNTS)
        at = now.order.index(now.moves[-1].colour) + 1 if now.moves else 0
        queue = [colour for colour in (*now.order[at:], *now.order[:at]) if colour not in blocked]
        likely = queue[0] if queue and not finished else None
        # Another's head may move out of the way, so only a colour with nothing left is done for.
        done = tuple(c for c in blocked if finished or _has_played_all(now.position, c, self.kit))
        if now.is_order_known:
            return Turn(likely, order=now.order, blocked=done, finished=finished)
        return Turn(None, blocked=done, finished=finished)

    @cached_property
    def next_places(self) -> frozenset[tuple[Hole, Hole]]:
        """The feet of every arch that could be played next. Without a kit, of any length."""
        position = self.outcome.position
        if self.kit:
            rules = Rules(self.kit, len(position.colours))
            return frozenset(
                move.arch.holes
                for colour in self.kit.colours
                if colour not in position.colours or position.ends_of(colour)
                for move in legal_moves(position, colour, rules)
            )
        ends = (*position.heads.values(), *position.tails.values())
        return frozenset(
            Arch("", ((row, column), (row + down * length, column + right * length)), 1).holes
            for row, column in {hole for end in ends for hole in neighbours(end)}
            for down, right in DIRECTIONS
            for length in range(1, MAX_LENGTH + 1)
        )

    def with_steps(self, *steps: Step) -> "Log":
        return replace(self, steps=steps)

    def _rules(self, position: Position, mover: str) -> Rules | None:
        return Rules(self.kit, len({*position.colours, mover})) if self.kit else None

    def _is_blocked(self, position: Position, colour: str) -> bool:
        rules = self._rules(position, colour)
        if rules and len(position.ends_of(colour)) == len(End):
            return not can_move(position, colour, rules)
        return _has_played_all(position, colour, self.kit)

    def _after_move(self, before: Outcome, step: Placed) -> Outcome:
        colour, position = step.segment.colour, before.position
        move = Move(step.segment.at(self.levels[step.segment]), step.end, step.to)
        order = tuple(dict.fromkeys((*before.order, colour)))
        # The round is complete when it comes back to a colour, or when all who could be in it are.
        has_all = len(order) == max(PLAYER_COUNTS) or (self.start and len(position.colours) > 1)
        is_known = set(order) >= set(position.colours) and bool(colour in before.order or has_all)
        is_known = is_known and len(order) >= min(PLAYER_COUNTS)
        passed_over: list[str] = []
        if before.moves and colour in before.order:
            passed_over = skipped(order, before.moves[-1].colour, colour)
        violation = why_illegal(position, move, self._rules(position, colour))
        is_sure = self.kit and (is_known or before.is_order_known)
        if is_sure and not all(self._is_blocked(position, other) for other in passed_over):
            violation = violation or foul(Rule.OUT_OF_TURN, colour, move.arch.holes)
            passed_over = []
        entries = (*before.entries, *_passes(passed_over), _move_entry(step, violation))
        return Outcome(
            position.after(move),
            entries,
            (*before.moves, move),
            order,
            is_known or before.is_order_known,
        )

    def _after_lift(self, before: Outcome, step: Lifted) -> Outcome:
        gone, position = step.segment, before.position
        arches = [arch for arch in position.arches if (arch.colour, arch.holes) != gone]
        arches += [step.now.at(self.levels[step.now])] if step.now else []
        heads, tails = (
            {c: hole for c, hole in ends.items() if c != gone.colour or hole not in gone.holes}
            for ends in (position.heads, position.tails)
        )
        # Before the first move that was seen, this may be the take-back of one that was not.
        is_foul = bool(before.moves) or len(heads) + len(tails) == 2 * len(position.colours)
        holes = (*gone.holes, *(step.now.holes if step.now else ()))
        entry = Entry(
            Kind.LIFT,
            gone.colour,
            holes,
            text=f"{gone.colour.capitalize()}'s segment at {_named(gone.holes)} was lifted.",
            foul=foul(Rule.PIECE_MOVED, gone.colour, holes) if is_foul else None,
        )
        after = Position(tuple(arches), heads, tails)
        return replace(before, position=after, entries=(*before.entries, entry))


def _after_ends(before: Outcome, step: EndsPut) -> Outcome:
    position, colour = before.position, step.colour
    if step.agreed:
        heads, tails = (
            {c: at for c, at in {**ends, colour: hole}.items() if at}
            for ends, hole in ((position.heads, step.head), (position.tails, step.tail))
        )
        return replace(before, position=Position(position.arches, heads, tails))
    seen = {hole for hole in (step.head, step.tail) if hole}
    holes = tuple(sorted(seen ^ set(position.ends_of(colour).values())))
    text = f"{colour.capitalize()}'s head or tail is out of place."
    entry = Entry(Kind.LIFT, colour, holes, text=text, foul=foul(Rule.MISPLACED_END, colour, holes))
    return replace(before, entries=(*before.entries, entry))


def _has_played_all(position: Position, colour: str, kit: Kit | None) -> bool:
    owned = len(kit.sets[colour].pieces) if kit and colour in kit.sets else SEGMENTS_PER_COLOUR
    return len(position.arches_of(colour)) >= owned


def _passes(colours: list[str]) -> Iterator[Entry]:
    for colour in colours:
        yield Entry(Kind.PASS, colour, (), text=f"{colour.capitalize()} skips a turn.")


def _move_entry(step: Placed, violation: Violation | None) -> Entry:
    colour, holes = step.segment
    text = in_words(colour, holes, step.end, step.to)
    return Entry(Kind.MOVE, colour, holes, {"height": step.announced_level}, text, violation)


def in_words(colour: str, holes: tuple[Hole, Hole], end: End, to: Hole) -> str:
    return f"{colour.capitalize()} plays {_named(holes)}, with its {end} at {_named([to])}."


def _named(holes: tuple[Hole, ...] | list[Hole]) -> str:
    return " to ".join(f"{row},{column}" for row, column in holes)
