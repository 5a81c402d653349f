"""Each arch's own odds of being there, from a small net that reads the maps along it.

The search draws arches and counts pixels, which tells little where one long arch and two short
ones look alike. This net has learnt which small signs at the ends and along the bar decide.
"""

from pathlib import Path

import numpy as np

from blocksight.vision.arrays import Floats
from blocksight.vision.blockness import plan
from blocksight.vision.blockness.plan import Mark, Part
from blocksight.vision.blockness.shape import Spans, Style
from blocksight.vision.blockness.view import LakeView
from blocksight.vision.net import run_net

VETTING_NET = Path(__file__).with_name("vetting.onnx")
# Where each end is looked at: shares of the way up the leg, then pitches along the bar (a little
# before its start too), then pitches above the shoulder.
UP_THE_LEG = np.array([0, 0.2, 0.4, 0.6, 0.8])
ALONG_THE_BAR = np.array([-0.55, -0.28, 0, 0.25, 0.5, 0.8])
OVER_THE_SHOULDER = np.array([0, 0.45])
END_POINTS = len(UP_THE_LEG) + len(ALONG_THE_BAR) + len(OVER_THE_SHOULDER)
BAR_POINTS = 8
POINTS = 2 * END_POINTS + BAR_POINTS
SIGNS = 20


def log_odds(spans: Spans, style: Style, view: LakeView) -> Floats:
    if not len(spans):
        return np.zeros(0)
    return run_net(VETTING_NET, signs_along(spans, style, view)).ravel()


def signs_along(spans: Spans, style: Style, view: LakeView) -> Floats:
    """The net's input: (span, point, sign). The points are both ends', then the bar's."""
    points, floors = _points(spans, style)
    maps = view.sample_maps(slice(None), points)
    runs_down = spans.runs_down[:, None]
    along = np.where(runs_down, maps[Part.BAR_DOWN], maps[Part.BAR_ACROSS])
    plastic = 1 - maps[Part.BACKGROUND]
    above = (points[..., 2] + style.thickness / 3 - maps[plan.HEIGHT]) * plastic
    error = np.exp(maps[plan.HEIGHT_LOG_ERROR].clip(-3, 1))
    own = maps[plan.CORE] / (0.1 + above**2) + 1e-4
    paint = (maps[plan.PAINT] * own).sum(axis=2, keepdims=True) / own.sum(axis=1, keepdims=True)
    # What stands in the hole below a point of the bar would make it the end of a shorter arch.
    below = view.sample_maps(slice(plan.MARKS.start, plan.MARKS.start + Mark.FOOT + 1), floors)
    signs = [
        *maps[[Part.BACKGROUND, Part.LEG, Part.TRIM, plan.RIM, plan.CORE]],
        along,
        maps[Part.BAR_DOWN] + maps[Part.BAR_ACROSS] - along,
        maps[Part.HEAD] + maps[Part.TAIL],
        np.sqrt(maps[plan.MARKS.start + Mark.SHOULDER]),
        np.sqrt(maps[plan.MARKS.start + Mark.HEAD] + maps[plan.MARKS.start + Mark.TAIL]),
        *np.sqrt(below),
        np.tanh(above),
        np.tanh(above / (error + 0.1) / 2),
        error * plastic,
        np.tanh(3 * abs(maps[plan.PAINT] - paint).sum(axis=0)) * plastic,
        *_leans(spans, points, view),
        points[..., 2] / 3,
        np.broadcast_to(spans.lengths[:, None] / 4, plastic.shape),
    ]
    return np.stack(signs, axis=2, dtype=np.float32)


def _points(spans: Spans, style: Style) -> tuple[Floats, Floats]:
    """Places on and near the centre lines (n, POINTS, 3), and the hole nearest below each."""
    lengths, heights = spans.lengths[:, None] * 1.0, spans.tops[:, None] - style.thickness / 2
    ones = np.ones_like(lengths)
    inward = np.hstack([0 * UP_THE_LEG, ALONG_THE_BAR, 0 * OVER_THE_SHOULDER]) * ones
    tops = spans.tops[:, None] + OVER_THE_SHOULDER
    up = np.hstack([UP_THE_LEG * heights, spans.bar_heights(ALONG_THE_BAR * ones, style), tops])
    # Over each hole between the feet; a short bar has points to spare for the gaps between them.
    steps = np.where(lengths > 4, 1, 0.5)
    middle = steps * (1 + np.arange(BAR_POINTS) % (lengths / steps - 1))
    offsets = np.hstack([inward, lengths - inward, middle])
    places = spans.feet[:, :1] + offsets[..., None] * np.sign(spans.feet[:, 1:] - spans.feet[:, :1])
    heights = np.hstack([up, up, spans.bar_heights(middle, style)])
    return np.dstack([places, heights]), np.dstack([np.rint(places), 0 * heights])


def _leans(spans: Spans, points: Floats, view: LakeView) -> tuple[Floats, Floats]:
    """How the line of sight leans: along the bar, away from the point's own end, and across it."""
    eye = view.camera.eye
    x, y = (
        (points[..., axis] - eye[axis]) / np.maximum(eye[2] - points[..., 2], 1) for axis in (0, 1)
    )
    along, across = np.where(spans.runs_down[:, None], (y, x), (x, y))
    along[:, END_POINTS : 2 * END_POINTS] *= -1
    along[:, 2 * END_POINTS :] = abs(along[:, 2 * END_POINTS :])
    return along, np.tanh(3 * abs(across))
