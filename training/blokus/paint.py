"""Painting on float BGR canvases, where 1 is white."""

import cv2
import numpy as np
from numpy.random import Generator

from blocksight.vision.arrays import Floats


def hsv(hue_degrees: float, saturation: float, value: float) -> Floats:
    pixel = np.array([[[hue_degrees % 360, saturation, value]]], np.float32)
    colour: Floats = cv2.cvtColor(pixel, cv2.COLOR_HSV2BGR)[0, 0]
    return colour


def any_colour(rng: Generator) -> Floats:
    return hsv(rng.uniform(0, 360), rng.random() ** 1.5, rng.uniform(0.08, 1))


def log_uniform(rng: Generator, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def clouds(rng: Generator, shape: tuple[int, ...], across: int, down: int | None = None) -> Floats:
    """Smooth noise in about 0 to 1, with so many bumps across and down."""
    knots = rng.random((down or across, across), dtype=np.float32)
    smooth: Floats = cv2.resize(knots, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)
    return smooth


def filled(shape: tuple[int, ...], colour: Floats) -> Floats:
    canvas: Floats = np.tile(np.tile(colour.astype(np.float32), (1, shape[1], 1)), (shape[0], 1, 1))
    return canvas


def shaded(canvas: Floats, gain: Floats) -> Floats:
    """`canvas` times a one-channel `gain`."""
    product: Floats = canvas * cv2.cvtColor(np.asarray(gain, np.float32), cv2.COLOR_GRAY2BGR)
    return product


def over(canvas: Floats, paint: Floats, alpha: Floats) -> Floats:
    """`paint`, a picture or one colour, laid over `canvas`."""
    layer = filled(canvas.shape, paint) if paint.ndim == 1 else paint
    weight = np.asarray(alpha, np.float32)
    blend: Floats = cv2.blendLinear(layer, canvas, weight, 1 - weight)
    return blend


def shifted(layer: Floats, right: float, down: float) -> Floats:
    matrix = np.array([[1, 0, right], [0, 1, down]], np.float32)
    moved: Floats = cv2.warpAffine(layer, matrix, layer.shape[1::-1])
    return moved


def soft(layer: Floats, radius: float) -> Floats:
    side = int(radius) * 2 + 1
    blurred: Floats = cv2.blur(cv2.blur(layer, (side, side)), (side, side))
    return blurred


def smoothstep(values: Floats, start: float, end: float) -> Floats:
    ramp = np.clip((values - np.float32(start)) / np.float32(end - start), 0, 1)
    return np.asarray(ramp * ramp * (3 - 2 * ramp))
