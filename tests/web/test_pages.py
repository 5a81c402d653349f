"""From a photo to a score in the history, in a real browser."""

import re
from base64 import b64encode
from contextlib import closing

import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.serving import DESKTOP, LAN_NAME, PHONE, launch_chromium, serving
from blocksight.vision.photo import MAX_FILE_BYTES
from tests.web.browsing import (
    as_file,
    button,
    drag,
    fits_the_width,
    press_cell,
    saved_game,
    score_of,
    shown,
)
from tests.web.material import AWKWARD_NAMES, bare_table, finished_grid, samples_of

GAME_PAGE = re.compile(r"/games/\w+$")


def choose(page, label, file):
    with page.expect_file_chooser() as chooser:
        button(page, label).click()
    chooser.value.set_files(file)


def expect_true_scores(page, sample):
    for colour, facts in sample.truth["colours"].items():
        expect(score_of(page, colour)).to_have_text(shown(facts["score"]))


def test_upload_correct_score_and_reopen_after_a_restart(open_page, device, sample, tmp_path):
    rows, blue = sample.truth["grid"], sample.truth["colours"]["blue"]
    cell = next((row, text.index("B")) for row, text in enumerate(rows) if "B" in text)
    corrected = shown(-blue["remaining"] - 1)
    with serving(tmp_path) as server:
        page = open_page(server.url, device)
        choose(page, "Take a photo" if device is PHONE else "Choose a photo", sample.path)
        expect_true_scores(page, sample)
        expect(page.locator("h1")).to_contain_text(sample.truth["winners"][0].capitalize())
        pieces = page.get_by_role("group", name="Blue's pieces left").get_by_role("img")
        expect(pieces).to_have_count(len(blue["pieces_left"]))

        press_cell(page, cell, saved_game(page)["position"]["corners"])
        button(page.locator(".inspector"), "Empty").click()
        expect(score_of(page, "blue")).to_have_text(corrected)
        page.get_by_label("Who played blue?").fill("Ann")
        page.keyboard.press("Enter")
        assert saved_game(page)["position"]["grid"][cell[0]][cell[1]] == "."
        assert fits_the_width(page)
        page.close()
        server.process.kill()

    with serving(tmp_path) as server:
        page = open_page(f"{server.url}/history", device)
        page.locator(".entry a").click()
        expect(score_of(page, "blue")).to_have_text(corrected)
        expect(page.get_by_label("Who played blue?")).to_have_value("Ann")
        expect(page.locator(".board-window image")).to_be_visible()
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
    expect(page.get_by_label(re.compile("Who played (purple|black)"))).to_be_visible()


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
        expect(page.get_by_text("Scan the QR code")).to_be_visible()
        page.goto(server.call("GET", "/invitation")[1]["url"])
        expect(button(page, "Use the webcam")).to_have_count(0)
        choose(page, "Choose a photo", sample.path)
        expect_true_scores(page, sample)

        page.get_by_role("link", name="Score", exact=True).click()
        page.get_by_role("link", name="switch to HTTPS").click()
        button(page, "Use the webcam").click()
        button(page, "Take the photo").click()
        expect_true_scores(page, sample)
        page.get_by_role("link", name="History").click()
        expect(page.locator(".entry")).to_have_count(2)
        expect(page.get_by_role("button", name="Delete")).to_have_count(0)


def test_with_no_board_found_the_corners_can_be_placed(open_page, server):
    page = open_page(server.url, PHONE, ["422"])
    choose(page, "Choose a photo", as_file(bare_table()))
    expect(page.locator("#no-board-reason")).to_contain_text("board")
    drag(page, page.locator(".corner-handle").first, ".corner-editor", (100, 50))
    button(page, "Fill it in by hand over the photo").click()
    expect(page).to_have_url(GAME_PAGE)
    assert saved_game(page)["position"]["corners"][0] == pytest.approx([100, 50], abs=4)
    expect(page.locator(".board-window image")).to_be_visible()


def test_dragged_corners_read_the_board_again_and_undo_goes_back(open_page, server, sample):
    game = server.upload("/games", sample.data)[1]
    true_corners = game["position"]["corners"]
    astray = [[true_corners[0][0] + 90, true_corners[0][1] + 90], *true_corners[1:]]
    path = f"/games/{game['id']}"
    wrong = {**game["position"], "grid": finished_grid(9), "corners": astray}
    wrong = server.call("PATCH", path, {"revision": 1, "position": wrong})[1]["position"]

    page = open_page(server.url + path, DESKTOP)
    button(page, "Corners").click()
    drag(page, page.locator(".corner-handle").first, ".corner-editor", true_corners[0])
    button(page, "Read again").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert saved_game(page)["position"]["grid"] == sample.truth["grid"]
    button(page, "Undo").click()
    assert saved_game(page)["position"] == wrong


def test_a_second_photo_and_a_test_case_are_a_button_each(open_page, server, services, sample):
    page = open_page(f"{server.url}/games/{server.upload('/games', sample.data)[1]['id']}")
    choose(page, "Add a second photo", sample.path)
    expect(page.locator(".toast")).to_have_text("The photos are combined.")
    assert len(saved_game(page)["photos"]) == 2
    button(page, "Save as a test case").click()
    expect(page.locator(".toast")).to_contain_text("Saved as")
    assert {file.suffix for file in services.data_dir.glob("test-cases/*")} == {".jpg", ".json"}


def test_a_bad_or_huge_file_is_explained(open_page, server, tmp_path):
    page = open_page(server.url, PHONE, ["400"])
    choose(page, "Choose a photo", as_file(b"words"))
    expect(page.get_by_role("alert")).to_contain_text("not a picture")
    with (tmp_path / "huge.jpg").open("wb") as huge:
        huge.truncate(MAX_FILE_BYTES + 1)
    choose(page, "Choose a photo", huge.name)
    expect(page.get_by_role("alert")).to_contain_text("This file is over 60 MB")


def test_a_busy_server_is_tried_again_by_itself(open_page, server, sample):
    page = open_page(server.url, PHONE, ["429"])
    busy = {"error": {"code": "busy", "message": "Busy"}}
    page.route("**/api/v1/games", lambda route: route.fulfill(status=429, json=busy), times=1)
    choose(page, "Choose a photo", sample.path)
    expect(page.get_by_role("status")).to_contain_text("waiting")
    expect_true_scores(page, sample)


def test_history_keeps_names_as_text_and_deletes_with_undo(open_page, server, device):
    fields = {"game": "blokus", "position": {"grid": finished_grid()}, "players": AWKWARD_NAMES}
    server.call("POST", "/games", {**fields, "title": "<img src=x>"})
    page = open_page(f"{server.url}/history", device, color_scheme="dark")
    names = page.get_by_role("rowheader")
    expect(names).to_have_count(4)
    assert set(names.all_inner_texts()) == set(AWKWARD_NAMES.values())
    expect(page.locator(".entry")).to_contain_text("<img src=x>")
    assert fits_the_width(page)

    page.get_by_role("button", name="Delete").click()
    expect(names).to_have_count(0)
    button(page, "Undo").click()
    expect(names).to_have_count(4)
    page.locator(".entry a").click()
    expect(page.locator(".side[data-colours=blue] h3")).to_have_text("<b>x</b>")


def test_exports_download_and_import_again(open_page, server):
    game = server.call("POST", "/games", {"game": "blokus", "position": {"grid": finished_grid()}})
    page = open_page(f"{server.url}/games/{game[1]['id']}", DESKTOP)
    with page.expect_download() as picture:
        button(page, "Picture").click()
    colours = {rgb for _, rgb in Image.open(picture.value.path()).convert("RGB").getcolors(1 << 24)}
    assert {(0x2F, 0x6F, 0xE4), (0xDC, 0x3A, 0x3A)} <= colours
    with page.expect_download() as record:
        page.get_by_role("link", name="Pentobi").click()
    assert record.value.suggested_filename.endswith(".blksgf")

    page.goto(f"{server.url}/history")
    choose(page, "Import", record.value.path())
    expect(page.locator(".entry")).to_have_count(2)


def test_the_host_changes_settings_and_sees_the_code(open_page, server):
    page = open_page(f"{server.url}/settings")
    page.get_by_label("Basic").check()
    expect(page.locator(".toast")).to_have_text("Saved.")
    assert server.call("GET", "/settings")[1]["scoring"] == "basic"
    expect(page.locator("#join-url")).to_have_text(server.call("GET", "/invitation")[1]["url"])
    expect(page.locator("#qr")).not_to_have_js_property("naturalWidth", 0)
    assert fits_the_width(page)
