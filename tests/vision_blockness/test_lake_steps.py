"""The steps of a reading, one at a time, on one rendered photo."""

from dataclasses import replace

import numpy as np
import pytest

from blocksight.engine.blockness import default_kit
from blocksight.vision.blockness import plan
from blocksight.vision.blockness.appraisal import appraise
from blocksight.vision.blockness.evidence import sample_view
from blocksight.vision.blockness.fitting import Arches
from blocksight.vision.blockness.inspection import inspect
from blocksight.vision.blockness.locate import is_plainly_a_lake
from blocksight.vision.blockness.plan import Mark
from blocksight.vision.blockness.players import recoloured
from blocksight.vision.blockness.proposals import open_pairs
from blocksight.vision.blockness.rebuild import sketch
from blocksight.vision.blockness.shape import NO_SPANS, Spans
from blocksight.vision.blockness.view import view_lake
from blocksight.vision.photo import load_photo
from tests.web.material import samples_of
from training.blockness.games import finished_game
from training.blockness.inspection_examples import figure_holes
from training.blockness.render import render
from training.blockness.vetting_examples import true_spans

SCENE = finished_game(100, default_kit(), players=2).scene(35, 35)


@pytest.fixture(scope="module")
def seen():
    return sketch(view_lake(load_photo(render(SCENE).bgr)))


@pytest.fixture(scope="module")
def true(seen):
    return true_spans(SCENE, seen.view)


def test_a_quick_look_tells_a_lake_from_a_blokus_board(seen):
    assert is_plainly_a_lake(seen.view.photo)
    assert not any(is_plainly_a_lake(load_photo(each.path)) for each in samples_of("blokus"))


def test_an_arch_gets_back_the_paint_that_it_shows(seen):
    colours = seen.arches.colours.copy()
    colours[0] = 1 - colours[0]
    mended = recoloured(seen.view, seen.paints, Arches(seen.arches.spans, colours), seen.style)
    assert mended.colours.tolist() == seen.arches.colours.tolist()


@pytest.mark.parametrize(("hole_chance", "is_proposed"), [(0.75, True), (0.95, False)])
def test_a_leg_that_looks_a_little_like_a_hole_may_still_be_a_leg(
    seen, true, hole_chance, is_proposed
):
    view, maps = seen.view, seen.view.maps.copy()
    arch = true[[view.mark(Mark.FOOT, true.ends(on_top=False)).min(axis=1).argmax()]]
    x, y = np.rint(view.plan.camera.zoomed(0.5).project(arch.ends(on_top=False))[0, 0]).astype(int)
    for mark, chance in ((Mark.FOOT, 0), (Mark.HOLE, hole_chance)):
        maps[plan.MARKS.start + mark, y - 2 : y + 3, x - 2 : x + 3] = chance
    views = [sample_view(replace(view, maps=maps), seen.paints)]
    assert arch.feet[0].tolist() not in open_pairs(views).feet.tolist()
    assert (arch.feet[0].tolist() in open_pairs(views, leniently=True).feet.tolist()) == is_proposed


def test_inspection_tells_true_arches_from_those_a_hole_too_long(seen, true):
    longer = true.feet.copy()
    longer[:, 1] += np.sign(true.feet[:, 1] - true.feet[:, 0])
    there, not_there = (
        inspect(spans, seen.style, seen.view).log_odds for spans in (true, Spans(longer, true.tops))
    )
    assert np.median(there) > 2
    assert (there > not_there).mean() > 0.9


@pytest.mark.parametrize("mistake", [-0.3, 0.3])
def test_inspection_corrects_a_mistaken_height(seen, true, mistake):
    found = inspect(Spans(true.feet, true.tops + mistake), seen.style, seen.view)
    assert np.median(abs(found.tops - true.tops)) < 0.1


def test_inspection_finds_the_feet_that_carry_figures(seen, true):
    carrying = true.feet[inspect(true, seen.style, seen.view).figures > 0.6]
    assert sorted(carrying.tolist()) == sorted(np.vstack(figure_holes(SCENE, seen.view)).tolist())


def test_appraisal_ranks_true_arches_above_the_same_a_hole_to_one_side(seen, true):
    aside = true.feet + np.sign(true.feet[:, 1] - true.feet[:, 0])[:, None, ::-1]
    there, not_there = (
        appraise(spans, seen.style, seen.evidence).scores
        for spans in (true, Spans(aside, true.tops))
    )
    assert np.median(there) > 0 > np.median(not_there)


def test_an_empty_lake_has_nothing_to_inspect(seen):
    assert inspect(NO_SPANS, seen.style, seen.view).figures.shape == (0, 2)
