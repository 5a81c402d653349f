import numpy as np
import pytest

from blocksight.vision.lattice import node_grid
from blocksight.vision.lattice_search import find_patches, find_peaks
from blocksight.vision.lens import Lens
from training.blokus.camera import Camera


@pytest.mark.parametrize(("tilt", "turn", "barrel"), [(0, 0, 0), (60, 40, 0), (30, -20, 0.2)])
def test_the_lattice_is_found_among_gaps_and_clutter(tilt, turn, barrel):
    rng = np.random.default_rng(0)
    camera = Camera.looking_at(20, (600, 600), cell_pixels=18, tilt=tilt, turn=turn, barrel=barrel)
    nodes = node_grid(range(20), range(20)).reshape(-1, 2)
    centres = camera.to_pixels(nodes + 0.5)
    seen = centres[rng.random(400) < 0.85]
    points = np.vstack([seen + rng.normal(0, 0.4, seen.shape), rng.uniform(0, 600, (40, 2))])

    patch = next(find_patches(points, np.ones(len(points)), 20))

    found = patch.lattice.to_nodes(centres)
    assert np.abs(found - found[0].round() - nodes).max() < 0.25


def test_scattered_points_make_no_large_lattice():
    points = np.random.default_rng(1).uniform(0, 400, (400, 2))
    assert max((len(p.nodes) for p in find_patches(points, np.ones(400), 20)), default=0) < 150


def test_a_peak_is_placed_between_pixels():
    y, x = np.mgrid[:15, :15]
    heat = np.exp(-((x - 6.3) ** 2 + (y - 8.6) ** 2) / 5).astype(np.float32)
    assert find_peaks(heat, 0.3)[0] == pytest.approx(np.array([[6.3, 8.6]]), abs=0.05)


def test_a_lens_straightens_what_it_bends():
    lens, pixels = Lens(0.4), np.array([[10.0, 20], [320, 240], [600, 100]])
    bent = lens.bend(pixels, (640, 480))
    assert bent[0, 0] > 50
    assert lens.straighten(bent, (640, 480)) == pytest.approx(pixels)
