"""Numbering the holes alike: between two views, and between a view and a kit."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import permutations

import numpy as np

from blocksight.engine.blockness import Kit
from blocksight.vision.arrays import Floats, Ints, Mask
from blocksight.vision.blockness.camera import transform
from blocksight.vision.blockness.palette import MAX_COLOURS, OTHER_PAINT, shade_gaps
from blocksight.vision.blockness.shape import Spans
from blocksight.vision.blockness.view import as_points

# A shared arch counts as this many shared holes, and as this many more if its colour agrees.
ARCH_VOTES, COLOUR_VOTES = 15, 10
# Exposure and gloss differ between photos, so one plastic can look this different.
MAX_PAINT_DRIFT = 2 * OTHER_PAINT


def align_views(
    holes: Floats, spans: Spans, known_holes: Floats, known_spans: Spans, agree: Mask | bool = False
) -> tuple[Floats, int]:
    """The change of numbering that lays a view on what is known, and the arches then shared.

    `agree` (known span, span) marks those of one colour: a mirrored opening has no other clue.
    """
    options = []
    for turn in _quarter_turns():
        votes = _shifts(transform(turn, holes), known_holes)
        feet = moved(spans, turn).feet
        shifts = known_spans.feet[:, None] - feet
        alike = (shifts[:, :, 0] == shifts[:, :, 1]).all(axis=2)
        shared, agreeing = (
            Counter(map(tuple, shifts[pairs][:, 0].tolist())) for pairs in (alike, alike & agree)
        )
        for shift, count in shared.items():
            votes[shift] += ARCH_VOTES * count + COLOUR_VOTES * agreeing[shift]
        shift, count = votes.most_common(1)[0]
        options.append((count, _shifted(turn, shift), shared[shift]))
    return max(options, key=lambda option: option[0])[1:]


def align_to_kit(holes: Floats, brightness: Floats, kit: Kit) -> Floats:
    """The change of numbering that puts most `holes` on the kit's, and its zones on their shades.

    A lake that looks the same every way round stays as it was photographed.
    """
    options = []
    for order, turn in enumerate(_quarter_turns()):
        shift, count = _shifts(transform(turn, holes), as_points(kit.holes)).most_common(1)[0]
        change = _shifted(turn, shift)
        placed = [(round(y), round(x)) for x, y in transform(change, holes).tolist()]
        depth = np.array([sum(hole in kit.zone(n) for n in (2, 3)) for hole in placed])
        darker = -np.mean((depth - depth.mean()) * brightness) / (brightness.std() + 1e-6)
        options.append((count + 10 * darker - 0.01 * order, change))
    return max(options, key=lambda option: option[0])[1]


def to_top_left(holes: Floats) -> Floats:
    return _shifted(np.eye(3), tuple(-holes.min(axis=0)))


def moved(spans: Spans, change: Floats) -> Spans:
    return Spans(
        np.sort(np.rint(transform(change, spans.feet * 1.0)).astype(int), axis=1), spans.tops
    )


def match_paints(known: Floats, paints: Floats) -> tuple[Floats, Ints]:
    """`known` with any new plastics added, and the place in it of each of `paints` (-1: none)."""
    apart = np.full((len(paints), len(known) + len(paints)), MAX_PAINT_DRIFT)
    apart[:, : len(known)] = shade_gaps(paints, known)
    rows = np.arange(len(paints))
    choices = permutations(range(apart.shape[1]), len(paints))
    places = np.array(min(choices, key=lambda each: apart[rows, list(each)].sum()), int)
    is_new = places >= len(known)
    places[is_new] = len(known) + np.arange(is_new.sum())
    everything = np.concatenate([known, paints[is_new]])[:MAX_COLOURS]
    return everything, np.where(places < MAX_COLOURS, places, -1)


def as_now_lit(known: Floats, paints: Floats, claims: Mapping[int, int]) -> Floats:
    """`known`, each replaced by the one of `paints` that `claims` says its arches now show.

    An arch in front of another lends it its colour, so a paint goes only to its likest claimant.
    """
    apart = shade_gaps(known, paints)
    now = known.copy()
    for paint in set(claims.values()):
        claimants = [number for number, claimed in claims.items() if claimed == paint]
        now[claimants[apart[claimants, paint].argmin()]] = paints[paint]
    return now


def _quarter_turns() -> Iterator[Floats]:
    for cos, sin in ((1, 0), (0, 1), (0, -1), (-1, 0)):
        yield np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1.0]])


def _shifted(turn: Floats, shift: tuple[float, ...]) -> Floats:
    change = turn.copy()
    change[:2, 2] = shift
    return change


def _shifts(points: Floats, targets: Floats) -> Counter[tuple[int, ...]]:
    """For each whole shift, how many of `points` it lays on a target."""
    shifts = np.rint(targets[:, None] - points).astype(int).reshape(-1, 2)
    low = shifts.min(axis=0)
    counts = np.zeros(np.ptp(shifts, axis=0) + 1, int)
    np.add.at(counts, tuple((shifts - low).T), 1)
    found = (np.argwhere(counts) + low).tolist()
    return Counter(dict(zip(map(tuple, found), counts[counts > 0].tolist(), strict=True)))
