"""Following a lake: each look updates the odds of every arch, and the same search reads them.

An arch keeps the odds that it earned while it was in view, so one that goes out of sight stays.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from skimage.measure import label

from blocksight.engine.blockness import End, Hole, Kit, Position
from blocksight.engine.blockness.formats.records import level_tops
from blocksight.engine.blockness.kit import holes_of
from blocksight.engine.blockness.position import Place
from blocksight.engine.blockness.record import Memory, Record, Track
from blocksight.engine.blockness.retell import retold
from blocksight.engine.errors import CoveredError, MismatchError, NoBoardError
from blocksight.vision.blockness.detect.view import UNSEEN, LakeView, view_lake
from blocksight.vision.blockness.detect.volume import Ground
from blocksight.vision.blockness.figures import expected_figures, with_figures
from blocksight.vision.blockness.infer import align
from blocksight.vision.blockness.infer.candidates import Candidates, candidates_in, feet_of, scored
from blocksight.vision.blockness.infer.colours import NAMES
from blocksight.vision.blockness.infer.position import Known
from blocksight.vision.blockness.reader import Lake, numbered
from blocksight.vision.blockness.readings import best_reading
from blocksight.vision.photo import Photo

# Log-odds. An arch below GONE is plainly not there, and one above FIRM plainly is.
GONE, FIRM, LEAST_TRACKED = -10.0, 3.0, -5.0
# For an arch of the record, and for or against what the players have said.
STANDING_BONUS, TOLD = 3.0, 30.0
# How far a look that speaks plainly against an arch moves its odds.
FORGETTING = 0.4
# The weight that earlier looks can have in a top and in a paint, so that they can still change.
MAX_TOP_WEIGHT, MAX_PAINT_WEIGHT = 400.0, 3.0
# So many holes together that show neither a hole nor plastic are under a hand.
HAND_HOLES = 4
# In a good view of a full lake, about one arch in twenty is less than firm.
MAX_FAINT_SHARE = 0.18
MURKY = "Too many segments hide each other from here. Move the camera to another corner, or higher."


@dataclass(frozen=True, eq=False)
class Frame:
    """One look at a followed lake."""

    view: LakeView
    kit: Kit | None
    game: Record | None
    """What was known before the look."""

    @cached_property
    def lake(self) -> Lake:
        """Numbered as the game is."""
        if self.game is None:
            return numbered([self.view], self.kit)
        return Lake([aligned(self.view, self.game)], self.game.kit)

    def as_record(self) -> Record:
        """A game that starts from what is seen. What is left of the last one keeps its holes.

        Raises CoveredError.
        """
        if self.game and _is_covered(self.lake.views[0], self.game):
            raise CoveredError
        lake, inference = self.lake, self.lake.infer(Known(self.lake.kit))
        if self.game and len(_places(inference.position) & _places(self.game.position)) < 2:
            return replace(self, game=None).as_record()
        return replace(lake.record(inference), memory=Memory(_tracks(inference.candidates, {})))

    def explain(self, record: Record) -> Record:
        """The record with the moves, take-back or foul that the look shows.

        The players' word holds until a picture agrees with it, or it would make a foul of what the
        camera sees. Raises CoveredError, MismatchError, or NoBoardError rather than call a foul
        from a murky look.
        """
        is_known = self.game and _places(record.position) & _places(self.game.position)
        view = self.lake.views[0] if is_known else aligned(self.view, record)
        memory = record.memory or Memory()
        if _is_covered(view, record):
            raise CoveredError
        places = sorted({*candidates_in([view]).places, *_remembered(record).places})
        look = scored([view], feet_of(places))
        standing = _places(record.position)
        # Where only its colour or height was corrected, the camera saw the arch all along.
        agreed = standing & {arch.holes for arch in record.struck} | {
            place
            for place, odds in zip(places, look.odds, strict=True)
            if (odds > FIRM if place in standing else odds < LEAST_TRACKED)
        }
        told = _explained(record, look, memory.overruled.intersection(places) - agreed)
        if memory.overruled - standing and told.now.fouls > record.now.fouls:
            with suppress(MismatchError):
                as_seen = _explained(record, look, memory.overruled & standing - agreed)
                told = as_seen if as_seen.now.fouls <= record.now.fouls else told
        if told.now.fouls > record.now.fouls and _is_murky(look):
            raise NoBoardError(MURKY)
        is_same = (told.start, told.changes) == (record.start, record.changes)
        return (
            record
            if is_same and told.memory and told.memory.overruled == memory.overruled
            else told
        )


def look(photo: Photo, kit: Kit | None, game: Record | None) -> Frame:
    """Raises NoBoardError."""
    return Frame(view_lake(photo), kit, game)


def aligned(view: LakeView, record: Record) -> LakeView:
    """The view, numbered as the record is even if the box has been turned."""
    holes = _holes(record)
    known = _remembered(record)
    if not holes or (record.kit and not record.position.arches):
        return numbered([view], record.kit).views[0]
    return align.aligned(view, np.array(sorted(holes))[:, ::-1], known)


def _places(position: Position) -> set[Place]:
    return {arch.holes for arch in position.arches}


def _holes(record: Record) -> frozenset[Hole]:
    return record.kit.holes if record.kit else holes_of(record.lake or ())


def _explained(record: Record, look: Candidates, overruled: frozenset[Place]) -> Record:
    arches, moves = {arch.holes: arch for arch in record.position.arches}, len(record.moves)
    before, places = _remembered(record), look.places
    belief = _updated(before, look)
    tracks = record.memory.tracks if record.memory else {}
    since = {place: tracks[place].since if place in tracks else moves for place in places}
    is_standing, is_told = (
        np.array([p in each for p in places], bool) for each in (arches, overruled)
    )
    is_gone = is_standing & (look.odds < GONE)
    odds = belief.odds + STANDING_BONUS * is_standing
    odds = np.where(is_told, np.where(is_standing, TOLD, -TOLD), odds)
    was_firm = {
        place for place, each in zip(before.places, before.odds, strict=True) if each > FIRM
    }
    misread = {p for p, gone in zip(places, is_gone, strict=True) if not (gone and p in was_firm)}
    inference, told = best_reading(
        record,
        replace(belief, odds=odds, figures=expected_figures(record, look)),
        Known(record.kit, arches=arches, told=overruled | _places(record.told)),
        lambda seen: retold(record, seen, since, misread),
    )
    seen = told.position
    told, headward = with_figures(record, told, look)
    counted = {arch.colour for arch in set(seen.arches) ^ set(arches.values())}
    return replace(
        told,
        levels=tuple(round(top, 2) for top in inference.rungs.tolist()),
        doubts=(
            *(
                d
                for d in record.doubts
                if d.concerns_count and d.colour not in counted and record.start.arches
            ),
            *inference.tie_doubts(),
        ),
        memory=Memory(_tracks(belief, since), overruled, headward),
        told=replace(record.told, arches=tuple({*record.told.arches} & {*seen.arches})),
    )


def _updated(before: Candidates, look: Candidates) -> Candidates:
    """What was believed, and this look, which has every place of `before`."""
    number = {place: at for at, place in enumerate(look.places)}
    at = np.array([number[place] for place in before.places], int)
    odds, tops, paints = look.odds.copy(), look.tops.copy(), look.paints.copy()
    top_weights, paint_weights = look.top_errors**-2, look.paint_weights.copy()
    seen = odds[at]
    # A look that says nothing either way is no reason to forget.
    plainness = ((UNSEEN - seen) / (UNSEEN - GONE)).clip(0, 1) + (seen > 0) * 0.5
    faded = before.odds + FORGETTING * plainness * (seen - before.odds)
    odds[at] = np.where(seen < GONE, seen, np.maximum(seen, faded))
    shown = 1 / (1 + np.exp(-seen))
    for values, weights, old, old_weights in (
        (
            tops[:, None],
            top_weights,
            before.tops[:, None],
            np.minimum(before.top_errors**-2, MAX_TOP_WEIGHT),
        ),
        (paints, paint_weights, before.paints, np.minimum(before.paint_weights, MAX_PAINT_WEIGHT)),
    ):
        # What was measured before the arch was likely to be there says little.
        old_weights = old_weights / (1 + np.exp(-before.odds)) + 1e-9
        weights[at] = weights[at] * shown + old_weights
        values[at] += (old - values[at]) * (old_weights / weights[at])[:, None]
    # Looks from one side err alike, so a paint is no surer than its best look.
    paint_weights[at] = np.maximum(look.paint_weights[at], before.paint_weights * (before.odds > 0))
    return Candidates(look.feet, odds, tops, top_weights**-0.5, paints, paint_weights, look.figures)


def _tracks(belief: Candidates, since: dict[Place, int]) -> dict[Place, Track]:
    kept = belief.subset(belief.odds > LEAST_TRACKED)
    numbers = np.column_stack(
        [kept.odds, kept.tops, kept.top_errors, kept.paints, kept.paint_weights]
    )
    return {
        place: Track(odds, since.get(place, 0), top, max(error, 0.01), tuple(paint), weight)
        for place, (odds, top, error, *paint, weight) in zip(
            kept.places, numbers.round(2).tolist(), strict=True
        )
    }


def _remembered(record: Record) -> Candidates:
    """The tracks, and any arch of the record that has none, as a person or a file gave it."""
    tracks, tops = dict(record.memory.tracks if record.memory else {}), level_tops(record)
    told = _places(record.told).union(record.memory.overruled if record.memory else ())
    for arch in record.position.arches:
        if arch.holes not in tracks or arch.holes in told:
            kin = [
                tracks[a.holes].paint
                for a in record.position.arches_of(arch.colour)
                if a.holes in tracks.keys() - told
            ]
            usual = np.array(NAMES.get(arch.colour, NAMES["brown"])[0][::-1]) / 255
            paint = tuple(np.median(kin, axis=0) if kin else usual)
            weight = MAX_PAINT_WEIGHT if arch.holes in told else 0.3
            tracks[arch.holes] = Track(2 * FIRM, 0, tops[arch.height - 1], 0.1, paint, weight)
    numbers = np.reshape(
        [(t.odds, t.top, t.top_error, *t.paint, t.paint_weight) for t in tracks.values()], (-1, 7)
    )
    figures = np.zeros((len(tracks), 2, len(End)))
    odds, heights, errors = numbers.T[:3]
    feet = feet_of(list(tracks))
    return Candidates(feet, odds, heights, errors, numbers[:, 3:6], numbers[:, 6], figures)


def _is_murky(look: Candidates) -> bool:
    likely = look.odds[look.are_unrivalled & (look.odds > 0)]
    return bool((likely < FIRM).sum() > max(MAX_FAINT_SHARE * len(likely), 2))


def _is_covered(view: LakeView, record: Record) -> bool:
    holes = np.array(sorted(_holes(record)), int)
    if not len(holes):
        return False
    hidden = np.zeros(holes.max(axis=0) + 1, bool)
    hidden[*holes.T] = view.at(view.ground[Ground.OTHER], holes[:, ::-1]) > 0.9
    return bool(np.bincount(label(hidden)[hidden]).max(initial=0) >= HAND_HOLES)
