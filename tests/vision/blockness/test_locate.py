import numpy as np
import pytest

from blocksight.engine.blockness import default_kit
from blocksight.vision.blockness import locate
from blocksight.vision.blockness.detect.rectify import rectified_view
from blocksight.vision.blockness.locate.camera import (
    camera_from_homography,
    lattice_slip,
    transform,
)
from training.blockness.scene import random_scene


@pytest.mark.parametrize("tilt", [12, 30, 55])
def test_the_camera_is_recovered_from_the_lattice_alone(tilt):
    scene = random_scene(tilt, tilt_degrees=tilt)
    camera, skew = camera_from_homography(scene.camera.homography, *scene.size)
    assert skew < 0.005
    assert np.linalg.norm(camera.eye - scene.camera.eye) < 0.02 * scene.camera.eye[2]


@pytest.mark.parametrize("seed", range(4))
def test_a_few_scattered_holes_give_the_lattice_and_scattered_specks_give_none(seed):
    rng, scene = np.random.default_rng(seed), random_scene(seed, tilt_degrees=54)
    holes = rng.permutation(np.array(sorted(default_kit().holes), float)[:, ::-1])[:36]
    specks = rng.uniform(holes.min(), holes.max(), (36, 2))
    holes, specks = (transform(scene.camera.homography, each) for each in (holes, specks))
    seen = np.concatenate([holes + rng.normal(0, 0.3, holes.shape), specks[:6]])
    assert len(locate._fit_sparse_lattice(seen, *scene.size)[1]) >= 34
    assert locate._fit_sparse_lattice(specks, *scene.size) is None


@pytest.mark.parametrize("eye", [(30, 9, 20), (-20, 2, 20), (3, -25, 20), (9, 30, 20)])
def test_in_the_rectified_view_legs_lean_up_and_left_from_any_side(eye):
    view = rectified_view(np.array(eye, float), np.array([(0.0, 0), (13, 13)]))
    foot, top = view.camera.project(np.array([(6.5, 6.5, 0), (6.5, 6.5, 3)]))
    left, up = foot - top
    assert 0 <= left <= up


def test_half_covered_holes_on_one_side_do_not_bend_the_lattice():
    holes = np.mgrid[:9, :9].reshape(2, -1).T * 1.0
    true = transform(np.array([[1.004, 0.002, 0.05], [0, 0.997, -0.03], [2e-4, 0, 1]]), holes)
    measured = true.copy()
    measured[::2][-6:] += (0.2, 0)
    assert abs(transform(lattice_slip(measured, np.ones(len(holes))), holes) - true).max() < 0.005
