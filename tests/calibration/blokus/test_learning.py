import json
from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest

from benchmarks.distortions import Picture, bend
from benchmarks.labelled import Marks, labelled_photos, read_and_mark
from blocksight.calibration.blokus.colours import learn_colours
from blocksight.calibration.blokus.lens import learn_lens
from blocksight.calibration.profile import Profile
from blocksight.cli import main
from blocksight.engine.blokus import Position
from blocksight.engine.errors import BlocksightError
from blocksight.vision.lens import Lens
from blocksight.vision.photo import load_photo
from training.blokus import tiles
from training.blokus.camera import Camera, board_outline
from training.blokus.playout import playout, position_after
from training.blokus.scene import Scene, grid_of

CAMERA = Camera.looking_at(20, (640, 560), cell_pixels=23, tilt=15, turn=4)
GAMES = [position_after(playout(Random(seed))) for seed in (1, 2)]
OPENING = position_after(playout(Random(3))[:4])
# BGR of what plays blue, yellow, red and green.
HOME_MADE = [[0.55, 0.15, 0.45], [0.1, 0.5, 0.95], [0.7, 0.5, 0.98], [0.85, 0.75, 0.2]]
FADED = [[0.9, 0.72, 0.62], [0.62, 0.88, 0.92], [0.64, 0.62, 0.9], [0.72, 0.82, 0.58]]


def photograph(position):
    return Scene(2_000_018, harshness=0.4).photograph(grid_of(position.rows()), CAMERA).bgr


@pytest.fixture
def dye(monkeypatch):
    def dye(colours):
        palette = np.array([[1, 1, 1], *colours], np.float32)
        monkeypatch.setattr(tiles, "random_palette", lambda *_: palette)

    return dye


@pytest.mark.parametrize("colours", [HOME_MADE, FADED], ids=["home-made", "faded"])
def test_a_corrected_game_teaches_a_set_for_the_next_one(dye, colours):
    dye(colours)
    profile = learn_colours(
        load_photo(photograph(GAMES[0])), Profile(), position=GAMES[0].turned(1)
    )
    assert read_and_mark(photograph(GAMES[1]), GAMES[1].rows(), profile).exact


def test_the_start_squares_teach_a_home_made_set_from_the_shell(dye, tmp_path, monkeypatch, capsys):
    dye(HOME_MADE)
    monkeypatch.setenv("BLOCKSIGHT_DATA", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("opening.png", photograph(OPENING))
    cv2.imwrite("game.png", photograph(GAMES[1]))
    assert not read_and_mark("game.png", GAMES[1].rows()).exact

    assert (
        main(["calibrate", "colours", "ours", "opening.png", "--order=blue,yellow,red,green"]) == 0
    )
    capsys.readouterr()
    assert main(["read", "game.png", "--json", "--profile", "ours"]) == 0
    assert json.loads(capsys.readouterr().out)["grid"] == GAMES[1].rows()


def test_unnamed_start_squares_get_the_nearest_names():
    profile = learn_colours(load_photo(photograph(OPENING.turned(1))), Profile())
    colours = profile.sets["blokus"].colours
    assert [np.argmax(colours[name]) for name in ("red", "green", "blue")] == [0, 1, 2]


def test_colours_that_look_alike_are_refused(dye):
    dye([HOME_MADE[0], HOME_MADE[0], *HOME_MADE[2:]])
    with pytest.raises(BlocksightError, match="yellow looks like blue"):
        learn_colours(load_photo(photograph(GAMES[0])), Profile(), position=GAMES[0])


def test_an_empty_board_teaches_no_colours():
    with pytest.raises(BlocksightError, match="No pieces"):
        learn_colours(load_photo(photograph(Position.empty())), Profile())


def test_a_barrel_lens_is_learnt_from_the_board_and_undone():
    first, second = (
        bend(Picture(photograph(game), board_outline(20), 20), 1.2, None).bgr for game in GAMES
    )
    lens = learn_lens([load_photo(first)], Profile())
    assert lens.barrel > 0.5
    assert read_and_mark(second, GAMES[1].rows(), Profile(lens=lens)).exact


def test_a_straight_lens_is_left_straight():
    assert abs(learn_lens([load_photo(photograph(GAMES[0]))], Profile()).barrel) < 0.03


def test_a_profile_never_makes_an_ordinary_set_read_worse(dye, monkeypatch):
    dye(FADED)
    profile = learn_colours(load_photo(photograph(GAMES[0])), Profile(), position=GAMES[0])
    profile = replace(profile, lens=Lens(0.9))
    monkeypatch.undo()
    assert read_and_mark(photograph(GAMES[1]), GAMES[1].rows(), profile) == Marks()


def test_colours_from_a_faded_set_spoil_no_real_photo(shared):
    profile = learn_colours(load_photo(shared / "cases" / "faded-opening.jpg"), Profile())
    photos = labelled_photos(shared / "photos")
    assert [p.file.name for p in photos if not read_and_mark(p.file, p.grid, profile).exact] == []
