from random import Random

import numpy as np
import pytest

from blocksight.calibration.blockness.kit import survey_lake
from blocksight.calibration.blockness.lake import learn_lake
from blocksight.calibration.blockness.pieces import Measured, assemble_kit, miscounts
from blocksight.engine.blockness import (
    Position,
    Rules,
    default_kit,
    kit_from_dict,
    kit_to_dict,
    legal_moves,
)
from blocksight.engine.blockness.kit import holes_of
from blocksight.vision.photo import load_photo
from training.blockness.games import Game
from training.blockness.kits import random_kit
from training.blockness.render import render


def shades(kit, rng, step=0.22):
    """Each hole's water under a lamp to one side, with noise and a few bright ripples."""
    seen = {}
    for row, column in sorted(kit.holes):
        water = 90 * (1 + step * (int(kit.lake[row][column]) - 2))
        light = (1 + 0.02 * column - 0.01 * row) * rng.gauss(1, 0.015)
        seen[row + 3, column - 2] = (1.6 * water * light, water * light, 0.4 * water * light)
    return seen


def measured(kit, rng):
    return [
        Measured(
            colour, own.rgb, piece.length, kit.top_in_pitches(piece.height) + rng.gauss(0, 0.04)
        )
        for colour, own in kit.sets.items()
        for piece in own.pieces
    ]


@pytest.mark.parametrize("seed", range(12))
def test_a_lake_and_its_zones_are_learnt_under_uneven_light(seed):
    kit = random_kit(Random(seed))
    assert learn_lake(shades(kit, Random(seed))) == (kit.lake, True)


def test_a_glint_and_a_missed_hole_do_not_spoil_the_darkest_water():
    seen = shades(default_kit(), Random(0))
    del seen[9, 4]
    seen[10, 6] = tuple(1.4 * part for part in seen[10, 6])
    assert learn_lake(seen) == (default_kit().lake, True)


def test_water_of_one_shade_puts_every_hole_in_play():
    lake, is_clear = learn_lake(shades(default_kit(), Random(0), step=0))
    assert not is_clear
    assert set("".join(lake)) == {"2", "."}


@pytest.mark.parametrize("seed", range(12))
def test_measured_heights_fall_into_the_sets_levels(seed):
    true = random_kit(Random(seed))
    kit = assemble_kit("ours", true.lake, measured(true, Random(seed)))
    assert {colour: sorted(own.pieces) for colour, own in kit.sets.items()} == {
        colour: sorted(own.pieces) for colour, own in true.sets.items()
    }
    assert kit.calibrated
    assert kit_from_dict(kit_to_dict(kit)) == kit


def test_any_of_several_lowest_segments_may_start():
    lows = [Measured("red", (200, 0, 0), length, top) for length, top in ((2, 1), (4, 1), (3, 2))]
    kit = assemble_kit("ours", default_kit().lake, lows)
    assert {move.arch.length for move in legal_moves(Position(), "red", Rules(kit, 2))} == {2, 4}


def test_a_missing_segment_is_named():
    assert miscounts(measured(default_kit(), Random(0))[1:]) == ["Orange has 9 segments, not 10."]


def test_saving_one_colour_keeps_the_others():
    true = default_kit()
    whole = assemble_kit("ours", true.lake, measured(true, Random(0)))
    again = assemble_kit("ours", true.lake, measured(true, Random(1))[:10], whole)
    assert {c: own.pieces for c, own in again.sets.items()} == {
        c: own.pieces for c, own in whole.sets.items()
    }


def test_three_plain_shades_of_water_are_told_apart(shared):
    lake, warnings = survey_lake(load_photo(shared / "cases" / "lake-empty.jpg"))
    assert (set("".join(lake)) - {"."}, warnings) == ({"2", "3", "4"}, [])


@pytest.mark.parametrize("is_covered", [False, True])
def test_a_map_is_whole_where_holes_are_faint_and_says_so_where_they_are_covered(is_covered):
    photo = render(Game(100, default_kit(), Position()).scene(10, 40)).bgr
    height, width = photo.shape[:2]
    patch = np.s_[height // 2 - 120 : height // 2 + 120, width // 2 - 120 : width // 2 + 120]
    faint = 0.3 * photo[patch] + 0.7 * np.median(photo[patch], axis=(0, 1))
    photo[patch] = (120, 150, 200) if is_covered else faint
    lake, warnings = survey_lake(load_photo(photo))
    assert (holes_of(lake) == default_kit().holes) is not is_covered
    assert any("gaps" in warning for warning in warnings) is is_covered
