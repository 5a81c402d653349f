"""What the photos leave open. A doubt is another scene that explains them nearly as well."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import cv2
import numpy as np

from engine.blockness import Hole
from engine.blockness.position import neighbours
from vision.blockness.camera import transform
from vision.blockness.chains import best_links
from vision.blockness.evidence import SAMPLES_PER_PITCH
from vision.blockness.rebuild import Model, arches_of
from vision.blockness.search import MOVES_TRIED, PAIRS_TRIED, SEGMENTS_PER_COLOUR
from vision.blockness.view import as_holes

# How much worse, in the search's units, the next best scene must be for this one to be sure.
SURE_MARGIN = 45.0
MIN_VISIBLE = 0.12
PLAIN_VIEW = 0.7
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
    margins: list[float]  # over the best scene without an arch of that colour in those holes
    gaps: list[Gap]

    def is_sure(self, number: int) -> bool:
        return self.margins[number] > SURE_MARGIN and self.visible[number] > MIN_VISIBLE


def scrutinise(model: Model) -> Scrutiny:
    if not model.scene:
        return Scrutiny([], [], list(_unexplained(model)))
    visible = _visible_shares(model)
    margins, gaps = _rivals(model)
    gaps += [*_breaks(model, visible), *_unexplained(model)]
    return Scrutiny(visible, margins, list({gap.colour: gap for gap in reversed(gaps)}.values()))


def is_cut_off(model: Model) -> bool:
    """Whether, in every view, the holes run up to the picture's edge."""
    for samples in model.search.evidence.samples:
        view = samples.view
        beside = np.array([(c, r) for hole in view.holes for r, c in neighbours(hole)], float)
        pixels = transform(view.camera.homography, beside)
        if ((pixels >= 0) & (pixels < view.photo.bgr.shape[1::-1])).all():
            return False
    return True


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


def _rivals(model: Model) -> tuple[list[float], list[Gap]]:
    search, scene = model.search, model.scene
    outlook, spans = search.outlook(scene), search.pool.spans
    margins = dict(zip(outlook.chosen, outlook.losses.tolist(), strict=True))
    counts, gaps = Counter(colour for _, colour in scene), []
    moves = chain(
        search.single_moves(outlook, MOVES_TRIED), search.double_moves(outlook, PAIRS_TRIED)
    )
    for move in moves:
        search.worth(search.changed(scene, *move))
    for rival in search.runners_up(scene, SURE_MARGIN):
        margin, added = search.worth(scene) - search.worth(rival), rival - scene
        standing = {(spans.holes(span), colour) for span, colour in added}
        for span, colour in scene - rival:
            if (spans.holes(span), colour) not in standing:
                margins[span, colour] = min(margins[span, colour], margin)
        more = Counter(colour for _, colour in rival) - counts
        gaps += [
            (margin, Gap(colour, spans.holes(span)))
            for span, colour in sorted(added)
            if colour in more and counts[colour] < SEGMENTS_PER_COLOUR
        ]
    return list(margins.values()), [gap for _, gap in sorted(gaps, key=lambda each: each[0])]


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
    """Patches of plastic over the lake that no arch of their colour accounts for."""
    search, chosen = model.search, sorted(model.scene)
    evidence = search.evidence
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
                colour = np.bincount(samples.colours[patches.ravel() == patch]).argmax()
                yield Gap(int(colour), (nearest,))
