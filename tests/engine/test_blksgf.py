from itertools import permutations
from random import Random

import pytest

from blocksight.engine.blokus import CLASSIC, DUO, Colour, Position, Rule, playout, position_after
from blocksight.engine.blokus.formats.blksgf_reader import read_blksgf
from blocksight.engine.blokus.formats.blksgf_writer import write_blksgf
from blocksight.engine.blokus.formats.sgf import MAX_ITEMS, format_sgf, parse_sgf
from blocksight.engine.blokus.record import Record
from blocksight.engine.errors import BlocksightError
from blocksight.engine.options import Options
from tests.engine.boards import draw, lay

BLUE, YELLOW, RED, GREEN = Colour


def read(text):
    (replay,) = read_blksgf(text)
    return replay


def game(order, corners, variant=CLASSIC, **details):
    starts = {colour: variant.starts[at] for colour, at in zip(order, corners, strict=True)}
    moves = playout(Random(7), variant, order=order, starts=starts)
    return Record(Position.empty(variant), tuple(moves), **details)


def as_pentobi_sees_it(text):
    (root,) = parse_sgf(text)
    nodes = [{name: values for name, values in root.properties.items() if name != "BS"}]
    while root.children:
        (root,) = root.children
        nodes.append(root.properties)
    return read(format_sgf(nodes))


@pytest.mark.parametrize("order", list(permutations(Colour))[::5])
@pytest.mark.parametrize("first_corner", range(4))
def test_a_clockwise_game_is_legal_in_pentobi_and_comes_back_true(order, first_corner):
    record = game(order, [(first_corner + seat) % 4 for seat in range(4)])
    text = write_blksgf(record)
    back, theirs = read(text), as_pentobi_sees_it(text)
    assert (back.record.moves, back.record.order) == (record.moves, order)
    assert back.first_illegal is theirs.first_illegal is None
    assert len(theirs.record.moves) == len(record.moves)


@pytest.mark.parametrize(
    "record",
    [
        game([GREEN, YELLOW], [3, 1]),
        game([RED, BLUE, GREEN], [1, 2, 0]),
        game([YELLOW, BLUE], [1, 3], DUO, names={"blue": "black", "yellow": "white"}),
    ],
)
def test_games_of_fewer_colours_keep_their_moves(record):
    back = read(write_blksgf(record))
    assert (back.record.moves, back.record.names) == (record.moves, record.names)
    assert back.first_illegal is None
    assert set(back.starts) == set(record.in_play)


def test_an_anticlockwise_game_is_written_as_a_set_up():
    record = game(list(Colour), [0, 3, 2, 1])
    text = write_blksgf(record)
    assert "A4[" in text
    assert (read(text).record.setup, read(text).record.moves) == (record.position, ())


def test_a_bare_position_keeps_its_options_and_even_its_fouls():
    options = Options("basic", (("blue",), ("red",)), {"blue": True, "red": False}, stopped=True)
    position = draw("BBBBBB.R").position
    back = read(write_blksgf(Record(position, options=options))).record
    assert (back.position, back.options) == (position, options)


@pytest.mark.parametrize(
    ("sides", "name"),
    [
        ("red+green,blue+yellow", "Blokus Two-Player"),
        ("red,blue,green", "Blokus Three-Player"),
        ("red+blue,green+yellow", "Blokus"),
    ],
)
def test_sides_choose_the_game(sides, name):
    record = game([RED, BLUE, GREEN, YELLOW], range(4), options=Options.parse(sides=sides))
    text = write_blksgf(record)
    assert f"GM[{name}]" in text
    assert read(text).record.options.sides == record.options.sides


def test_names_stay_text():
    players = {"blue": "a]b\\", "yellow": "];1[a1", "red": "<b>Zoë</b>", "green": "=1+1"}
    record = game([RED, BLUE, GREEN, YELLOW], range(4), players=players)
    assert read(write_blksgf(record)).record.players == players


def test_old_property_names_and_any_case_are_read():
    old = read("(;GM[Blokus];BLUE[A20][b20];YELLOW[t20];RED[t1];GREEN[a1])")
    assert old.record.position == lay(blue="a20,b20", yellow="t20", red="t1", green="a1")
    assert old.first_illegal is None


def test_set_up_adds_removes_and_says_who_is_next():
    replay = read("(;GM[Blokus Duo]AB[e10][f9,g9]AW[j5];AE[f9,g9]PL[W];W[i6,h6])")
    assert replay.record.position == lay(DUO, blue="e10", yellow="j5 i6,h6")
    assert replay.first_illegal is None
    assert read("(;GM[Blokus Duo]AB[e10]PL[B];W[j5])").first_illegal.violation.rule == "out-of-turn"
    assert read("(;GM[Blokus Duo]AB[e10];W[j5])").first_illegal is None


@pytest.mark.parametrize(
    ("moves", "number", "rule"),
    [
        (";B[j5]", 1, Rule.NO_START_CORNER),
        (";B[e10];B[f9,g9]", 2, Rule.OUT_OF_TURN),
        (";B[e10];W[]", 2, Rule.ILLEGAL_PASS),
        (";B[e10];W[j5];B[f10,g10];W[a1]", 3, Rule.EDGE_CONTACT),  # the grid alone looks legal
        (";B[e10];W[j5];B[f9]", 3, Rule.DUPLICATE_PIECE),
        (";B[e10];W[e10]", 2, Rule.OVERLAP),
        (";B[e10,g10]", 1, Rule.NOT_A_PIECE),
    ],
)
def test_the_first_illegal_move_is_named(moves, number, rule):
    illegal = read(f"(;GM[Blokus Duo]\n{moves})").first_illegal
    assert (illegal.number, illegal.violation.rule) == (number, rule)
    assert illegal.violation.message.startswith(f"Move {number} (line 2)")


def test_the_main_line_is_scored_and_variations_are_checked():
    replay = read("(;GM[Blokus Duo]C[a (note\\] ;here];B[e10](;W[j5])(;W[j5,j6])(;W[a1]))")
    assert replay.record.position == lay(DUO, blue="e10", yellow="j5")
    assert "Move 2 of a variation" in replay.first_illegal.violation.message


def test_deep_variations_do_not_overflow_the_stack():
    depth = 5000
    assert read("(;GM[Blokus]" + "(;" * depth + "1[a20]" + ")" * (depth + 1)).record.moves


@pytest.mark.parametrize(
    ("text", "code", "says"),
    [
        ("(;GM[Blokus];1[a20]", "bad-record", "cut off"),
        ("(;GM[Blokus];1[a2", "bad-record", "cut off"),
        ("(;GM[Blokus]);1[a20])", "bad-record", "goes on"),
        ("(;GM[Blokus]\n\n;1[u1])", "bad-record", "Line 3: 'u1'"),
        ("(;GM[Blokus];B[a20])", "bad-record", "not B"),
        ("(;GM[Blokus Duo];3[e10])", "bad-record", "not 3"),
        ("(;GM[Blokus]A1[a1]A2[a1])", "bad-record", "lies on another"),
        ("(;GM[Blokus Trigon])", "unknown-game", "Trigon"),
        ("(;GM[Blokus]BS[version=2])", "newer-format", "Update"),
        ("(;GM[Blokus]" + ";" * MAX_ITEMS + ")", "too-large", "nodes"),
        ("(;GM[Blokus]AE" + "[a1]" * MAX_ITEMS + ")", "too-large", "values"),
    ],
    ids=range(11),
)
def test_a_damaged_record_is_refused_with_the_cause(text, code, says):
    with pytest.raises(BlocksightError, match=says) as refusal:
        read_blksgf(text)
    assert refusal.value.code == code


def test_version_1_notes_keep_their_meaning():
    notes = "BS[version=1][turn=1][colours=red,blue,green,yellow][order=red,green][later=x]"
    record = read(f"(;GM[Blokus]{notes};1[a20];3[t1])").record
    assert position_after(record.moves) == lay(red="t20", green="a1")


@pytest.mark.parametrize("book", ["classic_2", "classic_3", "duo"])
def test_pentobis_opening_books_are_legal_in_every_variation(shared, book):
    replay = read((shared / "pentobi" / f"book_{book}.blksgf").read_text())
    assert replay.record.moves
    assert replay.first_illegal is None
