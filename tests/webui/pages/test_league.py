"""The history, the standings and the classroom's sheet, in a real browser."""

import re
from random import Random

from playwright.sync_api import expect

from benchmarks.serving import DESKTOP
from blocksight import Answer
from blocksight.engine.blokus import DUO, Position, largest_first, playout
from blocksight.engine.blokus.record import Record
from blocksight.games import game_named
from blocksight.model.game import Game
from tests.material import (
    AWKWARD_NAMES,
    bare_table,
    grid,
    samples_of,
    taken_on,
)
from tests.webui.pages.browsing import (
    as_file,
    button,
    choose,
    dialog_of,
    double_tap,
    fits_the_width,
    press,
)

NAMES = {"blue": "Ann", "yellow": "Bo", "red": "Cy", "green": "Di"}


def name_every_game(page, count):
    rows = page.locator("#added > li")
    expect(page.locator("#many-progress")).to_contain_text(f"{count} games from")
    for colour, name in NAMES.items():
        rows.first.get_by_label(f"Who played {colour}?").fill(name)
    page.keyboard.press("Tab")
    for number in range(1, count):
        press(rows.nth(number), "Same players again: Ann, Bo, Cy, Di")
    expect(page.locator(".save-state")).to_have_text(["Saved"] * count)
    page.get_by_role("link", name="See the standings").click()
    expect(page.locator("#counted")).to_have_text(f"{count} games counted.")


def test_many_photos_become_named_dated_standings(open_page, server):
    one, other, _ = samples_of("blokus")
    files = {
        "a.jpg": taken_on(one.data, "2021:03:04 12:00:00"),
        "b.jpg": bare_table(),
        "2022.10.19.jpg": other.data,
        "copy.jpg": other.data,
    }
    page = open_page(server.url, expected=["422"])
    choose(page, [as_file(data, name) for name, data in files.items()])
    expect(page.locator("#failed")).to_contain_text("b.jpg: No Blokus")
    name_every_game(page, 2)
    page.get_by_label("From").fill("2022-10-19")
    expect(page.locator("#counted")).to_have_text("1 game counted.")
    press(page, "Ann")
    expect(dialog_of(page).get_by_role("link")).to_contain_text("2022")
    dialog_of(page).get_by_label("Name").fill("Anna")
    press(page, "Rename")
    expect(button(page, "Anna")).to_be_visible()
    assert fits_the_width(page)


def test_the_office_league_goes_from_a_folder_to_standings(open_page, server, shared):
    page = open_page(server.url)
    choose(page, sorted((shared / "photos").glob("office-*")))
    name_every_game(page, 8)


def test_games_left_out_are_put_right_from_the_standings(open_page, server, game_url):
    game_url(grid("BB.................Y"))
    page = open_page(f"{server.url}/standings")
    page.get_by_role("link", name="1 game left out").click()
    page.get_by_label("Who played blue?").fill("Ann")
    press(page, "Game over")
    expect(page.locator(".game-row h2")).to_have_text("Ann wins")


def test_double_taps_delete_once_undo_once_and_list_older_games_once(open_page, server, game_url):
    for _ in range(26):
        game_url(grid("BB.................Y"), players=AWKWARD_NAMES, title="<img src=x>")
    page = open_page(f"{server.url}/history", color_scheme="dark")
    expect(page.locator(".game-row").first).to_contain_text("<b>x</b> leads")
    expect(page.locator(".game-row").first).to_contain_text("<img src=x>")

    def deleted():
        return len(server.call("GET", "/deleted")[1]["games"])

    double_tap(page.get_by_role("button", name="Delete").first)
    expect(button(page, "Undo")).to_be_visible()
    assert deleted() == 1
    double_tap(button(page, "Undo"))
    expect(button(page, "Undo")).to_have_count(0)
    assert (deleted(), page.url) == (0, f"{server.url}/history")
    double_tap(button(page, "Show older games"))
    expect(button(page, "Show older games")).to_have_count(0)
    expect(page.locator(".game-row")).to_have_count(26)
    assert fits_the_width(page)


def test_deleted_games_are_restored_or_erased_and_a_backup_brings_one_back(
    open_page, server, game_url
):
    paths = [game_url(grid("B" * size)).removeprefix(server.url) for size in (1, 2)]
    page = open_page(f"{server.url}/history", DESKTOP)
    page.locator("summary").click()
    with page.expect_download() as backup:
        page.get_by_role("link", name="Backup").click()
    for path in paths:
        server.call("DELETE", path)
    page.get_by_role("link", name="Deleted games").click()
    press(page, "Restore", "Erase now", "Erase it")
    expect(page.get_by_text("Erased.")).to_be_visible()
    assert [len(server.call("GET", each)[1]["games"]) for each in ("/games", "/deleted")] == [1, 0]
    page.goto(f"{server.url}/history")
    page.locator("#import-file").set_input_files(backup.value.path())
    expect(page.locator(".game-row")).to_have_count(2)


def test_a_replay_draws_its_moments_and_prints_an_exercise_on_one_sheet(open_page, server, store):
    moves = playout(
        Random(1), DUO, player={"blue": lambda _, moves, __: moves[0], "yellow": largest_first}
    )[:8]
    stored = store.games.add(Game(game_named("duo"), Record(Position.empty(DUO)).with_moves(moves)))
    page = open_page(f"{server.url}/games/{stored.id}", DESKTOP)
    press(page, "Replay", "What decided the game?")
    expect(page.locator(".moment").first.locator(".placement")).to_have_count(2)
    page.get_by_role("slider").fill("4")
    expect(dialog_of(page)).to_contain_text("Move 4. Yellow plays")
    dialog_of(page).get_by_role("link", name="Exercise").click()
    expect(page.locator("#front h1")).to_have_text("Where can this piece go?")
    piece = page.get_by_role("combobox", name="Piece").input_value()
    places = [move for move in Answer(stored.game).at(4).moves("blue") if move.piece == piece]
    expect(page.locator("#back .placement")).to_have_count(len(places))
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) == 2
