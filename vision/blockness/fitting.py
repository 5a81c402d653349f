"""Measuring what the search holds fixed: the pieces' shape and each arch's height."""

from dataclasses import dataclass, replace

import numpy as np

from blocksight.vision.arrays import Floats, Ints
from blocksight.vision.blockness.evidence import Evidence
from blocksight.vision.blockness.inspection import inspect
from blocksight.vision.blockness.search import SCORE_UNIT, Search, score_of
from blocksight.vision.blockness.shape import BOXY, ROUND, Spans, Style
from blocksight.vision.blockness.vetting import log_odds

HEIGHT_TRIALS = np.array([-0.9, -0.6, -0.36, -0.2, -0.09, 0, 0.09, 0.2, 0.36, 0.6, 0.9])
# Neighbouring samples err together, so this much score is one unit of log-likelihood.
SCORE_PER_NAT = 8.0
# The marks and the vetting net see the same signs again, and so count only in part.
MARK_SHARE, SCORE_PER_LOG_ODDS = 0.5, 4.0
MIN_HEIGHT_ERROR = 0.07  # pitches
# The inspection net gives the mean size of its error, which is less than the standard error.
STANDARD_PER_MEAN_ERROR = 1.4


@dataclass(frozen=True, eq=False)
class Arches:
    """Spans with a colour each."""

    spans: Spans
    colours: Ints

    def choices(self) -> list[tuple[int, int]]:
        return list(enumerate(self.colours.tolist()))


def picture_worth(evidence: Evidence, arches: Arches, style: Style) -> float:
    scored = evidence.score(arches.spans, style)
    is_wrong = evidence.colours[scored.pixels] != arches.colours[scored.owners]
    scores = scored.scores + evidence.colour_costs[scored.pixels] * is_wrong
    front = np.zeros(len(evidence.plastic), np.float32)
    np.maximum.at(front, scored.pixels, scored.heights)
    return float(scores[scored.heights == front[scored.pixels]].sum())


def fit_style(evidence: Evidence, arches: Arches, style: Style) -> tuple[Arches, Style]:
    """One sweep of coordinate descent. The centre lines stay where they are as the bars thicken."""
    centres = arches.spans.tops - style.thickness / 2
    worths: dict[Style, float] = {}

    def restyled(trial: Style) -> Arches:
        return Arches(Spans(arches.spans.feet, centres + trial.thickness / 2), arches.colours)

    def worth(trial: Style) -> float:
        if trial not in worths:
            worths[trial] = picture_worth(evidence, restyled(trial), trial)
        return worths[trial]

    for fields, ratio, low, high in (
        (("thickness", "width"), 1.15, 0.2, 0.9),
        (("bend_run", "bend_rise"), 1.45, 0.1, 9),
        (("width",), 1.15, 0.2, 0.9),
        (("thickness",), 1.15, 0.2, 0.9),
        (("bend_rise",) if style.bend_run > 1 else (), 1.45, 0.1, 9),
    ):
        for factor in (ratio, 1 / ratio):
            start = style
            while True:
                sizes = {name: round(getattr(style, name) * factor, 3) for name in fields}
                trial = replace(style, **sizes)
                if not all(low < size < high for size in sizes.values()) or worth(trial) <= worth(
                    style
                ):
                    break
                style = trial
            if style != start:
                break
    other = BOXY if style.section == ROUND else ROUND
    scale = 0.9 if other == BOXY else 1.1
    trial = replace(
        style, section=other, thickness=style.thickness * scale, width=style.width * scale
    )
    style = max(style, trial, key=worth)
    return restyled(style), style


def measure_heights(evidence: Evidence, arches: Arches, style: Style) -> tuple[Floats, Floats]:
    """Each arch's top and its standard error: from drawing it, and from the inspection net."""
    top, error = _heights_as_drawn(evidence, arches, style)
    findings = [inspect(arches.spans, style, each.view) for each in evidence.samples]
    tops = np.array([top, *(each.tops for each in findings)])
    errors = np.array([error, *(STANDARD_PER_MEAN_ERROR * each.errors for each in findings)])
    weights = errors**-2
    # They look at the same pixels, so together they are no surer than the surest.
    return np.average(tops, 0, weights), errors.min(axis=0).clip(MIN_HEIGHT_ERROR)


def _heights_as_drawn(evidence: Evidence, arches: Arches, style: Style) -> tuple[Floats, Floats]:
    """With the others standing as they are."""
    tops = (arches.spans.tops[:, None] + HEIGHT_TRIALS).clip(style.thickness + 0.05, None)
    search = Search(evidence, evidence.score(arches.spans.at_heights(tops), style))
    trials, unchanged = len(HEIGHT_TRIALS), len(HEIGHT_TRIALS) // 2
    owners, first, second = search.layers(
        [(n * trials + unchanged, c) for n, c in arches.choices()]
    )
    odds = sum(log_odds(search.pool.spans, style, each.view) for each in evidence.samples)
    worths = (MARK_SHARE * search.pool.marks + SCORE_PER_LOG_ODDS * odds).reshape(tops.shape)
    for number, colour in arches.choices():
        for trial in range(trials):
            pixels, packed = search.drawn((number * trials + trial, colour))
            others = np.where(owners[pixels] == number, second[pixels], first[pixels])
            change = score_of(packed) - score_of(others)
            worths[number, trial] += change[packed > others].sum() * SCORE_UNIT
    chances = np.exp((worths - worths.max(axis=1, keepdims=True)) / SCORE_PER_NAT)
    chances *= np.gradient(HEIGHT_TRIALS)
    chances /= chances.sum(axis=1, keepdims=True)
    means = (chances * tops).sum(axis=1)
    spreads = np.sqrt((chances * (tops - means[:, None]) ** 2).sum(axis=1))
    return means, np.hypot(spreads, MIN_HEIGHT_ERROR)
