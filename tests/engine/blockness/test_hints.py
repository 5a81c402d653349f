from dataclasses import replace
from random import Random

import pytest

import blocksight
from benchmarks.hints import LAKE_RULES, at_level, lake_lead
from blocksight.engine.blockness import Rules, hints, legal_moves
from blocksight.engine.blockness.assumed_kit import assumed_kit, lake_around
from blocksight.engine.blockness.playout import play_out
from blocksight.engine.levels import LEVELS
from training.blockness.kits import random_kit
from training.blockness.playout import position_after


@pytest.mark.parametrize("level", LEVELS)
def test_each_level_gives_a_legal_move_and_the_same_again(level, monkeypatch):
    monkeypatch.setattr(hints, "PLAYOUT_MOVES", 200)
    position = position_after(play_out(LAKE_RULES, ["orange", "green"], Random(0))[:6])
    first, again = (hints.hint(position, "orange", LAKE_RULES, level=level) for _ in range(2))
    assert first == again
    assert first.move in legal_moves(position, "orange", LAKE_RULES)


def test_a_higher_level_ends_ahead():
    players = [at_level(1, []), at_level(4, [])]
    assert sum(lake_lead("", players, Random(seed)) for seed in range(2)) < 0


def test_without_a_kit_a_hint_stays_in_the_true_zone():
    offered = []
    for seed in range(100, 124):
        kit, players = random_kit(rng := Random(seed)), 2 + seed % 2
        true = Rules(kit, players)
        moves = play_out(true, kit.colours[:players], rng)
        for count in range(players, len(moves), 4):
            position = position_after(moves[:count])
            guess = replace(kit, lake=assumed_kit(position, lake_around(kit.holes)).lake)
            found = hints.hint(position, moves[count].colour, Rules(guess, players), level=1)
            assert not found or {*found.move.arch.holes} <= true.lake
            offered.append(bool(found))
    assert sum(offered) > 0.8 * len(offered)


def test_green_is_not_sent_out_of_the_dark_water_of_a_rendered_game(shared):
    answer = blocksight.read_photo(shared / "lakes" / "pale-tray-2010a.jpg")
    # The two paler shades are the two outer rings of the 13 rows and columns.
    assert all(
        2 <= at <= 10 for move in answer.moves("green") for hole in move.cells for at in hole
    )
