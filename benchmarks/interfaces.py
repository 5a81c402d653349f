"""Each feature's time by each way in, on a small and a large input: python -m benchmarks.interfaces

The shell's times include starting Python. The others are warm. A page's is until its content shows.
"""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from benchmarks.server import SAMPLE, TWELVE_MEGAPIXELS, fill_history, photo
from benchmarks.serving import PHONE, Served, anew, launch_chromium, serving
from benchmarks.speed import seconds
from blocksight import Answer, Club, load, read_photo
from blocksight.engine.blokus import CLASSIC, DUO, Position
from blocksight.engine.blokus.record import Record
from blocksight.games import game_named
from blocksight.model.game import Game
from training.blokus.playout import playout, random_player

REPEATS, MID_GAME, SEED = 3, 12, 2_000_000
Work = Callable[[], object] | None


def shell(*arguments: object) -> None:
    command = [sys.executable, "-m", "blocksight", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)


def ways(folder: Path, is_large: bool, server: Served, page: Page) -> dict[str, list[Work]]:
    """Each feature from the shell, the library, the API and the pages."""
    club, variant = Club(folder), CLASSIC if is_large else DUO
    picture, record = folder / "photo.jpg", folder / "game.blksgf"
    jpeg = photo(TWELVE_MEGAPIXELS if is_large else 500_000).data
    picture.write_bytes(jpeg)
    lake = SAMPLE.with_name(f"blockness-{'four' if is_large else 'two'}-players.jpg")
    moves = playout(Random(SEED), variant, player=random_player)
    played = Record(Position.empty(variant)).with_moves(moves)
    Answer(Game(game_named(variant.name), played)).save(record)
    path = f"/games/{club.restore(record).ids[0]}"
    due, flags = f"at={MID_GAME}&colour=blue", (record, "--at", MID_GAME, "--colour", "blue")

    def get(route: str) -> Work:
        return lambda: succeeded(server.call("GET", route))

    def post(route: str, data: bytes) -> Work:
        return lambda: succeeded(server.upload(route, anew(data)))

    def shown(route: str, content: str) -> Work:
        return lambda: (page.goto(server.url + route), page.wait_for_selector(content))

    def add() -> None:
        picture.write_bytes(anew(jpeg))
        shell("add", picture, "--data", folder)

    return {
        "read Blokus": [
            partial(shell, "read", picture),
            partial(read_photo, picture),
            post("/read", jpeg),
            None,
        ],
        "read a lake": [
            partial(shell, "read", lake),
            partial(read_photo, lake),
            post("/read", lake.read_bytes()),
            None,
        ],
        "add": [add, lambda: club.add(anew(jpeg)), post("/games", jpeg), None],
        "judge": [
            partial(shell, "check", record),
            lambda: load(record).to_dict(),
            get(path),
            shown(path, "h1"),
        ],
        "moves": [
            partial(shell, "moves", *flags),
            lambda: load(record).at(MID_GAME).moves("blue"),
            get(f"{path}/moves?{due}"),
            None,
        ],
        "hint": [
            partial(shell, "hint", *flags),
            lambda: load(record).at(MID_GAME).hint("blue"),
            get(f"{path}/hint?{due}"),
            None,
        ],
        "review": [
            partial(shell, "review", record),
            lambda: load(record).review(),
            get(f"{path}/review"),
            None,
        ],
        "exercise": [
            None,
            None,
            get(f"{path}/exercise?{due}"),
            shown(f"{path}/exercise?{due}", "#found"),
        ],
        "standings": [
            partial(shell, "standings", "--data", folder),
            club.standings,
            get("/players"),
            shown("/standings", "table"),
        ],
        "history": [None, club.games, get("/games"), shown("/history", ".game-row")],
        "backup": [None, partial(club.backup, folder / "backup.zip"), None, None],
    }


def succeeded(answer: tuple[int, object]) -> None:
    if answer[0] >= 300:
        raise RuntimeError(answer)


def main() -> None:
    print(f"{'seconds':18}   shell library     API    page")
    with sync_playwright() as playwright:
        page = launch_chromium(playwright).new_context(**PHONE).new_page()
        for size, games in (("small", 10), ("large", 10_000)):
            with TemporaryDirectory() as name:
                fill_history(Path(name), games)
                with serving(Path(name)) as server:
                    for feature, works in ways(Path(name), size == "large", server, page).items():
                        times = (w and median(seconds(w) for _ in range(REPEATS)) for w in works)
                        columns = (f"{each:8.2f}" if each else " " * 8 for each in times)
                        print(f"{feature:12}{size:6}", *columns, sep="", flush=True)


if __name__ == "__main__":
    main()
