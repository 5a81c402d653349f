"""Which end of each monster is its head, from all the looks so far: in one, the two can look alike.

Each end is known by the hole that it began at, which stays the same as the monster grows.
"""

from collections.abc import Iterable, Iterator, Mapping

from blocksight.engine.blockness import End, Hole
from blocksight.engine.blockness.table import Doubt, DoubtKind
from blocksight.referee.blockness_explain import turned_round
from blocksight.referee.blockness_log import EndsPut, Log
from blocksight.vision.blockness.figures import Figures

Tally = Mapping[Hole, float]
"""How much more like a head than a tail each end has looked. One plain sighting adds about 1."""

TURNING_LEAD, SURE_LEAD = 0.3, 0.6
AS_SEEN, AS_TOLD = 0.5, 100.0  # in one plain look, and by the players


def tallied(tally: Tally, log: Log, figures: Mapping[str, Figures]) -> Tally:
    counted = dict(tally)
    for colour, origins in _origins(log).items():
        for end, hole in log.outcome.position.ends_of(colour).items():
            seen = figures[colour].head_likeness.get(hole, 0) if colour in figures else 0
            counted[origins[end]] = tally.get(origins[end], 0) + seen
    return counted


def settled(log: Log, doubts: Iterable[Doubt], weight: float) -> Tally:
    """A tally which says that each head is where `log` has it, unless `doubts` leave it open."""
    unsure = {doubt.colour for doubt in doubts if doubt.kind is DoubtKind.END}
    colours = set(log.outcome.position.colours) - unsure
    return {
        hole: weight if end is End.HEAD else -weight
        for colour, origins in _origins(log).items()
        for end, hole in origins.items()
        if colour in colours
    }


def right_way_round(log: Log, tally: Tally) -> Log:
    for colour, lead in _leads(log, tally).items():
        if lead < -TURNING_LEAD:
            log = turned_round(log, colour)
    return log


def head_doubts(log: Log, tally: Tally) -> Iterator[Doubt]:
    """Only for the leaders of a tie, whose heads decide it."""
    position = log.outcome.position
    counts = {colour: len(position.arches_of(colour)) for colour in position.colours}
    leaders = [colour for colour, count in counts.items() if count == max(counts.values())]
    for colour, lead in _leads(log, tally).items():
        ends = tuple(position.ends_of(colour).values())
        heights = {arch.height for arch in position.arches_of(colour) if {*arch.holes} & {*ends}}
        if lead < SURE_LEAD and colour in leaders and len(leaders) > 1 and len(heights) > 1:
            message = f"It is not clear which end of {colour}'s monster is its head. Check it."
            yield Doubt(DoubtKind.END, message, colour, ends)


def _leads(log: Log, tally: Tally) -> dict[str, float]:
    return {
        colour: tally.get(origins[End.HEAD], 0) - tally.get(origins[End.TAIL], 0)
        for colour, origins in _origins(log).items()
    }


def _origins(log: Log) -> dict[str, dict[End, Hole]]:
    """For each colour whose two ends have followed its moves."""
    origins = {colour: log.start_position.ends_of(colour) for colour in log.start_position.colours}
    for move in log.outcome.moves:
        origins.setdefault(move.colour, {End.HEAD: move.to, End.TAIL: move.near_foot})
    put = {step.colour for step in log.steps if isinstance(step, EndsPut)}
    return {c: ends for c, ends in origins.items() if len(ends) == len(End) and c not in put}
