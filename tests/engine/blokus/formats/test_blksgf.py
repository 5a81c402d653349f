from itertools import permutations
from random import Random

import pytest

from blocksight.engine.blokus import CLASSIC, DUO, Colour, Position, Rule
from blocksight.engine.blokus.formats.blksgf_games import GameFile
from blocksight.engine.blokus.formats.blksgf_reader import read_blksgf
from blocksight.engine.blokus.formats.blksgf_writer import write_blksgf
from blocksight.engine.blokus.formats.sgf import MAX_ITEMS, format_sgf, parse_sgf
from blocksight.engine.blokus.record import Record
from blocksight.engine.errors import BlocksightError
from blocksight.engine.options import Options, parse_sides
from tests.engine.blokus.boards import draw, lay
from training.blokus.playout import playout

BLUE, YELLOW, RED, GREEN = Colour


def read(text):
    (file,) = read_blksgf(text)
    return file


def game(order, corners, variant=CLASSIC, names=None, **details):
    starts = {colour: variant.starts[at] for colour, at in zip(order, corners, strict=True)}
    moves = playout(Random(7), variant, order=order, starts=starts)
    return GameFile(Record(Position.empty(variant), names=names or {}).with_moves(moves), **details)


def moves_of(file):
    return file.record.as_played()[1]


def as_pentobi_sees_it(text):
    (root,), _ = parse_sgf(text)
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
    assert (moves_of(back), back.record.order) == (moves_of(record), order)
    assert back.record.cited is theirs.record.cited is None
    assert len(moves_of(theirs)) == len(moves_of(record))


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
    assert (moves_of(back), back.record.names) == (moves_of(record), record.record.names)
    assert back.record.cited is None
    assert set(back.record.starts) == set(record.record.position.colours_on_board)


def test_an_anticlockwise_game_is_written_as_a_set_up():
    record = game(list(Colour), [0, 3, 2, 1])
    text = write_blksgf(record)
    assert "A4[" in text
    theirs = as_pentobi_sees_it(text)
    assert (theirs.record.start, moves_of(theirs)) == (record.record.position, [])
    assert moves_of(read(text)) == moves_of(record)


def test_a_bare_position_keeps_its_options_and_even_its_fouls():
    options = Options("basic", (("blue",), ("red",)), stopped=True)
    said = {"blue": True, "red": False}
    position = draw("BBBBBB.R").position
    back = read(write_blksgf(GameFile(Record(position), options, single_last=said)))
    assert (back.record.position, back.options, back.single_last) == (position, options, said)


@pytest.mark.parametrize(
    ("sides", "name"),
    [
        ("red+green,blue+yellow", "Blokus Two-Player"),
        ("red,blue,green", "Blokus Three-Player"),
        ("red+blue,green+yellow", "Blokus"),
    ],
)
def test_sides_choose_the_game(sides, name):
    record = game([RED, BLUE, GREEN, YELLOW], range(4), options=Options(sides=parse_sides(sides)))
    text = write_blksgf(record)
    assert f"GM[{name}]" in text
    assert read(text).options.sides == record.options.sides


def test_names_stay_text():
    players = {"blue": "a]b\\", "yellow": "];1[a1", "red": "<b>Zoë</b>", "green": "=1+1"}
    record = game([RED, BLUE, GREEN, YELLOW], range(4), players=players)
    assert read(write_blksgf(record)).players == players


def test_old_property_names_and_any_case_are_read():
    old = read("(;GM[Blokus];BLUE[A20][b20];YELLOW[t20];RED[t1];GREEN[a1])")
    assert old.record.position == lay(blue="a20,b20", yellow="t20", red="t1", green="a1")
    assert old.record.cited is None


def test_set_up_adds_removes_and_says_who_is_next():
    replay = read("(;GM[Blokus Duo]AB[e10][f9,g9]AW[j5];AE[f9,g9]PL[W];W[i6,h6])")
    assert replay.record.position == lay(DUO, blue="e10", yellow="j5 i6,h6")
    assert replay.record.cited is None
    assert read("(;GM[Blokus Duo]AB[e10]PL[B];W[j5])").record.cited.violation.rule == "out-of-turn"
    assert read("(;GM[Blokus Duo]AB[e10];W[j5])").record.cited is None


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
    illegal = read(f"(;GM[Blokus Duo]\n{moves})").record.cited
    assert (illegal.number, illegal.violation.rule) == (number, rule)
    assert illegal.violation.message.startswith(f"Move {number} (line 2)")


def test_someone_who_plays_alone_is_not_out_of_turn():
    alone = "(;GM[Blokus];1[a20];1[b19,c19]"
    assert read(alone + ")").record.cited is None
    assert read(alone + ";2[t20])").record.cited.violation.rule == Rule.OUT_OF_TURN


def test_the_moves_before_a_set_up_are_kept():
    record = read("(;GM[Blokus Duo];B[e10,f10];W[j5,j6];AB[g9,h9,h8]PL[W];W[i7])").record
    assert (record.unlisted_moves, len(record.batches)) == (2, 1)
    assert record.before_setup.position == lay(DUO, blue="e10,f10", yellow="j5,j6")


def test_the_main_line_is_scored_and_variations_are_checked():
    replay = read("(;GM[Blokus Duo]C[a (note\\] ;here];B[e10](;W[j5])(;W[j5,j6])(;W[a1]))")
    assert replay.record.position == lay(DUO, blue="e10", yellow="j5")
    assert "Move 2 of a variation" in replay.record.cited.violation.message


def test_deep_variations_do_not_overflow_the_stack():
    depth = 5000
    assert moves_of(read("(;GM[Blokus]" + "(;" * depth + "1[a20]" + ")" * (depth + 1)))


@pytest.mark.parametrize(
    ("text", "code", "says"),
    [
        ("(;GM[Blokus];1[a20]", "bad-record", "cut off"),
        ("(;GM[Blokus];1[a2", "bad-record", "cut off"),
        ("(;GM[Blokus]\n\n;1[u1])", "bad-record", "Line 3: 'u1'"),
        ("(;GM[Blokus];B[a20])", "bad-record", "not B"),
        ("(;GM[Blokus Duo];3[e10])", "bad-record", "not 3"),
        ("(;GM[Blokus]A1[a1]A2[a1])", "bad-record", "lies on another"),
        ("(;GM[Blokus Trigon])", "unknown-game", "Trigon"),
        ("(;GM[Blokus]BS[version=2])", "newer-format", "Update"),
        ("(;GM[Blokus]" + ";" * MAX_ITEMS + ")", "too-large", "nodes"),
        ("(;GM[Blokus]AE" + "[a1]" * MAX_ITEMS + ")", "too-large", "values"),
        ("(;GM[Blokus]" + ";1[a20]" * 9000 + ")", "too-large", "over 400 moves"),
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
    assert record.position == lay(red="t20", green="a1")


@pytest.mark.parametrize("book", ["classic_2", "classic_3", "duo"])
def test_pentobis_opening_books_are_legal_in_every_variation(shared, book):
    replay = read((shared / "pentobi" / f"book_{book}.blksgf").read_text())
    assert moves_of(replay)
    assert replay.record.cited is None


def test_the_tail_of_an_earlier_save_is_left_out():
    file = read("(;GM[Blokus Duo];B[e10]\n)\n9,g9];W[j5])")
    assert (len(moves_of(file)), file.tail_line) == (1, 2)


def test_each_set_up_value_is_one_piece():
    assert (
        read("(;GM[Blokus Duo]AB[e10,f10][g10,h10,i10])").record.cited.violation.rule
        == "edge-contact"
    )
    with pytest.raises(BlocksightError, match="piece"):
        read("(;GM[Blokus Duo]AB[e10][f9,g9];AE[f9])")


def test_another_programs_use_of_our_property_is_ignored():
    assert moves_of(read("(;GM[Blokus]BS[0];1[a20])"))


def test_a_three_colour_game_played_on_in_pentobi_with_the_fourth_is_no_foul():
    three = game([BLUE, YELLOW, RED], range(3))
    text = write_blksgf(GameFile(three.record.after_moves(3), Options(stopped=True)))
    played_on = read(text.rstrip().removesuffix(")") + ";4[a1])")
    assert (len(moves_of(played_on)), played_on.record.cited) == (4, None)
    assert not played_on.options.stopped
