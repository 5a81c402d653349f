"""The live referee in a real browser."""

import re
from contextlib import closing
from random import Random

import cv2
from playwright.sync_api import expect

from benchmarks.serving import DESKTOP, PHONE, launch_chromium
from blocksight.engine.blockness import default_kit, position_after
from tests.engine.blokus.follow.tabletop import OPENING, THIRD_ROUND
from tests.stills import SIDE_BY_SIDE, still
from tests.webui.pages.browsing import (
    as_file,
    button,
    choose,
    dialog_of,
    fits_the_width,
    is_uncovered,
    press,
)
from training.blockness.games import Game
from training.blockness.kits import random_game
from training.blockness.render import render

CAMERA_RATE = 30
COUNT_TONES = """
  window.tones = 0;
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function () { window.tones++; start.call(this); };
"""


def photograph(page, *pieces):
    send(page, still(*pieces))


def send(page, photo):
    with page.expect_response(lambda response: "/photos?" in response.url):
        choose(page, as_file(photo))


def open_table(open_page, server, device=PHONE):
    page = open_page(f"{server.url}/live", device, ["409"])
    press(page, "A photo after each move")
    page.wait_for_url("**/live/*")
    return page


def after_two_rounds(open_page, server, device=PHONE):
    page = open_table(open_page, server, device)
    for count in range(len(OPENING) + 1):
        photograph(page, *OPENING[:count])
    expect(page.locator("h1")).to_have_text("Blue to move")
    return page


def game_at(page):
    return page.request.get(page.url.replace("/live/", "/api/v1/tables/")).json()["play"]["game"]


def test_a_foul_before_the_camera_is_seen_and_heard(open_page, server, playwright, tmp_path):
    # The fake camera loops, so a slow machine that misses the opening meets it again.
    film = tmp_path / "game.mjpeg"
    scenes = [(still(*OPENING), 6), (still(*OPENING, SIDE_BY_SIDE), 12)]
    film.write_bytes(b"".join(frame * seconds * CAMERA_RATE for frame, seconds in scenes))
    flags = (
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={film}",
    )
    with closing(launch_chromium(playwright, flags)) as browser:
        page = open_page(f"{server.url}/live", browser=browser, expected=["409"])
        page.add_init_script(COUNT_TONES)
        button(page, "Watch with this camera").click()
        expect(page.locator("#outlook")).to_have_text("Watching the board.")
        page.locator("h1").click()
        viewer = open_page(page.url, DESKTOP, ["409"], browser=browser)
        for each in (page, viewer):
            expect(each.locator("h1")).to_have_text("Blue must put it right")
            expect(each.locator("#board .foul-ring")).to_have_count(1)
        assert page.evaluate("window.tones") > 0
        page.reload()
        expect(button(page, "Stop the camera")).to_be_visible()
        button(page, "Stop the camera").click()
        expect(viewer.locator("#news")).to_contain_text("stopped sending")


def test_a_foul_is_in_view_without_scrolling_and_is_let_stand_or_corrected(
    open_page, server, device
):
    page = after_two_rounds(open_page, server, device)
    photograph(page, *OPENING, SIDE_BY_SIDE)
    expect(page.locator("h1")).to_have_text("Blue must put it right")
    expect(page.locator("#question")).to_contain_text("along a side")
    assert all(is_uncovered(page.locator(each)) for each in ("#verdict", "#question", "#board svg"))
    assert fits_the_width(page)

    press(page, "It was misread")
    for key in ("Delete", "ArrowDown", "Delete"):
        page.keyboard.press(key)
    press(page, "Save")
    expect(page.locator("h1")).to_have_text("Blue to move")
    photograph(page, *OPENING, SIDE_BY_SIDE)
    assert len(game_at(page)["record"]["moves"]) == 8

    photograph(page, *OPENING, THIRD_ROUND[1])
    page.reload()
    expect(page.locator("h1")).to_have_text("Yellow must put it right")
    press(page, "Let it stand")
    expect(page.locator("#question")).to_be_empty()
    press(page, "Moves so far")
    expect(page.locator(".log li").first).to_contain_text("Foul")


def test_a_hint_goes_when_the_board_moves_on_but_a_name_being_typed_stays(open_page, server):
    page = after_two_rounds(open_page, server)
    press(page, "Moves and hints", "I1", "Next place")
    expect(dialog_of(page)).to_contain_text("Place 2 of 3")
    press(page, "Hint")
    expect(page.locator(".hint")).to_contain_text("Play blue")
    table = f"/tables/{page.url.rpartition('/')[2]}/photos"
    server.upload(table, still(*OPENING, THIRD_ROUND[0]))
    expect(page.get_by_role("dialog")).to_have_count(0)

    press(page, "Players")
    page.get_by_label("Who played red?").press_sequentially("Ann")
    server.upload(table, still(*OPENING, *THIRD_ROUND[:2]))
    expect(page.locator("h1")).to_have_text("Ann to move")
    page.keyboard.type("abel")
    press(page, "Done", "Game over")
    expect(button(page, "Share")).to_be_visible()
    expect(page.locator("#save-state")).to_have_text("Saved")
    assert (game_at(page)["players"], game_at(page)["final"]) == ({"red": "Annabel"}, True)


def test_a_lake_is_followed_with_its_holes_named_a_hint_and_a_replay(open_page, server):
    kit, page = default_kit(), open_table(open_page, server)
    moves = random_game(Random(1), kit, players=2)[1][:4]
    for count in range(len(moves) + 1):
        lake = render(Game(122, kit, position_after(moves[:count])).scene(38, 40)).bgr
        send(page, cv2.imencode(".jpg", lake)[1].tobytes())
    expect(page.locator("h1")).to_have_text(f"{moves[0].colour.capitalize()} to move")
    named = set(re.findall(r"-?\d+,-?\d+", page.locator("#verdict p").inner_text()))
    assert set(page.locator("#board .cursor text").all_text_contents()) == named != set()
    press(page, "Moves and hints", "Hint")
    expect(page.locator(".hint")).to_be_visible()
    press(page, "Close", "Replay")
    expect(page.locator(".chart").first).to_be_attached()
