"""A public server with many clubs, through Caddy on loopback.

python -m benchmarks.public [scale] [fairness]
"""

import shutil
import ssl
import statistics
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from random import Random

import cv2
import psutil

from benchmarks.proxies import Site, deployed
from benchmarks.server import (
    PHONES,
    SAMPLE,
    TWELVE_MEGAPIXELS,
    Upload,
    fill_history,
    peak_megabytes,
    photo,
)
from benchmarks.serving import Served, anew, measure_parts, serving
from blocksight.club.club import Club
from blocksight.engine.blokus import CLASSIC, Position
from blocksight.engine.blokus.record import Record
from blocksight.engine.options import Options
from blocksight.games import game_named
from blocksight.model.game import Game
from blocksight.model.stamps import new_id
from blocksight.webui.access import HOST_COOKIE
from blocksight.webui.keys import CODE_LIFETIME, Keys, club_id_in
from training.blokus.camera import Camera
from training.blokus.playout import playout
from training.blokus.scene import Scene
from training.blokus.video_stage import RenderedStage

CLUBS, GAMES, STARTS = 1000, 10, 3
# What the page makes of a phone's photo.
SHRUNK_PIXELS = 1600 * 1200
LAKE = SAMPLE.with_name("blockness-four-players.jpg")
MOVES, FRAMES_OF_A_MOVE, FRAME_SECONDS, BUSY_PHONES = 12, 8, 0.1, 4


def found_clubs(data: Path, count: int) -> list[str]:
    """Their hosts' keys."""
    fill_history(model := data.with_name(new_id()), GAMES)
    folders = [shutil.copytree(model, data / "clubs" / new_id()) for _ in range(count)]
    return [Keys(folder, folder.name, CODE_LIFETIME).host_key() for folder in folders]


def hosts(site: Site, server: Served, keys: Sequence[str]) -> list[Served]:
    trust = ssl.create_default_context(cafile=site.certificate)
    name = {"Host": site.url.removeprefix("https://")}
    return [
        replace(server, port=site.port, trust=trust, headers=name | {"Cookie": cookie})
        for cookie in (f"{HOST_COOKIE}={key}" for key in keys)
    ]


def seconds_to_start(data: Path) -> float:
    began = time.perf_counter()
    with serving(data, "--public", "https://games.test", "--clubs", str(CLUBS)):
        return time.perf_counter() - began


def all_at_once(title: str, phones: Sequence[Served], uploads: Sequence[Upload]) -> None:
    def is_right(number: int) -> bool:
        upload = uploads[number % len(uploads)]
        status, game = phones[number].upload("/games", anew(upload.data))
        return status == 201 and game["answer"]["grid"] == upload.grid

    process = psutil.Process(phones[0].process.pid)
    began, used = time.perf_counter(), sum(process.cpu_times()[:2])
    with ThreadPoolExecutor(len(phones)) as pool:
        right = sum(pool.map(is_right, range(len(phones))))
    print(
        f"{len(phones)} phones, {title}: {right} right, the last after "
        f"{time.perf_counter() - began:.1f} s ({sum(process.cpu_times()[:2]) - used:.1f} s of CPU)"
    )


def measure_scale(folder: Path) -> None:
    found_clubs(folder / "one", 1)
    keys = found_clubs(folder / "data", CLUBS)
    starts = [[seconds_to_start(folder / name) for name in ("one", "data")] for _ in range(STARTS)]
    one, many = map(statistics.median, zip(*starts, strict=True))
    print(
        f"From the command to the first answer: {one:.2f} s with 1 club, {many:.2f} with {CLUBS:,}"
    )
    small = [photo(SHRUNK_PIXELS, turns, quality=80) for turns in range(4)]
    large = [photo(TWELVE_MEGAPIXELS, turns) for turns in range(4)]
    with deployed("caddy", folder, "--clubs", str(CLUBS + PHONES)) as (site, server):
        phones, process, most_files = (
            hosts(site, server, keys),
            psutil.Process(server.process.pid),
            0,
        )
        for phone in phones:
            assert len(phone.call("GET", "/games")[1]["games"]) == GAMES
            assert phone.call("GET", "/players")[0] == 200
            most_files = max(most_files, process.num_fds())
        print(f"Every club visited: peak {peak_megabytes(server):.0f} MB, {most_files} files open")
        all_at_once("each in a club, shrunk as by the page", phones[:PHONES], small)
        all_at_once("each founding a club", hosts(site, server, [""] * PHONES), small)
        all_at_once("each in a club, 12 MP", phones[PHONES : 2 * PHONES], large)
        print(f"After all that: peak {peak_megabytes(server):.0f} MB")


def follow(phone: Served, frames: Sequence[bytes]) -> str:
    """Show a game to a new table, and time every frame."""
    table, times, moves = phone.call("POST", "/tables")[1]["id"], [], 0
    for frame in frames:
        for _ in range(FRAMES_OF_A_MOVE):
            began = time.perf_counter()
            events = phone.upload(f"/tables/{table}/frames", frame)[1]["events"]
            times.append(time.perf_counter() - began)
            moves += sum(event["event"] == "move" for event in events)
            time.sleep(max(0, FRAME_SECONDS - times[-1]))
    return (
        f"median {1000 * statistics.median(times):.0f} ms, slowest {1000 * max(times):.0f} ms; "
        f"{moves} of {len(frames) - 1} moves seen"
    )


def keep_busy(work: Callable[[], tuple[int, object]], stop: threading.Event) -> int:
    done = 0
    while not stop.is_set():
        status, answer = work()
        assert status == 200, answer
        done += 1
    return done


def measure_fairness(folder: Path) -> None:
    """One club's referee, while another club keeps several slow requests under way."""
    moves = [*playout(Random(1), CLASSIC)]
    camera = Camera.looking_at(20, (1280, 720), cell_pixels=30, tilt=15, turn=4)
    stage = RenderedStage(Scene(11, harshness=0.4), camera, CLASSIC, moves[:MOVES])
    frames = [cv2.imencode(".jpg", stage.show(moves[:n]))[1].tobytes() for n in range(MOVES + 1)]
    huge, lake = photo(200_000_000, progressive=True).data, LAKE.read_bytes()
    keys = found_clubs(folder / "data", 2)
    with Club(folder / "data" / "clubs" / club_id_in(keys[1])) as club:
        record = Record(Position.empty(CLASSIC)).with_moves(moves)
        own = club.store.games.add(Game(game_named("blokus"), record, Options())).id
    with deployed("caddy", folder) as (site, server):
        quiet, busy = hosts(site, server, keys)
        print(f"Live frames, alone: {follow(quiet, frames)}")
        loads = {
            "lakes": lambda: busy.upload("/read", lake),
            "200 MP photos": lambda: busy.upload("/read", huge),
            "reviews": lambda: busy.call("GET", f"/games/{own}/review"),
        }
        for title, work in loads.items():
            with ThreadPoolExecutor(BUSY_PHONES) as pool:
                stop = threading.Event()
                jobs = [pool.submit(keep_busy, work, stop) for _ in range(BUSY_PHONES)]
                try:
                    result = follow(quiet, frames)
                finally:
                    stop.set()
            print(f"Beside {sum(job.result() for job in jobs)} {title}: {result}")
        workers = psutil.Process(server.process.pid).children()
        searching = sum(each.memory_info().rss for each in workers) / 1e6
        print(f"Peak {peak_megabytes(server):.0f} MB, and {searching:.0f} MB for searches")


PARTS = {"scale": measure_scale, "fairness": measure_fairness}


if __name__ == "__main__":
    measure_parts(PARTS, __doc__)
