"""From views to arches: a first sketch of each view, then one careful search over all of them."""

from dataclasses import dataclass, replace

import numpy as np

from blocksight.vision.arrays import Floats
from blocksight.vision.blockness import fitting, proposals
from blocksight.vision.blockness.appraisal import Appraisal, appraise, vetted
from blocksight.vision.blockness.evidence import Evidence, sample_view
from blocksight.vision.blockness.fitting import Arches
from blocksight.vision.blockness.legality import least_foul
from blocksight.vision.blockness.levels import find_levels, unseen_levels
from blocksight.vision.blockness.palette import find_paints, nearest_paints
from blocksight.vision.blockness.players import players_paints, recoloured, with_lookalikes_parted
from blocksight.vision.blockness.regrow import with_monsters_regrown
from blocksight.vision.blockness.search import Choice, Scene, Search
from blocksight.vision.blockness.shape import NO_SPANS, Spans, Style
from blocksight.vision.blockness.view import LakeView

# Square, semicircular and elliptic arches: where the fitting of a set's shape may start.
STARTING_STYLES = (Style(), Style(bend_run=1.8, bend_rise=1.8), Style(bend_run=5, bend_rise=4))
SKETCH_POOL = 250
STYLE_POOL = 50
# Each step costs more for a span than the one before, and is given fewer.
VETTED_POOL, INSPECTED_POOL, SEARCHED_POOL = 2000, 650, 400
# These weights were tuned to rank the true scene above its rivals. Ten is about one nat.
MARK_SHARE, FIGURE_BONUS = 0.3, 16.0
UNSEEN_LEVEL_COST, SHORTEST_COST = 10.0, 13.0
ODD_LENGTH_COST = 24.0  # for each pitch outside the lengths that the set is seen to have
USUAL_LENGTHS = 2, 4
REGROWINGS = 2


@dataclass(frozen=True, eq=False)
class Sketch:
    """The plainly visible arches of one view, at free heights."""

    evidence: Evidence
    paints: Floats
    arches: Arches
    style: Style

    @property
    def view(self) -> LakeView:
        return self.evidence.samples[0].view


@dataclass(frozen=True, eq=False)
class Model:
    """The best scene. `tops` and `errors` are the measured heights of `sorted(scene)`."""

    search: Search
    scene: Scene
    style: Style
    tops: Floats
    errors: Floats


def arches_of(search: Search, scene: Scene) -> Arches:
    chosen = np.array(sorted(scene), int).reshape(-1, 2)
    return Arches(search.pool.spans[chosen[:, 0]], chosen[:, 1])


def sketch(view: LakeView) -> Sketch:
    paints = find_paints(view)
    evidence = Evidence([sample_view(view, paints)], max(1, len(paints)))
    pairs = proposals.open_pairs(evidence.samples) if len(paints) else NO_SPANS
    spans, _ = proposals.clearest(pairs, Style(), evidence.samples, SKETCH_POOL)
    feet = np.unique(spans.feet[:STYLE_POOL], axis=0)
    likely = Spans(feet, np.zeros(len(feet)))
    style = max(STARTING_STYLES, key=lambda each: _promise(evidence, likely, each))
    if style != Style():
        spans, _ = proposals.clearest(pairs, style, evidence.samples, SKETCH_POOL)
    search = Search(evidence, evidence.score(spans, style))
    arches = recoloured(view, paints, arches_of(search, search.best(rounds=3)), style)
    if len(players := players_paints(view, paints, arches)) < len(paints):
        arches = Arches(arches.spans, nearest_paints(paints, players)[arches.colours])
        paints, evidence = players, Evidence([sample_view(view, players)], max(1, len(players)))
    if len(parted := with_lookalikes_parted(view, paints, arches, style)) > len(paints):
        paints, evidence = parted, Evidence([sample_view(view, parted)], len(parted))
        arches = thinned(evidence, arches, style)
    if len(arches.spans):
        arches, style = fitting.fit_style(evidence, arches, style)
    return Sketch(evidence, paints, arches, style)


def thinned(evidence: Evidence, arches: Arches, style: Style) -> Arches:
    """The best of `arches` that can stand together."""
    search = Search(evidence, evidence.score(arches.spans, style))
    return arches_of(search, search.best(rounds=3))


def _promise(evidence: Evidence, pairs: Spans, style: Style) -> float:
    """How much of the picture a few arches of this style explain."""
    spans, _ = proposals.clearest(pairs, style, evidence.samples, STYLE_POOL)
    search = Search(evidence, evidence.score(spans, style))
    return search.worth(search.best(rounds=1))


def _usual_lengths(spans: Spans) -> tuple[int, int]:
    """Arches in line are easily joined or split, so the extremes are not trusted."""
    short, long = np.quantile(spans.lengths, (0.1, 0.8), method="nearest")
    return min(USUAL_LENGTHS[0], int(short)), max(USUAL_LENGTHS[1], int(long))


def rebuild(
    evidence: Evidence, start: Arches, style: Style, levels: Floats | None, in_play: bool = True
) -> Model:
    """Search every arch that the views allow, on the `levels` given or else on those seen."""
    pool, seeds = candidates(evidence, start, style, levels)
    search = careful_search(evidence, pool, style)
    scene = best_scene(search, seeds, in_play)
    if in_play:
        scene = least_foul(search, scene)
    if not scene:
        return Model(search, scene, style, np.zeros(0), np.zeros(0))
    return Model(
        search, scene, style, *fitting.measure_heights(evidence, arches_of(search, scene), style)
    )


def candidates(
    evidence: Evidence, start: Arches, style: Style, levels: Floats | None
) -> tuple[Appraisal, list[Choice]]:
    """The pool, and `start` among them."""
    if not len(start.spans):
        return appraise(NO_SPANS, style, evidence), []
    tops, errors = fitting.measure_heights(evidence, start, style)
    spare: Floats = np.zeros(0)
    if levels is None:
        levels = find_levels(tops, errors, style)
        spare = unseen_levels(levels, style)
    heights = np.append(levels, spare)
    snapped = Spans(start.spans.feet, heights[abs(tops[:, None] - heights).argmin(axis=1)])
    possible = proposals.possible(heights, style, evidence.samples, VETTED_POOL)
    found = snapped + possible[np.argsort(-vetted(possible, style, evidence))[:INSPECTED_POOL]]
    rows = np.column_stack([found.feet.reshape(-1, 4), found.tops])
    _, firsts, numbers = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    spans, seeds = found[firsts], numbers[: len(snapped)]
    costs = UNSEEN_LEVEL_COST * np.isin(spans.tops, spare) + SHORTEST_COST * (spans.lengths == 1)
    costs += ODD_LENGTH_COST * abs(spans.lengths - spans.lengths.clip(*_usual_lengths(start.spans)))
    pool = appraise(spans, style, evidence).favoured(-costs)
    kept = np.union1d(np.argsort(-pool.scores)[:SEARCHED_POOL], seeds)
    return pool[kept], [(int(np.searchsorted(kept, seeds[n])), c) for n, c in start.choices()]


def careful_search(evidence: Evidence, pool: Appraisal, style: Style) -> Search:
    """One in which the small nets have most of the say that a sketch gives to the marks."""
    scored = evidence.score(pool.spans, style)
    scored = replace(scored, marks=MARK_SHARE * scored.marks)
    search = Search(evidence, scored, pool.scores, pool.figures)
    search.own += FIGURE_BONUS * np.array([len(carried) for carried in search.figures])
    return search


def best_scene(search: Search, seeds: list[Choice], in_play: bool = True) -> Scene:
    """From `seeds`, of which the later push out any earlier ones that are in their way."""
    scene: Scene = frozenset()
    for seed in seeds:
        scene = search.changed(scene, [seed])
    scene = search.best(scene)
    if not in_play:
        return scene
    search.heed_the_rules()
    for _ in range(REGROWINGS):
        before, scene = scene, search.best(with_monsters_regrown(search, scene))
        if scene == before:
            break
    return scene
