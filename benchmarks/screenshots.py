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

from benchmarks.serving import DESKTOP, Served, launch_chromium, serving
from blocksight.engine.blokus import Rule
from training.blokus.video import rendered_film

ROOT = Path(__file__).resolve().parents[1]
IMAGES = ROOT / "docs" / "images"
TALL_PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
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
    server.call("PATCH", f"/games/{game['id']}", {"revision": 1, "players": players})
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
    pages = [visit(browser, table, TALL_PHONE) for _ in range(4)]
    for page, name in zip(pages[1:], ("Can I still move?", "Hint", "Replay"), strict=True):
        page.get_by_role("button", name=name).tap()
        page.get_by_role("dialog").wait_for()
    return pages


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

        correcting = visit(browser, foul, TALL_PHONE)
        correcting.get_by_role("radio", name="Board").check()
        correcting.get_by_role("button", name="Show foul 1").tap()
        correcting.locator("#notices").evaluate("(notices) => notices.scrollIntoView()")
        phones = [
            visit(browser, server.url, TALL_PHONE),
            visit(browser, finished, TALL_PHONE),
            correcting,
            visit(browser, f"{server.url}/history", TALL_PHONE, color_scheme="dark"),
        ]
        save_side_by_side("web-phone.jpg", phones)
        save_side_by_side("web-desktop.jpg", [visit(browser, finished, DESKTOP)])
        lake = add_game(server, "blockness-four-players")
        lakes = [visit(browser, lake, TALL_PHONE) for _ in range(3)]
        for page, viewpoint in zip(lakes, ("Photo", "3D", "Above"), strict=True):
            page.get_by_role("radio", name=viewpoint).check()
        save_side_by_side("web-blockness.jpg", lakes)
        save_side_by_side("web-live.jpg", live_pages(browser, follow_to_a_foul(server)))


if __name__ == "__main__":
    main()
