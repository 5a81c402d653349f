"""A render as a good phone would take it: sharp, with soft shade where pieces are close."""

from dataclasses import replace

import cv2
import numpy as np

from blocksight.vision.arrays import Bgr
from training.blockness.render import render
from training.blockness.scene import Scene
from training.blockness.surfaces import clouds

DRAWN_SIDE, SIDE = 1600, 1000


def sharp_picture(scene: Scene, rng: np.random.Generator) -> tuple[Scene, Bgr]:
    """The scene with the picture's camera, and the picture. It is drawn larger and shrunk."""
    picture, scene = render(_resized(scene, DRAWN_SIDE)), _resized(scene, SIDE)
    bgr = cv2.resize(picture.bgr, scene.size, interpolation=cv2.INTER_AREA).astype(np.float32)
    heights = np.append(picture.mesh.quads[:, :, 2].mean(axis=1), 0).astype(np.float32)
    seen = cv2.resize(heights[picture.shown], scene.size, interpolation=cv2.INTER_AREA)
    # What lies just behind something nearer gets less of the room's light.
    shut_in = sum(
        (cv2.blur(seen, (reach, reach)) - seen).clip(0, 0.6) for reach in (9, 31)
    ) * rng.uniform(0, 0.45)
    bgr *= np.exp(-shut_in)[..., None]
    bgr += rng.uniform(0, 0.8) * (bgr - cv2.blur(bgr, (3, 3)))
    blotches = clouds(rng, scene.size, int(rng.integers(400, 900)))
    bgr *= 1 + (rng.exponential(0.025) * blotches)[..., None]
    return scene, bgr.clip(0, 255).astype(np.uint8)


def _resized(scene: Scene, long_side: int) -> Scene:
    camera = scene.camera.zoomed(long_side / scene.size[0])
    return replace(scene, camera=camera, size=(long_side, long_side * 3 // 4))
