"""The live referee in a real browser."""

from contextlib import closing
from random import Random

import cv2
from playwright.sync_api import expect

from benchmarks.serving import DESKTOP, launch_chromium
from blocksight.engine.blockness import default_kit, position_after
from tests.referee.stills import SIDE_BY_SIDE, still
from tests.referee.tabletop import OPENING, THIRD_ROUND
from tests.web.browsing import as_file, button, fits_the_width, press_cell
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
        page.locator("input[name=photo]").set_input_files(as_file(photo))


def after_two_rounds(open_page, server, device):
    page = open_page(f"{server.url}/live", device)
    button(page, "A photo after each move").click()
    page.wait_for_url("**/live/*")
    for count in range(len(OPENING) + 1):
        photograph(page, *OPENING[:count])
    expect(page.locator("h1")).to_have_text("Blue to move")
    return page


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
        viewer = open_page(page.url, DESKTOP, browser=browser)
        for each in (page, viewer):
            expect(each.locator("#alerts")).to_contain_text("Foul by Blue")
            expect(each.locator("#board .foul-ring")).to_have_count(1)
        assert page.evaluate("window.tones") > 0
        page.reload()
        expect(button(page, "Stop the camera")).to_be_visible()
        button(page, "Stop the camera").click()
        expect(viewer.locator("#trouble")).to_contain_text("stopped sending")


def test_a_foul_is_let_stand_or_corrected(open_page, server, device):
    page = after_two_rounds(open_page, server, device)
    photograph(page, *OPENING, SIDE_BY_SIDE)
    expect(page.locator("#alerts")).to_contain_text("along a side")
    assert fits_the_width(page)
    button(page, "It was misread").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("radio", name="Board").check()
    button(dialog, "Empty").click()
    for cell in SIDE_BY_SIDE.cells:
        press_cell(page, cell)
    button(dialog, "Done").click()
    expect(page.locator("#alerts")).to_be_empty()
    photograph(page, *OPENING, SIDE_BY_SIDE)
    expect(page.locator("#log li")).to_have_count(8)

    photograph(page, *OPENING, THIRD_ROUND[1])
    page.reload()
    expect(page.locator("#alerts")).to_contain_text("Foul by Yellow")
    button(page, "Let it stand").click()
    expect(page.locator("#alerts")).to_be_empty()
    expect(page.locator("#log li").first).to_contain_text("Foul")


def test_placements_hint_and_replay(open_page, server, device):
    page = after_two_rounds(open_page, server, device)
    dialog = page.get_by_role("dialog")
    button(page, "Can I still move?").click()
    button(dialog, "I1").click()
    button(dialog, "Next place").click()
    expect(dialog).to_contain_text("Place 2 of 3")
    button(dialog, "Close").click()

    button(page, "Hint").click()
    expect(dialog).to_contain_text("corner")
    expect(dialog.locator(".placement")).to_be_visible()
    button(dialog, "Close").click()
    page.get_by_label("Allow hints in this game").uncheck()
    expect(button(page, "Hint")).to_have_count(0)

    button(page, "Replay").click()
    dialog.get_by_role("slider").fill("2")
    expect(dialog).to_contain_text("Move 2. Yellow plays I3")
    expect(dialog.get_by_role("heading", name="Open corners")).to_be_visible()
    assert fits_the_width(page)


def test_a_lake_is_followed_with_placements_and_a_replay(open_page, server):
    kit = default_kit()
    moves = random_game(Random(1), kit, players=2)[1][:4]
    page = open_page(f"{server.url}/live")
    button(page, "A photo after each move").click()
    page.wait_for_url("**/live/*")
    for count in range(len(moves) + 1):
        lake = render(Game(122, kit, position_after(moves[:count])).scene(38, 40)).bgr
        send(page, cv2.imencode(".jpg", lake)[1].tobytes())
    expect(page.locator("#log li")).to_have_count(4)
    expect(page.locator("h1")).to_have_text(f"{moves[0].colour.capitalize()} to move")
    dialog = page.get_by_role("dialog")
    for name, shown in (("Can I still move?", ".ghost"), ("Hint", ".ghost"), ("Replay", ".chart")):
        button(page, name).click()
        expect(dialog.locator(shown).first).to_be_attached()
        button(dialog, "Close").click()
    button(page, "Correct the board").click()
    button(dialog, "Done").click()
    expect(page.locator("#alerts")).to_be_empty()
