"""Faults added to a crop as it is shown, so that no render is ever seen twice alike."""

import cv2
import numpy as np
from numpy.random import Generator

from blocksight.vision.arrays import Bgr, Floats
from training.blokus.paint import clouds, log_uniform, over, smoothstep

# Of 255. On a brighter board, a veil that hides everything would look like an empty board.
MAX_WHITE_UNDER_VEIL = 205


def with_mishaps(rng: Generator, bgr: Bgr, cell_pixels: float, white: Floats) -> Bgr:
    """Each fault is rare, so that most crops stay as they were rendered."""
    if rng.random() < 0.08:
        bgr = _veiled(rng, bgr, 1 if white.min() < MAX_WHITE_UNDER_VEIL else 0.75)
    chosen = [fault for fault, chance in _FAULTS if rng.random() < chance]
    if chosen:
        picture: Floats = bgr.astype(np.float32)
        for fault in chosen:
            picture = fault(rng, picture, cell_pixels)
        bgr = picture.clip(0, 255).astype(np.uint8)
    if rng.random() < 0.08:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(log_uniform(rng, 10, 60))]
        bgr = cv2.imdecode(cv2.imencode(".jpg", bgr, quality)[1], cv2.IMREAD_COLOR)
    return bgr


def _patch(rng: Generator, picture: Floats, softness: float) -> Floats:
    level = rng.uniform(0.45, 0.8)
    bumps = clouds(rng, picture.shape, int(rng.integers(2, 5)))
    return smoothstep(bumps, level - softness, level + softness)


def _shadow(rng: Generator, picture: Floats, cell_pixels: float) -> Floats:
    light = rng.uniform(0.25, 0.8) * np.exp(rng.normal(0, 0.05, 3))
    dimmed = cv2.transform(picture, np.diag(light))
    return over(picture, dimmed, _patch(rng, picture, log_uniform(rng, 0.01, 0.2)))


def _blinds(rng: Generator, picture: Floats, cell_pixels: float) -> Floats:
    heading, period = rng.uniform(0, np.pi), log_uniform(rng, 1, 12) * cell_pixels
    rows, columns = np.indices(picture.shape[:2], np.float32)
    wave = np.sin((rows * np.cos(heading) + columns * np.sin(heading)) * (2 * np.pi / period) + 1)
    edge = log_uniform(rng, 0.05, 0.8)
    light = rng.uniform(0.3, 0.8) * np.exp(rng.normal(0, 0.05, 3))
    return over(picture, cv2.transform(picture, np.diag(light)), smoothstep(wave, -edge, edge))


def _second_lamp(rng: Generator, picture: Floats, cell_pixels: float) -> Floats:
    tint = np.exp(np.array([-1, -0.1, 0.9]) * rng.normal(0, 0.17))
    return over(picture, cv2.transform(picture, np.diag(tint)), _patch(rng, picture, 0.6))


def _veiled(rng: Generator, bgr: Bgr, thickest: float) -> Bgr:
    """At its thickest it leaves nothing to see, and the net must learn to say so."""
    picture, thickness = bgr.astype(np.float32), np.float32(min(thickest, rng.uniform(0.2, 1.12)))
    patch = _patch(rng, picture, rng.uniform(0.08, 0.4))
    return over(picture, np.full(3, 255.0), patch * thickness).astype(np.uint8)


def _sparkle(rng: Generator, picture: Floats, cell_pixels: float) -> Floats:
    """Scratches and dust that catch the light."""
    specks = rng.random(picture.shape[:2], np.float32) < log_uniform(rng, 0.002, 0.05)
    glints = cv2.GaussianBlur(specks.astype(np.float32), (0, 0), rng.uniform(0.4, 0.9))
    return np.asarray(picture + glints[..., None] * np.float32(rng.uniform(60, 300)))


def _blur(rng: Generator, picture: Floats, cell_pixels: float) -> Floats:
    sigma_x, sigma_y = rng.uniform(0.03, 0.17, 2) * cell_pixels
    blurred: Floats = cv2.GaussianBlur(picture, (0, 0), sigma_x, sigmaY=sigma_y)
    return blurred


def _sharpen(rng: Generator, picture: Floats, cell_pixels: float) -> Floats:
    soft: Floats = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.04, 0.15) * cell_pixels)
    return picture + (picture - soft) * np.float32(rng.uniform(0.4, 1.5))


def _grain(rng: Generator, picture: Floats, cell_pixels: float) -> Floats:
    return picture + rng.standard_normal(picture.shape, np.float32) * log_uniform(rng, 2, 18)


_FAULTS = (
    (_shadow, 0.1),
    (_blinds, 0.08),
    (_second_lamp, 0.15),
    (_sparkle, 0.08),
    (_blur, 0.1),
    (_sharpen, 0.08),
    (_grain, 0.12),
)
