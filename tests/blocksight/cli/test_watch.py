import json
import subprocess
import sys

import cv2
import numpy as np
import pytest

from benchmarks.live_scoring import mark
from blocksight.cli import main
from blocksight.engine.blokus import DUO, Rule
from blocksight.referee import Referee
from tests.engine.blokus.follow.tabletop import OPENING, THIRD_ROUND
from tests.material import taken_on, write_film
from tests.stills import SIDE_BY_SIDE, cells_of, stage, still
from training.blokus.video import rendered_film


def watch(capsys, source, *flags):
    status = main(["watch", str(source), *flags])
    out, err = capsys.readouterr()
    return status, [json.loads(line) for line in out.splitlines()] if flags else out, err


def only_complaint(film):
    """In a process of its own, since FFmpeg takes its log level only once."""
    done = subprocess.run(
        [sys.executable, "-m", "blocksight", "watch", film], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    return done.stderr


def told(events):
    return [(each["event"], each.get("cells")) for each in events]


def test_a_folder_is_followed_in_natural_order_even_if_the_board_is_turned(capsys, tmp_path):
    moves = [*OPENING, *THIRD_ROUND]
    for count in range(len(moves) + 1):
        picture = np.rot90(stage().show(moves[:count]), count >= 6)
        cv2.imwrite(str(tmp_path / f"move{count}.png"), picture)
    (tmp_path / "notes.txt").write_text("not a photo")
    status, events, _ = watch(capsys, tmp_path, "--json")
    assert status == 0
    assert told(events) == [("start", None), *(("move", cells_of(move)) for move in moves)]


def test_a_foul_and_its_take_back_are_told_and_a_bad_photo_is_skipped(capsys, tmp_path):
    photos = [still(*OPENING), still(*OPENING, SIDE_BY_SIDE), b"", still(*OPENING)]
    for number, photo in enumerate(photos):
        (tmp_path / f"{number}.jpg").write_bytes(photo)
    status, events, errors = watch(capsys, tmp_path, "--json")
    assert [each["event"] for each in events] == ["start", "foul", "takeback"]
    assert events[1]["rule"] == "edge-contact"
    assert (status, "2.jpg" in errors) == (2, True)


def test_a_video_is_followed_and_one_bad_frame_changes_nothing(capsys, tmp_path):
    file = tmp_path / "game.avi"
    video = cv2.VideoWriter(str(file), cv2.VideoWriter.fourcc(*"MJPG"), 10, (640, 560))
    scenes = [(OPENING, 8), ([*OPENING, SIDE_BY_SIDE], 1), ([*OPENING, THIRD_ROUND[0]], 8)]
    for pieces, frames in scenes:
        for _ in range(frames):
            video.write(stage().show(pieces))
    video.release()
    status, text, _ = watch(capsys, file)
    assert status == 0
    assert "Blue plays I5" in text
    assert "Foul" not in text


@pytest.mark.parametrize(("frames", "heard"), [(7, ["move"]), (20, ["foul", "takeback", "move"])])
def test_a_foul_is_called_only_once_it_has_lain_long_enough_to_be_meant(frames, heard):
    referee, events = Referee(), []
    scenes = [*[OPENING] * 5, *[[*OPENING, SIDE_BY_SIDE]] * frames, *[MOVES[:9]] * 5]
    for tenths, pieces in enumerate(scenes):
        events += referee.see_frame(stage().show(pieces), tenths / 10)
    assert [event.name for event in events] == ["start", *heard]


@pytest.mark.parametrize("joined_at", [1, 3])
def test_a_board_joined_in_its_first_round_gets_its_moves(capsys, tmp_path, joined_at):
    for count in range(joined_at, 6):
        (tmp_path / f"{count}.jpg").write_bytes(still(*OPENING[:count]))
    moves = [("move", cells_of(move)) for move in OPENING[:5]]
    assert told(watch(capsys, tmp_path, "--json")[1]) == [("start", None), *moves]


@pytest.mark.parametrize(("name", "code"), [("gone.mp4", "not-found"), ("a.txt", "not-a-video")])
def test_a_source_that_cannot_be_played_gets_one_error(capsys, tmp_path, name, code):
    (tmp_path / "a.txt").write_text("hello")
    status, events, _ = watch(capsys, tmp_path / name, "--json")
    assert (status, [each["error"]["code"] for each in events]) == (2, [code])


def test_a_name_that_cannot_be_saved_is_refused_before_the_game(run, tmp_path):
    (tmp_path / "0.jpg").write_bytes(still(*OPENING))
    status, out, errors = run("watch", tmp_path, "--save", tmp_path / "game.sgf")
    assert (status, out, ".blksgf" in errors) == (2, "", True)


@pytest.mark.parametrize("options", [{"turned": True}, {"variant": DUO}], ids=["turned", "duo"])
def test_hands_and_bumps_raise_no_alarm_and_hide_no_foul(options):
    mishaps = Rule.EDGE_CONTACT, Rule.OUT_OF_TURN
    marks = mark("film", rendered_film(6, mishaps, length=10, size=(800, 600), **options))
    assert (marks.slips, marks.is_record_exact) == ([], True)
    assert len(marks.foul_delays) == 2


MOVES = [*OPENING, *THIRD_ROUND]
FOUR_MOVES = [("start", None), *(("move", cells_of(move)) for move in THIRD_ROUND)]


def test_a_folder_goes_by_the_time_taken_and_an_edited_copy_changes_nothing(capsys, tmp_path):
    names = ["IMG_9997", "IMG_9998", "IMG_9999", "IMG_0001", "IMG_0002"]
    for minute, name in enumerate(names):
        photo = taken_on(still(*MOVES[: 8 + minute]), f"2024:05:01 19:0{minute}:00")
        (tmp_path / f"{name}.jpg").write_bytes(photo)
    (tmp_path / "IMG_E9998.jpg").write_bytes((tmp_path / "IMG_9998.jpg").read_bytes())
    assert told(watch(capsys, tmp_path, "--json")[1]) == FOUR_MOVES


@pytest.mark.parametrize("rate", [1, 30])
def test_a_film_with_one_frame_for_each_position_gives_every_move(run, tmp_path, rate):
    film = write_film(tmp_path / "a.avi", [stage().show(MOVES[:n]) for n in range(8, 13)], rate)
    _, out, _ = run("watch", film, "--json", "--save", tmp_path / "game.blksgf")
    assert told(map(json.loads, out.splitlines())) == FOUR_MOVES
    assert run("check", tmp_path / "game.blksgf", "--at", 4)[0] == 0


@pytest.mark.parametrize(
    "misread", [[*OPENING[:-1], THIRD_ROUND[1]], [*OPENING, SIDE_BY_SIDE]], ids=["lost", "foul"]
)
def test_two_bad_frames_running_are_not_taken_for_quick_play(capsys, tmp_path, misread):
    worse = [*misread, THIRD_ROUND[0]]
    scenes = [*[OPENING] * 8, misread, worse, *[OPENING] * 8]
    film = write_film(tmp_path / "a.avi", [stage().show(pieces) for pieces in scenes], 10)
    assert told(watch(capsys, film, "--json")[1]) == [("start", None)]


def test_a_cut_off_film_says_so_and_the_decoder_says_nothing(tmp_path):
    film = write_film(tmp_path / "a.avi", [stage().show(OPENING)] * 50)
    film.write_bytes(film.read_bytes()[: film.stat().st_size // 2])
    assert "cut off at 0:02" in only_complaint(film)


@pytest.mark.parametrize("name", ["counter-rollover", "sparse-frames.mp4"])
def test_the_last_four_moves_that_people_brought(run, shared, name):
    events = [*map(json.loads, run("watch", shared / "cases" / name, "--json")[1].splitlines())]
    assert [each["event"] for each in events if each["event"] != "pass"] == [
        "start",
        *["move"] * 4,
        "end",
    ]
    assert [side["score"] for side in events[-1]["sides"]] == [20, 20]


def test_a_cut_off_mp4(shared):
    assert "cut off at" in only_complaint(shared / "cases" / "cut-off.mp4")
