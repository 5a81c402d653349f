"""The arches that may stand on a lake, with what all its views together say of each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
from scipy.ndimage import convolve1d
from scipy.special import softmax

from blocksight.engine.blockness.position import Hole, Place
from blocksight.vision.arrays import Floats, Ints, Mask
from blocksight.vision.blockness.detect import volume
from blocksight.vision.blockness.detect.view import UNSEEN, LakeView

# An arch with lower log-odds than this is not considered, whatever gap it would close.
LEAST_ODDS = -10.0
# Nor is one that is this far behind its rivals, or behind so many others: that bounds the search.
MOST_BEHIND, MOST_CANDIDATES = 11.0, 140
# One view may be quite wrong, so it says no more than this against an arch or a figure.
LOWEST_VIEW_ODDS, LOWEST_FIGURE_ODDS = -13.0, -6.0
# Views err alike, so n of them count as n to this power.
VIEW_POWER = 0.8
# Log-odds of a head, or a tail, on a foot that cannot be seen.
UNSEEN_FIGURE = -2.5
# Two views' cameras put one arch a slice or so apart.
HEIGHT_BLUR = (0.05, 0.6, 1, 0.6, 0.05)


@dataclass(frozen=True, eq=False)
class Candidates:
    """Each array has an entry for each arch."""

    feet: Ints
    """Two (x, y), the lesser first."""
    odds: Floats
    tops: Floats
    top_errors: Floats
    paints: Floats
    """BGR from 0 to 1."""
    paint_weights: Floats
    """The share of the arch that was seen, summed over the views."""
    figures: Floats
    """By foot: the log-odds that it carries a head, and a tail."""

    def subset(self, which: Mask | Ints) -> Candidates:
        return replace(self, **{f.name: getattr(self, f.name)[which] for f in fields(self)})

    @property
    def behind(self) -> Floats:
        """How far each is behind the best other use of its two holes, which may be to stay open."""
        holes = np.unique(self.feet @ (1, 1j), return_inverse=True)[1].reshape(-1, 2)
        best = np.zeros(holes.size)
        np.maximum.at(best, holes, self.odds[:, None])
        return np.asarray(best[holes].mean(axis=1) - self.odds)

    @property
    def are_unrivalled(self) -> Mask:
        """Likelier than not, and than every other arch with a foot in one of the same holes."""
        return np.asarray(self.behind == 0)

    @property
    def places(self) -> list[Place]:
        return [
            ((top, left), (bottom, right)) for (left, top), (right, bottom) in self.feet.tolist()
        ]


def feet_of(places: Sequence[Place]) -> Ints:
    return np.array(places, int).reshape(-1, 2, 2)[..., ::-1]


def holes_at(places: Ints) -> frozenset[Hole]:
    return frozenset((y, x) for x, y in places.reshape(-1, 2).tolist())


def candidates_in(views: Sequence[LakeView], least: float = LEAST_ODDS) -> Candidates:
    """The likeliest, from views that are numbered alike."""
    feet = np.unique(np.concatenate([view.likely_feet(least - 1) for view in views]), axis=0)
    found = scored(views, feet)
    behind = found.behind
    best = np.argsort(behind, kind="stable")[:MOST_CANDIDATES]
    return found.subset(best[(found.odds[best] > least) & (behind[best] < MOST_BEHIND)])


def scored(views: Sequence[LakeView], feet: Ints) -> Candidates:
    by_slice = np.array([view.odds_of(feet) for view in views], float).reshape(
        len(views), -1, volume.SLICES
    )
    blurred = np.log(
        convolve1d(np.exp(by_slice), HEIGHT_BLUR, mode="constant") + np.exp(LOWEST_VIEW_ODDS)
    )
    weight = len(views) ** (VIEW_POWER - 1)
    together = UNSEEN + weight * (blurred - UNSEEN).sum(axis=0)
    best = together.argmax(axis=1)
    # Each view measures the height near the agreed one, and counts as far as it shows the arch.
    is_near = abs(np.arange(volume.SLICES) - best[:, None]) <= 2
    shares = softmax(np.where(is_near, by_slice, -np.inf), axis=2)
    heights = shares @ volume.HEIGHTS
    all_shares = softmax(by_slice, axis=2)
    spreads = (all_shares * (volume.HEIGHTS - heights[..., None]) ** 2).sum(axis=2)
    trust = 1 / (spreads + 0.01)
    paints = _in_one_light(
        np.array([view.paint_of(feet, best) for view in views]), by_slice.max(axis=2) > 0
    )
    figures = sum(
        view.at(view.figure_odds.clip(LOWEST_FIGURE_ODDS) - UNSEEN_FIGURE, feet) for view in views
    )
    return Candidates(
        feet,
        together.max(axis=1),
        (heights * trust).sum(axis=0) / trust.sum(axis=0) + volume.HALF_BAR,
        trust.sum(axis=0) ** -0.5,
        paints[:, :3] / (paints[:, 3:] + 1e-9),
        paints[:, 3],
        np.moveaxis(UNSEEN_FIGURE + weight * np.asarray(figures), 0, -1),
    )


def _in_one_light(paints: Floats, is_likely: Mask) -> Floats:
    """The sum over the views, each with its exposure and white balance brought to the first's."""
    total = paints[0].copy()
    for paint, likely in zip(paints[1:], is_likely[1:], strict=True):
        both = np.minimum(np.minimum(total[:, 3:], paint[:, 3:]), 1) * likely[:, None]
        wanted, seen = (
            (each[:, :3] / (each[:, 3:] + 1e-9) * both).sum(axis=0) for each in (total, paint)
        )
        total += paint * np.append((wanted + 0.5) / (seen + 0.5), 1)
    return np.asarray(total)
