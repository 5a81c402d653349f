"""From rendered photos of a lake to its monsters."""

import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from benchmarks.blockness_photos import frame_change, moved_arch, moved_hole
from blocksight import BlocksightError, NoBoardError, read_photo, read_views
from blocksight.calibration.blockness.kit import learn_kit
from blocksight.calibration.profile import Profile
from blocksight.engine.blockness import Arch, Position, default_kit
from blocksight.engine.blockness.formats.positions import position_from_dict
from blocksight.vision.blockness.figures import find_figures
from blocksight.vision.blockness.locate import locate_lake
from blocksight.vision.blockness.rebuild import sketch
from blocksight.vision.blockness.view import view_lake
from blocksight.vision.photo import load_photo
from tests.web.material import samples_of
from training.blockness.games import Game, finished_game, stand_apart
from training.blockness.render import render

GAME = finished_game(100, default_kit(), players=2)


def photo_of(game, heading=35, tilt=35):
    return render(game.scene(tilt, heading)).bgr


def as_in(truth, answer):
    """The position that was read, with its holes numbered as in `truth`."""
    read = position_from_dict(answer.to_dict())
    change = frame_change(truth, read)
    heads = {colour: moved_hole(hole, change) for colour, hole in read.heads.items()}
    return {moved_arch(arch, change) for arch in read.arches}, heads


@pytest.mark.parametrize("sample", samples_of("blockness"), ids=lambda sample: sample.path.stem)
def test_a_sample_is_read_exactly_without_naming_the_game(sample):
    answer, truth = read_photo(sample.path), position_from_dict(sample.truth)
    assert as_in(truth, answer) == (set(truth.arches), dict(truth.heads))
    assert (list(answer.winners), answer.legal) == (sample.truth["winners"], True)
    assert not answer.provisional
    json.dumps(answer.to_dict())


def test_two_views_from_different_sides_give_one_answer():
    truth = GAME.as_seen()
    answer = read_views([photo_of(GAME), photo_of(GAME, heading=140)])
    assert as_in(truth, answer)[0] == set(truth.arches)


def test_views_of_different_games_are_not_combined():
    with pytest.raises(BlocksightError, match="same position"):
        read_views([photo_of(GAME), photo_of(finished_game(7, default_kit(), players=3))])


def test_a_gap_in_plain_view_is_not_filled_in():
    """The chain is only a prior: where the water shows, no segment is made up."""
    ends = {*GAME.position.heads.values(), *GAME.position.tails.values()}
    lifted = max((a for a in GAME.position.arches if not ends & {*a.holes}), key=lambda a: a.height)
    left = replace(GAME.position, arches=tuple(a for a in GAME.position.arches if a != lifted))
    broken = replace(GAME, position=left)
    answer = read_views([photo_of(broken), photo_of(broken, heading=140)])
    assert answer.colours[lifted.colour].score == len(left.arches_of(lifted.colour))
    assert "broken-chain" in {violation.rule for violation in answer.violations}


def test_some_joints_are_seen_to_be_bare_and_no_end_is():
    seen = sketch(view_lake(load_photo(photo_of(GAME))))
    for colour in set(seen.arches.colours.tolist()):
        spans = seen.arches.spans[seen.arches.colours == colour]
        found = find_figures(spans, colour, seen.evidence.samples)
        assert found.bare
        assert found.bare.isdisjoint([found.head, found.tail])


def test_two_arches_in_line_at_one_height_are_not_merged_in_plain_view():
    colour = GAME.position.colours[0]
    twins = Arch(colour, ((7, 3), (7, 6)), 2), Arch(colour, ((7, 7), (7, 10)), 2)
    position = Position(twins, {colour: (7, 3)}, {colour: (7, 10)})
    assert read_photo(photo_of(replace(GAME, position=position))).colours[colour].score == 2


def test_an_empty_lake_has_no_winner_and_a_blokus_board_is_no_lake():
    answer = read_photo(photo_of(replace(GAME, position=Position())))
    assert (answer.game, answer.winners) == ("blockness", ())
    with pytest.raises(NoBoardError):
        read_photo(samples_of("blokus")[0].path, game="blockness")


def test_bare_holes_that_run_out_of_the_picture_are_a_lake_only_in_its_middle():
    empty = photo_of(replace(GAME, position=Position()))
    middle, aside = empty[:-300], empty.copy()
    aside[:, 460:] = 128
    aside = aside[:, 220:]
    assert read_photo(middle, game="blockness").provisional
    locate_lake(aside)
    with pytest.raises(NoBoardError):
        read_photo(aside, game="blockness")


def test_two_monsters_of_nearly_one_colour_are_told_apart():
    rgbs = zip(GAME.position.colours, [(190, 35, 30), (215, 70, 30)], strict=True)
    sets = {name: replace(GAME.kit.sets[name], rgb=rgb) for name, rgb in rgbs}
    answer = read_photo(photo_of(replace(GAME, kit=replace(GAME.kit, sets=GAME.kit.sets | sets))))
    counts = sorted(len(GAME.position.arches_of(name)) for name in sets)
    assert sorted(each.score for each in answer.colours.values()) == counts


def test_a_kit_is_learnt_from_photos_and_then_knows_who_can_move():
    kit = GAME.kit

    def shot(position, tilt):
        return "photo", load_photo(photo_of(Game(GAME.seed, kit, position), 40, tilt))

    pieces = (shot(stand_apart(Random(2), kit, colour), 38) for colour in kit.colours)
    learnt, _ = learn_kit("ours", shot(Position(), 10), pieces)
    assert any(
        np.array_equal(np.rot90(_marks(learnt), k) != ".", _marks(kit) != ".") for k in range(4)
    )
    assert {c: sorted(own.pieces) for c, own in learnt.sets.items()} == {
        c: sorted(own.pieces) for c, own in kit.sets.items()
    }
    answer = read_views([photo_of(GAME), photo_of(GAME, heading=140)], profile=Profile(kit=learnt))
    assert answer.to_dict()["kit"] == "ours"
    assert answer.legal


def _marks(kit):
    return np.array([list(row) for row in kit.lake])
