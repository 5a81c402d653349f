"""The web app's speed and memory, against a real server on loopback.

python -m benchmarks.server [upload] [crowd] [huge] [history] [stalled]
"""

import io
import json
import socket
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import pillow_heif
import psutil
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.serving import (
    LOOPBACK,
    PHONE,
    Served,
    anew,
    launch_chromium,
    measure_parts,
    serving,
)
from blocksight.club.pictures import picture_of
from blocksight.club.store import Store
from blocksight.games.saved import game_from_dict
from blocksight.model.stamps import timestamp
from blocksight.vision.photo import MAX_PIXELS

SAMPLE = Path(__file__).resolve().parents[1] / "sample_images" / "blokus-finished.jpg"
PHONES = 30
STALLED = 100
REPEATS = 9
PLAYERS = 40
FIRST_GAME = datetime(2020, 1, 1, tzinfo=UTC)
# Gives an enlarged render the 3 to 4 MB of a phone's photo, and so its decoding time.
GRAIN = 5
TWELVE_MEGAPIXELS = 12_200_000

Image.MAX_IMAGE_PIXELS = MAX_PIXELS
pillow_heif.register_heif_opener()


@dataclass(frozen=True)
class Upload:
    data: bytes
    grid: list[str]


def truth() -> dict[str, Any]:
    return dict(json.loads(SAMPLE.with_suffix(".json").read_text()))


def photo(pixels: int, turns: int = 0, kind: str = "JPEG", **options: Any) -> Upload:
    """The sample render at another size. Each turn makes it a different answer."""
    picture, grid = Image.open(SAMPLE).rotate(-90 * turns, expand=True), truth()["grid"]
    for _ in range(turns):
        grid = ["".join(column) for column in zip(*reversed(grid), strict=True)]
    scale = (pixels / (picture.width * picture.height)) ** 0.5
    size = (round(picture.width * scale), round(picture.height * scale))
    picture = picture.resize(size, Image.Resampling.BILINEAR)
    if pixels == TWELVE_MEGAPIXELS:
        grain = np.random.default_rng(turns).normal(0, GRAIN, (size[1], size[0], 1))
        picture = Image.fromarray((np.asarray(picture) + grain).clip(0, 255).astype(np.uint8))
    file = io.BytesIO()
    picture.save(file, kind, **({"quality": 92} | options))
    return Upload(file.getvalue(), grid)


def median_seconds(action: Callable[[], float]) -> str:
    times = [action() for _ in range(REPEATS)]
    return f"median {statistics.median(times):.3f} s, slowest {max(times):.3f} s"


def seconds_until_painted(page: Page, start: Callable[[], object], selector: str) -> float:
    """By the page's own clock, which leaves out the time Playwright takes to notice."""
    began = time.time()
    start()
    page.locator(selector).first.wait_for()
    return float(page.wait_for_function("() => window.paintedAt").json_value()) / 1000 - began


def note_when_painted(page: Page, selector: str) -> None:
    page.add_init_script(
        f"""new MutationObserver((_, observer) => {{
          if (!document.querySelector({selector!r})) return;
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => (window.paintedAt = Date.now())));
        }}).observe(document, {{ childList: true, subtree: true }});"""
    )


def measure_upload(folder: Path) -> None:
    file, data = folder / "photo.jpg", photo(TWELVE_MEGAPIXELS).data
    with serving(folder / "data") as server, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_context(**PHONE).new_page()
        note_when_painted(page, ".points")

        def once() -> float:
            file.write_bytes(anew(data))
            page.goto(server.url)
            chooser = page.locator("input[name=photo]")
            chooser.wait_for(state="attached")
            return seconds_until_painted(page, lambda: chooser.set_input_files(file), ".points")

        size = len(data) / 1e6
        print(f"12 MP photo ({size:.1f} MB) chosen, to score on screen: {median_seconds(once)}")


def peak_megabytes(server: Served) -> float:
    """The system's own high-water mark, which no sampling can miss."""
    if sys.platform == "linux":
        status = Path(f"/proc/{server.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    return (
        float(getattr(psutil.Process(server.process.pid).memory_info(), "peak_wset", "nan")) / 1e6
    )


def send_together(folder: Path, title: str, uploads: Sequence[Upload]) -> None:
    with serving(folder) as server, ThreadPoolExecutor(PHONES) as phones:

        def is_right(number: int) -> bool:
            upload = uploads[number % len(uploads)]
            status, game = server.upload("/games", anew(upload.data))
            return status == 201 and game["answer"]["grid"] == upload.grid

        began = time.perf_counter()
        right = sum(phones.map(is_right, range(PHONES)))
        seconds, peak = time.perf_counter() - began, peak_megabytes(server)
    print(f"{PHONES} phones, {title}: {right} right in {seconds:.1f} s, peak {peak:.0f} MB")


def measure_crowd(folder: Path) -> None:
    send_together(folder, "12 MP each", [photo(TWELVE_MEGAPIXELS, turns) for turns in range(4)])


def measure_huge(folder: Path) -> None:
    """The kinds that cost most to decode, each near the largest that is let in."""
    baseline = photo(200_000_000)
    uploads = [
        baseline,
        replace(baseline, data=baseline.data.ljust(60_000_000, b"\0")),
        photo(200_000_000, 1, progressive=True),
        photo(75_000_000, 2, "PNG", compress_level=4),
        photo(36_000_000, 3, "WEBP", method=0),
        photo(48_000_000, 0, "HEIF", quality=60, enc_params={"preset": "ultrafast"}),
    ]
    send_together(folder, "36 to 200 MP, up to 60 MB each", uploads)


def fill_history(folder: Path, count: int) -> None:
    """Every game has a thumbnail; only the full-size photos, which no list reads, are left out."""
    picture = replace(picture_of(SAMPLE.read_bytes()), jpeg=b"")
    colours = list(truth()["colours"])
    documents = [
        game_from_dict(
            {
                "game": "blokus",
                "position": truth(),
                "players": {c: f"Player {(first + i) % PLAYERS}" for i, c in enumerate(colours)},
            }
        )
        for first in range(0, PLAYERS, len(colours))
    ]
    with closing(Store.in_folder(folder)) as store, store.database.writing():
        for number in range(count):
            played_at = timestamp(FIRST_GAME + timedelta(hours=number))
            store.games.add(
                replace(documents[number % len(documents)], played_at=played_at), [picture]
            )


def time_history(page: Page, server: Served, count: int) -> None:
    def by_api() -> float:
        began = time.perf_counter()
        server.call("GET", "/games")
        return time.perf_counter() - began

    def standings() -> float:
        """After a new game, as on a club night."""
        game = {"game": "blokus", "position": truth(), "players": {"blue": "Player 1"}}
        server.call("POST", "/games", game)
        began = time.perf_counter()
        server.call("GET", "/players")
        return time.perf_counter() - began

    def new_range() -> float:
        """Nearly every game, so that all the ratings are worked out afresh."""
        began = time.perf_counter()
        server.call("GET", f"/players?from={FIRST_GAME:%Y-%m}-{next(days):02}")
        return time.perf_counter() - began

    days = iter(range(2, 2 + REPEATS))

    def on_screen() -> float:
        return seconds_until_painted(page, lambda: page.goto(f"{server.url}/history"), ".game-row")

    print(f"History of {count:,} games, API: {median_seconds(by_api)}")
    print(f"History of {count:,} games, on screen: {median_seconds(on_screen)}")
    print(f"Standings of {count:,} games: {median_seconds(standings)}")
    print(f"The same for a range of dates not asked for before: {median_seconds(new_range)}")


def measure_history(folder: Path) -> None:
    with sync_playwright() as playwright:
        page = launch_chromium(playwright).new_context(**PHONE).new_page()
        note_when_painted(page, ".game-row")
        for count in (10, 10_000):
            fill_history(folder / str(count), count)
            with serving(folder / str(count)) as server:
                time_history(page, server, count)


def measure_stalled(folder: Path) -> None:
    """Uploads that stop half-way, as from phones that left the Wi-Fi."""
    head = (
        f"POST /api/v1/games HTTP/1.1\r\nHost: {LOOPBACK}\r\nContent-Length: 3000000\r\n"
        "Content-Type: multipart/form-data; boundary=x\r\n\r\n--x\r\n"
    )
    with serving(folder) as server, ExitStack() as links:

        def once() -> float:
            began = time.perf_counter()
            assert server.upload("/read", SAMPLE.read_bytes())[0] == 200
            return time.perf_counter() - began

        print(f"A photo, alone: {median_seconds(once)}")
        for _ in range(STALLED):
            link = links.enter_context(socket.create_connection((LOOPBACK, server.port)))
            link.sendall(head.encode())
        print(f"A photo, beside {STALLED} stalled uploads: {median_seconds(once)}")


PARTS = {
    "upload": measure_upload,
    "crowd": measure_crowd,
    "huge": measure_huge,
    "history": measure_history,
    "stalled": measure_stalled,
}


if __name__ == "__main__":
    measure_parts(PARTS, __doc__)
