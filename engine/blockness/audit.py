"""The fouls that a bare position shows, without the moves that led to it."""

from collections import Counter
from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from itertools import islice, pairwise, permutations, product

from blocksight.engine.blockness.chains import Chain, longest_chains, runs_between
from blocksight.engine.blockness.fouls import SEGMENTS_PER_COLOUR, Rule, foul, is_start
from blocksight.engine.blockness.position import Arch, Hole, Position
from blocksight.engine.blockness.rules import OverOwnEnd, Rules
from blocksight.engine.verdict import Violation

# If a position has more possible histories than this, none is held against it.
MAX_HISTORIES = 2_000

Before = tuple[Arch, Arch]
"""The first arch must have been placed before the second."""


def audit(
    position: Position, rules: Rules | None, over_own_end: OverOwnEnd = OverOwnEnd.ALLOWED
) -> list[Violation]:
    """Every foul in the position. With `rules` None, only those that hold for any set."""
    option = rules.over_own_end if rules else over_own_end
    found = [*_collisions(position), *_covered_ends(position, option)]
    monsters: dict[str, list[Chain]] = {}
    for colour in position.colours:
        arches = position.arches_of(colour)
        if rules:
            found += _kit_fouls(colour, arches, rules)
        elif len(arches) > SEGMENTS_PER_COLOUR:
            found.append(foul(Rule.NOT_IN_SET, colour, _feet(*arches)))
        chains = longest_chains(arches)
        tail, head = position.tails.get(colour), position.heads.get(colour)
        monsters[colour] = [chain for chain in chains if runs_between(chain, tail, head)]
        if len(chains[0]) < len(arches):
            linked = Counter(link.arch for link in chains[0])
            found.append(foul(Rule.BROKEN_CHAIN, colour, _feet(*(Counter(arches) - linked))))
        elif not monsters[colour]:
            found.append(foul(Rule.MISPLACED_END, colour, position.ends_of(colour).values()))
    for colour in sorted({*position.heads, *position.tails} - set(position.colours)):
        found.append(foul(Rule.MISPLACED_END, colour, position.ends_of(colour).values()))
    return list(dict.fromkeys(found or _impossible_order(position, monsters, rules, option)))


def _feet(*arches: Arch) -> list[Hole]:
    return [foot for arch in arches for foot in arch.holes]


def _collisions(position: Position) -> Iterator[Violation]:
    """Pairs that cannot both stand: one hole, one level, or a bar through a leg."""
    for one, other in permutations(position.arches, 2):
        if shared := set(one.holes) & set(other.holes):
            if one <= other:
                yield foul(Rule.HOLE_TAKEN, one.colour, shared)
        elif (one.height <= other.height and set(one.spanned) & set(other.holes)) or (
            one.height == other.height and one < other and set(one.spanned) & set(other.spanned)
        ):
            yield foul(Rule.PASSES_UNDER, one.colour, _feet(one, other))


def _covered_ends(position: Position, option: OverOwnEnd) -> Iterator[Violation]:
    for ends in (position.heads, position.tails):
        for (owner, hole), arch in product(ends.items(), position.arches):
            if hole in arch.spanned and (owner != arch.colour or option is not OverOwnEnd.ALLOWED):
                yield foul(Rule.OVER_END, arch.colour, (*arch.holes, hole))


def _kit_fouls(colour: str, arches: tuple[Arch, ...], rules: Rules) -> Iterator[Violation]:
    owned = rules.kit.sets[colour].pieces if colour in rules.kit.sets else ()
    extra = Counter(arch.piece for arch in arches) - Counter(owned)
    if extra:
        yield foul(Rule.NOT_IN_SET, colour, _feet(*(a for a in arches if a.piece in extra)))
    if outside := set(_feet(*arches)) - rules.lake:
        yield foul(Rule.OUTSIDE_LAKE, colour, outside)
    if not extra and not outside and not any(is_start(arch, rules) for arch in arches):
        yield foul(Rule.WRONG_START, colour, min(arches, key=lambda arch: arch.piece).holes)


def _impossible_order(
    position: Position, monsters: Mapping[str, list[Chain]], rules: Rules | None, option: OverOwnEnd
) -> list[Violation]:
    """Find an arch that was slid under another, or laid over a head that has since moved on.

    A monster grows outwards from its start, and the lower of two crossing arches came first. If
    every choice of chains and starts makes those demands circular, no legal game led here.
    """
    crossings = [
        (lower, upper)
        for lower, upper in permutations(position.arches, 2)
        if lower.height < upper.height and set(lower.footprint) & set(upper.spanned)
    ]
    growths = [
        [
            _growth(position, chain, start, option)
            for chain in chains
            for start in _possible_starts(chain, rules)
        ]
        for chains in monsters.values()
    ]
    histories = list(islice(product(*growths), MAX_HISTORIES + 1))
    if len(histories) > MAX_HISTORIES:
        return []
    circles = []
    for history in histories:
        circle = _circle([*crossings, *(pair for growth in history for pair in growth)])
        if not circle:
            return []
        circles.append(circle)
    steps = min(circles, key=len)
    grown = {pair for history in histories for growth in history for pair in growth}
    for lower, upper in steps:
        if (lower, upper) in crossings and (lower, upper) not in grown:
            return [foul(Rule.PASSES_UNDER, lower.colour, _feet(lower, upper))]
    covering = next((late for early, late in steps if early.colour != late.colour), steps[0][1])
    return [foul(Rule.OVER_END, covering.colour, covering.holes)]


def _possible_starts(chain: Chain, rules: Rules | None) -> list[int]:
    if rules:
        return [n for n, link in enumerate(chain) if is_start(link.arch, rules)]
    lowest = min(link.arch.height for link in chain)
    return [n for n, link in enumerate(chain) if link.arch.height == lowest]


def _growth(position: Position, chain: Chain, start: int, option: OverOwnEnd) -> list[Before]:
    """Each arch follows its inner neighbour, and precedes any arch over the end it carried away."""
    steps = [
        (back.arch, back.front, front.arch) if n >= start else (front.arch, front.back, back.arch)
        for n, (back, front) in enumerate(pairwise(chain))
    ]
    demands = [(inner, outer) for inner, _, outer in steps]
    for (_, old_end, outer), cover in product(steps, position.arches):
        if old_end in cover.spanned:
            own = cover.colour == outer.colour
            excused = option is OverOwnEnd.ALLOWED or (
                option is OverOwnEnd.IF_MOVED and cover == outer
            )
            if not (own and excused):
                demands.append((outer, cover))
    return demands


def _circle(demands: list[Before]) -> list[Before]:
    order: TopologicalSorter[Arch] = TopologicalSorter()
    for earlier, later in demands:
        order.add(later, earlier)
    try:
        order.prepare()
    except CycleError as error:
        return list(pairwise(error.args[1]))
    return []
