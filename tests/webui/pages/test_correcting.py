"""Questions and corrections under a hurried thumb, in a real browser."""

import pytest
from playwright.sync_api import expect

from benchmarks.serving import DESKTOP, PHONE
from tests.material import (
    ALL_BLUE_PIECES,
    finished_grid,
    grid,
)
from tests.webui.pages.browsing import (
    BOARD,
    SMALL_PHONE,
    button,
    cell_on_screen,
    double_tap,
    is_uncovered,
    press,
    press_at,
    saved_game,
    score_of,
    serious_findings,
    shown,
    touch,
)

CORNERS = [[150, 50], [650, 60], [700, 560], [100, 550]]
OFFLINE = ["ERR_INTERNET_DISCONNECTED", "ERR_FAILED"]
TALL_PHONE = PHONE | {"viewport": {"width": 412, "height": 860}}
LANDSCAPE = PHONE | {"viewport": {"width": 720, "height": 340}}


def paint_by_keys(page, *keys):
    press(page, "Correct")
    for key in keys:
        page.keyboard.press(key)
    press(page, "Save")


def test_looking_never_edits(open_page, game_url):
    page = open_page(game_url({"grid": finished_grid(), "corners": CORNERS}))
    expect(page.locator("#board svg")).to_be_visible()
    touch(
        page, ("Start", (100, 300)), ("Move", (250, 320)), ("End",), ("Start", (200, 300)), ("End",)
    )
    press(page, "Show the photo", "Players", "Done", "Correct")
    press_at(page, cell_on_screen(page, (5, 5), CORNERS))
    press(page, "Save")
    assert saved_game(page)["revision"] == 1


def test_a_stroke_paints_with_the_board_held_still_and_a_pinch_paints_nothing(open_page, game_url):
    page = open_page(game_url({"grid": grid(), "uncertain": [[0, 0], [0, 1]]}), TALL_PHONE)
    press(page, "Correct", "Brush", "Red")
    first, last, middle, other = (
        cell_on_screen(page, cell) for cell in ((0, 0), (0, 5), (9, 9), (12, 12))
    )
    # This settles the doubt and makes a foul, and neither may move the board.
    touch(page, ("Start", first), ("Move", last), ("End",))
    expect(page.locator(f"{BOARD} .foul-ring")).to_have_count(1)
    assert cell_on_screen(page, (0, 0)) == pytest.approx(first, abs=1)
    near, apart = (middle[0] - 30, middle[1] - 9), (other[0] + 40, other[1] + 40)
    touch(
        page,
        ("Start", middle),
        ("Move", near),
        ("Start", near, other),
        ("Move", near, apart),
        ("End",),
    )
    button(page, "Save").evaluate("(save) => save.click()")  # the page is zoomed now
    assert saved_game(page)["position"]["grid"] == grid("RRRRRR")


def test_in_landscape_nothing_covers_the_chosen_cell(open_page, game_url):
    page = open_page(game_url(grid("B")), LANDSCAPE)
    assert is_uncovered(page.locator("#board svg")) and is_uncovered(button(page, "Share"))
    press(page, "Correct")
    press_at(page, cell_on_screen(page, (19, 19)))
    assert is_uncovered(page.locator(BOARD))
    press(page, "Red", "Save")
    assert saved_game(page)["position"]["grid"][19][19] == "R"


def test_corrections_are_dropped_only_on_purpose_and_a_saved_one_can_be_undone(open_page, game_url):
    page = open_page(game_url(grid("B")))
    press(page, "Correct")
    press_at(page, cell_on_screen(page, (0, 1)))
    press(page, "Blue")
    page.reload()
    press(page.get_by_role("dialog"), "Undo", "Redo")
    assert serious_findings(page) == []
    press(page, "Close", "Keep it", "Save")
    assert saved_game(page)["position"]["grid"] == grid("BB")
    assert is_uncovered(button(page, "Undo"))
    press(page, "Undo")
    expect(score_of(page, "blue")).to_have_text(shown(-88))
    press(page, "Redo")
    expect(score_of(page, "blue")).to_have_text(shown(-87))
    page.reload()
    press(page, "Earlier versions", "Restore version 1")
    expect(score_of(page, "blue")).to_have_text(shown(-88))


def test_the_board_works_by_keyboard_and_speaks(open_page, server):
    page = open_page(server.url, DESKTOP)
    press(page, "Enter by hand", "Blokus Duo")
    expect(page.get_by_role("application")).to_be_focused()
    for key in (
        *["ArrowRight"] * 5,
        *["ArrowDown"] * 4,
        "p",
        "ArrowDown",
        "p",
        "Control+z",
        "ArrowUp",
    ):
        page.keyboard.press(key)
    expect(page.locator("#announcer")).to_have_text("Cell e10: purple")
    assert server.call("GET", "/games")[1]["games"] == []
    press(page, "Save")
    expect(page.locator("#verdict h1")).to_have_text("Purple leads")
    assert saved_game(page)["answer"]["colours"]["blue"]["squares"] == 1
    press(page, "Players")
    page.get_by_role("combobox", name="Tiles").select_option("Black and white")
    expect(page.locator("h1")).to_have_text("Black leads")
    roles = ("button", "link", "textbox", "combobox", "radio", "checkbox")
    assert [
        line
        for line in page.locator("body").aria_snapshot().splitlines()
        if line.strip(" -:") in roles
    ] == []


def test_one_tap_settles_a_patch_and_a_double_tap_does_not_answer_the_next(open_page, game_url):
    doubts = {"stand_ins": [[1, 1], [1, 2]], "uncertain": [[0, 18], [0, 19]], "corners": CORNERS}
    page = open_page(game_url({"grid": grid("B"), **doubts}), SMALL_PHONE)
    card = page.locator("#question")
    expect(card).to_contain_text("Which colour does it stand in for?")
    expect(page.locator("#verdict")).to_contain_text("Provisional")
    assert all(map(is_uncovered, (card, button(page, "Share"))))
    assert button(card, "Blue").bounding_box()["width"] >= 44
    double_tap(button(card, "Blue"))
    expect(card).to_contain_text("The 2 ringed squares look empty")
    assert saved_game(page)["position"]["grid"] == grid("B", ".BB")
    press(card, "Empty")
    expect(page.locator("#verdict")).not_to_contain_text("Provisional")
    expect(card).to_contain_text("counts as a piece of Blue's")
    press(card, "Red")
    position = saved_game(page)["position"]
    assert (position["grid"], position["stand_ins"]) == (grid("B", ".RR"), doubts["stand_ins"])
    press(page, "Undo")
    press(card, "Blue")
    expect(card).to_be_hidden()


def test_a_foul_is_drawn_and_named_with_its_rule_a_tap_away(open_page, game_url):
    position = {"grid": grid("BBBBBB" + "." * 13 + "Y"), "corners": CORNERS}
    page = open_page(game_url(position, players={"blue": "Ann"}), SMALL_PHONE)
    card = page.locator("#question")
    expect(card.locator("p")).to_have_text("Foul. Ann has pieces that touch along a side.")
    expect(card.locator(".close-up image")).to_be_visible()
    assert is_uncovered(card) and serious_findings(page) == []
    press(card, "The rules")
    expect(page.get_by_role("dialog")).to_contain_text("never touch along a side")


def test_many_doubts_are_shown_on_the_board_and_not_asked_one_by_one(open_page, game_url):
    scattered = [[row, column] for row in range(2, 20, 2) for column in range(0, 20, 2)]
    page = open_page(game_url({"grid": grid("B"), "uncertain": scattered, "corners": CORNERS}))
    expect(page.locator("#question")).to_contain_text("90 ringed squares")
    expect(button(page, "Add a photo")).to_be_visible()
    press(page, "Check the board", "The rest is right")
    assert saved_game(page)["answer"]["provisional"] is False


def test_the_single_square_is_asked_about_and_the_answer_can_be_taken_back(open_page, game_url):
    page = open_page(game_url(ALL_BLUE_PIECES))
    held = []
    page.route(
        "**/api/v1/games/*",
        lambda r: held.append(r) if r.request.method == "PATCH" else r.fallback(),
    )
    press(page, "Yes, it went last")
    expect(page.locator("#question")).to_have_text("Working out the score…")
    expect(page.locator("#scores")).to_have_css("opacity", "0.35")
    page.unroute("**/api/v1/games/*")
    expect(score_of(page, "blue")).to_have_text(shown(20))
    expect(page.locator(".side")).to_contain_text("none left, bonus 20")
    press(page, "Players")
    page.get_by_label("Blue's single square went last").uncheck()
    expect(score_of(page, "blue")).to_have_text(shown(15))
    expect(page.locator("#question")).not_to_contain_text("single square")


def test_any_advice_can_be_dismissed(open_page, game_url):
    page = open_page(game_url(grid("B"), options={"single_last": {"blue": True}}))
    expect(page.locator("#question")).to_contain_text("No bonus")
    press(page, "Dismiss")
    page.reload()
    expect(score_of(page, "blue")).to_be_visible()
    expect(page.locator("#question")).to_be_hidden()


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
    expect(bo.locator("#question")).to_contain_text("Someone else changed the board")
    assert saved_game(ann)["position"]["grid"] == grid("B")
    press(bo, "Make my change too")
    assert saved_game(bo)["position"]["grid"] == grid("BY")
    expect(score_of(ann, "yellow")).to_have_text(shown(-88))
    expect(button(ann, "Undo")).to_be_hidden()


def test_offline_no_outdated_winner_is_shown_or_shared_and_the_edit_outlives_the_page(
    open_page, game_url
):
    page = open_page(url := game_url(grid("B" + "." * 17 + "YY")), DESKTOP, OFFLINE)
    expect(page.locator("h1")).to_have_text("Yellow leads")
    downloads = []
    page.on("download", downloads.append)
    page.context.set_offline(True)
    paint_by_keys(page, "ArrowRight", "ArrowRight", "b", "ArrowRight", "b")
    expect(page.locator("h1")).to_have_text("Score not up to date")
    press(page, "Share")
    expect(page.locator(".toast")).to_contain_text("Cannot reach")
    page.goto("about:blank")
    page.context.set_offline(False)
    page.goto(url)
    expect(page.locator("h1")).to_have_text("Blue leads")
    assert (saved_game(page)["position"]["grid"][0][:4], downloads) == ("BBB.", [])


def test_a_save_whose_answer_is_lost_is_not_taken_for_another_phones(open_page, game_url):
    page = open_page(game_url(grid()), DESKTOP, [*OFFLINE, "409"])
    saved_game(page)
    lost = []

    def lose_the_first_answer(route):
        if route.request.method != "PATCH" or lost:
            return route.fallback()
        lost.append(route.fetch())
        return route.abort()

    page.route("**/api/v1/games/*", lose_the_first_answer)
    paint_by_keys(page, "ArrowRight", "b")
    assert (saved_game(page)["position"]["grid"], len(lost)) == (grid("B"), 1)
