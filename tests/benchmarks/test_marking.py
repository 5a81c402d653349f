"""The benchmarks' yardstick must itself be able to fail a reading."""

from benchmarks.labelled import Marks, mark

TRUTH = ["BB.", "..?", "R.."]


def test_any_turn_is_right_and_a_mirror_image_is_not():
    assert mark(["R.B", "..B", ".Y."], TRUTH, [(2, 1)]) == Marks()
    assert not mark([".BB", "...", "..R"], TRUTH).exact


def test_wrong_cells_are_silent_unless_flagged():
    marks = mark(["BBG", "...", "RG."], TRUTH, [(0, 2), (1, 0)])
    assert marks == Marks(wrong=2, silent=1, flagged=2, stand_ins_missed=1)


def test_scoring_a_photo_with_no_board_is_a_silent_error():
    assert mark(TRUTH, None).silent
