import numpy as np
import pytest

from blocksight.engine.blockness import default_kit
from blocksight.vision.blockness import align, locate
from blocksight.vision.blockness.camera import (
    Camera,
    camera_from_homography,
    lattice_slip,
    transform,
)
from blocksight.vision.blockness.chains import best_links, chain_ends
from blocksight.vision.blockness.levels import find_levels
from blocksight.vision.blockness.palette import name_paints
from blocksight.vision.blockness.plan import Part, plan_for
from blocksight.vision.blockness.shape import Spans, Style, cover
from blocksight.vision.blockness.view import as_points
from training.blockness.scene import random_scene


def span(first, last, top):
    return Spans(as_points([first, last]).astype(int)[None], np.array([top]))


@pytest.mark.parametrize("tilt", [12, 30, 55])
def test_the_camera_is_recovered_from_the_lattice_alone(tilt):
    scene = random_scene(tilt, tilt_degrees=tilt)
    camera, skew = camera_from_homography(scene.camera.homography, *scene.size)
    assert skew < 0.005
    assert np.linalg.norm(camera.eye - scene.camera.eye) < 0.02 * scene.camera.eye[2]


@pytest.mark.parametrize("seed", range(4))
def test_a_few_scattered_holes_give_the_lattice_and_scattered_specks_give_none(seed):
    rng, scene = np.random.default_rng(seed), random_scene(seed, tilt_degrees=54)
    holes = rng.permutation(as_points(default_kit().holes))[:36]
    specks = rng.uniform(holes.min(), holes.max(), (36, 2))
    holes, specks = (transform(scene.camera.homography, each) for each in (holes, specks))
    seen = np.concatenate([holes + rng.normal(0, 0.3, holes.shape), specks[:6]])
    assert len(locate._fit_sparse_lattice(seen, *scene.size)[1]) >= 34
    assert locate._fit_sparse_lattice(specks, *scene.size) is None


@pytest.mark.parametrize("eye", [(30, 9, 20), (-20, 2, 20), (3, -25, 20), (9, 30, 20)])
def test_in_a_plan_legs_lean_up_and_left_from_any_side(eye):
    plan = plan_for(np.array(eye, float), np.array([(0.0, 0), (13, 13)]))
    foot, top = plan.camera.project(np.array([(6.5, 6.5, 0), (6.5, 6.5, 3)]))
    left, up = foot - top
    assert 0 <= left <= up


def test_half_covered_holes_on_one_side_do_not_bend_the_lattice():
    holes = np.mgrid[:9, :9].reshape(2, -1).T * 1.0
    true = transform(np.array([[1.004, 0.002, 0.05], [0, 0.997, -0.03], [2e-4, 0, 1]]), holes)
    measured = true.copy()
    measured[::2][-6:] += (0.2, 0)
    assert abs(transform(lattice_slip(measured, np.ones(len(holes))), holes) - true).max() < 0.005


def test_an_arch_from_overhead_covers_its_length_times_its_width():
    overhead = Camera(np.diag([20.0, 20, 1]), np.array([4, 2, 1e4]))
    drawn = cover(span((2, 2), (2, 6), 2.0), Style(width=0.5), overhead, (200, 100))
    assert len(set(drawn.pixels)) == len(drawn.pixels) == pytest.approx(4.3 * 0.5 * 400, rel=0.12)
    assert np.mean(drawn.parts == Part.BAR_ACROSS) > 0.8
    assert drawn.heights.max() == pytest.approx(2.0, abs=0.06)


@pytest.mark.parametrize(
    ("other", "clashes"),
    [
        (span((0, 3), (4, 3), 3.0), False),  # crosses above
        (span((0, 3), (4, 3), 2.0), True),  # crosses at the same height
        (span((2, 2), (2, 4), 1.0), False),  # wholly covered
        (span((2, 3), (5, 3), 1.0), False),  # one foot underneath
        (span((2, 3), (5, 3), 3.0), True),  # a leg through the bar
        (span((2, 5), (4, 5), 1.0), True),  # two feet in one hole
        (span((3, 1), (3, 5), 2.0), False),  # alongside
    ],
)
def test_only_plastic_through_plastic_is_impossible(other, clashes):
    arch = span((2, 1), (2, 5), 2.0)
    assert arch.clashes(other, 0.2)[0, 0] == other.clashes(arch, 0.2)[0, 0] == clashes


def test_two_arches_side_by_side_are_a_chain_and_not_a_ring():
    arches = (((0, 0), (0, 3)), ((1, 0), (1, 3)))
    assert len(best_links(arches)) == 1
    assert {frozenset(ends) for ends in chain_ends(arches)} == {
        frozenset({(0, 0), (1, 0)}),
        frozenset({(0, 3), (1, 3)}),
    }


def test_a_foot_under_a_head_joins_nothing():
    arches = (((0, 0), (0, 3)), ((0, 4), (3, 4)))
    assert len(best_links(arches)) == 1
    assert best_links(arches, frozenset({(0, 3)})) == ()


def test_uneven_levels_are_found_and_noise_makes_none():
    rng = np.random.default_rng(1)
    tops = np.repeat([0.9, 1.35, 2.6], 8) + rng.normal(0, 0.05, 24)
    levels = find_levels(tops, np.full(24, 0.08), Style(thickness=0.4))
    assert levels == pytest.approx([0.9, 1.35, 2.6], abs=0.06)


def test_no_level_is_found_too_near_another_to_cross_it():
    tops = np.repeat([1.0, 1.35, 2.4], [8, 2, 8])
    errors = np.full(len(tops), 0.08)
    assert len(find_levels(tops, errors, Style(thickness=0.3))) == 3
    assert find_levels(tops, errors, Style(thickness=0.7)) == pytest.approx([1.0, 2.4], abs=0.06)


def test_arches_settle_the_turn_of_a_lake_that_looks_the_same_all_round():
    holes = as_points(default_kit().holes)
    spans = span((3, 3), (3, 6), 1.0) + span((4, 6), (9, 6), 2.0)
    change = np.array([[0, -1, 4], [1, 0, -7], [0, 0, 1.0]])
    back, shared = align.align_views(
        transform(change, holes), align.moved(spans, change), holes, spans
    )
    assert shared == 2
    assert back @ change == pytest.approx(np.eye(3))


def test_two_plastics_never_get_one_name():
    greens = np.array([(60, 160, 60), (50, 190, 120)]) / 255
    assert len(set(name_paints(greens, None))) == 2
    assert name_paints(greens, {"lime": (130, 200, 40), "moss": (50, 150, 70)}) == ["moss", "lime"]


@pytest.mark.parametrize(("rgb", "name"), [((255, 200, 220), "pink"), ((250, 235, 220), "white")])
def test_pink_in_strong_light_is_told_from_white_in_warm_light(rgb, name):
    assert name_paints(np.array([rgb[::-1]]) / 255, None) == [name]


@pytest.mark.parametrize("is_turned", [False, True])
def test_the_colours_tell_which_way_round_a_mirrored_opening_lies(is_turned):
    holes = as_points(np.ndindex(8, 8))
    opening = span((1, 1), (1, 3), 1.0) + span((6, 4), (6, 6), 1.0)
    agree = np.eye(2, dtype=bool) ^ is_turned
    change, shared = align.align_views(holes, opening, holes, opening, agree)
    assert shared == 2
    assert (align.moved(opening, change).feet == opening.feet[:: -1 if is_turned else 1]).all()
