"""Damaged files give an answer or a BlocksightError. Set FUZZ_ROUNDS for a longer run."""

import json
import os
from random import Random

import pytest

from blocksight.engine.blokus import DUO, Position, playout, position_after
from blocksight.engine.blokus.formats.blksgf_writer import write_blksgf
from blocksight.engine.blokus.record import Record
from blocksight.engine.errors import BlocksightError
from blocksight.games import Options, game_of
from blocksight.games.blokus_records import position_to_blksgf
from blocksight.games.files import parse_positions
from blocksight.report import format_answer

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "400"))
MOVES = tuple(playout(Random(0))[:10])
ROWS = position_after(MOVES).rows()
RECORD = write_blksgf(
    Record(Position.empty(), MOVES, options=Options.parse(sides="blue+red,green"))
)
FILES = {
    "grid": "Title\n" + "\n".join(ROWS),
    "spreadsheet": "\n".join(",".join(row).replace(".", "") for row in ROWS),
    "duo": "\n".join(position_after(playout(Random(0), DUO), DUO).rows()).replace("Y", "W"),
    "record": RECORD,
    "set-up": "(;GM[Blokus Duo]PB[\\]]AB[e10][f9]AW[j5]PL[W](;W[i6,h6];AE[e10])(;BLUE[d9][c9]))",
    "answer": json.dumps({"game": "blokus", "grid": ROWS, "uncertain": [[3, 4]], "sides": "red"}),
}
SCRAPS = [
    *'()[]{};,\\"\n\t ?*!.-#019BWRa=+:é²\u0663\u2028ß',
    "PL[",
    "AE[a20]",
    "1[]",
    "A3[t1]",
    "null",
]
ODD_VALUES = [
    None, True, 0, -1, 20, 1.5, 10**30, float("nan"), float("inf"), "", "*", "blue", "a20",
    "ß" * 20, [], {}, [[]], [None], ["blue"], [["blue"]], [[0, 0]], [[-1, 0]], [[1.0, 2]],
    {"blue": 1}, {"blue": "x"}, {"pink": True}, [{"colours": []}], [{}],
]  # fmt: skip


def use(content):
    """Whether the file was accepted. If so, its answer must print, export and read back."""
    try:
        positions = parse_positions(content)
        answers = [game_of(data).judge(data, Options.from_dict(data)) for data in positions]
    except BlocksightError as error:
        assert error.message and "\n" not in error.message
        return False
    for answer in answers:
        format_answer(answer).encode()
        saved = json.loads(json.dumps(answer.to_dict(), allow_nan=False))
        assert game_of(saved).judge(saved, Options.from_dict(saved)).to_dict() == saved
        game_of(saved).moves(saved, "blue")
        (exported,) = parse_positions(position_to_blksgf(saved).encode())
        assert exported["grid"] == answer.grid
    return True


def damage(text, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        at, other = rng.randrange(len(text) + 1), rng.randrange(len(text) + 1)
        insert = rng.choice(["", rng.choice(SCRAPS), rng.choice(SCRAPS), text[other : other + 12]])
        text = text[:at] + insert + text[at + rng.choice([0, 1, 1, 8]) :]
    return text.encode(rng.choice(["utf-8", "utf-8", "utf-16", "latin-1"]), errors="replace")


@pytest.mark.parametrize("kind", FILES)
def test_damaged_text_is_answered_or_refused(kind):
    rng = Random(kind)
    assert {use(damage(FILES[kind], rng)) for _ in range(ROUNDS)} == {True, False}


def with_odd_value(value, rng):
    if not (isinstance(value, dict | list) and value) or rng.random() < 0.15:
        return rng.choice(ODD_VALUES)
    copy = value.copy()
    key = rng.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    copy[key] = with_odd_value(copy[key], rng)
    return copy


def test_any_value_anywhere_in_a_saved_answer_is_answered_or_refused():
    (data,) = parse_positions(RECORD.replace(";2[", ";3[", 1).encode())
    data |= {
        "corners": [[0, 0]] * 4,
        "stand_ins": [[9, 9]],
        "advice": [{"code": "a", "message": "b"}],
    }
    saved, rng = game_of(data).judge(data, Options.from_dict(data)).to_dict(), Random(0)
    files = (json.dumps(with_odd_value(saved, rng)).encode() for _ in range(3 * ROUNDS))
    assert set(map(use, files)) == {True, False}
