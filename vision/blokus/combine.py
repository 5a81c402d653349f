"""Several photos of one position, so that what one hides another shows."""

from collections.abc import Sequence

import numpy as np

from blocksight.engine.errors import BlocksightError
from blocksight.vision.arrays import Floats, Mask
from blocksight.vision.blokus.nets import HIDDEN
from blocksight.vision.blokus.observation import Observation

CONFIDENT = 0.99
# More plain disagreements than one piece could cause mean another position.
MAX_DISPUTED_CELLS = 5


def combine_views(observations: Sequence[Observation]) -> tuple[Floats, Mask]:
    """The joint chances, turned as in the first photo, and the cells where views flatly differ."""
    first, *others = observations
    joint, disputed = first.chances_with_clutter, np.zeros(first.chances.shape[:2], bool)
    for other in others:
        if other.variant is not first.variant:
            raise _different_positions()
        turns = [np.rot90(other.chances_with_clutter, quarters) for quarters in range(4)]
        turned = min(turns, key=lambda view: -np.log(_agreement(joint, view) + 1e-3).sum())
        sure = [view[..., :HIDDEN].max(-1) > CONFIDENT for view in (joint, turned)]
        disputed |= sure[0] & sure[1] & (joint.argmax(-1) != turned.argmax(-1))
        hidden = joint[..., HIDDEN:] * turned[..., HIDDEN:]
        both = _with_hidden_open(joint) * _with_hidden_open(turned) + 1e-30
        joint = np.dstack([both / both.sum(-1, keepdims=True) * (1 - hidden), hidden])
    if disputed.sum() > MAX_DISPUTED_CELLS:
        raise _different_positions()
    return joint, disputed


def _with_hidden_open(chances: Floats) -> Floats:
    """Anything may lie under a hand."""
    return np.asarray(chances[..., :HIDDEN] + chances[..., HIDDEN:] / (chances.shape[-1] - 1))


def _agreement(one: Floats, other: Floats) -> Floats:
    agreement: Floats = (_with_hidden_open(one) * _with_hidden_open(other)).sum(-1)
    return agreement


def _different_positions() -> BlocksightError:
    return BlocksightError(
        "different-positions",
        "The photos show different positions. Combine only photos taken with no move in between.",
    )
