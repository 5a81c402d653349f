"""What the vetting and inspection nets make of some spans, over all the views together."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from blocksight.vision.arrays import Floats, Ints, Mask
from blocksight.vision.blockness.evidence import Evidence
from blocksight.vision.blockness.inspection import inspect
from blocksight.vision.blockness.shape import Spans, Style
from blocksight.vision.blockness.vetting import log_odds

# In the search's units, tuned to rank the true scene above its rivals. Ten is about one nat.
VETTED_SCORE, INSPECTED_SCORE, APPRAISED_BONUS = 1.0, 7.0, 30.0
# A net cannot tell an arch that is wholly hidden from one that is not there.
LONGEST_ODDS = 10.0


@dataclass(frozen=True, eq=False)
class Appraisal:
    spans: Spans
    scores: Floats
    figures: Floats  # (span, foot): the chance of a head or a tail

    def __getitem__(self, which: Ints | Mask) -> Appraisal:
        return Appraisal(self.spans[which], self.scores[which], self.figures[which])

    def __add__(self, other: Appraisal) -> Appraisal:
        return Appraisal(
            self.spans + other.spans,
            np.append(self.scores, other.scores),
            np.vstack([self.figures, other.figures]),
        )

    def favoured(self, by: Floats) -> Appraisal:
        return Appraisal(self.spans, self.scores + by, self.figures)


def vetted(spans: Spans, style: Style, evidence: Evidence) -> Floats:
    """The quicker net's part of the score."""
    return VETTED_SCORE * _summed([log_odds(spans, style, each.view) for each in evidence.samples])


def appraise(spans: Spans, style: Style, evidence: Evidence) -> Appraisal:
    findings = [inspect(spans, style, each.view) for each in evidence.samples]
    inspected = INSPECTED_SCORE * _summed([each.log_odds for each in findings])
    chances = np.array([each.figures for each in findings]).clip(1e-4, 1 - 1e-4)
    odds = np.exp(np.log(chances / (1 - chances)).mean(axis=0))
    scores = vetted(spans, style, evidence) + inspected + APPRAISED_BONUS
    return Appraisal(spans, scores, odds / (1 + odds))


def _summed(log_odds_by_view: list[Floats]) -> Floats:
    return np.asarray(LONGEST_ODDS * np.tanh(np.array(log_odds_by_view) / LONGEST_ODDS).sum(axis=0))
