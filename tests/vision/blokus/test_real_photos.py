import json

import pytest

from benchmarks.labelled import labelled_photos, read_and_mark
from benchmarks.limits import as_picture
from benchmarks.reasons import cut_off
from blocksight import NoBoardError, read_photo


@pytest.fixture(scope="module")
def marks(shared):
    return {p.file.name: read_and_mark(p.file, p.grid) for p in labelled_photos(shared / "photos")}


def test_every_board_is_exact_and_nobody_is_accused(marks):
    assert len(marks) >= 16
    assert {name: each for name, each in marks.items() if not each.exact or each.accused} == {}


def test_every_paper_stand_in_is_flagged(marks):
    # That photo's odd piece was drawn on by software, in a tile's colour, and is read as a tile.
    missed = {name for name, each in marks.items() if each.stand_ins_missed}
    assert missed <= {"webcam.png"}


def test_a_typical_photo_raises_no_doubt_and_none_raises_many(marks):
    flags = sorted(each.flagged for each in marks.values())
    assert flags[len(flags) * 2 // 3] == 0
    assert flags[-1] <= 5


def test_photos_with_no_whole_board_are_refused(shared):
    photos = labelled_photos(shared / "no-board")
    assert len(photos) >= 4
    assert [p.file.name for p in photos if not read_and_mark(p.file, None).refused] == []


@pytest.mark.parametrize(
    ("name", "edge"), [("office-0928.JPG", "right"), ("office-1206.JPG", "bottom")]
)
def test_the_table_does_not_make_up_for_six_rows_that_are_cut_off(shared, name, edge):
    picture = as_picture(next(p for p in labelled_photos(shared / "photos") if p.file.name == name))
    with pytest.raises(NoBoardError, match=f"{edge} edge"):
        read_photo(cut_off(picture.bgr, picture.corners, edge, 0.3))


def test_a_real_board_is_read_from_a_low_corner(shared):
    truth = json.loads((shared / "cases" / "low-corner.json").read_text())["grid"]
    assert read_and_mark(shared / "cases" / "low-corner.jpg", truth).exact


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("cases/bottom-missing.jpg", "bottom edge"),
        ("cases/left-missing.jpg", "left edge"),
        ("faults/shaken.jpg", "blurred"),
        ("faults/black-and-white.jpg", "black and white"),
        ("cases/trigon.jpg", "^No Blokus"),
        ("no-board/chess.jpg", "^No Blokus"),
        ("no-board/go.jpg", "^No Blokus"),
    ],
)
def test_a_refusal_gives_a_true_reason_or_none(shared, name, reason):
    with pytest.raises(NoBoardError, match=reason):
        read_photo(shared / name)


def test_each_paper_piece_in_the_league_is_counted_for_blue(shared):
    answers = [read_photo(file) for file in (shared / "photos").glob("office-*")]
    owners = [
        {each.grid[row][column] for row, column in each.board["stand_ins"]} for each in answers
    ]
    assert sorted(map(sorted, owners)) == [[]] * 3 + [["B"]] * 5
