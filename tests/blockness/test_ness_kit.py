from random import Random

import pytest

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
from training.blockness.kits import random_kit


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
