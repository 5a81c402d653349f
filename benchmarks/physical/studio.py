"""What both games' scenes share: starting Mitsuba, meshes, lamps, the camera and its sensor."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
Node = dict[str, Any]

# Older LLVM versions abort the process while compiling Mitsuba's kernels.
LLVM_LIBRARY = "libLLVM.so.19*"
DISPLAY_GAMMA = 2.2
BOUNCES = 4


@cache
def mitsuba() -> Any:
    """The module, on its vectorised backend where LLVM 19 is installed (three times as fast)."""
    found = next(Path("/usr/lib").glob(f"*/{LLVM_LIBRARY}"), None)
    if found:
        os.environ.setdefault("DRJIT_LIBLLVM_PATH", str(found))
    import mitsuba as module

    module.set_variant("llvm_ad_rgb" if found else "scalar_rgb")
    return module


def linear(srgb: Any) -> Points:
    """Reflectance from 8-bit sRGB values."""
    return np.asarray((np.asarray(srgb, np.float64) / 255) ** DISPLAY_GAMMA)


def plastic(srgb: Any, roughness: float) -> Node:
    """A glossy coat over one colour, or over a picture (height x width x RGB)."""
    colour = linear(srgb)
    paint = (
        {"type": "rgb", "value": colour.tolist()}
        if colour.ndim == 1
        else {"type": "bitmap", "bitmap": mitsuba().Bitmap(colour.astype(np.float32)), "raw": True}
    )
    coat = {"type": "roughplastic", "alpha": roughness, "diffuse_reflectance": paint}
    return {"type": "twosided", "coat": {**coat, "nonlinear": False}}


def mesh(
    vertices: Points, faces: Any, bsdf: Node, *, uv: Points | None = None, smooth: bool = False
) -> Any:
    mi = mitsuba()
    properties = mi.Properties()
    properties["bsdf"] = mi.load_dict(bsdf)
    shape = mi.Mesh(
        "mesh",
        len(vertices),
        len(faces),
        props=properties,
        has_vertex_normals=smooth,
        has_vertex_texcoords=uv is not None,
    )
    buffers = mi.traverse(shape)
    buffers["vertex_positions"] = np.asarray(vertices, np.float32).ravel()
    buffers["faces"] = np.asarray(faces, np.uint32).ravel()
    if uv is not None:
        buffers["vertex_texcoords"] = np.asarray(uv, np.float32).ravel()
    buffers.update()
    return shape


def room_light(rng: Random, centre: Sequence[float], board_width: float) -> dict[str, Node]:
    """Light from all round, and one warm or cool lamp that casts shadows and glints."""
    warmth = rng.uniform(-0.12, 0.25)
    tint = np.array([1 + warmth, 1, 1 - warmth])
    distance, size = board_width * rng.uniform(4, 7), board_width * rng.uniform(0.2, 0.9)
    place = np.add(centre, distance * _direction(rng.uniform(10, 55), rng.uniform(0, 360)))
    radiance = rng.uniform(1.0, 3.0) * (distance / (2 * size)) ** 2 * tint
    pose = mitsuba().ScalarTransform4f().look_at(place.tolist(), list(centre), [0, 0, 1])
    return {
        "room": {"type": "constant", "radiance": {"type": "rgb", "value": rng.uniform(0.25, 0.6)}},
        "lamp": {
            "type": "rectangle",
            "to_world": pose.scale(size),
            "emitter": {"type": "area", "radiance": {"type": "rgb", "value": radiance.tolist()}},
        },
    }


@dataclass(frozen=True)
class Camera:
    """A pinhole in a right-handed world with z up. Angles are in degrees; tilt 0 is overhead."""

    target: tuple[float, float, float]
    distance: float
    tilt: float
    azimuth: float
    field_of_view: float  # across the width
    size: tuple[int, int]  # width, height

    @property
    def origin(self) -> Points:
        return np.asarray(self.distance * _direction(self.tilt, self.azimuth) + self.target)

    @property
    def up(self) -> Points:
        return _direction(self.tilt - 90, self.azimuth)

    def project(self, points: Points) -> Points:
        """World points (n x 3) to pixels (n x 2), with pixel centres at whole numbers."""
        forward = -_direction(self.tilt, self.azimuth)
        axes = np.stack([np.cross(forward, self.up), -self.up, forward])
        seen = (points - self.origin) @ axes.T
        focal = self.size[0] / 2 / math.tan(math.radians(self.field_of_view / 2))
        return np.asarray(focal * seen[:, :2] / seen[:, 2:] + (np.array(self.size) - 1) / 2)

    def framing(self, points: Points, fill: float) -> "Camera":
        """The same view, moved back until `points` keep to the middle `fill` of the picture."""
        camera, half = self, np.array(self.size) / 2
        while (np.abs(camera.project(points) - half) > fill * half).any():
            camera = Camera(**{**vars(camera), "distance": camera.distance * 1.02})
        return camera


def load_scene(nodes: Mapping[str, Any]) -> Any:
    integrator = {"type": "path", "max_depth": BOUNCES}
    return mitsuba().load_dict({"type": "scene", "integrator": integrator, **nodes})


def photograph(scene: Any, camera: Camera, samples: int = 9) -> NDArray[np.uint8]:
    """A BGR picture, exposed and denoised roughly as a phone would. `samples` is a square."""
    mi = mitsuba()
    width, height = camera.size
    sensor = {
        "type": "perspective",
        "fov": camera.field_of_view,
        "to_world": mi.ScalarTransform4f().look_at(
            camera.origin.tolist(), list(camera.target), camera.up.tolist()
        ),
        "film": {"type": "hdrfilm", "width": width, "height": height, "rfilter": {"type": "box"}},
        "sampler": {"type": "multijitter", "sample_count": samples},
    }
    light = np.array(mi.render(scene, sensor=mi.load_dict(sensor)))[..., ::-1]
    exposure = min(0.2 / light.mean(), 1.0 / np.percentile(light.max(axis=2), 97))
    picture = (255 * np.clip(light * exposure, 0, 1) ** (1 / DISPLAY_GAMMA)).astype(np.uint8)
    return np.asarray(cv2.bilateralFilter(np.ascontiguousarray(picture), 5, 30, 1.5))


def _direction(tilt: float, azimuth: float) -> Points:
    down, around = math.radians(tilt), math.radians(azimuth)
    flat = math.sin(down)
    return np.array([flat * math.cos(around), flat * math.sin(around), math.cos(down)])
