"""Retake the web app's pictures in docs/images, from the renders in sample_images.

python -m benchmarks.screenshots
"""

import io
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cv2
from PIL import Image
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.serving import PHONE, Served, launch_chromium, serving
from blocksight.engine.blokus import Rule
from training.blokus.video import rendered_film

ROOT = Path(__file__).resolve().parents[1]
IMAGES = ROOT / "docs" / "images"
SHARPNESS = 1.5
GAP_PIXELS = 24
SETTLE_MS = 2500
LIVE_SEED = 3
BACKDROP = "#cfd5df"
PLAYERS = {"blue": "Ann", "yellow": "Bo", "red": "Cy", "green": "Di"}


def add_game(server: Served, sample: str) -> str:
    """Score a sample as a user would, name its players, and return its page's address."""
    _, game = server.upload("/games", (ROOT / "sample_images" / f"{sample}.jpg").read_bytes())
    players = dict(zip(game["answer"]["colours"], PLAYERS.values(), strict=False))
    server.call(
        "PATCH",
        f"/games/{game['id']}",
        {"revision": 1, "players": players, "played_at": game["played_at"]},
    )
    return f"{server.url}/games/{game['id']}"


def follow_to_a_foul(server: Served) -> str:
    """Send a photo after each move of a rendered game, and return the table's address."""
    film = rendered_film(LIVE_SEED, [Rule.EDGE_CONTACT], length=40)
    table = server.call("POST", "/tables")[1]["id"]
    for pieces in [(), *(beat.pieces for beat in film.beats)]:
        photo = bytes(cv2.imencode(".jpg", film.stages[0].show(pieces))[1])
        play = server.upload(f"/tables/{table}/photos", photo)[1]["play"]
        if play["alerts"]:
            break
    body = {"revision": play["game"]["revision"], "players": PLAYERS}
    server.call("PATCH", f"/games/{play['game']['id']}", body)
    return f"{server.url}/live/{table}"


def live_pages(browser: Browser, table: str) -> list[Page]:
    hints = ("More", "Moves and hints")
    taps = [(), hints, (*hints, "Hint"), ("More", "Replay")]
    return [tapped(visit(browser, table, PHONE), *names) for names in taps]


def tapped(page: Page, *names: str) -> Page:
    for name in names:
        fold = page.locator("summary", has_text=name)
        page.get_by_role("button", name=name, exact=True).or_(fold).tap()
        page.wait_for_timeout(SETTLE_MS)
    return page


def visit(browser: Browser, url: str, device: dict[str, Any], **options: Any) -> Page:
    page = browser.new_context(**device, device_scale_factor=SHARPNESS, **options).new_page()
    page.goto(url)
    page.wait_for_timeout(SETTLE_MS)
    return page


def save_side_by_side(name: str, pages: Sequence[Page]) -> None:
    shots = [Image.open(io.BytesIO(page.screenshot())) for page in pages]
    step = shots[0].width + GAP_PIXELS
    size = (len(shots) * step + GAP_PIXELS, shots[0].height + 2 * GAP_PIXELS)
    sheet = Image.new("RGB", size, BACKDROP)
    for index, shot in enumerate(shots):
        sheet.paste(shot, (GAP_PIXELS + index * step, GAP_PIXELS))
    sheet.save(IMAGES / name, quality=88)
    print(IMAGES / name)


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder)) as server,
        sync_playwright() as playwright,
    ):
        samples = ("duo-finished", "blokus-midgame", "blokus-foul", "blokus-finished")
        *_, foul, finished = (add_game(server, sample) for sample in samples)
        browser = launch_chromium(playwright)

        phones = [
            visit(browser, server.url, PHONE),
            visit(browser, finished, PHONE),
            visit(browser, foul, PHONE),
            tapped(visit(browser, finished, PHONE), "Pieces left, and the rules"),
            visit(browser, f"{server.url}/standings", PHONE, color_scheme="dark"),
        ]
        save_side_by_side("web-phone.jpg", phones)
        lake = add_game(server, "blockness-four-players")
        taps = [("Game over",), ("Show the photo",), ("Correct",)]
        lakes = [tapped(visit(browser, lake, PHONE), *names) for names in taps]
        save_side_by_side("web-blockness.jpg", lakes)
        save_side_by_side("web-live.jpg", live_pages(browser, follow_to_a_foul(server)))


if __name__ == "__main__":
    main()
