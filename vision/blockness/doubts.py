"""What the photos leave open. A doubt is another scene that explains them nearly as well."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import cv2
import numpy as np

from blocksight.engine.blockness import Hole
from blocksight.engine.blockness.position import neighbours
from blocksight.engine.blockness.table import DoubtKind
from blocksight.vision.blockness.camera import transform
from blocksight.vision.blockness.chains import best_links
from blocksight.vision.blockness.evidence import SAMPLES_PER_PITCH
from blocksight.vision.blockness.rebuild import Model, arches_of
from blocksight.vision.blockness.search import SEGMENTS_PER_COLOUR, Choice
from blocksight.vision.blockness.view import LakeView, as_holes, as_points

# How much worse, in the search's units, the next best scene must be for this one to be sure.
# Each view adds as much again, as each adds its own errors to the scores.
SURE_MARGIN = 50.0
# An arch must show this much of itself to be sure, and more if its own signs speak against it.
MIN_VISIBLE, MIN_VISIBLE_UNLIKELY = 0.12, 0.3
PLAIN_VIEW = 0.7
MAX_HOLES_OUTSIDE = 4  # a lake may just touch the edge: no monster fits in so few
MAX_UNEXPLAINED = 0.45  # square pitches of plastic in one patch; the shortest arch has about 0.6


@dataclass(frozen=True)
class Gap:
    """A place where an arch of `colour` may have been missed."""

    colour: int
    holes: tuple[Hole, ...]


@dataclass(frozen=True)
class Scrutiny:
    """The lists follow `sorted(model.scene)`."""

    visible: list[float]
    doubts: list[DoubtKind | None]
    gaps: list[Gap]


def scrutinise(model: Model) -> Scrutiny:
    if not model.scene:
        return Scrutiny([], [], list(_unexplained(model)))
    visible = _visible_shares(model)
    rivalled, gaps = _rivals(model)
    needed = np.where(model.search.own < 0, MIN_VISIBLE_UNLIKELY, MIN_VISIBLE)
    doubts = [
        rivalled.get(choice) if share > needed[choice[0]] else DoubtKind.ARCH
        for choice, share in zip(sorted(model.scene), visible, strict=True)
    ]
    gaps += [*_breaks(model, visible), *_unexplained(model)]
    return Scrutiny(visible, doubts, list({gap.colour: gap for gap in reversed(gaps)}.values()))


def is_cut_off(model: Model) -> bool:
    """Whether, in every view, a loose end or a stretch of holes runs up to the picture's edge."""
    search = model.search
    feet = {(hole, colour) for span, colour in model.scene for hole in search.feet[span]}
    figures = {hole for span, _ in model.scene for hole in search.figures[span]}
    loose = frozenset(
        hole
        for hole, colour in feet
        if hole not in figures and not any((near, colour) in feet for near in neighbours(hole))
    )
    return all(
        _outside(each.view, loose) or _outside(each.view, each.view.holes) > MAX_HOLES_OUTSIDE
        for each in search.evidence.samples
    )


def _outside(view: LakeView, holes: frozenset[Hole]) -> int:
    """How many of the places next to `holes` the picture does not show."""
    beside = as_points(frozenset(chain(*map(neighbours, holes))))
    pixels = transform(view.camera.homography, beside) if holes else beside
    return int(((pixels < 0) | (pixels >= view.photo.bgr.shape[1::-1])).any(axis=1).sum())


def _visible_shares(model: Model) -> list[float]:
    search, chosen = model.search, sorted(model.scene)
    owners, evidence = search.layers(chosen)[0], search.evidence
    shares = []
    for number, choice in enumerate(chosen):
        pixels = search.drawn(choice)[0]
        views = np.searchsorted(evidence.offsets, pixels, side="right")
        seen = np.bincount(views, owners[pixels] == number, 1) / np.bincount(views, None, 1).clip(1)
        shares.append(float(seen.max()))
    return shares


def _rivals(model: Model) -> tuple[dict[Choice, DoubtKind], list[Gap]]:
    search, scene = model.search, model.scene
    spans = search.pool.spans
    counts = Counter(colour for _, colour in scene)
    margin = SURE_MARGIN * len(search.evidence.samples)
    doubts: dict[Choice, DoubtKind] = {}
    gaps = []
    for rival in search.runners_up(scene, margin):
        its_counts = Counter(colour for _, colour in rival)
        standing = {(search.feet[span], colour) for span, colour in rival}
        for span, colour in scene - rival:
            if its_counts[colour] < counts[colour]:
                doubts[span, colour] = DoubtKind.ARCH
            elif (search.feet[span], colour) not in standing:
                doubts.setdefault((span, colour), DoubtKind.PLACE)
        gaps += [
            Gap(colour, spans.holes(span))
            for span, colour in sorted(rival - scene)
            if counts[colour] < min(its_counts[colour], SEGMENTS_PER_COLOUR)
        ]
    return doubts, gaps


def _breaks(model: Model, visible: list[float]) -> Iterator[Gap]:
    """A broken monster is a foul only if all of it, and all round its loose ends, is in view."""
    arches = arches_of(model.search, model.scene)
    known = as_holes(arches.spans.feet.reshape(-1, 2) * 1.0).union(
        *(each.view.holes for each in model.search.evidence.samples)
    )
    for colour in set(arches.colours.tolist()):
        numbers = np.flatnonzero(arches.colours == colour).tolist()
        own = tuple(arches.spans.holes(number) for number in numbers)
        links = best_links(own)
        if len(links) == len(own) - 1 and len(own) <= SEGMENTS_PER_COLOUR:
            continue
        joined = set(chain(*links))
        loose = [hole for foot, hole in enumerate(chain(*own)) if foot not in joined]
        unseen = [hole for hole in loose if not known.issuperset(neighbours(hole))]
        if len(unseen) > 1 or min(visible[number] for number in numbers) < PLAIN_VIEW:
            yield Gap(colour, tuple(unseen or loose))


def _unexplained(model: Model) -> Iterator[Gap]:
    """Patches of plastic over the lake that no arch accounts for, in a colour with some left."""
    search, chosen = model.search, sorted(model.scene)
    evidence, counts = search.evidence, Counter(colour for _, colour in chosen)
    drawn = np.array([*(colour for _, colour in chosen), -1])[search.layers(chosen)[0]]
    is_odd = (evidence.plastic > 0.6) & (drawn != evidence.colours)
    for samples, start in zip(evidence.samples, evidence.offsets, strict=False):
        odd = is_odd[start : start + len(samples.plastic)].reshape(samples.size[::-1])
        solid = cv2.morphologyEx(odd.astype(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2)))
        count, patches, stats, middles = cv2.connectedComponentsWithStats(solid)
        for patch in range(1, count):
            if stats[patch, cv2.CC_STAT_AREA] > MAX_UNEXPLAINED * SAMPLES_PER_PITCH**2:
                place = transform(np.linalg.inv(samples.camera.homography), middles[patch])
                nearest = min(samples.view.holes, key=lambda h: np.hypot(*(place - h[::-1])))
                colour = int(np.bincount(samples.colours[patches.ravel() == patch]).argmax())
                if counts[colour] != SEGMENTS_PER_COLOUR:
                    yield Gap(colour, (nearest,))
