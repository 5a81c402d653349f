"""The names of the fouls, and which of them a single move commits."""

from collections.abc import Iterable, Iterator
from enum import StrEnum

from blocksight.engine.blockness.position import Arch, Hole, Move, Position, are_neighbours
from blocksight.engine.blockness.rules import OverOwnEnd, Rules, ends_in_the_way, pieces_left
from blocksight.engine.verdict import Violation

SEGMENTS_PER_COLOUR = 10


class Rule(StrEnum):
    HOLE_TAKEN = "hole-taken"
    PASSES_UNDER = "passes-under"  # or through: a crossing needs the strictly higher arch
    OVER_END = "over-head-or-tail"
    BROKEN_CHAIN = "broken-chain"
    MISPLACED_END = "misplaced-head-or-tail"
    # These need a kit, except for an eleventh segment.
    NOT_IN_SET = "not-in-set"
    OUTSIDE_LAKE = "outside-lake"
    WRONG_START = "wrong-start"
    # These show only in a sequence of positions.
    OUT_OF_TURN = "out-of-turn"
    PIECE_MOVED = "piece-moved"


# What follows the colour's name in each message.
_COMPLAINTS = {
    Rule.HOLE_TAKEN: "has a foot in a hole that another segment stands in. Use a free hole.",
    Rule.PASSES_UNDER: "goes under or through another segment. It may only cross lower ones.",
    Rule.OVER_END: "passes over a head or tail. Choose a way that leaves it uncovered.",
    Rule.BROKEN_CHAIN: "has a gap in its monster. Each segment starts right next to the head or "
    "tail, never diagonally.",
    Rule.MISPLACED_END: "has its head or tail in the wrong place. They go on the monster's two "
    "far ends.",
    Rule.NOT_IN_SET: "uses a segment that is not in its set, or more of them than the set has.",
    Rule.OUTSIDE_LAKE: "has a foot outside the water in play. With fewer players, only the darker "
    "water counts.",
    Rule.WRONG_START: "must begin with its start segment, the lowest, in the darkest water.",
    Rule.OUT_OF_TURN: "moved out of turn. A player is skipped only when they cannot move.",
    Rule.PIECE_MOVED: "has a segment that was moved or taken away. Put it back.",
}


def foul(rule: Rule, colour: str, holes: Iterable[Hole], certain: bool = True) -> Violation:
    message = f"{colour.capitalize()} {_COMPLAINTS[rule]}"
    return Violation(rule, colour, tuple(sorted(set(holes))), message, certain)


def why_illegal(
    position: Position,
    move: Move,
    rules: Rules | None,
    over_own_end: OverOwnEnd = OverOwnEnd.ALLOWED,
) -> Violation | None:
    """The first rule that `move` breaks. Whose turn it is is not checked.

    With `rules` None the set is unknown: only what holds for any set is checked, and
    `over_own_end` stands in for the option that `rules` would carry.
    """
    option = rules.over_own_end if rules else over_own_end
    broken = list(_broken_by_shape(position, move, option))
    if rules:
        broken += _broken_by_kit(position, move.arch, rules)
    elif len(position.arches_of(move.colour)) >= SEGMENTS_PER_COLOUR:
        broken.append((Rule.NOT_IN_SET, move.arch.holes))
    return foul(broken[0][0], move.colour, broken[0][1]) if broken else None


def _broken_by_shape(
    position: Position, move: Move, option: OverOwnEnd
) -> Iterator[tuple[Rule, Iterable[Hole]]]:
    arch, skyline = move.arch, position.skyline
    if taken := {foot for other in position.arches for foot in other.holes} & set(arch.holes):
        yield Rule.HOLE_TAKEN, taken
    if any(foot in skyline for foot in arch.holes) or any(
        skyline.get(hole, 0) >= arch.height for hole in arch.spanned
    ):
        yield Rule.PASSES_UNDER, arch.holes
    if covered := ends_in_the_way(position, move.colour, move.end, option) & set(arch.spanned):
        yield Rule.OVER_END, (*arch.holes, *covered)
    end = position.ends_of(move.colour).get(move.end)
    if end and not are_neighbours(end, move.near_foot):
        yield Rule.BROKEN_CHAIN, arch.holes


def _broken_by_kit(
    position: Position, arch: Arch, rules: Rules
) -> Iterator[tuple[Rule, Iterable[Hole]]]:
    if arch.piece not in pieces_left(position, arch.colour, rules.kit):
        yield Rule.NOT_IN_SET, arch.holes
    elif arch.colour not in position.colours and not is_start(arch, rules):
        yield Rule.WRONG_START, arch.holes
    if outside := set(arch.holes) - rules.lake:
        yield Rule.OUTSIDE_LAKE, outside


def is_start(arch: Arch, rules: Rules) -> bool:
    """Whether the arch could have been its colour's first move."""
    own = rules.kit.sets.get(arch.colour)
    return own is not None and arch.piece in own.starts and rules.start_zone >= set(arch.holes)
