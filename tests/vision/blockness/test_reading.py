"""From rendered photos of a lake to its monsters."""

import json
from contextlib import suppress
from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from benchmarks.blockness_photos import frame_change, moved_arch, moved_hole
from benchmarks.physical.blockness_light import LIGHTS, relit
from blocksight import BlocksightError, NoBoardError, read_photo, read_views
from blocksight.calibration.blockness.kit import measure_segments, survey_lake
from blocksight.calibration.blockness.pieces import assemble_kit
from blocksight.calibration.profile import Profile
from blocksight.engine.blockness import Arch, Position, default_kit
from blocksight.engine.blockness.formats.positions import position_from
from blocksight.engine.fields import Field
from blocksight.model.saved import edited
from blocksight.referee import Referee
from blocksight.vision.blockness.locate import is_plainly_a_lake
from blocksight.vision.photo import load_photo
from tests.material import samples_of, write_film
from training.blockness.games import Game, finished_game, stand_apart
from training.blockness.kits import random_game
from training.blockness.playout import position_after
from training.blockness.render import render

GAME = finished_game(100, default_kit(), players=2)


def photo_of(game, heading=35, tilt=35):
    return render(game.scene(tilt, heading)).bgr


def counts_of(answer):
    return {colour: each.score for colour, each in answer.colours.items()}


def as_in(truth, answer):
    """The position that was read, with its holes numbered as in `truth`."""
    read = position_from(Field(answer.to_dict()))
    change = frame_change(truth, read)
    heads = {colour: moved_hole(hole, change) for colour, hole in read.heads.items()}
    return {moved_arch(arch, change) for arch in read.arches}, heads


@pytest.mark.parametrize("sample", samples_of("blockness"), ids=lambda sample: sample.path.stem)
def test_a_sample_is_read_exactly_without_naming_the_game(sample):
    answer, truth = read_photo(sample.path), position_from(Field(sample.truth))
    assert as_in(truth, answer) == (set(truth.arches), dict(truth.heads))
    assert (list(answer.winners), answer.legal) == (sample.truth["winners"], True)
    assert not answer.provisional
    json.dumps(answer.to_dict())


@pytest.mark.parametrize("light", LIGHTS[1:])
def test_any_light_gives_the_names_and_counts_of_daylight(light):
    four = next(each for each in samples_of("blockness") if "four" in each.path.name)
    answer = read_photo(relit(cv2.imread(str(four.path)), light, Random(1)))
    truth = position_from(Field(four.truth))
    assert counts_of(answer) == {colour: len(truth.arches_of(colour)) for colour in truth.colours}


def test_a_small_picture_is_read_and_a_tiny_one_says_that_it_is_too_small():
    photo = photo_of(GAME)
    small, tiny = (
        read_photo(cv2.resize(photo, size, interpolation=cv2.INTER_AREA))
        for size in ((480, 360), (300, 225))
    )
    assert counts_of(small) == {c: len(GAME.position.arches_of(c)) for c in GAME.position.colours}
    assert "too small" not in str(small)
    assert tiny.provisional
    assert "too small" in str(tiny)


def test_two_views_from_different_sides_give_one_answer():
    truth = GAME.position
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
    assert answer.legal is False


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
    assert read_photo(middle).game == "blockness"
    with pytest.raises(NoBoardError):
        read_photo(aside, game="blockness")


def test_holes_round_something_else_are_no_empty_lake():
    photo = photo_of(replace(GAME, position=Position()), tilt=10)
    height, width = photo.shape[:2]
    cv2.circle(photo, (width // 2, height // 2), round(0.27 * min(height, width)), (200,) * 3, -1)
    with pytest.raises(NoBoardError):
        read_photo(photo, game="blockness")


def test_two_monsters_of_nearly_one_colour_are_told_apart():
    rgbs = zip(GAME.position.colours, [(190, 35, 30), (215, 70, 30)], strict=True)
    sets = {name: replace(GAME.kit.sets[name], rgb=rgb) for name, rgb in rgbs}
    answer = read_photo(photo_of(replace(GAME, kit=replace(GAME.kit, sets=GAME.kit.sets | sets))))
    counts = sorted(len(GAME.position.arches_of(name)) for name in sets)
    assert sorted(each.score for each in answer.colours.values()) == counts


def test_a_kit_is_learnt_from_photos_and_then_knows_who_can_move():
    kit = GAME.kit

    def shot(position, tilt):
        return load_photo(photo_of(Game(GAME.seed, kit, position), 40, tilt))

    pieces = (shot(stand_apart(Random(2), kit, colour), 38) for colour in kit.colours)
    segments = [each for photo in pieces for each in measure_segments(photo)]
    learnt = assemble_kit("ours", survey_lake(shot(Position(), 10))[0], segments)
    assert any(
        np.array_equal(np.rot90(_marks(learnt), k) != ".", _marks(kit) != ".") for k in range(4)
    )
    assert {c: sorted(own.pieces) for c, own in learnt.sets.items()} == {
        c: sorted(own.pieces) for c, own in kit.sets.items()
    }
    answer = read_views(
        [photo_of(GAME), photo_of(GAME, heading=140)],
        profile=Profile().with_set("blockness", learnt),
    )
    assert answer.to_dict()["kit"] == "ours"
    assert answer.legal


def test_a_film_is_read_from_its_good_frames(tmp_path):
    frames = [photo_of(GAME, heading) for heading in (20, 80, 140, 200)]
    film = write_film(tmp_path / "lake.avi", [np.zeros_like(frames[0]), *frames], rate=1)
    answer = read_photo(film, final=True)
    assert as_in(GAME.position, answer)[0] == set(GAME.position.arches)
    assert (answer.questions, [each.code for each in answer.advice]) == ((), ["view-left-out"])
    assert "Winner" in str(answer)


def test_a_bowed_lake_is_not_accused():
    photo = photo_of(GAME)
    y, x = np.indices(photo.shape[:2], np.float32)
    sag = 14 * ((2 * x / x.max() - 1) ** 2 - 0.5)
    answer = read_photo(cv2.remap(photo, x, y + sag, cv2.INTER_LINEAR))
    assert (answer.legal, len(answer.board["arches"])) == (True, len(GAME.position.arches))


def test_an_exactly_right_kit_adds_no_foul():
    four = next(each for each in samples_of("blockness") if "four" in each.path.name)
    answer = read_photo(four.path, profile=Profile().with_set("blockness", default_kit()))
    assert (answer.board["kit"], answer.legal) == ("default", True)


def test_a_quick_look_tells_a_lake_from_a_blokus_board():
    assert is_plainly_a_lake(load_photo(photo_of(GAME)))
    assert not any(is_plainly_a_lake(load_photo(each.path)) for each in samples_of("blokus"))


def test_a_game_is_followed_through_a_turn_of_the_box_a_foul_and_a_correction():
    moves, referee = random_game(Random(1), GAME.kit, players=2)[1][:6], Referee("blockness")

    def show(position, heading=40):
        photo = load_photo(photo_of(replace(GAME, position=position), heading))
        return [event.keys.get("rule", event.name) for event in referee.see_photo(photo)]

    told = [show(position_after(moves[:count]), 40 if count < 4 else 130) for count in range(7)]
    assert told == [["start"], *[["move"]] * 6]
    assert [move.colour for move in referee.game.record.moves] == [move.colour for move in moves]
    whole = position_after(moves)
    lifted = replace(whole, arches=tuple(set(whole.arches) - {moves[2].arch}))
    assert (show(lifted), show(whole)) == (["piece-moved"], ["takeback"])

    game = referee.game
    position = game.rules.position_keys(game.record.after_moves(5))
    referee.take_up(edited(game, {"position": position}), None)
    assert show(whole) == []
    assert (show(position_after(moves[:5])), show(whole)) == ([], ["move"])


def test_the_cases_that_were_misread(shared):
    assert read_photo(shared / "cases" / "bowed-lake.jpg").legal is not False
    with pytest.raises(BlocksightError, match="same position"):
        read_views([shared / "lakes" / name for name in ("hump-2004a.jpg", "hump-2007b.jpg")])
    assert read_views(sorted(shared.glob("lakes/hump-2007?.jpg"))).colours["black"].score == 10
    with suppress(NoBoardError):
        assert read_photo(shared / "cases" / "screenshot.png").game == "blokus"


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("amber", {"green": 9, "purple": 8}),
        ("amber-dim", {"black": 9, "green": 8, "orange": 9, "purple": 9}),
        ("half-shadow", {"green": 9, "purple": 8}),
    ],
)
def test_the_lakes_that_were_misread_in_bad_light(shared, name, counts):
    assert counts_of(read_photo(shared / "faults" / f"lake-{name}.jpg")) == counts


def test_a_segment_that_both_photos_hide_is_counted_or_asked_about(shared):
    answer = read_views(sorted(shared.glob("faults/brick-3007?.jpg")))
    assert counts_of(answer)["green"] == 10 or "green" in {q.colour for q in answer.questions}


def test_holes_that_run_on_and_on_are_no_lake(shared):
    with pytest.raises(NoBoardError):
        read_photo(shared / "faults" / "tiled-lake.jpg")


def _marks(kit):
    return np.array([list(row) for row in kit.lake])
