"""The web app's speed and memory, against a real server on loopback.

python -m benchmarks.server [upload] [crowd] [huge] [history]
"""

import io
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from PIL import Image
from playwright.sync_api import Page, sync_playwright

from benchmarks.serving import PHONE, Served, chosen_parts, launch_chromium, serving
from blocksight.store import GameDocument, Store
from blocksight.store.pictures import picture_of
from blocksight.vision.photo import MAX_PIXELS

SAMPLE = Path(__file__).resolve().parents[1] / "sample_images" / "blokus-finished.jpg"
PHONES = 30
REPEATS = 9
PLAYERS = 40
# Gives an enlarged render the 3 to 4 MB of a phone's photo, and so its decoding time.
GRAIN = 5
TWELVE_MEGAPIXELS = 12_200_000

Image.MAX_IMAGE_PIXELS = MAX_PIXELS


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
    file = folder / "photo.jpg"
    file.write_bytes(photo(TWELVE_MEGAPIXELS).data)
    with serving(folder / "data") as server, sync_playwright() as playwright:
        page = launch_chromium(playwright).new_context(**PHONE).new_page()
        note_when_painted(page, ".points")

        def once() -> float:
            page.goto(server.url)
            chooser = page.locator("input[name=photo]")
            chooser.wait_for(state="attached")
            return seconds_until_painted(page, lambda: chooser.set_input_files(file), ".points")

        size = file.stat().st_size / 1e6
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
            status, game = server.upload("/games", upload.data)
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
        photo(40_000_000, 3, "WEBP", method=0),
    ]
    send_together(folder, "40 to 200 MP, up to 60 MB each", uploads)


def fill_history(folder: Path, count: int) -> None:
    """Every game has a thumbnail; only the full-size photos, which no list reads, are left out."""
    picture = replace(picture_of(SAMPLE.read_bytes()), jpeg=b"")
    colours = list(truth()["colours"])
    documents = [
        GameDocument.from_dict(
            {
                "game": "blokus",
                "position": truth(),
                "players": {c: f"Player {(first + i) % PLAYERS}" for i, c in enumerate(colours)},
            }
        )
        for first in range(0, PLAYERS, len(colours))
    ]
    with closing(Store(folder)) as store, store.database.writing():
        for number in range(count):
            store.games.add(documents[number % len(documents)], [picture])


def time_history(page: Page, server: Served, count: int) -> None:
    def by_api() -> float:
        began = time.perf_counter()
        server.call("GET", "/games")
        server.call("GET", "/players")
        return time.perf_counter() - began

    def on_screen() -> float:
        return seconds_until_painted(page, lambda: page.goto(f"{server.url}/history"), ".entry")

    print(f"History of {count:,} games, API: {median_seconds(by_api)}")
    print(f"History of {count:,} games, on screen: {median_seconds(on_screen)}")


def measure_history(folder: Path) -> None:
    with sync_playwright() as playwright:
        page = launch_chromium(playwright).new_context(**PHONE).new_page()
        note_when_painted(page, ".entry")
        for count in (10, 10_000):
            fill_history(folder / str(count), count)
            with serving(folder / str(count)) as server:
                time_history(page, server, count)


PARTS = {
    "upload": measure_upload,
    "crowd": measure_crowd,
    "huge": measure_huge,
    "history": measure_history,
}


def main() -> None:
    for name in chosen_parts(PARTS, __doc__):
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](Path(folder))


if __name__ == "__main__":
    main()
