"""The replay, the review, and the exercises on the screen and on paper."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

from benchmarks.serving import DESKTOP
from blocksight.engine import blockness
from blocksight.engine.blockness.kit_format import default_kit
from blocksight.engine.blockness.playout import play_out
from blocksight.engine.blockness.record import Record as LakeRecord
from blocksight.engine.blokus import DUO, Move, Position, review
from blocksight.engine.blokus.notation import parse_cells
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.search import Strength
from blocksight.games import game_named
from blocksight.model.game import Game
from blocksight.reading.answer import Answer
from blocksight.webui.decode_queue import DecodeQueue
from tests.webui.pages.browsing import (
    button,
    dialog_of,
    fits_the_width,
    on_screen,
    press,
    press_at,
    serious_findings,
    touch,
)
from training.blokus.playout import largest_first, playout

BOARD = ".turn-flip-slide .board-picture > svg"
MOVES = playout(
    Random(1), DUO, player={"blue": lambda _, moves, __: moves[0], "yellow": largest_first}
)[:7]


@pytest.fixture
def stored(store):
    def add(moves):
        record = Record(Position.empty(DUO), order=DUO.colours, starts=DUO.conventional_starts)
        return store.games.add(Game(game_named("duo"), record.with_moves(moves)))

    return add


def held(page):
    return Move("", parse_cells(page.locator(".in-hand").get_attribute("data-move"), DUO)).cells


def lay(page, cells):
    """Turns and flips the piece until it has the right shape, drags it there, and asks."""
    for name in [*["Turn"] * 3, "Flip", *["Turn"] * 3, None]:
        steps = {
            (y - row, x - column) for (y, x), (row, column) in zip(cells, held(page), strict=True)
        }
        if len(steps) == 1:
            break
        button(page, name).dispatch_event("click")
    down, right = steps.pop()
    start, end = (on_screen(page, BOARD, point) for point in ((7, 7), (7 + right, 7 + down)))
    touch(page, ("Start", start), ("Move", on_screen(page, BOARD, (3, 3))), ("Move", end), ("End",))
    button(page, "Does it fit?").dispatch_event("click")


def sheets_of_paper(page):
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="Letter")))


def test_a_child_finds_every_place_on_a_phone_and_is_told_the_rule_when_wrong(
    open_page, server, stored
):
    game = stored(MOVES)
    page = open_page(f"{server.url}/games/{game.id}/exercise?at=5")
    expect(page.locator("#exercise")).to_contain_text("It is yellow's turn.")
    piece = page.get_by_role("combobox", name="Piece").input_value()
    places = [move.cells for move in Answer(game.game).at(5).moves("yellow") if move.piece == piece]
    row, column = MOVES[1].cells[0]
    press_at(page, on_screen(page, BOARD, (column + 0.5, row + 0.5)))
    press(page, "Does it fit?")
    expect(page.locator(".verdict")).to_contain_text("It does not fit. It lies on another piece.")
    assert serious_findings(page) == []
    for count, cells in enumerate(places, 1):
        lay(page, cells)
        expect(page.locator("#found")).to_have_text(f"Found {count} of {len(places)}.")
    expect(page.locator(".verdict")).to_contain_text("You have found every place!")
    page.reload()
    expect(page.locator("#found")).to_have_text(f"Found {len(places)} of {len(places)}.")


def test_the_moves_that_are_named_lead_from_the_outline_to_the_piece(open_page, server, stored):
    page = open_page(f"{server.url}/games/{stored(MOVES).id}/exercise?at=0&piece=F")
    first, dot = held(page), page.locator(".pivot")
    y, x = (float(dot.get_attribute(name)) - 0.5 for name in ("cy", "cx"))
    expect(page.locator(f"{BOARD} > g:not(.in-hand) circle")).to_have_count(1)
    press(page, "Turn", "Flip", "Slide left", "Slide down")
    expect(page.locator(".moves-made")).to_contain_text(
        "reflection (left to right), then rotation of 270° clockwise, "
        "then translation 1 left and 1 down"
    )
    # As complex numbers with y downwards, a quarter turn clockwise multiplies by i.
    moved = (complex(x - column, row - y) * 1j**3 + complex(x - 1, y + 1) for row, column in first)
    assert {(round(each.imag), round(each.real)) for each in moved} == set(held(page))
    page.get_by_role("combobox", name="Piece").select_option("I5")
    expect(page.locator(".moves-made")).to_contain_text("Drag the piece")
    press(page, "Turn", "Flip")
    expect(page.locator(".moves-made")).to_contain_text("outline: rotation of 90° clockwise.")


def test_a_replay_marks_a_foul_and_a_moment_asks_for_a_better_move(
    open_page, server, stored, monkeypatch
):
    monkeypatch.setattr(DecodeQueue, "search", lambda _, work: work())
    monkeypatch.setattr(review, "SEEKING", Strength(None, 0))
    monkeypatch.setattr(review, "WEIGHING_WORK", 1)
    game = stored([*MOVES, Move(MOVES[1].colour, parse_cells("a1", DUO))])
    page = open_page(f"{server.url}/games/{game.id}")
    press(page, "Replay", "Foul at move 8")
    expect(dialog_of(page)).to_contain_text("A foul that was let stand. The yellow piece at a1")
    expect(dialog_of(page).locator(".foul-ring")).to_have_count(1)
    press(page, "What decided the game?")
    with page.expect_response("**/review?colour=blue") as reviewed:
        page.get_by_role("combobox", name="Whose moves?").select_option("blue")
    moment = reviewed.value.json()["moments"][-1]
    press(page, "Find a better move")
    lay(page, moment["better_cells"])
    expect(page.locator(".verdict")).to_contain_text(f"about {moment['cost']} squares better")
    assert serious_findings(page) == []


def test_each_sheet_has_its_answers_overleaf(open_page, server, stored):
    game = stored(MOVES)
    page = open_page(f"{server.url}/games/{game.id}/exercise?mode=print&grade=3", DESKTOP)
    piece = page.get_by_role("combobox", name="Piece").input_value()
    places = [move for move in Answer(game.game).moves("yellow") if move.piece == piece]
    expect(page.locator("#back .placement")).to_have_count(len(places))
    assert sheets_of_paper(page) == 2
    for sheet, answer in (("samePieces", "another piece"), ("allWays", "Piece 1: 8 ways")):
        page.get_by_role("combobox", name="Sheet").select_option(sheet)
        expect(page.locator("#back")).to_contain_text(answer)
        expect(page.locator("#front")).not_to_contain_text(answer)
        assert sheets_of_paper(page) == 2
    assert serious_findings(page) == []


def test_the_sheet_of_a_lake_gives_the_segments_length_and_height(open_page, server, store):
    moves = play_out(blockness.Rules(default_kit(), 2), ["orange", "green"], Random(0))[:5]
    game = store.games.add(Game(game_named("blockness"), LakeRecord(changes=tuple(moves))))
    page = open_page(f"{server.url}/games/{game.id}/exercise")
    expect(page.locator("#front")).to_contain_text(
        re.compile(r"green segment, of length \d, height \d")
    )
    assert fits_the_width(page)
