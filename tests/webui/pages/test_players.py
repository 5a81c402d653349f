"""The headline, names and sides, in a real browser."""

from playwright.sync_api import expect

from tests.material import finished_grid, grid
from tests.webui.pages.browsing import (
    button,
    choose,
    dialog_of,
    double_tap,
    is_uncovered,
    press,
    saved_game,
    serious_findings,
)

LEADING = grid("BB.................Y")


def name(page, **names):
    for colour, text in names.items():
        page.get_by_label(f"Who played {colour}?").fill(text)


def test_one_tap_makes_it_final_and_the_overlooked_move_is_shown(open_page, game_url, server):
    page = open_page(game_url(LEADING, players={"blue": "Ann"}))
    expect(page.locator("h1")).to_have_text("Ann leads")
    double_tap(button(page, "Game over"))
    expect(page.locator("h1")).to_have_text("Ann wins")
    assert server.call("GET", "/players")[1]["counted"] == 1
    press(page, "Show the move")
    expect(dialog_of(page).locator(".placement")).to_be_visible()
    press(page, "Close", "Reopen the game")
    expect(page.locator("h1")).to_have_text("Ann leads")


def test_how_many_played_is_one_tap_and_the_next_game_starts_from_it(
    open_page, game_url, server, sample
):
    page = open_page(game_url(finished_grid()))
    expect(button(page, "Exercise")).to_have_count(0)
    press(page, "Players")
    name(page, blue="Ann", yellow="Bo", green="Cy")
    assert serious_findings(page) == []
    press(page, "Done", "3, one colour shared")
    assert saved_game(page)["options"]["sides"] == [["blue"], ["yellow"], ["green"]]
    page.get_by_label("The shared colour").select_option("Yellow")
    assert saved_game(page)["options"]["sides"] == [["blue"], ["red"], ["green"]]
    assert is_uncovered(page.get_by_label("2 or teams"))
    page.get_by_label("2 or teams").tap()
    expect(page.locator(".side")).to_have_count(2)
    press(page, "Undo")
    expect(page.locator(".side")).to_have_count(3)
    assert page.evaluate("localStorage.seating") == "3"
    page.get_by_label("2 or teams").tap()
    expect(page.locator(".side")).to_have_count(2)
    page.goto(server.url)
    choose(page, sample.path)
    expect(page.locator(".side")).to_have_count(2)
    page.get_by_label("The photo has no date").fill("2024-02-03")
    assert saved_game(page)["played_at"].startswith("2024-02-0")


def test_a_name_for_a_colour_that_is_not_there_moves_with_a_tap(open_page, game_url):
    players = {"blue": "Ann", "red": "Bo"}
    page = open_page(game_url(LEADING, players=players, options={"stopped": True}))
    expect(page.locator("#question")).to_contain_text("Bo is down for red")
    press(page, "Yellow")
    assert saved_game(page)["players"] == {"blue": "Ann", "yellow": "Bo"}


def test_a_name_being_typed_outlives_a_reload_and_another_phones_change(
    open_page, game_url, server
):
    page = open_page(url := game_url(LEADING), expected=["409"])
    press(page, "Players")
    field = page.get_by_label("Who played blue?")
    field.press_sequentially("Ann")
    page.reload()
    assert saved_game(page)["players"] == {"blue": "Ann"}
    press(page, "Players")
    field.focus()
    page.keyboard.press("End")
    page.keyboard.type("e ")
    theirs = {
        "revision": saved_game(page)["revision"],
        "position": {"grid": grid("B")},
        "players": {"red": "Bo"},
    }
    server.call("PATCH", url.removeprefix(server.url), theirs)
    expect(page.get_by_label("Who played red?")).to_have_value("Bo")
    page.keyboard.type("Lee")
    assert saved_game(page)["players"] == {"blue": "Anne Lee", "red": "Bo"}


def test_known_players_take_a_tap_each_and_the_same_again_takes_one(open_page, game_url):
    game_url(LEADING, players={"blue": "Ann", "yellow": "Bo"})
    page = open_page(game_url(LEADING))
    press(page, "Players", "Bo", "Ann")
    assert saved_game(page)["players"] == {"blue": "Bo", "yellow": "Ann"}
    page.get_by_label("Date").fill("2031-05-06")
    assert saved_game(page)["played_at"].startswith("2031-05-0")
    page.goto(game_url(LEADING))
    press(page, "Same players again: Bo, Ann")
    assert saved_game(page)["players"] == {"blue": "Bo", "yellow": "Ann"}


def test_tied_namesakes_are_told_apart(open_page, game_url):
    players, options = (
        {"blue": "Sam", "yellow": "Sam"},
        {"stopped": True, "sides": [["blue"], ["yellow"]]},
    )
    page = open_page(game_url(grid("B" + "." * 18 + "Y"), players=players, options=options))
    expect(page.locator("h1")).to_have_text("Sam (blue) and Sam (yellow) tie")
