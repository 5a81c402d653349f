"""How one frame differs from a known Block Ness position.

The frame is rebuilt as any photo is, but each difference must explain it clearly better than what
was known, so an arch that has merely gone out of sight stays in the game.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice, product

import cv2
import numpy as np

from blocksight.engine.blockness import Hole, Kit
from blocksight.vision.arrays import Floats
from blocksight.vision.blockness import align
from blocksight.vision.blockness.appraisal import appraise
from blocksight.vision.blockness.evidence import Evidence, sample_view
from blocksight.vision.blockness.figures import Figures, find_figures, with_strays_confirmed
from blocksight.vision.blockness.fitting import Arches, measure_heights
from blocksight.vision.blockness.inspection import inspect
from blocksight.vision.blockness.palette import name_paints
from blocksight.vision.blockness.reading import BgrColour
from blocksight.vision.blockness.rebuild import (
    Sketch,
    arches_of,
    best_scene,
    candidates,
    careful_search,
    sketch,
)
from blocksight.vision.blockness.search import Scene, Search
from blocksight.vision.blockness.shape import Spans, Style
from blocksight.vision.blockness.view import LakeView, as_points, view_lake
from blocksight.vision.photo import Photo

# In the evidence's units, where an arch in plain view is worth about 300.
KNOWN_BONUS, SURPRISE_COST = 140.0, 40.0
# A scene that fits the frame worse than the best by less than this may be the true one.
CLOSE_CALL = 30.0
MAX_CLOSE_CALLS = 8
# An arch that nothing has been joined to yet may have been misread, and keeps only this much lead
# over the others that could start from the same hole.
LOOSE_LEAD = 30.0
# In pitches. A hole this near to an arch's line of sight is not expected to be seen.
HIDDEN_NEAR_ARCH = 0.75
# So many neighbouring holes in the clear, and none of them seen, are under a hand.
HAND_HOLES = 6


@dataclass(frozen=True)
class Span:
    """An arch whose top is `height` pitches above the lake."""

    colour: str
    holes: tuple[Hole, Hole]
    height: float


@dataclass(frozen=True)
class Memory:
    holes: frozenset[Hole]
    paints: Mapping[str, BgrColour]
    spans: tuple[Span, ...]
    kit: Kit | None
    expected: frozenset[tuple[Hole, Hole]]
    """Where a legal move could stand an arch."""
    loose: Mapping[Span, Hole]
    """The arches that a head or a tail has moved to, each with the foot that joins its monster."""
    turns_owed: Mapping[str, int]
    """How many moves each colour may have made, if nobody else has."""

    @cached_property
    def places(self) -> set[tuple[Hole, Hole]]:
        return {span.holes for span in self.spans}


@dataclass(frozen=True)
class LakeChange:
    gone: tuple[Span, ...]
    new: Mapping[Span, float]
    """With the standard error of each one's height."""
    measured: Mapping[Span, tuple[float, float]]
    """The top and its error, for each known arch that still stands."""
    figures: Mapping[str, Figures]
    paints: Mapping[str, BgrColour]
    is_covered: bool
    corners: list[list[float]]
    thickness: float = Style.thickness
    """Of the bars, in pitches."""
    misread: Mapping[Span, Span] = field(default_factory=dict)
    """Of `gone`, each that looks much like one of `new`: more likely misread than moved."""
    close_calls: Callable[[], Iterable["LakeChange"]] = tuple
    """Other readings that the frame leaves open, best first. They take time to find."""


def look_again(photo: Photo, memory: Memory) -> LakeChange:
    """Holes are numbered as in `memory`, even if the box has been turned. Raises NoBoardError."""
    seen = sketch(view_lake(photo))
    names = list(memory.paints)
    names += sorted({span.colour for span in memory.spans} - set(names))
    known = _arches(memory.spans, names)
    before = np.reshape([memory.paints.get(name, (128,) * 3) for name in names], (-1, 3)) / 255
    agree = (
        known.colours[:, None] == align.match_paints(before, seen.paints)[1][seen.arches.colours]
    )
    change, _ = align.align_views(
        as_points(seen.view.holes), seen.arches.spans, as_points(memory.holes), known.spans, agree
    )
    view = seen.view.renumbered(change)
    paints, sketched = _in_known_colours(seen, change, known, before)
    evidence = Evidence([sample_view(view, paints)], max(1, len(paints)))
    own = {name: each.rgb for name, each in memory.kit.sets.items()} if memory.kit else None
    names += name_paints(paints[len(names) :], own, taken=names)
    search = _search_from_memory(evidence, seen.style, memory, sketched, names)
    best = _without_inventions(best_scene(search, known.choices()), search, memory, names)
    colours = {
        name: (round(b), round(g), round(r))
        for name, (b, g, r) in zip(names, (255 * paints).tolist(), strict=True)
    }

    def change_in(scene: Scene) -> LakeChange:
        found = zip(sorted(scene), _spans(arches_of(search, scene), names), strict=True)
        now = [memory.spans[n] if n < len(memory.spans) else span for (n, _), span in found]
        change = _change(now, memory, evidence, seen.style, colours)
        return replace(change, misread=dict(_misread(change, memory, search, scene, names)))

    def close_calls() -> Iterator[LakeChange]:
        by_places: dict[frozenset[object], Scene] = {}
        for rival in (best, *search.runners_up(best, CLOSE_CALL)):
            scene = _without_inventions(rival, search, memory, names)
            by_places.setdefault(frozenset((search.feet[n], c) for n, c in scene), scene)
        return map(change_in, islice(by_places.values(), 1, MAX_CLOSE_CALLS + 1))

    return replace(change_in(best), close_calls=close_calls)


def _without_inventions(scene: Scene, search: Search, memory: Memory, names: list[str]) -> Scene:
    """An arch that only the rules speak for is believed only if its colour had a turn for it."""
    new = [(span, colour) for span, colour in scene if span >= len(memory.spans)]
    played = Counter(colour for _, colour in new)

    def turns(colour: int) -> int:
        rounds_unseen = max((n - 1 for other, n in played.items() if other != colour), default=0)
        return memory.turns_owed.get(names[colour], 0) + rounds_unseen

    return scene - {
        (span, colour)
        for span, colour in new
        if played[colour] > turns(colour) and search.support(scene, (span, colour)) < 0
    }


def _change(
    now: list[Span], memory: Memory, evidence: Evidence, style: Style, paints: dict[str, BgrColour]
) -> LakeChange:
    names, view = list(paints), evidence.samples[0].view
    arches = _arches(now, names)
    tops, errors = measure_heights(evidence, arches, style) if now else (np.zeros(0),) * 2
    gauges = dict(zip(now, zip(tops.tolist(), errors.tolist(), strict=True), strict=True))
    return LakeChange(
        gone=tuple(span for span in memory.spans if span not in now),
        new={
            Span(span.colour, span.holes, top): error
            for span, (top, error) in gauges.items()
            if span not in memory.spans
        },
        measured={span: gauge for span, gauge in gauges.items() if span in memory.spans},
        figures={names[colour]: each for colour, each in _figures(arches, evidence, style)},
        paints=paints,
        is_covered=_is_covered(view, memory.holes, now),
        corners=_corners(view, memory.holes),
        thickness=style.thickness,
    )


def _figures(arches: Arches, evidence: Evidence, style: Style) -> Iterator[tuple[int, Figures]]:
    carried = inspect(arches.spans, style, evidence.samples[0].view).figures
    for colour in set(arches.colours.tolist()):
        is_own = arches.colours == colour
        figures = find_figures(arches.spans[is_own], colour, evidence.samples)
        yield colour, with_strays_confirmed(figures, arches.spans[is_own], carried[is_own])


def _misread(
    change: LakeChange, memory: Memory, search: Search, scene: Scene, names: list[str]
) -> Iterator[tuple[Span, Span]]:
    for old, new in product(memory.loose.keys() & change.gone, change.new):
        if old.colour == new.colour and memory.loose[old] in new.holes:
            as_known = search.changed(scene, [(memory.spans.index(old), names.index(old.colour))])
            if search.worth(scene) - search.worth(as_known) < KNOWN_BONUS + SURPRISE_COST:
                yield old, new


def _arches(spans: Sequence[Span], names: list[str]) -> Arches:
    feet = np.array([as_points(span.holes) for span in spans], int).reshape(-1, 2, 2)
    colours = np.array([names.index(span.colour) for span in spans], int)
    return Arches(Spans(feet, np.array([span.height for span in spans])), colours)


def _spans(arches: Arches, names: list[str]) -> list[Span]:
    return [
        Span(names[colour], arches.spans.holes(n), float(arches.spans.tops[n]))
        for n, colour in arches.choices()
    ]


def _in_known_colours(
    seen: Sketch, change: Floats, known: Arches, before: Floats
) -> tuple[Floats, Arches]:
    """The plastics as this frame shows them, known ones first, and its arches so numbered.

    A known arch says what its colour looks like now, however the light has changed.
    """
    spans = align.moved(seen.arches.spans, change)
    same = (spans.feet[:, None] == known.spans.feet).all(axis=(2, 3))
    claims = {}
    for number in range(len(before)):
        votes = seen.arches.colours[same[:, known.colours == number].any(axis=1)]
        if len(votes):
            claims[number] = int(np.bincount(votes).argmax())
    paints, places = align.match_paints(align.as_now_lit(before, seen.paints, claims), seen.paints)
    paints[places[places >= 0]] = seen.paints[places >= 0]
    colours = places[seen.arches.colours]
    return paints, Arches(spans[colours >= 0], colours[colours >= 0])


def _over(first: Arches, last: Arches) -> Arches:
    return Arches(first.spans + last.spans, np.append(first.colours, last.colours))


def _search_from_memory(
    evidence: Evidence, style: Style, memory: Memory, sketched: Arches, names: list[str]
) -> Search:
    """The known arches come first in its pool. They and the legal moves have a head start."""
    known, kit = _arches(memory.spans, names), memory.kit
    tops = np.array(kit.tops_in_pitches) if kit else None
    unknown = np.array([s.holes not in memory.places for s in _spans(sketched, names)], bool)
    start = _over(known, Arches(sketched.spans[unknown], sketched.colours[unknown]))
    pool, _ = candidates(evidence, start, style, tops)
    places = [pool.spans.holes(number) for number in range(len(pool.spans))]
    is_new = np.array([holes not in memory.places for holes in places], bool)
    joints = set(memory.loose.values())
    costs = np.array(
        [
            LOOSE_LEAD - KNOWN_BONUS
            if joints.intersection(holes)
            else SURPRISE_COST * (holes not in memory.expected)
            for holes in places
        ]
    )
    # Empty holes where its feet were tell against a known arch in full.
    head_start = KNOWN_BONUS + evidence.score(known.spans, style).marks.clip(None, 0)
    remembered = appraise(known.spans, style, evidence).favoured(head_start)
    return careful_search(evidence, remembered + pool.favoured(-costs)[is_new], style)


def _is_covered(view: LakeView, holes: frozenset[Hole], spans: Sequence[Span]) -> bool:
    empty = sorted(holes - view.holes)
    if len(empty) < HAND_HOLES:
        return False
    places = as_points(empty)
    for span in spans:
        feet = as_points(span.holes)
        along = np.linspace(feet[0], feet[1], 12)
        rise = np.linspace(0, span.height + 1.5, 12)  # a head may stand on either end
        legs = [np.column_stack([np.tile(foot, (12, 1)), rise]) for foot in feet]
        shadow = view.camera.behind(np.vstack([np.insert(along, 2, span.height, axis=1), *legs]))
        apart = np.linalg.norm(places[:, None] - shadow, axis=2).min(axis=1)
        places = places[apart > HIDDEN_NEAR_ARCH]
    if len(places) < HAND_HOLES:
        return False
    columns, rows = (places - places.min(axis=0)).astype(int).T
    unseen = np.zeros((rows.max() + 1, columns.max() + 1), np.uint8)
    unseen[rows, columns] = 1
    sizes = cv2.connectedComponentsWithStats(unseen)[2][1:, cv2.CC_STAT_AREA]
    return bool(sizes.max() >= HAND_HOLES)


def _corners(view: LakeView, holes: frozenset[Hole]) -> list[list[float]]:
    bottom, right = np.max(list(holes), axis=0) + 0.5
    box = np.array([(-0.5, -0.5, 0), (right, -0.5, 0), (right, bottom, 0), (-0.5, bottom, 0)])
    return [[float(x), float(y)] for x, y in view.camera.project(box) / view.photo.scale]
