import hashlib
import json
import pickle
from random import Random

import pytest

from blocksight.engine.blokus import (
    CLASSIC,
    DUO,
    PIECES,
    Colour,
    Move,
    Position,
    Rule,
    from_cells,
    legal_moves,
    why_illegal,
)
from blocksight.engine.blokus.game import GameState
from blocksight.engine.blokus.judge import judge
from blocksight.engine.blokus.notation import format_cells, parse_cells
from blocksight.engine.blokus.record import Record
from blocksight.engine.options import Options
from tests.engine.blokus.boards import draw, lay, move
from training.blokus.playout import playout, position_after, random_player

BLUE, YELLOW, RED, GREEN = Colour


def test_a_colour_has_21_pieces_of_89_squares_in_91_orientations():
    assert len(PIECES) == 21
    assert sum(piece.size for piece in PIECES) == 89
    assert len({shape for piece in PIECES for shape in piece.orientations}) == 91


def test_pieces_keep_their_identity_between_processes():
    assert pickle.loads(pickle.dumps(PIECES)) == PIECES


def test_a_first_piece_may_take_any_free_corner():
    assert len(legal_moves(Position.empty(), RED)) == 4 * 58
    assert len(legal_moves(lay(blue="a20"), RED)) == 3 * 58


def test_in_duo_the_second_colour_starts_opposite_the_first():
    moves = legal_moves(lay(DUO, blue="j10"), YELLOW)
    assert len(moves) == 414
    assert all(each.mask & parse_cells("e5", DUO) for each in moves)


@pytest.mark.parametrize(
    ("cells", "rule"),
    [
        ("c19", None),
        ("a19", Rule.EDGE_CONTACT),
        ("c19,d19", Rule.DUPLICATE_PIECE),
        ("f10", Rule.NO_CORNER_CONTACT),
        ("c19,c18,c17", Rule.OVERLAP),
        ("c19,e19", Rule.NOT_A_PIECE),
        ("t10,a9", Rule.NOT_A_PIECE),
    ],
)
def test_an_illegal_move_names_its_rule(cells, rule):
    violation = why_illegal(draw("BB .. .. ..R").position, move(BLUE, cells))
    assert (violation and violation.rule) == rule


def test_a_first_piece_off_the_corner_is_told_where_to_go():
    state = GameState.new(starts=CLASSIC.conventional_starts)
    violation = state.why_illegal(move(BLUE, "t20"))
    assert violation.rule == Rule.NO_START_CORNER
    assert "a20" in violation.message


def allowed_by_the_rule_book(grid, letter, cells):
    def beside(steps):
        return any(grid.get((r + dr, c + dc)) == letter for r, c in cells for dr, dc in steps)

    return (
        all(grid.get(cell) == "." for cell in cells)
        and not beside([(0, 1), (1, 0), (0, -1), (-1, 0)])
        and beside([(1, 1), (1, -1), (-1, 1), (-1, -1)])
    )


@pytest.mark.parametrize(("variant", "played"), [(CLASSIC, 9), (CLASSIC, 41), (DUO, 12)])
def test_legal_moves_are_those_found_cell_by_cell(variant, played):
    position = position_after(
        playout(Random(played), variant, player=random_player)[:played], variant
    )
    grid = {(r, c): mark for r, row in enumerate(position.rows()) for c, mark in enumerate(row)}
    expected = [
        from_cells(cells)
        for piece in position.pieces_left(YELLOW)
        for shape in piece.orientations
        for top, left in grid
        if allowed_by_the_rule_book(grid, "Y", cells := [(top + r, left + c) for r, c in shape])
    ]
    assert expected
    assert sorted(each.mask for each in legal_moves(position, YELLOW)) == sorted(expected)


def test_turns_follow_the_order_of_the_table():
    state = GameState.new(order=[GREEN, BLUE]).after(move(GREEN, "t1"))
    assert state.to_move == BLUE
    assert state.why_illegal(move(BLUE, "a1")) is None
    assert state.why_illegal(move(GREEN, "s2,r2")).rule == Rule.OUT_OF_TURN
    assert "it was blue's turn" in state.why_illegal(move(RED, "a1")).message


def test_only_a_blocked_colour_may_pass_and_it_is_passed_over():
    state = GameState(draw("B. .Y").position, (BLUE, YELLOW), due=BLUE)
    assert state.to_move == YELLOW
    assert state.why_illegal(Move(BLUE, 0)) is None
    assert state.why_illegal(Move(YELLOW, 0)).rule == Rule.ILLEGAL_PASS


def test_a_game_ends_with_its_last_possible_move():
    state = GameState.new(starts=CLASSIC.conventional_starts)
    for each in playout(Random(3)):
        assert not state.finished
        assert state.why_illegal(each) is None
        state = state.after(each)
    assert state.finished


def test_every_position_and_score_agrees_with_pentobi(shared):
    games = (shared / "pentobi" / "games.jsonl").read_text().splitlines()
    assert len(games) == 60
    for game in map(json.loads, games):
        variant = DUO if game["variant"] == "Blokus Duo" else CLASSIC
        state = GameState.new(variant, starts=variant.conventional_starts)
        for number, cells, count, digest in game["moves"]:
            colour = variant.colours[number - 1]
            listed = sorted(format_cells(m.mask, variant.size) for m in state.legal_moves(colour))
            assert len(listed) == count
            assert hashlib.sha256(" ".join(listed).encode()).hexdigest()[:8] == digest
            played = move(colour, "" if cells == "pass" else cells, variant)
            assert state.why_illegal(played) is None
            state = state.after(played)
        verdict = judge(Record(state.position), Options(), state.single_last)
        assert state.finished and verdict.finished and not verdict.violations
        assert [each.score + 89 for each in verdict.colours.values()] == game["points"]
