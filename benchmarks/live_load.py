"""What following a game costs the web app: python -m benchmarks.live_load [PART...]

720p JPEG frames go to a real server on loopback, as the live page sends them.
"""

import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from statistics import median

import cv2
import psutil

from benchmarks.serving import Served, chosen_parts, serving
from training.blokus.video import FRAME_RATE, rendered_film

SEED = 2_100_000
MOVES = 12
TABLES = 4
IDLE_SECONDS = 20
HOUR_FRAMES = 3600 * FRAME_RATE


def frames_of(seed: int) -> list[bytes]:
    quality = [cv2.IMWRITE_JPEG_QUALITY, 85]
    film = rendered_film(seed, length=MOVES)
    return [bytes(cv2.imencode(".jpg", frame.bgr, quality)[1]) for frame in film.frames()]


def send(server: Served, table: str, frames: Iterable[bytes], rate: float = FRAME_RATE) -> float:
    """At `rate` frames a second if the server keeps up. Returns the seconds that it took."""
    began, edition = time.perf_counter(), ""
    for count, frame in enumerate(frames, 1):
        edition = server.upload(f"/tables/{table}/frames?edition={edition}", frame)[1]["edition"]
        time.sleep(max(0.0, began + count / rate - time.perf_counter()))
    return time.perf_counter() - began


def new_table(server: Served) -> str:
    return str(server.call("POST", "/tables")[1]["id"])


def cpu_seconds(server: Served) -> float:
    return float(sum(psutil.Process(server.process.pid).cpu_times()[:2]))


def measure_idle(server: Served) -> None:
    table, still = new_table(server), frames_of(SEED)[-10:]
    send(server, table, still)
    before = cpu_seconds(server)
    seconds = send(server, table, still * IDLE_SECONDS)
    print(f"Nothing changes: {(cpu_seconds(server) - before) / seconds:.1%} of one core")


def measure_tables(server: Served) -> None:
    films = [frames_of(SEED + number) for number in range(TABLES)]
    tables, before = [new_table(server) for _ in films], cpu_seconds(server)
    with ThreadPoolExecutor(TABLES) as phones:
        seconds = list(phones.map(send, [server] * TABLES, tables, films))
    games = [server.call("GET", f"/tables/{table}")[1]["play"]["game"] for table in tables]
    rate = min(len(film) / took for film, took in zip(films, seconds, strict=True))
    print(
        f"{TABLES} tables, a move every 2 s on each: the slowest keeps {rate:.1f} frames a second, "
        f"on {(cpu_seconds(server) - before) / max(seconds):.0%} of one core. Moves recorded, "
        f"of {MOVES}: {[len(game['record']['moves']) for game in games]}"
    )


def measure_hour(server: Served) -> None:
    """An hour's frames, as fast as they are taken: the same short game, again and again."""
    table, film = new_table(server), frames_of(SEED)
    # A pause after each move, as at a real table.
    frames = (frame for _ in range(HOUR_FRAMES) for each in film for frame in [each] * 4)
    process, sizes, seconds = psutil.Process(server.process.pid), [], []
    for _ in range(6):
        seconds.append(send(server, table, islice(frames, HOUR_FRAMES // 6), rate=float("inf")))
        sizes.append(round(process.memory_info().rss / 1e6))
    rate = HOUR_FRAMES / 6 / median(seconds)
    print(f"An hour's frames at {rate:.0f} a second. MB after each sixth: {sizes}")


PARTS = {"idle": measure_idle, "tables": measure_tables, "hour": measure_hour}


def main() -> None:
    for name in chosen_parts(PARTS, __doc__):
        with tempfile.TemporaryDirectory() as folder, serving(Path(folder)) as server:
            PARTS[name](server)


if __name__ == "__main__":
    main()
