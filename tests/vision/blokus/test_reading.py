"""The whole way of a photo, on renders."""

import json
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pytest

from benchmarks import distortions
from benchmarks.fouls import FIRST_SEED, is_called
from benchmarks.labelled import labelled_photos, mark_answer
from benchmarks.limits import as_picture
from benchmarks.reasons import EDGES, cut_off
from blocksight import BlocksightError, NoBoardError, read_photo, read_views
from training.blokus.camera import Camera, board_outline, random_camera
from training.blokus.other_grids import OTHER_GRIDS
from training.blokus.playout import playout, position_after
from training.blokus.scene import Scene, grid_of

SAMPLES = {p.file.stem: p for p in labelled_photos(Path(__file__).parents[3] / "sample_images")}
FINISHED = SAMPLES["blokus-finished"]
SCENE = Scene(2_000_018, harshness=0.4)
CAMERA = Camera.looking_at(20, (640, 600), cell_pixels=22, tilt=20, turn=5)


def spoilt(spoil, amount, sample=FINISHED):
    return spoil(as_picture(sample), amount, np.random.default_rng(0)).bgr


def advice(answer):
    return [each.code for each in answer.advice]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_gives_its_true_answer(name):
    answer = read_photo(SAMPLES[name].file).to_dict()
    truth = json.loads(SAMPLES[name].file.with_suffix(".json").read_text())
    for key in ("game", "grid", "uncertain", "legal", "colours", "winners", "finished", "advice"):
        assert answer[key] == truth[key]
    assert np.abs(np.subtract(answer["corners"], truth["corners"])).max() < 14


def test_a_path_its_bytes_and_its_array_read_alike():
    file = FINISHED.file
    answers = [read_photo(each) for each in (str(file), file.read_bytes(), cv2.imread(str(file)))]
    assert [answer.grid for answer in answers] == [FINISHED.grid] * 3
    assert [answer.source for answer in answers] == [str(file), None, None]


def test_duo_is_named_by_its_own_colours():
    answer = read_photo(SAMPLES["duo-finished"].file)
    assert answer.tile_names == {"blue": "purple", "yellow": "orange"}


def test_black_tiles_that_mirror_a_broad_lamp_are_not_the_board():
    rows = SAMPLES["duo-finished"].grid
    camera = Camera.looking_at(14, (520, 480), cell_pixels=22, tilt=30, turn=5)
    for seed in range(5_000_000, 5_000_004):
        scene = Scene(seed, harshness=0.4, purple_share=0, has_sheen=True)
        answer = read_photo(scene.photograph(grid_of(rows), camera).bgr)
        marks = mark_answer(answer, rows)
        assert (marks.wrong <= 2, marks.silent, answer.tile_names["blue"]) == (True, 0, "black")


def test_a_strong_barrel_is_undone_without_a_profile():
    answer = read_photo(spoilt(distortions.bend, 0.9))
    assert (answer.grid, answer.uncertain) == (FINISHED.grid, ())


def test_the_game_asked_for_must_be_the_one_shown():
    with pytest.raises(NoBoardError, match="14 by 14"):
        read_photo(SAMPLES["duo-finished"].file, game="blokus")


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 4))
def test_each_kind_of_foul_is_called_at_its_cells(seed):
    assert is_called(seed)


# No Go board has 20 cells a side, and a bare, pale one would be an empty Blokus board.
@pytest.mark.parametrize(
    ("kind", "size"), sorted({(k, s) for k in OTHER_GRIDS for s in OTHER_GRIDS[k]} - {("go", 20)})
)
def test_other_grids_are_refused(kind, size):
    camera = Camera.looking_at(size, (640, 600), cell_pixels=440 / size, tilt=20, turn=5)
    with pytest.raises(NoBoardError):
        read_photo(Scene(3_000_000 + size).photograph_other(kind, size, camera), game="blokus")


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("kind", "size"), [("go", 14), ("chess", 10)], ids=["gomoku", "draughts"])
def test_games_with_a_board_of_our_size_are_refused(kind, size, seed):
    camera = random_camera(np.random.default_rng([seed, size]), size, cell_pixels=20, tilts=(0, 45))
    scene = Scene(4_000_000 + 50 * seed + size, harshness=0.5)
    with pytest.raises(NoBoardError):
        read_photo(scene.photograph_other(kind, size, camera))


def test_a_small_board_on_gingham_is_read():
    board = cv2.resize(as_picture(FINISHED).bgr, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    bands = np.arange(1100) // 15 % 2
    cloth = (235 - (bands[:900, None] + bands)[..., None] * np.array([85, 85, 15])).astype(np.uint8)
    cloth[300 : 300 + board.shape[0], 400 : 400 + board.shape[1]] = board
    assert mark_answer(read_photo(cloth), FINISHED.grid).exact


@pytest.mark.parametrize("shape", [(1, 1, 3), (3, 5000, 3), (600, 600, 3)])
def test_a_blank_of_any_shape_is_refused(shape):
    with pytest.raises(NoBoardError):
        read_photo(np.full(shape, 128, np.uint8))


@pytest.mark.parametrize("edge", EDGES)
def test_a_cut_off_board_names_the_missing_edge(edge):
    with pytest.raises(NoBoardError, match=f"{edge} edge is outside"):
        read_photo(cut_off(cv2.imread(str(FINISHED.file)), np.array(FINISHED.corners), edge, 0.25))


@pytest.mark.parametrize(("kind", "size"), [("go", 18), ("chess", 8), ("scrabble", 15)])
def test_another_game_gets_no_invented_reason_and_no_corners_make_it_ours(kind, size):
    camera = Camera.looking_at(size, (640, 600), cell_pixels=440 / size, tilt=20, turn=5)
    picture = Scene(3_000_000 + size).photograph_other(kind, size, camera)
    for shown in (picture, picture[:, 200:]):
        with pytest.raises(
            NoBoardError, match="No Blokus, Blokus Duo or Block Ness board was found"
        ):
            read_photo(shown)
    with pytest.raises(NoBoardError, match="corners"):
        read_photo(picture, game="blokus", corners=camera.to_pixels(board_outline(size)))


def test_no_corners_make_a_bare_table_an_empty_board():
    table = np.random.default_rng(0).normal(170, 2, (400, 400, 3)).astype(np.uint8)
    with pytest.raises(NoBoardError, match="corners"):
        read_photo(table, corners=[(50, 50), (350, 50), (350, 350), (50, 350)])


def test_a_classic_board_needs_a_photo_in_colour():
    with pytest.raises(NoBoardError, match="black and white"):
        read_photo(cv2.imread(str(FINISHED.file), cv2.IMREAD_GRAYSCALE))


def test_of_two_boards_one_is_read_and_the_advice_says_which():
    left, right = (
        SCENE.photograph(grid_of(s.grid), CAMERA).bgr for s in (FINISHED, SAMPLES["blokus-midgame"])
    )
    answer = read_photo(np.hstack([left, right]))
    side = "left" if answer.grid == FINISHED.grid else "right"
    assert answer.advice[0].code == "several-boards"
    assert f"the {side} one was read" in answer.advice[0].message
    assert "several-boards" not in advice(read_photo(left))


def test_a_board_is_read_from_a_chair():
    camera = Camera.looking_at(20, (1300, 600), cell_pixels=30, tilt=65, turn=40)
    assert mark_answer(
        read_photo(SCENE.photograph(grid_of(FINISHED.grid), camera).bgr), FINISHED.grid
    ).exact


def test_fourteen_rows_of_a_classic_board_are_not_duo():
    camera = Camera.looking_at(20, (480, 480), cell_pixels=22)
    picture = SCENE.photograph(grid_of(FINISHED.grid), camera).bgr
    with pytest.raises(NoBoardError):
        read_photo(picture[: 20 + 14 * 22, : 20 + 14 * 22])


def test_a_stand_in_is_counted_for_its_colour_and_draws_no_accusation():
    moves = playout(Random(3))
    rows, paper = position_after(moves).rows(), np.zeros((20, 20), bool)
    paper[tuple(np.transpose(moves[9].cells))] = True
    answer = read_photo(SCENE.photograph(grid_of(rows), CAMERA, paper=paper).bgr)
    assert set(moves[9].cells) <= set(answer.uncertain)
    assert (answer.grid, answer.legal, advice(answer)) == (rows, True, ["stand-in"])


def test_what_a_hand_hides_is_flagged_and_a_second_photo_answers_it():
    grid = grid_of(FINISHED.grid)
    reaching = SCENE.photograph(grid, CAMERA, fingertip=(15, 12)).bgr
    alone = read_photo(reaching)
    assert "hand" in advice(alone)
    assert not mark_answer(alone, FINISHED.grid).silent

    from_behind = Camera.looking_at(20, (640, 600), cell_pixels=22, tilt=25, turn=170)
    both = read_views([reaching, SCENE.photograph(grid, from_behind).bgr])
    assert both.grid == FINISHED.grid
    assert len(both.uncertain) <= 2


def test_glare_is_named_and_a_second_photo_answers_it():
    glaring = spoilt(distortions.add_glare, 1)
    alone = read_photo(glaring)
    assert "glare" in advice(alone)
    assert not mark_answer(alone, FINISHED.grid).silent
    both = read_views([glaring, np.rot90(cv2.imread(str(FINISHED.file)))])
    assert (both.grid, both.uncertain) == (FINISHED.grid, ())


@pytest.mark.parametrize("other", ["blokus-midgame", "duo-finished"])
def test_different_positions_are_not_combined(other):
    with pytest.raises(BlocksightError, match="different positions"):
        read_views([FINISHED.file, SAMPLES[other].file])


@pytest.mark.parametrize(
    ("spoil", "amount", "code"),
    [
        (distortions.darken, 0.15, "too-dark"),
        (distortions.blur, 0.22, "blurred"),
        (distortions.shrink, 8, "too-small"),
    ],
)
def test_a_poor_photo_gets_advice(spoil, amount, code):
    assert code in advice(read_photo(spoilt(spoil, amount)))


def test_a_steep_photo_gets_advice():
    camera = Camera.looking_at(20, (1300, 500), cell_pixels=30, tilt=74)
    picture = SCENE.photograph(grid_of(FINISHED.grid), camera).bgr
    assert "too-steep" in advice(read_photo(picture, corners=camera.to_pixels(board_outline(20))))


@pytest.mark.parametrize("name", ["blokus-finished", "duo-finished"])
def test_roughly_marked_corners_are_enough(name):
    sample = SAMPLES[name]
    corners = np.add(sample.corners, [[9, -7], [-8, 6], [7, 9], [-6, -9]]).tolist()
    assert read_photo(sample.file, corners=corners).grid == sample.grid


@pytest.mark.parametrize(
    "corners", [FINISHED.corners[::-1], FINISHED.corners[:3], [[0, 0]] * 4, [["a", 1]] * 4]
)
def test_corners_that_frame_nothing_are_refused(corners):
    with pytest.raises(BlocksightError, match="clockwise"):
        read_photo(FINISHED.file, corners=corners)
