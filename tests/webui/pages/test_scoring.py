"""From a photo to a score, in a real browser."""

import io
import json
from base64 import b64encode
from contextlib import closing
from urllib.parse import urljoin

import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.serving import DESKTOP, LAN_NAME, PHONE, launch_chromium, serving
from blocksight import NoBoardError, load
from blocksight.vision.photo import MAX_FILE_BYTES
from tests.material import (
    bare_table,
    finished_grid,
    grid,
    samples_of,
)
from tests.webui.pages.browsing import (
    BOARD,
    SMALL_PHONE,
    as_file,
    button,
    cell_on_screen,
    choose,
    double_tap,
    drag,
    expect_true_scores,
    fits_the_width,
    is_uncovered,
    press,
    press_at,
    saved_game,
    score_of,
    serious_findings,
    shown,
    stored_game,
)


def test_upload_correct_score_and_reopen_after_a_restart(open_page, device, sample, tmp_path):
    rows, blue = sample.truth["grid"], sample.truth["colours"]["blue"]
    cell = next((row, text.index("B")) for row, text in enumerate(rows) if "B" in text)
    corrected = shown(-blue["remaining"] - 1)
    with serving(tmp_path) as server:
        page = open_page(server.url, device)
        with page.expect_file_chooser() as chooser:
            press(page, "Take a photo" if device is PHONE else "Choose photos or a film")
        chooser.value.set_files(sample.path)
        expect_true_scores(page, sample)
        expect(page.locator("h1")).to_have_text(f"{sample.truth['winners'][0].capitalize()} wins")
        assert all(
            is_uncovered(page.locator(each))
            for each in ("#verdict", "#board svg", "#actions .primary")
        )
        assert page.evaluate("document.documentElement.scrollHeight <= 2 * innerHeight")
        assert fits_the_width(page)

        press(page, "Correct")
        press_at(page, cell_on_screen(page, cell, saved_game(page)["position"]["corners"]))
        press(page, "Empty", "Save")
        expect(score_of(page, "blue")).to_have_text(corrected)
        page.close()
        server.process.kill()

    with serving(tmp_path) as server:
        page = open_page(f"{server.url}/history", device)
        page.locator(".game-row").click()
        expect(score_of(page, "blue")).to_have_text(corrected)
        expect(page.locator("#board image")).to_be_visible()
        page.close()


@pytest.mark.parametrize("event", ["drop", "paste"])
def test_a_dropped_or_pasted_photo_is_read(open_page, server, event):
    duo = samples_of("duo")[0]
    page = open_page(server.url, DESKTOP)
    page.evaluate(
        """([type, base64]) => {
          const transfer = new DataTransfer();
          const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
          transfer.items.add(new File([bytes], "photo.jpg"));
          document.body.dispatchEvent(type === "drop"
            ? new DragEvent(type, { dataTransfer: transfer, bubbles: true })
            : new ClipboardEvent(type, { clipboardData: transfer, bubbles: true }));
        }""",
        [event, b64encode(duo.data).decode()],
    )
    expect_true_scores(page, duo)


def test_a_guest_scores_over_http_and_gets_the_live_camera_over_https(
    open_page, playwright, server, sample, tmp_path
):
    film = tmp_path / "film.mjpeg"
    Image.open(sample.path).save(film, "JPEG", quality=92)
    camera = ("--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream")
    with closing(
        launch_chromium(playwright, [*camera, f"--use-file-for-fake-video-capture={film}"])
    ) as browser:
        page = open_page(
            f"http://{LAN_NAME}:{server.port}/", DESKTOP, ["401"], browser, ignore_https_errors=True
        )
        expect(page.get_by_text("Join the table")).to_be_visible()
        page.goto(server.call("GET", "/invitation")[1]["url"])
        expect(button(page, "Use the webcam")).to_have_count(0)
        choose(page, sample.path)
        expect_true_scores(page, sample)

        page.get_by_role("link", name="Score", exact=True).click()
        page.get_by_role("link", name="switch to HTTPS").click()
        press(page, "Use the webcam", "Take the photo")
        expect_true_scores(page, sample)
        page.get_by_role("link", name="History").click()
        expect(page.locator(".game-row")).to_have_count(2)
        expect(page.get_by_role("button", name="Delete")).to_have_count(0)


def test_the_sample_is_read_and_explained_and_leaves_nothing_behind(open_page, server, sample):
    page = open_page(server.url, SMALL_PHONE)
    assert all(map(is_uncovered, page.locator("main :is(button, a):visible").all()))
    assert serious_findings(page) == []
    page.get_by_role("link", name="Try a sample").tap()
    expect_true_scores(page, sample)
    blue, red = (sample.truth["colours"][colour] for colour in ("blue", "red"))
    expect(page.locator('[data-colours="blue"]')).to_contain_text(
        f"{blue['remaining']} squares left"
    )
    press(page, "Pieces left, and the rules")
    drawn = page.locator(".holding", has_text="Red").locator(".piece")
    assert drawn.all_text_contents() == red["pieces_left"]
    assert serious_findings(page) == []
    press(page, "Close")
    page.get_by_label("2 or teams").tap()
    expect(page.locator(".side")).to_have_count(2)
    assert server.call("GET", "/games")[1]["games"] == []


def test_with_no_board_found_it_can_be_filled_in_over_the_photo(open_page, server):
    page = open_page(server.url, PHONE, ["422"])
    choose(page, as_file(bare_table()))
    expect(page.locator("#no-board-reason")).to_contain_text("board")
    assert serious_findings(page) == []
    drag(page, page.locator(".corner-handle").first, ".corner-editor", (100, 50))
    press(page, "Enter by hand")
    expect(page.locator(f"{BOARD} image")).to_be_visible()
    for key in ("ArrowRight", "b"):
        page.keyboard.press(key)
    press(page, "Save")
    game = saved_game(page)
    assert game["position"]["corners"][0] == pytest.approx([100, 50], abs=4)
    assert (game["position"]["grid"], len(game["photos"])) == (grid("B"), 1)


def test_a_double_tap_on_a_slow_network_saves_one_game(open_page, server, sample, monkeypatch):
    def refuse(*_):
        raise NoBoardError

    monkeypatch.setattr("blocksight.vision.blokus.reader.find_board", refuse)
    page, held = open_page(server.url, PHONE, ["422"]), []
    choose(page, sample.path)
    for handle, corner in zip(range(4), sample.truth["corners"], strict=True):
        drag(page, page.locator(".corner-handle").nth(handle), ".corner-editor", corner)
    page.route("**/api/v1/games", lambda route: held.append(route))
    for _ in range(2):
        double_tap(button(page, "Read from these corners"))
    (route,) = held
    route.fallback()
    expect_true_scores(page, sample)
    assert len(server.call("GET", "/games")[1]["games"]) == 1


def test_a_hung_upload_is_cancelled_or_given_up_and_sent_again_only_once(open_page, server, sample):
    page = open_page(server.url, PHONE, ["ERR_"])
    page.clock.install()
    page.route("**/api/v1/games", lambda _: None, times=2)
    server.upload("/games", sample.data)  # as if only the answer had been lost
    choose(page, sample.path)
    press(page, "Cancel", "Send it again")
    expect(button(page, "Cancel")).to_be_visible()
    page.clock.fast_forward("02:00")
    expect(page.locator("#problem")).to_contain_text("Cannot reach")
    press(page, "Send it again")
    expect_true_scores(page, sample)
    assert len(server.call("GET", "/games")[1]["games"]) == 1


def test_corners_a_second_photo_and_its_removal_can_each_be_undone(open_page, server, sample):
    game = server.upload("/games", sample.data)[1]
    true_corners, path = game["position"]["corners"], f"/games/{game['id']}"
    astray = [[true_corners[0][0] + 90, true_corners[0][1] + 90], *true_corners[1:]]
    wrong = {**game["position"], "grid": finished_grid(9), "corners": astray}
    wrong = server.call("PATCH", path, {"revision": 1, "position": wrong})[1]["position"]

    page = open_page(server.url + path, DESKTOP)
    press(page, "Photos", "Corners")
    drag(page, page.locator(".corner-handle").first, ".corner-editor", true_corners[0])
    press(page, "Read again")
    expect_true_scores(page, sample)
    choose(page, sample.path)
    press(page, "Remove photo 2")
    expect(page.locator(".photos image")).to_have_count(1)
    press(page, "Close")
    for photos in (2, 1, 1):
        with page.expect_response("**/restore?*"):
            press(page, "Undo")
        assert len(stored_game(page)["photos"]) == photos
    assert stored_game(page)["position"] == wrong


def test_a_bad_or_huge_file_is_explained(open_page, server, tmp_path):
    page = open_page(server.url, PHONE, ["400", "404"])
    choose(page, as_file(b"words"))
    expect(page.locator("#problem")).to_contain_text("not a picture")
    with (tmp_path / "huge.jpg").open("wb") as huge:
        huge.truncate(MAX_FILE_BYTES + 1)
    choose(page, huge.name)
    expect(page.locator("#problem")).to_contain_text("This file is over 60 MB")
    page.goto(f"{server.url}/games/gone")
    assert serious_findings(page) == []


def test_a_busy_server_is_tried_again_by_itself(open_page, server, sample):
    page = open_page(server.url, PHONE, ["429"])
    busy = {"error": {"code": "busy", "message": "Busy"}}
    page.route("**/api/v1/games", lambda route: route.fulfill(status=429, json=busy), times=1)
    choose(page, sample.path)
    expect(page.locator("#reading")).to_contain_text("waiting")
    expect_true_scores(page, sample)


def test_the_picture_and_a_record_download(open_page, game_url):
    players = {"blue": "W" * 80, "red": "Anna Maria " * 7}
    page = open_page(game_url(finished_grid(), players=players), DESKTOP)
    page.evaluate(
        """() => {
          const { prototype } = CanvasRenderingContext2D;
          const { fillText } = prototype;
          window.lines = [];
          prototype.fillText = function (text, x, y, squeezedTo) {
            lines.push([text, squeezedTo ? Infinity : this.measureText(text.trim()).width]);
            fillText.call(this, text, x, y);
          };
        }"""
    )
    with page.expect_download() as picture:
        press(page, "Share")
    colours = {rgb for _, rgb in Image.open(picture.value.path()).convert("RGB").getcolors(1 << 24)}
    assert {(0x2F, 0x6F, 0xE4), (0xDC, 0x3A, 0x3A)} <= colours
    texts, widths = zip(*page.evaluate("lines"), strict=True)
    assert max(widths) <= 960 and all(name.strip() in "".join(texts) for name in players.values())
    with page.expect_download() as record:
        press(page, "Export", "Pentobi")
    assert load(record.value.path()).grid == finished_grid()


def test_a_setting_that_was_not_saved_is_not_shown_as_chosen(open_page, server):
    page = open_page(f"{server.url}/settings", expected=["ERR_"])
    expect(page.get_by_label("Basic")).to_be_visible()
    page.context.set_offline(True)
    page.get_by_role("combobox", name="Game").select_option("duo")
    expect(page.locator(".toast")).to_contain_text("Cannot reach")
    expect(page.get_by_role("combobox", name="Game")).to_have_value("auto")
    page.context.set_offline(False)
    page.get_by_label("Basic").tap()
    expect(page.get_by_label("Basic")).to_be_checked()
    assert server.call("GET", "/settings")[1]["scoring"] == "basic"
    assert fits_the_width(page) and serious_findings(page) == []


def test_the_app_can_be_added_to_a_home_screen(open_page, server):
    page = open_page(server.url)
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert found["errors"] == []
    for icon in json.loads(found["data"])["icons"]:
        picture = Image.open(
            io.BytesIO(page.request.get(urljoin(found["url"], icon["src"])).body())
        )
        assert icon["sizes"] == f"{picture.width}x{picture.height}"
