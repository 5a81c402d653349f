"""What merely lies on the board accuses nobody."""

import json
from pathlib import Path

import numpy as np
import pytest

from benchmarks.labelled import labelled_photos, mark_answer
from benchmarks.messy import KINDS, base_of, case_of, outcomes
from blocksight import read_photo
from blocksight.engine.blokus import CLASSIC
from blocksight.vision.blokus.nets import STAND_IN
from blocksight.vision.blokus.stand_ins import with_whole_stand_ins
from tests.engine.blokus.boards import draw
from training.blokus.scene import grid_of


@pytest.fixture(scope="module")
def base():
    samples = labelled_photos(Path(__file__).parents[3] / "sample_images")
    return base_of(next(each for each in samples if each.file.stem == "blokus-midgame"))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("kind", KINDS)
def test_a_thing_on_the_board_is_named_and_what_it_hides_is_flagged(base, kind, seed):
    assert [*outcomes(case_of(base, kind, seed))] == ["named"]


def paper_found(picture):
    """The pixels are sure of paper on `?`, and give 1 to 50 on it in all other empty cells."""
    record = draw(picture)
    kinds = grid_of(record.position.rows())
    chances = np.eye(7)[kinds] + 1e-9
    chances[:3, :5, STAND_IN] += 0.02 * (kinds[:3, :5] == 0)
    for row, line in enumerate(picture.split()):
        chances[row, [at for at, mark in enumerate(line) if mark == "?"], STAND_IN] = 1000
    chances /= chances.sum(-1, keepdims=True)
    return np.argwhere(with_whole_stand_ins(chances, CLASSIC)[..., STAND_IN] > 0.5).tolist()


def test_paper_that_is_partly_seen_takes_the_shape_of_a_piece_that_is_left():
    # Blue has played its two squares, and its far piece hangs on a third cell of paper.
    assert paper_found("BB...... ..??.... .....B..") == [[1, 2], [1, 3], [1, 4]]
    assert paper_found("B....... .??..... ........") == [[1, 1], [1, 2]]


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("pointing-hand.jpg", ["hand"]),
        ("loose-piece-on-top.jpg", ["loose-piece"]),
        ("loose-piece-askew.jpg", ["loose-piece"]),
        ("blinds-duo.jpg", []),
    ],
)
def test_a_real_board_with_something_over_it(shared, name, advice):
    cases = json.loads((shared / "faults" / "cases.json").read_text())
    right = next(case["right"] for case in cases if case["file"] == name)
    answer = read_photo(shared / "faults" / name)
    marks = mark_answer(answer, right["grid"])
    assert (marks.accused, marks.silent, answer.board["stand_ins"]) == (False, 0, [])
    assert [each.code for each in answer.advice] == advice
    assert answer.provisional == bool(advice)
    assert marks.exact or advice == ["hand"]  # a spare piece lets the tiles show round it
