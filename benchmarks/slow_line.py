"""From choosing a photo or a film to seeing its score, over a slow line.

python -m benchmarks.slow_line FILE...            the time, shrunk in the browser and sent whole
python -m benchmarks.slow_line --compare FILE...  whether the shrunk file reads as the original does
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

from benchmarks.serving import PHONE, Served, launch_chromium, serving

# Bytes a second, and milliseconds: 2 Mbit/s up and 10 down.
SLOW_LINE = {"uploadThroughput": 250_000, "downloadThroughput": 1_250_000, "latency": 50}
REPEATS = 3
PATIENCE_MS = 240_000
# As over plain HTTP, where the page sends a file as it is.
SEND_WHOLE = "Object.defineProperty(window, 'isSecureContext', { value: false })"


def score(
    browser: Browser, server: Served, file: Path, *, is_whole: bool, is_slow: bool
) -> tuple[float, dict[str, Any]]:
    """The seconds that a first visitor waits, and the game, which is then erased."""
    with browser.new_context(**PHONE) as phone:
        page = phone.new_page()
        if is_whole:
            page.add_init_script(SEND_WHOLE)
        page.goto(server.url, wait_until="networkidle")
        if is_slow:
            line = {"offline": False, **SLOW_LINE}
            phone.new_cdp_session(page).send("Network.emulateNetworkConditions", line)
        began = time.perf_counter()
        page.locator("input[name=photo]").set_input_files(file)
        page.locator("#scores .points").first.wait_for(timeout=PATIENCE_MS)
        seconds, game_id = time.perf_counter() - began, page.url.rsplit("/", 1)[1]
    game = server.call("GET", f"/games/{game_id}")[1]
    for place in ("games", "deleted"):
        server.call("DELETE", f"/{place}/{game_id}")
    return seconds, game


def timed(browser: Browser, server: Served, file: Path) -> str:
    small = [score(browser, server, file, is_whole=False, is_slow=True)[0] for _ in range(REPEATS)]
    whole = score(browser, server, file, is_whole=True, is_slow=True)[0]
    return f"shrunk {statistics.median(small):.1f} s (median of {REPEATS}), whole {whole:.1f} s"


def compared(browser: Browser, server: Served, file: Path) -> str:
    small, whole = (
        score(browser, server, file, is_whole=is_whole, is_slow=False)[1]
        for is_whole in (False, True)
    )
    facts: dict[str, Callable[[dict[str, Any]], object]] = {
        "grid": lambda game: game["position"].get("grid"),
        "scores": lambda game: game["answer"]["sides"],
        "questions": lambda game: len(game["answer"]["questions"]),
        "date": lambda game: game["dated"] and game["played_at"][:19],
    }
    changes = [
        f"{name} {fact(small)} for {fact(whole)}"
        for name, fact in facts.items()
        if fact(small) != fact(whole)
    ]
    return "; ".join(changes) or "the same"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--compare", action="store_true")
    arguments = parser.parse_args()
    measure = compared if arguments.compare else timed
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(Path(folder)) as server,
        sync_playwright() as playwright,
    ):
        browser = launch_chromium(playwright)
        for file in arguments.files:
            size = f"{file.stat().st_size / 1e6:.1f} MB"
            print(f"{file.name}, {size}: {measure(browser, server, file)}", flush=True)


if __name__ == "__main__":
    main()
