"""Numbering the holes alike: between a view and what is known, and between a lake and a kit."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from blocksight.engine.blockness import Kit
from blocksight.vision.arrays import Floats, Ints
from blocksight.vision.blockness.detect.view import LakeView
from blocksight.vision.blockness.infer.candidates import Candidates, candidates_in
from blocksight.vision.blockness.infer.colours import OTHER_PAINT, paint_gaps
from blocksight.vision.blockness.locate.camera import transform

# A shared arch counts as this many shared holes, and as this many more if its paint agrees.
ARCH_VOTES, PAINT_VOTES = 12, 10
# Log-odds of an arch in plain view, and of a place where there is plainly none.
PLAIN, ABSENT = 2.0, -8.0
# Of the plain arches in two views of one lake, hardly any are absent from the other.
MAX_SHARE_DENIED = 0.3


def aligned(view: LakeView, known_holes: Ints, known: Candidates) -> LakeView:
    """The view, numbered as the known holes and arches are."""
    own, options = candidates_in([view], least=0), []
    own, known = own.subset(own.odds > 0), known.subset(known.odds > 0)
    # Exposure and gloss differ between photos.
    agree = paint_gaps(known.paints, own.paints) < 1.5 * OTHER_PAINT
    for turn in _quarter_turns():
        votes = _shifts(transform(turn, view.open_holes), known_holes)
        shifts = known.feet[:, None] - moved(own.feet, turn)
        alike = (shifts[:, :, 0] == shifts[:, :, 1]).all(axis=2)
        for pairs, weight in ((alike, ARCH_VOTES), (alike & agree, PAINT_VOTES)):
            for shift in map(tuple, shifts[pairs][:, 0].tolist()):
                votes[shift] += weight
        shift, count = votes.most_common(1)[0]
        options.append((count, _shifted(turn, shift)))
    return view.renumbered(max(options, key=lambda option: option[0])[1])


def are_one_lake(view: LakeView, other: LakeView) -> bool:
    """For views that are numbered alike."""
    told = np.concatenate(
        [
            two.odds_of(one.likely_feet(PLAIN)).max(axis=1)
            for one, two in ((view, other), (other, view))
        ]
    )
    return bool(
        (told < ABSENT).sum() <= MAX_SHARE_DENIED * (abs(told - ABSENT / 2) > -ABSENT / 2).sum()
    )


def onto_kit(holes: Ints, brightness: Floats, kit: Kit) -> Floats:
    """The change of numbering that puts most `holes` on the kit's, and its zones on their shades.

    A lake that looks the same every way round stays as it was photographed.
    """
    options = []
    for order, turn in enumerate(_quarter_turns()):
        shift, count = _shifts(
            transform(turn, holes), np.array(list(kit.holes))[:, ::-1]
        ).most_common(1)[0]
        change = _shifted(turn, shift)
        placed = [(round(y), round(x)) for x, y in transform(change, holes).tolist()]
        depth = np.array([sum(hole in kit.zone(n) for n in (2, 3)) for hole in placed])
        darker = -np.mean((depth - depth.mean()) * brightness) / (brightness.std() + 1e-6)
        options.append((count + 10 * darker - 0.01 * order, change))
    return max(options, key=lambda option: option[0])[1]


def to_top_left(holes: Ints) -> Floats:
    return _shifted(np.eye(3), tuple(-holes.min(axis=0)))


def moved(feet: Ints, change: Floats) -> Ints:
    return np.sort(np.rint(transform(change, feet)).astype(int), axis=1)


def _quarter_turns() -> Iterator[Floats]:
    for cos, sin in ((1, 0), (0, 1), (0, -1), (-1, 0)):
        yield np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1.0]])


def _shifted(turn: Floats, shift: tuple[float, ...]) -> Floats:
    change = turn.copy()
    change[:2, 2] = shift
    return change


def _shifts(points: Floats, targets: Ints) -> Counter[tuple[int, ...]]:
    """For the likeliest whole shifts, how many of `points` each lays on a target."""
    shifts = np.rint(targets[:, None] - points).astype(int).reshape(-1, 2)
    low = shifts.min(axis=0)
    counts = np.zeros(np.ptp(shifts, axis=0) + 1, int)
    np.add.at(counts, tuple((shifts - low).T), 1)
    found = (np.argwhere(counts) + low).tolist()
    return Counter(dict(zip(map(tuple, found), counts[counts > 0].tolist(), strict=True)))
