"""The live referee in a real browser."""

from contextlib import closing
from random import Random

import cv2
import numpy as np
from playwright.sync_api import expect

from benchmarks.serving import DESKTOP, LAN_NAME, launch_chromium
from blocksight.engine.blockness import default_kit
from blocksight.engine.blokus import DUO, legal_moves
from tests.engine.blokus.follow.tabletop import BLUE, OPENING, THIRD_ROUND
from tests.stills import SIDE_BY_SIDE, still
from tests.webui.pages.browsing import (
    as_file,
    button,
    choose,
    dialog_of,
    fits_the_width,
    is_uncovered,
    press,
    serious_findings,
)
from tests.webui.tabletop import SeenTable, move_of
from training.blockness.games import Game
from training.blockness.kits import random_game
from training.blockness.playout import position_after
from training.blockness.render import render
from training.blokus.playout import position_after as board_after

CAMERA_RATE = 30
# Headless Chromium has no voice. The first of these would send its words to a service.
LISTEN = """
  Object.assign(window, { tones: 0, said: [] });
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function () { window.tones++; start.call(this); };
  window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
  speechSynthesis.getVoices = () =>
    [{ lang: "en-US", default: true }, { lang: "en-GB", localService: true }];
  speechSynthesis.speak = ({ text, voice }) => text && said.push(voice.localService && text);
"""


def listening(page):
    page.add_init_script(LISTEN)
    page.reload()
    page.locator("#board svg").wait_for()
    page.locator("h1").click()
    expect(page.locator("#sound")).to_have_attribute("aria-pressed", "true")
    return page


def heard(page):
    """All that was said since the last time, once that is anything."""
    page.wait_for_function("() => window.said.length")
    return page.evaluate("window.said.splice(0)")


def more(page, *names):
    page.locator("#more").evaluate("(details) => { details.open = true; }")
    press(page, *names)


def photograph(page, *pieces):
    send(page, still(*pieces))


def send(page, photo):
    with page.expect_response(lambda response: "/photos?" in response.url):
        choose(page, as_file(photo))


def open_table(open_page, server):
    page = open_page(f"{server.url}/live", expected=["409"])
    press(page, "A photo after each move")
    page.wait_for_url("**/live/*")
    return page


def after_two_rounds(open_page, server):
    page = open_table(open_page, server)
    for count in range(len(OPENING)):
        server.upload(f"/tables/{page.url.rpartition('/')[2]}/photos", still(*OPENING[:count]))
    photograph(page, *OPENING)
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
        page.add_init_script(LISTEN)
        button(page, "Watch with this camera").click()
        expect(page.locator("#outlook")).to_have_text("Watching the board.")
        page.locator("h1").click()
        viewer = open_page(page.url, DESKTOP, ["409"], browser=browser)
        for each in (page, viewer):
            expect(each.locator("h1")).to_have_text("Blue must put it right")
            expect(each.locator("#board .foul-ring")).to_have_count(1)
        assert page.evaluate("window.tones") > 0
        assert "Blue, your piece touches another blue one along a side." in heard(page)
        page.wait_for_event("request", lambda request: "/still?" in request.url)
        page.reload()
        expect(button(page, "Stop the camera")).to_be_visible()
        button(page, "Stop the camera").click()
        expect(viewer.locator("#news")).to_contain_text("stopped sending")


def test_a_foul_is_in_view_without_scrolling_and_is_let_stand_or_corrected(open_page, server):
    page = after_two_rounds(open_page, server)
    photograph(page, *OPENING, SIDE_BY_SIDE)
    expect(page.locator("h1")).to_have_text("Blue must put it right")
    expect(page.locator("#question")).to_contain_text("along a side")
    assert all(is_uncovered(page.locator(each)) for each in ("#verdict", "#question", "#board svg"))
    assert fits_the_width(page)
    assert serious_findings(page) == []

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
    more(page, "Moves so far")
    expect(page.locator(".log li").first).to_contain_text("Foul")
    press(page, "Close", "Undo")
    expect(page.locator("h1")).to_have_text("Yellow must put it right")


def test_a_hint_goes_when_the_board_moves_on_but_a_name_being_typed_stays(open_page, server):
    page = after_two_rounds(open_page, server)
    more(page, "Moves and hints", "I1", "Next place")
    expect(dialog_of(page)).to_contain_text("Place 2 of 3")
    press(page, "Hint")
    expect(page.locator(".hint")).to_contain_text("Play blue")
    table = f"/tables/{page.url.rpartition('/')[2]}/photos"
    server.upload(table, still(*OPENING, THIRD_ROUND[0]))
    expect(page.get_by_role("dialog")).to_have_count(0)

    more(page, "Players")
    page.get_by_label("Who played red?").press_sequentially("Ann")
    server.upload(table, still(*OPENING, *THIRD_ROUND[:2]))
    expect(page.locator("h1")).to_have_text("Ann to move")
    page.keyboard.type("abel")
    press(page, "Done", "Game over")
    expect(button(page, "Share")).to_be_visible()
    expect(page.locator("#save-state")).to_have_text("Saved")
    assert (game_at(page)["players"], game_at(page)["final"]) == ({"red": "Annabel"}, True)


def test_a_lake_is_followed_with_a_hint_and_a_replay(open_page, server):
    kit, page = default_kit(), open_table(open_page, server)
    moves = random_game(Random(1), kit, players=2)[1][:4]
    for count in range(len(moves) + 1):
        lake = render(Game(122, kit, position_after(moves[:count])).scene(38, 40)).bgr
        send(page, cv2.imencode(".jpg", lake)[1].tobytes())
    expect(page.locator("h1")).to_have_text(f"{moves[0].colour.capitalize()} to move")
    expect(page.locator("#board .cursor")).to_have_count(1)
    more(page, "Moves and hints", "Hint")
    expect(page.locator(".hint")).to_be_visible()
    press(page, "Close", "Replay")
    expect(page.locator(".chart").first).to_be_attached()


def test_packing_up_asks_whether_the_game_is_over_and_keeps_the_score(open_page, server, store):
    table = SeenTable(store, players={"blue": "Ann"})
    table.lay(*OPENING, THIRD_ROUND[0])
    page = listening(open_page(f"{server.url}/live/{table.id}"))
    table.show(*OPENING[1:])
    assert heard(page) == ["Is the game over?"]
    assert page.locator(".screen .primary").all_inner_texts() == ["Yes, game over"]
    press(page, "Yes, game over")
    assert heard(page) == ["The game is over. Ann wins. By 5 points."]

    press(page, "Play on")
    expect(page.locator("h1")).to_contain_text("to move")
    table.show(*OPENING[1:])
    expect(page.locator("h1")).to_have_text("Is the game over?")
    SeenTable(store, DUO, table.id)
    press(page, "It was over", "Players")
    expect(page.get_by_label("Who played purple?")).to_be_visible()
    assert store.games.get(table.stored.id).game.is_final


def test_a_photo_that_did_not_arrive_is_offered_again_with_no_stale_cause(open_page, server):
    page = open_page(
        f"{server.url}/live/{server.call('POST', '/tables')[1]['id']}", expected=["ERR_"]
    )
    expect(page.locator("#outlook")).to_contain_text("No camera")
    page.context.set_offline(True)
    choose(page, as_file(still()))
    expect(button(page, "Send it again")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator("#news p")).to_have_text("That photo did not arrive.")
    press(page, "Send it again")
    expect(page.locator("#board svg")).to_be_visible()
    expect(page.locator("#news")).to_be_empty()


def test_the_computer_is_seated_shows_its_piece_and_asks_if_it_lies_elsewhere(
    open_page, server, store
):
    table = SeenTable(store, players={"yellow": "Bo"})
    table.lay(*OPENING)
    page = listening(open_page(f"{server.url}/live/{table.id}"))
    more(page, "Computer")
    page.get_by_label("Blue").select_option("1")
    press(page, "Done")
    page.get_by_label("Say whose turn it is").check()
    assert heard(page) == ["The computer plays blue. Lay the piece as the screen shows."]
    expect(page.locator("#board .placement")).to_be_visible()
    meant = move_of(server.call("POST", f"/tables/{table.id}/computer")[1]["offer"])
    table.lay(next(move for move in legal_moves(board_after(OPENING), BLUE) if move != meant))
    assert heard(page)[0].startswith("That is not where the computer meant")
    press(page, "Keep it where it lies")
    assert heard(page) == ["Bo to move."]


def test_a_card_leads_a_guest_to_its_table_and_over_https_to_the_camera(open_page, server):
    host = open_page(f"{server.url}/cards", DESKTOP)
    host.get_by_label("How many tables?").select_option("2")
    expect(host.locator(".table-cards img")).to_have_count(2)
    card = cv2.imdecode(
        np.frombuffer(host.locator(".table-cards img").last.screenshot(), np.uint8), 0
    )
    link = cv2.QRCodeDetectorAruco().detectAndDecode(cv2.resize(card, None, fx=3, fy=3))[0]
    assert link.startswith(f"http://{LAN_NAME}:")
    assert serious_findings(host) == []

    phone = open_page(link, ignore_https_errors=True)
    expect(phone.locator("#own-table")).to_contain_text("Table 2")
    press(phone, "Watch with this camera")
    assert serious_findings(phone) == []
    phone.get_by_role("link", name="Open the secure page").click()
    expect(phone.locator("#news")).to_contain_text("camera")  # it has asked, and this one has none
    assert phone.url.startswith("https:")

    host.goto(f"{server.url}/projector")
    expect(host.locator("#tables > li")).to_contain_text(["No game yet"] * 2)
    photograph(phone, *OPENING)
    expect(host.locator("#tables > li").last.locator(".tally")).to_have_count(4)
    assert serious_findings(host) == []
