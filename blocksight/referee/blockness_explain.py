"""The steps that best explain how a lake differs from its log."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, permutations

from blocksight.engine.blockness import End, Hole
from blocksight.referee.blockness_log import EndsPut, Lifted, Log, Placed, Segment, Step
from blocksight.referee.protocol import Kind, Mismatch

# A round and a half. Any more at once is another game, and its orders too many to try.
MAX_NEW = 6
MAX_ORDERS_TRIED = 48
ALL_ORDERS_UP_TO = 4
MAX_LIFTED = 2
MOVES_RETOLD = 3
# With a kit, a measured top this many standard errors from a level may still be that level.
LEVEL_TOLERANCE = 3.0
# One that is seen end on, and so has at least this error in pitches, is often further out.
END_ON_ERROR, END_ON_TOLERANCE = 0.2, 5.0
# Costs. A foul outweighs everything that the picture leaves open, and nothing that it shows.
FOUL, END_ELSEWHERE, SKIP, SECOND_THOUGHT = 100.0, 10.0, 3.0, 1.0

Ends = Mapping[str, tuple[Hole | None, Hole | None]]
"""The holes under each colour's head and tail."""


@dataclass(frozen=True)
class New:
    segment: Segment
    top: float
    error: float


def explain(
    log: Log, gone: Collection[Segment], new: Sequence[New], ends: Ends, sure_ends: Collection[str]
) -> Log:
    """`sure_ends` are the colours whose head and tail were seen plainly. Raises Mismatch."""
    if len(new) > MAX_NEW:
        raise Mismatch
    log, moves = _with_lifts(_taken_back(log, gone), gone, new)
    if moves:
        orders = permutations(moves) if len(moves) <= ALL_ORDERS_UP_TO else _round_robins(moves)
        tellings = (_played(log, order, ends, sure_ends) for order in orders)
        log = min(tellings, key=lambda each: _cost(each, ends))
    for colour in sorted(set(sure_ends) & set(log.outcome.position.colours)):
        log = _with_ends_seen(log, colour, ends)
    return log


def _taken_back(log: Log, gone: Collection[Segment]) -> Log:
    """The latest moves may be taken back, and so may any move that was a foul."""
    steps = list(log.steps)
    for step in reversed([step for step in steps if isinstance(step, Placed)]):
        if step.segment not in gone:
            break
        steps.remove(step)
    fouled = log.fouled
    steps = [
        replace(step, now=None) if isinstance(step, Lifted) and step.now in gone else step
        for step in steps
        if not (isinstance(step, Placed) and step.segment in gone and step.segment in fouled)
    ]
    taken_back = sum(isinstance(step, Placed) for step in set(log.steps) - set(steps))
    if taken_back > MAX_NEW:
        raise Mismatch
    return log.with_steps(*steps)


def _with_lifts(log: Log, gone: Collection[Segment], new: Sequence[New]) -> tuple[Log, list[New]]:
    """Segments put back, lifted, or stood elsewhere. What is left of `new` are moves."""
    back = {each.segment for each in new} & {s.segment for s in log.steps if isinstance(s, Lifted)}
    steps = [step for step in log.steps if not (isinstance(step, Lifted) and step.segment in back)]
    moves, tops = [each for each in new if each.segment not in back], dict(log.tops)
    for segment in sorted(log.standing.intersection(gone)):
        length = segment.at(1).length
        alike = (e for e in moves if e.segment.colour == segment.colour)
        moved = next((each for each in alike if each.segment.at(1).length == length), None)
        if moved:
            moves.remove(moved)
            tops[moved.segment] = tops[segment]
        steps.append(Lifted(segment, moved.segment if moved else None))
    if len(log.standing.intersection(gone)) > MAX_LIFTED:
        raise Mismatch
    return replace(log, steps=tuple(steps), tops=tops), moves


def _round_robins(moves: list[New]) -> Iterator[tuple[New, ...]]:
    """The orders in which the colours take regular turns, or failing that any one."""
    colours = [each.segment.colour for each in moves]
    rounds = len(set(colours))
    fair = (
        order
        for order in permutations(moves)
        if len({each.segment.colour for each in order[:rounds]}) == rounds
        and all(
            a.segment.colour == b.segment.colour
            for a, b in zip(order, order[rounds:], strict=False)
        )
    )
    yield from list(islice(fair, MAX_ORDERS_TRIED)) or [tuple(moves)]


def _played(log: Log, moves: Sequence[New], ends: Ends, sure_ends: Collection[str]) -> Log:
    for move in moves:
        ways = _ways_to_play(log, move, sure_ends)
        log = min(ways, key=lambda way: way[1] + _cost(way[0], ends))[0]
    return log


def _ways_to_play(log: Log, new: New, sure_ends: Collection[str]) -> Iterator[tuple[Log, float]]:
    """Each level that the measurement allows, and each way that the head or tail may have gone."""
    segment = new.segment
    position, spanned = log.outcome.position, set(segment.at(1).spanned)
    # An end that seems to be passed over may never have been there.
    crossed = [c for c in position.colours if spanned & set(position.ends_of(c).values())]
    in_doubt = sorted({segment.colour, *(c for c in crossed if c not in sure_ends)})
    misfits = {new.top: 0.0}
    if log.kit:
        misfits = {top: abs(top - new.top) / new.error for top in log.level_tops}
        tolerance = END_ON_TOLERANCE if new.error > END_ON_ERROR else LEVEL_TOLERANCE
        most = max(min(misfits.values()), tolerance)
        misfits = {top: misfit for top, misfit in misfits.items() if misfit <= most}
    for top, misfit in misfits.items():
        ways = moves_of(replace(log, tops={**log.tops, segment: top}), segment)
        if min(way.fouls for way in ways) > log.fouls:
            for other in (each for c in in_doubt for each in _second_thoughts(log, c)):
                again = moves_of(replace(other, tops={**log.tops, segment: top}), segment)
                yield from ((way, misfit**2 + SECOND_THOUGHT) for way in again)
        yield from ((way, misfit**2) for way in ways)


def moves_of(log: Log, segment: Segment) -> list[Log]:
    level = log.with_steps(*log.steps, Placed(segment, End.HEAD, segment.holes[0], 0)).levels[
        segment
    ]
    ends = End if segment.colour in log.outcome.position.colours else [End.HEAD]
    return [
        log.with_steps(*log.steps, Placed(segment, end, to, level))
        for end in ends
        for to in segment.holes
    ]


def _second_thoughts(log: Log, colour: str) -> Iterator[Log]:
    """Other tellings of what the picture may have left open: a late move's end, and which of a
    monster's ends is the head."""
    own = [
        n for n, s in enumerate(log.steps) if isinstance(s, Placed) and s.segment.colour == colour
    ]
    yield turned_round(log, colour)
    for number in reversed(own[-MOVES_RETOLD:]):
        step = log.steps[number]
        assert isinstance(step, Placed)
        for end, to in ((end, to) for end in End for to in step.segment.holes):
            changed = replace(step, end=end, to=to)
            if changed != step:
                yield log.with_steps(*log.steps[:number], changed, *log.steps[number + 1 :])


def turned_round(log: Log, colour: str) -> Log:
    """The same game with the colour's head and tail exchanged throughout."""
    has_begun = any(segment.colour == colour for segment in log.start)
    steps: list[Step] = []
    for step in log.steps:
        if isinstance(step, Placed) and step.segment.colour == colour:
            if has_begun:
                step = replace(step, end=End.TAIL if step.end is End.HEAD else End.HEAD)
            else:
                step, has_begun = replace(step, to=step.segment.at(1).other_foot(step.to)), True
        steps.append(step)
    turned = _starting_from(log, colour, log.start_tails.get(colour), log.start_heads.get(colour))
    return turned.with_steps(*steps)


def _starting_from(log: Log, colour: str, head: Hole | None, tail: Hole | None) -> Log:
    heads, tails = (
        {c: at for c, at in {**ends, colour: hole}.items() if at}
        for ends, hole in ((log.start_heads, head), (log.start_tails, tail))
    )
    return replace(log, start_heads=heads, start_tails=tails)


def _with_ends_seen(log: Log, colour: str, ends: Ends) -> Log:
    """A head or tail left behind is a foul only once the next player has moved."""
    own = [step for step in log.steps if isinstance(step, EndsPut) and step.colour == colour]
    if any(step.agreed for step in own):
        return log
    clean = log.with_steps(*(step for step in log.steps if step not in own))
    seen = {colour: ends[colour]}
    if not _ends_elsewhere(clean, seen):
        return clean
    movers = [move.colour for move in clean.outcome.moves]
    if colour not in movers:
        return _starting_from(clean, colour, *ends[colour])
    for other in _second_thoughts(clean, colour):
        if not _ends_elsewhere(other, seen) and other.fouls <= clean.fouls:
            return other
    is_accused = any(entry.foul and entry.colour == colour for entry in clean.outcome.entries)
    if own or is_accused or movers[-1] == colour:
        return log
    return clean.with_steps(*clean.steps, EndsPut(colour, *ends[colour], agreed=False))


def _ends_elsewhere(log: Log, ends: Ends) -> int:
    position = log.outcome.position
    return sum(
        hole not in (None, known.get(colour))
        for colour, both in ends.items()
        for hole, known in zip(both, (position.heads, position.tails), strict=True)
    )


def _cost(log: Log, ends: Ends) -> float:
    skips = sum(entry.kind is Kind.PASS for entry in log.outcome.entries)
    return FOUL * log.fouls + END_ELSEWHERE * _ends_elsewhere(log, ends) + SKIP * skips
