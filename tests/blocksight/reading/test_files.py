"""Damaged files give an answer or a BlocksightError. Set FUZZ_ROUNDS for a longer run."""

import json
import os
import re
from random import Random

import pytest

from blocksight import load
from blocksight.engine.blokus import DUO, Position
from blocksight.engine.blokus.record import Record
from blocksight.engine.errors import BlocksightError
from blocksight.engine.options import Options
from blocksight.export.formats import content_of
from blocksight.games import game_named
from blocksight.model.game import Game
from blocksight.reading.loading import load_all
from training.blokus.playout import playout, position_after

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "250"))
MOVES = tuple(playout(Random(0))[:10])
ROWS = position_after(MOVES).rows()
SIDES = Options(sides=(("blue", "red"), ("green",)))
RECORD = content_of(
    Game(game_named("blokus"), Record(Position.empty()).with_moves(MOVES), SIDES), "blksgf"
).decode()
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
        answers = list(load_all(content))
    except BlocksightError as error:
        assert error.message and "\n" not in error.message
        return False
    for answer in answers:
        str(answer).encode()
        answer.moves("blue")
        saved = json.dumps(answer.to_dict(), allow_nan=False)
        assert load(saved.encode()).grid == answer.grid
        for extension in ("json", "blksgf"):
            again = load(content_of(answer.played, extension))
            assert (again.grid, again.legal, again.sides) == (
                answer.grid,
                answer.legal,
                answer.sides,
            )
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


@pytest.mark.parametrize("whole", [False, True], ids=["answer", "export"])
def test_any_value_anywhere_in_a_saved_game_is_answered_or_refused(whole):
    saved, rng = (
        json.loads(content_of(load(RECORD.replace(";2[", ";3[", 1).encode()).played, "json")),
        Random(0),
    )
    saved |= {
        "corners": [[0, 0]] * 4,
        "stand_ins": [[9, 9]],
        "advice": [{"code": "a", "message": "b"}],
    }
    saved = saved["saved"] if whole else saved | {"saved": None}
    spoilt = (with_odd_value(saved, rng) for _ in range(3 * ROUNDS))
    files = (json.dumps({"saved": each} if whole else each).encode() for each in spoilt)
    assert set(map(use, files)) == {True, False}


@pytest.mark.parametrize(
    ("charset", "name"), [("GB2312", "李明"), ("ISO-8859-2", "Łoś"), ("UTF-8", "Zoë")]
)
def test_a_record_names_its_own_charset(charset, name):
    record = f"(;GM[Blokus Duo]CA[{charset}]PB[{name}];B[e10])".encode(charset)
    assert load(record).played.players == {"blue": name}


def test_a_records_date_and_title_go_both_ways():
    game = load(b"(;GM[Blokus Duo]GN[The final]DT[2024-05-01];B[e10])").played
    assert (game.title, game.played_at[:7]) == ("The final", "2024-05")
    assert b"GN[The final]" in (written := content_of(game, "blksgf"))
    assert b"DT[2024-05-01]" in written


def test_the_records_that_people_brought(shared):
    cases = shared / "cases"
    names = load(cases / "gb2312.blksgf").played.players.values()
    in_the_file = re.findall(r"P[BW1-4]\[(.*?)]", (cases / "gb2312.blksgf").read_text("gb2312"))
    assert [*names] == in_the_file != []
    assert [each.code for each in load(cases / "leftover-tail.blksgf").advice] == ["leftover-tail"]
    assert load(cases / "dated.blksgf").played.title
    assert load(cases / "lake-record.json").played.move_count > 0
