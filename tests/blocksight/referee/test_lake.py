"""Following Block Ness through the real reader."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest

from blocksight.engine.blockness import default_kit
from blocksight.model.saved import edited, position_keys
from blocksight.referee import Referee
from blocksight.vision.photo import load_photo
from training.blockness.games import Game
from training.blockness.kits import random_game
from training.blockness.playout import position_after
from training.blockness.render import render

MOVES = random_game(Random(1), default_kit(), players=2)[1]


@cache
def photo(count):
    scene = Game(100, default_kit(), position_after(MOVES[:count])).scene(35, 35)
    return load_photo(render(scene).bgr)


def heard(referee, count):
    return [event.name for event in referee.see_photo(photo(count))]


@pytest.fixture(scope="module")
def played():
    """Four moves of a game that was joined at its second."""
    referee = Referee("blockness")
    told = [name for count in (2, 3, 4) for name in heard(referee, count)]
    assert told == ["start", *["move"] * 4]
    assert [move.colour for move in referee.game.record.moves] == [m.colour for m in MOVES[:4]]
    return referee.game


@pytest.mark.parametrize("is_seen_between", [False, True])
def test_a_segment_whose_height_was_corrected_is_recognised_when_it_goes(played, is_seen_between):
    position, last = position_keys(played), played.record.moves[-1].arch
    higher = replace(last, height=last.height + 1)
    for arch in position["arches"]:
        arch["height"] += [*map(tuple, arch["holes"])] == [*last.holes]
    referee = Referee("blockness")
    referee.take_up(edited(played, {"position": position}))
    if is_seen_between:
        assert (heard(referee, 4), referee.game.record.moves[-1].arch) == ([], higher)
    assert heard(referee, 3) == ["takeback"]
