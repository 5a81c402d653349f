"""Changing what a Block Ness log says was there all along: misreadings, not moves."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product

from blocksight.engine.blockness import Arch, Position
from blocksight.engine.blockness.chains import longest_chains
from blocksight.referee.blockness_explain import MAX_NEW, New, explain, moves_of
from blocksight.referee.blockness_log import EndsPut, Lifted, Log, Placed, Segment, Step

# In pitches, for a level that the players name and no segment has shown yet.
UNSEEN_LEVEL_STEP = 0.5
TOP_AS_TOLD = 0.01  # its standard error


def with_start_seen_better(
    log: Log, doubted: Collection[str], gone: set[Segment], new: Sequence[New]
) -> tuple[Log, set[Segment], list[New]]:
    """In a monster that was hard to see at first, an arch that vanishes was never there, and one
    that closes a gap always was. Returns what is left to explain."""
    never_there = {each for each in gone if each in log.start and each.colour in doubted}
    start, tops, moves = [s for s in log.start if s not in never_there], dict(log.tops), []
    for each in new:
        own = [segment.at(1) for segment in start if segment.colour == each.segment.colour]
        is_doubted = own and each.segment.colour in doubted
        if is_doubted and _unlinked([*own, each.segment.at(1)]) < _unlinked(own):
            start.append(each.segment)
            tops[each.segment] = each.top
        else:
            moves.append(each)
    return replace(log, start=tuple(start), tops=tops), gone - never_there, moves


def with_moves_read_better(
    log: Log, misread: Mapping[Segment, Segment], gone: set[Segment], new: list[New]
) -> tuple[Log, set[Segment], list[New]]:
    """A misread move keeps its turn and its end. Where the two readings look so alike, the second
    never makes a foul of it. Returns what is left to explain."""
    for (wrong, segment), true in product(misread.items(), new):
        if wrong in gone and true.segment == segment:
            better = min(_in_place_of(log, wrong, true), key=lambda each: each.fouls)
            log = better if better.fouls <= log.fouls else log
            gone, new = gone - {wrong}, [each for each in new if each != true]
    return log, gone, new


def with_fouls_read_better(
    log: Log, gone: set[Segment], new: list[New]
) -> tuple[Log, set[Segment], list[New]]:
    """An arch that was called a foul, and is now seen or stood with one foot elsewhere, keeps its
    turn in the game if that makes it legal. Returns what is left to explain."""
    for wrong, true in product(sorted(gone & log.fouled), new):
        if wrong.colour == true.segment.colour and set(wrong.holes) & set(true.segment.holes):
            better = min(_in_place_of(log, wrong, true), key=lambda each: each.fouls)
            if better.fouls < log.fouls:
                return better, gone - {wrong}, [each for each in new if each != true]
    return log, gone, new


def _in_place_of(log: Log, wrong: Segment, true: New) -> Iterator[Log]:
    """The ways that move the same end as before come first."""
    measured = replace(log, tops={**log.tops, true.segment: true.top})
    at, end = next(
        (n, s.end) for n, s in enumerate(log.steps) if isinstance(s, Placed) and s.segment == wrong
    )
    ways = moves_of(measured.with_steps(*log.steps[:at]), true.segment)
    for way in sorted(ways, key=lambda each: each.outcome.moves[-1].end is not end):
        yield way.with_steps(*way.steps, *log.steps[at + 1 :])


def as_corrected(log: Log, true: Position) -> tuple[Log, set[Segment]]:
    """The log that leads to `true`, and the segments on which the players overruled the camera."""
    wanted = {Segment(arch.colour, arch.holes): arch.height for arch in true.arches}
    changed = {s for s in wanted if s not in log.standing or log.levels[s] != wanted[s]}
    tops = {**log.tops, **{segment: _top_of(log, wanted[segment]) for segment in changed}}
    wrong = log.standing - wanted.keys()
    log = _without(replace(log, tops=tops), wrong, wanted.keys() - log.standing)
    missing = [New(segment, tops[segment], TOP_AS_TOLD) for segment in wanted.keys() - log.standing]
    ends = {colour: (true.heads.get(colour), true.tails.get(colour)) for colour in true.colours}
    if len(missing) > MAX_NEW or (missing and log.start and not log.steps):
        log = replace(log, start=(*log.start, *(each.segment for each in missing)))
        missing = []
    log = explain(log, (), sorted(missing, key=lambda each: each.segment), ends, ())
    for colour, (head, tail) in ends.items():
        now = log.outcome.position
        if (head, tail) != (now.heads.get(colour), now.tails.get(colour)):
            kept = (
                s
                for s in log.steps
                if not (isinstance(s, EndsPut) and s.colour == colour and not s.agreed)
            )
            log = log.with_steps(*kept, EndsPut(colour, head, tail, agreed=True))
    return log, changed | wrong


def _without(log: Log, wrong: set[Segment], missing: set[Segment]) -> Log:
    """A misread move keeps its place in the game if a missing arch of its colour shares a foot."""
    steps: list[Step] = []
    for step in log.steps:
        if isinstance(step, Lifted) and step.segment in missing:
            missing = missing - {step.segment}
        elif isinstance(step, Lifted) and step.now in wrong:
            steps.append(Lifted(step.segment))
        elif isinstance(step, Placed) and step.segment in wrong:
            near = step.segment.at(1).other_foot(step.to)
            alike = [
                s for s in sorted(missing) if s.colour == step.segment.colour and near in s.holes
            ]
            for true in alike[:1]:
                steps.append(replace(step, segment=true, to=true.at(1).other_foot(near)))
                missing = missing - {true}
        else:
            steps.append(step)
    return replace(log, start=tuple(s for s in log.start if s not in wrong), steps=tuple(steps))


def _top_of(log: Log, level: int) -> float:
    tops = log.level_tops or [1.0]
    return tops[min(level, len(tops)) - 1] + UNSEEN_LEVEL_STEP * max(level - len(tops), 0)


def _unlinked(arches: list[Arch]) -> int:
    return len(arches) - len(longest_chains(arches)[0])
