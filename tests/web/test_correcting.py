"""The game page's corrections and questions, in a real browser."""

import pytest
from playwright.sync_api import expect

from benchmarks.serving import DESKTOP, PHONE
from blocksight.store import GameDocument
from blocksight.store.pictures import picture_of
from tests.web.browsing import button, cell_on_screen, press_cell, saved_game, score_of, shown
from tests.web.material import ALL_BLUE_PIECES, bare_table, finished_grid, grid

CORNERS = [[150, 50], [650, 60], [700, 560], [100, 550]]


@pytest.fixture
def game_url(server, services):
    def url_of(rows, **position):
        fields = {"game": "blokus", "position": {"grid": rows, **position}}
        pictures = [picture_of(bare_table())] if "corners" in position else []
        game = services.store.games.add(GameDocument.from_dict(fields), pictures)
        return f"{server.url}/games/{game.id}"

    return url_of


def paint_by_keys(page, *keys):
    page.locator(".board-window").focus()
    for key in keys:
        page.keyboard.press(key)


def test_a_game_is_entered_by_dragging_a_finger_and_a_stroke_is_one_undo(open_page, server):
    page = open_page(server.url, PHONE)
    button(page, "Blokus").click()
    button(page, "Red").tap()
    touch = page.context.new_cdp_session(page)
    first_place = cell_on_screen(page, (0, 0))
    # Six in a row is a foul, whose notice must not move the board from under the finger.
    for kind, column in (("touchStart", 0), ("touchMove", 5)):
        x, y = cell_on_screen(page, (0, column))
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    expect(page.locator(".foul-ring")).to_have_count(1)
    assert cell_on_screen(page, (0, 0)) == pytest.approx(first_place, abs=2)
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator(".foul")).to_contain_text("Red")

    button(page, "Empty").click()
    press_cell(page, (0, 5))
    expect(score_of(page, "red")).to_have_text(shown(-84))
    expect(page.locator(".foul-ring")).to_have_count(0)
    button(page, "Undo").click()
    button(page, "Undo").click()
    assert saved_game(page)["position"]["grid"] == grid()
    button(page, "Redo").click()
    assert saved_game(page)["position"]["grid"] == grid("RRRRRR")


def test_duo_by_hand_has_its_own_colours(open_page, server):
    page = open_page(server.url, DESKTOP)
    button(page, "Blokus Duo").click()
    paint_by_keys(page, *["ArrowRight"] * 5, *["ArrowDown"] * 4, "p")
    expect(page.locator("h1")).to_have_text("Purple leads")
    page.get_by_role("combobox", name="Tiles").select_option("Black and white")
    expect(page.locator("h1")).to_have_text("Black leads")
    assert saved_game(page)["answer"]["legal"] is True


def test_the_board_works_by_keyboard_and_speaks(open_page, game_url):
    page = open_page(game_url(grid()), DESKTOP)
    paint_by_keys(page, "ArrowRight", "g", "ArrowDown", "g", "ArrowDown", "g", "Delete", "ArrowUp")
    expect(page.locator("#announcer")).to_have_text("Cell a19: green")
    assert saved_game(page)["position"]["grid"] == grid("G", "G")
    page.keyboard.press("Control+z")
    assert saved_game(page)["position"]["grid"] == grid("G", "G", "G")
    unnamed = [
        line
        for line in page.locator("body").aria_snapshot().splitlines()
        if line.strip(" -:") in ("button", "link", "textbox", "combobox", "radio", "checkbox")
    ]
    assert unnamed == []


def test_doubts_come_first_and_one_tap_settles_each(open_page, game_url):
    advice = [{"code": "glare", "message": "Glare hides some cells."}]
    doubts = {"stand_ins": [[1, 1], [1, 2]], "uncertain": [[0, 19]], "advice": advice}
    page = open_page(game_url(grid("B"), corners=CORNERS, **doubts))
    card = page.locator("#doubts")
    expect(card).to_contain_text("Which colour does it stand in for?")
    expect(card.get_by_role("img", name="Close-up from the photo")).to_be_in_viewport()
    expect(page.locator("#notices")).to_contain_text("Glare hides some cells.")
    expect(page.locator("#verdict")).to_contain_text("Provisional")
    button(card, "Blue").tap()
    expect(card).to_contain_text("Cell t20 looks empty")
    button(card, "Empty").tap()
    expect(card).to_be_hidden()
    expect(page.locator("#verdict")).not_to_contain_text("Provisional")
    assert saved_game(page)["position"]["grid"] == grid("B", ".BB")


def test_the_single_square_is_asked_about_only_when_it_matters(open_page, game_url):
    page = open_page(game_url(ALL_BLUE_PIECES))
    question = button(page, "Yes, it went last")
    expect(score_of(page, "blue")).to_have_text(shown(15))
    page.get_by_label("Basic").check()
    expect(question).to_have_count(0)
    page.get_by_label("Advanced").check()
    question.click()
    expect(score_of(page, "blue")).to_have_text(shown(20))
    page.get_by_label("Blue's single square went last").uncheck()
    expect(score_of(page, "blue")).to_have_text(shown(15))
    expect(question).to_have_count(0)


def test_two_and_three_players_and_teams(open_page, game_url):
    page = open_page(game_url(finished_grid()))
    scores = {c: facts["score"] for c, facts in saved_game(page)["answer"]["colours"].items()}
    seating = page.get_by_role("combobox", name="Players")
    seating.select_option("two")
    expect(score_of(page, "blue red")).to_have_text(shown(scores["blue"] + scores["red"]))
    page.get_by_label("Blue scores with").select_option("green")
    page.get_by_label("Who played blue and green?").fill("Ann")
    page.keyboard.press("Tab")
    seating.select_option("teams")
    page.get_by_label("Who played green?").fill("Bo")
    page.keyboard.press("Enter")
    expect(page.locator('.side[data-colours="blue green"] h3')).to_have_text("Ann and Bo")
    seating.select_option("three")
    page.get_by_label("The shared colour").select_option("red")
    expect(page.locator(".side[data-colours=red]")).to_contain_text("Shared")
    assert saved_game(page)["options"]["sides"] == [["blue"], ["yellow"], ["green"]]


def test_we_stop_here_turns_the_lead_into_a_win(open_page, game_url):
    page = open_page(game_url(grid("BB.................Y")))
    expect(page.locator("h1")).to_have_text("Blue leads")
    expect(page.locator(".side[data-colours=yellow]")).to_contain_text("can still move")
    page.get_by_label("We stop here").check()
    expect(page.locator("h1")).to_have_text("Blue wins")


def test_two_phones_do_not_overwrite_each_other(open_page, game_url):
    url = game_url(grid())
    ann, bo = open_page(url, DESKTOP), open_page(url, DESKTOP, ["409"])
    saved_game(bo)
    bo.route(
        "**/api/v1/games/*",
        lambda r: r.fulfill(status=204) if r.request.method == "GET" else r.fallback(),
    )
    paint_by_keys(ann, "ArrowRight", "b")
    saved_game(ann)
    paint_by_keys(bo, "ArrowRight", "ArrowRight", "y")
    expect(bo.get_by_role("alert")).to_contain_text("Someone else changed this game")
    assert saved_game(ann)["position"]["grid"] == grid("B")

    button(bo, "Make my change too").click()
    assert saved_game(bo)["position"]["grid"] == grid("BY")
    expect(score_of(ann, "yellow")).to_have_text(shown(-88))
    expect(button(ann, "Undo")).to_be_disabled()


def test_an_edit_made_without_wifi_is_saved_when_it_returns(open_page, game_url):
    page = open_page(game_url(grid()), DESKTOP, ["ERR_INTERNET_DISCONNECTED"])
    page.locator("#known-players").wait_for(state="attached")
    page.context.set_offline(True)
    paint_by_keys(page, "ArrowRight", "b")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    page.context.set_offline(False)
    assert saved_game(page)["position"]["grid"] == grid("B")
