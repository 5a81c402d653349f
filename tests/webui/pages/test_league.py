"""The history, the standings and the classroom's sheet, in a real browser."""

import pytest
from playwright.sync_api import expect

from benchmarks.serving import DESKTOP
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
    is_uncovered,
    press,
    saved_game,
    serious_findings,
)

NAMES = {"blue": "Ann", "yellow": "Bo", "red": "Cy", "green": "Di"}


def test_many_photos_become_named_dated_standings(open_page, server):
    one, other, _ = samples_of("blokus")
    files = {
        "a.jpg": taken_on(one.data, "2021:03:04 12:00:00"),
        "b.jpg": bare_table(),
        "2022.10.19.jpg": other.data,
        "again.jpg": other.data,
        "from-a-chat.jpg": one.data,
    }
    page = open_page(server.url, expected=["422", "404", "400"])
    rows = page.locator("#added > li")
    choose(page, [as_file(data, name) for name, data in files.items()])
    expect(page.get_by_text("Name the players below")).to_be_visible()
    rows.first.get_by_role("link").click()
    expect(page.locator("#scores")).to_be_visible()
    page.go_back()
    expect(page.locator("#many-title")).to_have_text("3 games from 5 photos")
    expect(page.locator("#failed")).to_contain_text("b.jpg: No Blokus")
    expect(rows.last).to_contain_text("the same board as in an earlier game")
    expect(page.get_by_label("The photo has no date")).to_have_count(1)
    assert is_uncovered(page.locator("#failed")) and serious_findings(page) == []
    press(page, "Delete this copy")
    expect(page.locator("#many-title")).to_have_text("2 games from 4 photos")

    for colour, name in NAMES.items():
        rows.first.get_by_label(f"Who played {colour}?").fill(name)
    press(rows.last, "Same players again: Ann, Bo, Cy, Di")
    page.route("**/api/v1/games/*", lambda _: None, times=1)  # the last name is slow to be saved
    rows.last.get_by_label("Who played green?").fill("Dee")
    page.get_by_role("link", name="See the standings").click()
    expect(page.locator("#counted")).to_have_text("2 games counted.")
    page.go_back()
    page.get_by_role("link", name="Add more photos").click()
    expect(page.locator("#sources")).to_be_visible()
    page.wait_for_load_state("networkidle")
    expect(page.locator("#many")).to_be_hidden()
    page.get_by_role("link", name="Standings").click()
    expect(button(page, "Dee")).to_be_visible()
    assert fits_the_width(page) and serious_findings(page) == []
    page.get_by_label("From").fill("2022-10-19")
    expect(page.locator("#counted")).to_have_text("1 game counted.")
    page.get_by_label("To", exact=True).fill("2020-01-01")
    expect(page.get_by_role("table")).to_have_count(0)


@pytest.mark.parametrize("is_one_known", [False, True])
def test_two_photos_of_one_lake_chosen_together_are_one_game(
    open_page, server, shared, is_one_known
):
    page = open_page(server.url, expected=["404"])
    photos = sorted((shared / "lakes").glob("chunky-2001?.jpg"))
    if is_one_known:
        choose(page, photos[1:])
        saved_game(page)
        page.goto(server.url)
    choose(page, photos)
    assert len(saved_game(page)["photos"]) == 2
    assert len(server.call("GET", "/games")[1]["games"]) == 1


def test_a_merge_is_shown_first_and_can_be_undone(open_page, server, game_url):
    for size, name in enumerate(("Ann", "Ann", "Anne"), 2):
        rows, players = grid("B" * size + "." * (19 - size) + "Y"), {"blue": name, "yellow": "Bo"}
        game_url(rows, players=players, options={"stopped": True})
    page = open_page(f"{server.url}/standings", expected=["409"])
    press(page, "Anne")
    for name, news in [
        (" ", "Type a name."),
        ("Bo", "game"),
        ("Ann", "Ann has 2 games already. Anne's 1 game will be added"),
    ]:
        dialog_of(page).get_by_label("Name").fill(name)
        page.keyboard.press("Enter")
        expect(dialog_of(page).locator(".notice")).to_contain_text(news)
    assert len(server.call("GET", "/players")[1]["players"]) == 3
    press(page, "Merge into Ann")
    expect(page.get_by_role("rowheader")).to_have_text(["Ann", "Bo"])
    press(page, "Undo")
    expect(page.get_by_role("rowheader")).to_have_text(["Ann", "Anne", "Bo"])


def test_games_left_out_are_put_right_from_the_standings(open_page, server, game_url):
    game_url(grid("BB.................Y"))
    page = open_page(f"{server.url}/standings")
    page.get_by_role("link", name="1 game left out").click()
    expect(page.locator(".standing")).to_have_text("Not counted: it is not over.")
    page.get_by_label("Who played blue?").fill("Ann")
    press(page, "Game over")
    expect(page.locator(".game-row h2")).to_have_text("Ann wins")
    expect(page.locator(".standing")).to_have_text("Counted in the standings.")
    assert serious_findings(page) == []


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
    assert fits_the_width(page) and serious_findings(page) == []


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
    expect(page.locator(".game-row")).to_have_count(2)
    assert serious_findings(page) == []
    press(page, "Restore", "Erase now", "Erase it")
    expect(page.get_by_text("Erased.")).to_be_visible()
    assert [len(server.call("GET", each)[1]["games"]) for each in ("/games", "/deleted")] == [1, 0]
    page.goto(f"{server.url}/history")
    page.locator("#import-file").set_input_files(backup.value.path())
    expect(page.locator(".game-row")).to_have_count(2)
