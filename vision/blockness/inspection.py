"""A closer look at the likeliest arches: a net that reads the photo itself along each one.

The arch net's maps lose what is faint or fine: a green bar over a green shore, or the joint between
two arches in line. In strips cut out along the legs and the bar, those signs are always in the same
place, and a small net can learn them.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from blocksight.vision.arrays import Bgr, Floats
from blocksight.vision.blockness import plan
from blocksight.vision.blockness.plan import Mark, Part
from blocksight.vision.blockness.shape import Spans, Style
from blocksight.vision.blockness.view import LakeView, as_points
from blocksight.vision.net import run_net

INSPECTION_NET = Path(__file__).with_name("inspection.onnx")
# In the photo's samples. The strips follow each other: near leg, bar, far leg, the lake beneath.
LEG, BAR, FLOOR, OVERRUN, ACROSS = 16, 48, 32, 8, 12
SAMPLES_PER_PITCH = 11  # across a strip, and where it runs on past a foot or a shoulder
PHOTO_PIXELS_PER_PITCH = 17  # any finer and the strips would alias
# The net's input has a row for every two samples along, and a cell for every two across.
ROWS, CELLS = (2 * LEG + BAR + FLOOR + 6 * OVERRUN) // 2, ACROSS // 2
MAPS, COLOURS, FACTS = 16, 4 * 3, 5  # values in a cell, in a cell, and at the end of a row
ROW_VALUES = CELLS * (MAPS + COLOURS) + FACTS
HEIGHT_MAP, PLASTIC_MAP = 3, 4
STEPS_PER_PITCH = 32  # of a height as a byte
# The net's output: the rise, the log of its error, and then log odds. The pairs are the two ends'.
RISE, LOG_ERROR, IS_THERE = range(3)
STARTS_HERE, HEAD, TAIL = slice(5, 7), slice(7, 9), slice(9, 11)
SPANS_AT_ONCE = 64  # keeps the arrays in the processor's cache


@dataclass(frozen=True, eq=False)
class Findings:
    """For each span: the log odds that it is there, and how high an arch in its holes would be."""

    log_odds: Floats
    tops: Floats
    errors: Floats
    figures: Floats  # (span, foot): the chance of a head or a tail, if the arch is there


def inspect(spans: Spans, style: Style, view: LakeView) -> Findings:
    cutter = StripCutter(view, style)
    batches = (spans[at : at + SPANS_AT_ONCE] for at in range(0, len(spans), SPANS_AT_ONCE))
    outputs = (run_net(INSPECTION_NET, cutter.cut(each).astype(np.float32)) for each in batches)
    said = np.vstack([np.zeros((0, TAIL.stop)), *(each[:, : TAIL.stop] for each in outputs)])
    chances = (1 + np.tanh(said.clip(-20, 20) / 2)) / 2
    figures = ((chances[:, HEAD] + chances[:, TAIL]) / chances[:, STARTS_HERE]).clip(0, 1)
    is_turned = (near_foot_first(spans, view.camera.eye) != spans.feet).any(axis=(1, 2))
    figures[is_turned] = figures[is_turned, ::-1]
    tops, errors = spans.tops + said[:, RISE], np.exp(said[:, LOG_ERROR])
    return Findings(said[:, IS_THERE], tops, errors, figures)


class StripCutter:
    def __init__(self, view: LakeView, style: Style) -> None:
        self._style, self._maps = style, _maps_as_bytes(view)
        self._middle = np.append(as_points(view.holes).mean(axis=0), 0)
        corner = view.camera.project(self._middle + np.eye(3)[:2] / 10)
        steps = 10 * (corner - view.camera.project(self._middle))
        pitch = float(np.linalg.norm(steps, 2))
        zoom = min(1.0, PHOTO_PIXELS_PER_PITCH / pitch)
        self._bgr = cv2.resize(view.photo.bgr, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        self._camera = view.camera.zoomed(zoom)
        self._pitch = pitch * zoom
        to_lake = np.linalg.inv(self._camera.homography)
        self._to_maps = view.plan.camera.zoomed(0.5).homography @ to_lake

    def cut(self, spans: Spans) -> Bgr:
        """The net's input, as bytes: (span, ROWS, ROW_VALUES)."""
        eye, count = self._camera.eye, len(spans)
        lines = strip_lines(spans, self._style, eye)
        heading = np.sign(lines[-1][:, -1] - lines[-1][:, 0])[:, :2] @ (1, 1j)
        middle = lines[1][:, BAR // 2]
        lean = ((middle[:, :2] - eye[:2]) @ (1, 1j)) / heading / (eye[2] - middle[:, 2]).clip(1)
        # Mirrored where need be, so that the net always sees an arch from the same side.
        side = np.where(lean.imag > 0, 1, -1) * np.sign(np.linalg.det(self._camera.homography))
        places = np.concatenate([self._places(line, side) for line in lines], axis=1)
        colours = _sampled(self._bgr, places.view(np.float32).reshape(count, -1, 2))
        colours = colours.reshape(count, ROWS, 2, CELLS, 6).swapaxes(2, 3)
        cells = (places[:, ::2, ::2] + places[:, 1::2, 1::2]) / 2
        in_maps = cv2.perspectiveTransform(
            cells.view(np.float32).reshape(count, -1, 2), self._to_maps
        )
        maps = np.concatenate([_sampled(each, in_maps) for each in self._maps], axis=2)
        maps[spans.runs_down, :, :2] = maps[spans.runs_down, :, 1::-1]
        facts = np.empty((count, ROWS, FACTS))
        facts[..., 0] = row_points(lines)[..., 2]
        facts[..., 1] = spans.lengths[:, None] / 2
        facts[..., 2] = 2 * lean.real[:, None] + 2
        facts[..., 3] = 6 * np.tanh(2 * abs(lean.imag[:, None]))
        facts[..., 4] = 8 * self._style.thickness
        parts = maps, colours, (STEPS_PER_PITCH * facts + 0.5).clip(0, 255).astype(np.uint8)
        return np.concatenate([part.reshape(count, ROWS, -1) for part in parts], axis=2)

    def _places(self, line: Floats, side: Floats) -> np.ndarray:
        """The pixels (span, along, ACROSS) of one strip, as x + iy."""
        centres = self._camera.project(line) @ (1, 1j)
        chord = centres[:, -1] - centres[:, 0] + 1e-6
        nearness = self._depth(self._middle) / self._depth(line.mean(axis=1))
        step = (chord / abs(chord) * nearness * self._pitch / SAMPLES_PER_PITCH)[:, None]
        if line.shape[1] != FLOOR:
            on = step * np.arange(1, OVERRUN + 1)
            centres = np.hstack([centres[:, :1] - on[:, ::-1], centres, centres[:, -1:] + on])
        aside = 1j * side[:, None] * step * (np.arange(ACROSS) - (ACROSS - 1) / 2)
        return np.asarray(
            centres.astype(np.complex64)[..., None] + aside.astype(np.complex64)[:, None]
        )

    def _depth(self, points: Floats) -> Floats:
        """Along the lens's axis, up to a factor."""
        camera = self._camera
        on_lake = camera.behind(points) @ camera.homography[2, :2] + camera.homography[2, 2]
        return np.asarray(on_lake * (1 - points[..., 2] / camera.eye[2]))


def near_foot_first(spans: Spans, eye: Floats) -> Floats:
    is_far = np.diff(((spans.feet - eye[:2]) ** 2).sum(axis=2))[..., None] < 0
    return np.where(is_far, spans.feet[:, ::-1], spans.feet) * 1.0


def strip_lines(spans: Spans, style: Style, eye: Floats) -> list[Floats]:
    """The middle of each strip, without its overruns, as points (span, along, 3)."""
    near, far = near_foot_first(spans, eye).swapaxes(0, 1)[:, :, None]
    up, over, under = (np.linspace(0, 1, count) for count in (LEG, BAR, FLOOR))
    top = (spans.tops - style.thickness / 2)[:, None]
    inward = np.minimum(over, 1 - over) * spans.lengths[:, None].astype(float)
    return [
        np.dstack([near + (far - near) * along[:, None], heights])
        for along, heights in (
            (0 * up, top * up),
            (over, spans.bar_heights(inward, style)),
            (0 * up + 1, top * up[::-1]),
            (under, 0 * top * under),
        )
    ]


def row_points(lines: list[Floats]) -> Floats:
    """The point (span, ROWS, 3) that each row of the input stands for."""
    overrun = ((0, 0), (OVERRUN, OVERRUN), (0, 0))
    whole = np.hstack([*(np.pad(line, overrun, "edge") for line in lines[:-1]), lines[-1]])
    return np.asarray((whole[:, ::2] + whole[:, 1::2]) / 2)


def _maps_as_bytes(view: LakeView) -> list[Bgr]:
    """In fours, which OpenCV samples as quickly as one. Outside them all is zero: no plastic."""
    maps, marks = view.maps, view.maps[plan.MARKS]
    plastic = 1 - maps[Part.BACKGROUND]
    planes = [
        *maps[[Part.BAR_ACROSS, Part.BAR_DOWN, Part.LEG]],
        maps[plan.HEIGHT] * (STEPS_PER_PITCH / 255),
        plastic,
        maps[Part.HEAD] + maps[Part.TAIL],
        *maps[[plan.RIM, plan.CORE]],
        *np.sqrt(marks[[Mark.HOLE, Mark.FOOT, Mark.SHOULDER]]),
        np.sqrt(marks[Mark.HEAD] + marks[Mark.TAIL]),
        plastic * np.exp(maps[plan.HEIGHT_LOG_ERROR].clip(-3, 0)),
        *(plastic * maps[plan.PAINT]),
    ]
    as_bytes = [(255 * plane + 0.5).clip(0, 255).astype(np.uint8) for plane in planes]
    return [np.dstack(as_bytes[at : at + 4]) for at in range(0, MAPS, 4)]


def _sampled(picture: Bgr, places: Floats) -> Bgr:
    values: Bgr = cv2.remap(picture, places, None, cv2.INTER_LINEAR)
    return values
