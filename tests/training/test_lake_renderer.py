import numpy as np

from training.blockness.layout import Hoop, Layout
from training.blockness.render import render
from training.blockness.scene import random_scene


def test_a_seed_gives_one_picture():
    first, again, other = (render(random_scene(seed, long_side=320)).bgr for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_higher_arch_hides_the_lower_where_they_cross():
    hoops = (Hoop(0, ((4, 1), (4, 7)), 3.0), Hoop(1, ((1, 4), (7, 4)), 1.0))
    scene = random_scene(1, Layout(np.ones((9, 9), int), hoops, (), 0.5), tilt_degrees=0)
    picture = render(scene)
    x, y = np.rint(scene.camera.project(np.array([(4, 4, 2.9), (4, 2.5, 0.9)]))).astype(int).T
    assert picture.mesh.pieces[picture.shown[y, x]].tolist() == [0, 1]
