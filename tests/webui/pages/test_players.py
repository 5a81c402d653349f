"""The headline, names and sides, in a real browser."""

from playwright.sync_api import expect

from tests.material import finished_grid, grid
from tests.webui.pages.browsing import button, dialog_of, double_tap, press, saved_game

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


def test_choosing_two_players_keeps_each_name_on_its_colour_and_on_its_own_side(
    open_page, game_url
):
    page = open_page(game_url(finished_grid()))
    press(page, "Players")
    name(page, blue="Ann", red="Bo")
    page.get_by_role("combobox", name="Sides").select_option("pairs")
    game = saved_game(page)
    assert game["players"] == {"blue": "Ann", "red": "Bo"}
    assert game["options"]["sides"] == [["blue", "green"], ["yellow", "red"]]
    expect(page.locator("h1")).to_have_text(
        f"{'Ann' if 'blue' in game['answer']['winners'] else 'Bo'} wins"
    )
    page.get_by_role("combobox", name="Sides").select_option("three")
    page.get_by_label("The shared colour").select_option("yellow")
    assert saved_game(page)["options"]["sides"] == [["blue"], ["red"], ["green"]]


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
    page = open_page(
        game_url(
            grid("B" + "." * 18 + "Y"),
            players={"blue": "Sam", "yellow": "Sam"},
            options={"stopped": True},
        )
    )
    expect(page.locator("h1")).to_have_text("Sam (blue) and Sam (yellow) tie")
