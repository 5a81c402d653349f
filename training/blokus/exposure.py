"""From the light on the table to the picture a camera saves."""

import cv2
import numpy as np
from numpy.random import Generator

from blocksight.vision.arrays import Bgr, Floats
from training.blokus.paint import clouds, over, shaded, smoothstep


def expose(rng: Generator, view: Floats, cell_pixels: float, harshness: float = 1) -> Bgr:
    """Uneven lamps, shadows, a colour cast, blur and noise; `harshness` scales them all."""
    picture = _develop(rng, view * _illumination(rng, view.shape, harshness), harshness)
    picture = _blur(rng, picture, cell_pixels * harshness)
    if rng.random() < 0.3:  # phones sharpen
        soft = cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.8, 2))
        picture = picture + (picture - soft) * np.float32(rng.uniform(0.2, 1))
    grain = rng.standard_normal((view.shape[0] // 2 + 1, view.shape[1] // 2 + 1, 3), np.float32)
    noise = cv2.resize(grain, view.shape[1::-1]) * np.float32(rng.random() ** 3 * 0.06 * harshness)
    exposed: Bgr = cv2.convertScaleAbs(np.maximum(picture + noise, 0), alpha=255)
    return exposed


def _cast(rng: Generator, amount: float) -> Floats:
    warmth = np.array([-1, -0.15, 0.6]) * rng.normal(0.03, 0.13)
    return np.asarray(np.exp(amount * (warmth + rng.normal(0, 0.03, 3))), np.float32)


def _illumination(rng: Generator, shape: tuple[int, ...], harshness: float) -> Floats:
    coarse = 96, 96
    light: Floats = np.tile(_cast(rng, harshness), (*coarse, 1))
    if rng.random() < 0.3:  # a window on one side, a bulb on the other
        light = over(light, _cast(rng, harshness), smoothstep(clouds(rng, coarse, 2), 0.2, 0.8))
    light = shaded(light, 1 + (clouds(rng, coarse, 3) - 0.5) * rng.uniform(0, 0.7) * harshness)
    if rng.random() < 0.35:  # the photographer's shadow
        edge = rng.uniform(0.01, 0.15)
        shadow = smoothstep(clouds(rng, coarse, int(rng.integers(3, 6))), 0.6 - edge, 0.6 + edge)
        dim = _cast(rng, 0.5) * np.float32(1 - rng.uniform(0.15, 0.55) * harshness)
        light = over(light, light * dim, shadow)
    stops = rng.uniform(-1.2, 0.55) if rng.random() < 0.4 else rng.uniform(-0.4, 0.25)
    full: Floats = cv2.resize(light * np.float32(2 ** (stops * harshness)), shape[1::-1])
    return full


def _develop(rng: Generator, light: Floats, harshness: float) -> Floats:
    if rng.random() < 0.25:  # haze on the lens, or a sheen over the whole board
        haze = smoothstep(clouds(rng, light.shape, 3), 0, 1.2) * rng.uniform(0, 0.5) * harshness
        light = over(light, np.full(3, rng.uniform(0.7, 1.2)), haze)
    saturation = 1 + rng.uniform(-0.25, 0.35) * harshness
    mix = saturation * np.eye(3) + (1 - saturation) / 3
    gamma = float(np.exp(rng.normal(0.03, 0.16) * harshness))
    developed: Floats = cv2.pow(np.clip(cv2.transform(light, mix), 1e-4, 1), gamma)
    return developed


def _blur(rng: Generator, picture: Floats, cell_pixels: float) -> Floats:
    if rng.random() < 0.12:  # a shaking hand
        reach = rng.normal(0, 0.08 * cell_pixels, 2).clip(-7, 7).round().astype(int)
        streak = np.zeros((15, 15), np.float32)
        cv2.line(streak, (7 - reach).tolist(), (7 + reach).tolist(), 1)
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    blurred: Floats = cv2.GaussianBlur(
        picture, (0, 0), 0.3 + rng.random() ** 3.5 * 0.13 * cell_pixels
    )
    return blurred
