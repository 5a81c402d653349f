"""What following a game costs the web app: python -m benchmarks.live_load [PART...]

720p JPEG frames go to a real server on loopback: from the live page itself in `idle`, and in the
other parts as that page sends them.
"""

import socket
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path
from random import Random
from socketserver import BaseRequestHandler, ThreadingTCPServer
from statistics import median
from typing import Any

import cv2
import psutil
from playwright.sync_api import sync_playwright

from benchmarks.serving import LOOPBACK, PHONE, Served, chosen_parts, launch_chromium, serving
from benchmarks.slow_line import SLOW_LINE
from blocksight.engine.levels import LEVELS
from training.blokus.video import FRAME_RATE, rendered_film

SEED = 2_100_000
MOVES = 8
TABLES, FILMS = 12, 3
# Quick for children: a classic game in a quarter of an hour.
MOVE_SECONDS = 10
STILL_SECONDS = 0.7
SETTLE_SECONDS, IDLE_SECONDS = 15, 150
HOUR_FRAMES = 3600 * FRAME_RATE


def beats_of(seed: int) -> list[tuple[list[bytes], list[bytes]]]:
    """For the empty board and then each move: the frames with a hand in them, and those after."""
    beats: list[tuple[list[bytes], list[bytes]]] = [([], [])]
    for frame in rendered_film(seed, length=MOVES).frames():
        is_at_rest = frame.hand_left_at is not None
        if beats[-1][1] and not is_at_rest:
            beats.append(([], []))
        jpeg = cv2.imencode(".jpg", frame.bgr, [cv2.IMWRITE_JPEG_QUALITY, 85])[1]
        beats[-1][is_at_rest].append(bytes(jpeg))
    return beats


class Phone:
    """A table's camera."""

    def __init__(self, server: Served, table: str | None = None) -> None:
        self._server = server
        self.path = f"/tables/{table or server.call('POST', '/tables')[1]['id']}"
        self.status: dict[str, Any] = {"edition": "", "wants_frames": True}

    def send(self, frame: bytes | None) -> None:
        query = f"?edition={self.status['edition']}"
        if frame:
            self.status = self._server.upload(f"{self.path}/frames{query}", frame)[1]
        else:
            self.status = self._server.call("POST", f"{self.path}/still{query}")[1]

    def film(self, moving: Sequence[bytes], resting: Sequence[bytes]) -> float | None:
        """One move's time, dropping the frames that a slow answer makes it miss.

        Returns the seconds from the hand's leaving to the referee's word, if one came.
        """
        began, left_at, heard_at = time.perf_counter(), len(moving) / FRAME_RATE, None
        is_changed = True
        while (now := time.perf_counter() - began) < MOVE_SECONDS:
            at = int(now * FRAME_RATE)
            frame = moving[at] if at < len(moving) else resting[at % len(resting)]
            is_sent = is_changed or self.status["wants_frames"]
            self.send(frame if is_sent else None)
            is_changed = at < len(moving)
            if heard_at is None and self.status["events"]:
                heard_at = time.perf_counter() - began
            pause = 1 / FRAME_RATE if is_sent else min(STILL_SECONDS, MOVE_SECONDS - now)
            time.sleep(max(0.0, began + now + pause - time.perf_counter()))
        return heard_at and heard_at - left_at


def cpu_seconds(server: Served) -> float:
    process = psutil.Process(server.process.pid)
    return float(sum(sum(each.cpu_times()[:2]) for each in (process, *process.children())))


def megabytes(server: Served) -> int:
    return round(float(psutil.Process(server.process.pid).memory_info().rss) / 1e6)


@contextmanager
def counting(server: Served) -> Iterator[tuple[int, list[int]]]:
    """A port that leads to the server, and the sizes of all that passes, either way."""
    sizes: list[int] = []

    def copy(source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):
            while data := source.recv(1 << 16):
                sizes.append(len(data))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)

    class Relay(BaseRequestHandler):
        def handle(self) -> None:
            with socket.create_connection((LOOPBACK, server.port)) as onward:
                threading.Thread(target=copy, args=(onward, self.request), daemon=True).start()
                copy(self.request, onward)

    with ThreadingTCPServer((LOOPBACK, 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        yield relay.server_address[1], sizes
        relay.shutdown()


def measure_idle(server: Served) -> None:
    """The live page on a slow line, with fresh grain in every frame of an unchanged board."""
    resting = beats_of(SEED)[-1][1]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        (film := Path(folder, "idle.mjpeg")).write_bytes(b"".join(resting))
        flags = [f"--use-file-for-fake-video-capture={film}"]
        flags += [f"--use-fake-{part}-for-media-stream" for part in ("ui", "device")]
        with (
            counting(server) as (port, sizes),
            closing(launch_chromium(playwright, flags)) as browser,
        ):
            page, path = browser.new_page(**PHONE), Phone(server).path
            line = {"offline": False, **SLOW_LINE}
            page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", line)
            page.goto(f"http://{LOOPBACK}:{port}{path.replace('tables', 'live')}#camera")
            page.get_by_text("Watching the board.").wait_for()
            page.wait_for_timeout(1000 * SETTLE_SECONDS)
            sent: list[str] = []
            page.on("request", lambda request: sent.append(request.url))
            sizes.clear()
            before = cpu_seconds(server)
            page.wait_for_timeout(1000 * IDLE_SECONDS)
            cores = (cpu_seconds(server) - before) / IDLE_SECONDS
            print(
                f"Nothing changes: {sum(sizes) * 3600 / IDLE_SECONDS / 1e6:.1f} MB an hour, on "
                f"{cores:.1%} of one core. Frames of {len(resting[0]) // 1000} kB in "
                f"{IDLE_SECONDS} s: {sum('/frames' in url for url in sent)}. "
                f"The camera is {server.call('GET', path)[1]['camera']}."
            )


def project(server: Served, stop: threading.Event) -> None:
    """Ask what the projector page asks."""
    shown: list[Any] = []
    while not stop.wait(1):
        room = server.call("GET", "/room")[1]
        for table in room["tables"]:
            if table["game"] and table not in shown:
                server.call("GET", f"/tables/{table['id']}")
        shown = room["tables"]
        server.call("GET", f"/players?from={room['day']}")


def measure_tables(server: Served) -> None:
    films = [beats_of(SEED + number) for number in range(FILMS)]
    room = server.call("PUT", "/room", {"names": [f"Table {n}" for n in range(TABLES)]})[1]
    phones, stop = [Phone(server, table["id"]) for table in room["tables"]], threading.Event()

    def play(number: int) -> list[float | None]:
        time.sleep(Random(number).uniform(0, MOVE_SECONDS))
        return [phones[number].film(*beat) for beat in films[number % FILMS]][1:]

    began, before = time.perf_counter(), cpu_seconds(server)
    with ThreadPoolExecutor(TABLES + 1) as pool:
        pool.submit(project, server, stop)
        try:
            delays = sorted(d for each in pool.map(play, range(TABLES)) for d in each if d)
        finally:
            stop.set()
    cores = (cpu_seconds(server) - before) / (time.perf_counter() - began)
    logs = [server.call("GET", phone.path)[1]["play"]["log"] for phone in phones]
    told = [entry["event"] for log in logs for entry in log]
    print(
        f"{TABLES} tables and a projector, a move every {MOVE_SECONDS} s on each: "
        f"{told.count('move')} of {TABLES * MOVES} moves recorded and {told.count('foul')} fouls, "
        f"on {cores:.0%} of one core and {megabytes(server)} MB. From the hand's leaving to "
        f"the call: median {median(delays):.1f} s, at most {delays[-1]:.1f} s."
    )


def measure_thinking(server: Served) -> None:
    """The same, while the computer thinks without a pause at one more table."""
    path, moves = Phone(server).path, 0
    game = server.upload(f"{path}/photos", beats_of(SEED)[-1][1][0])[1]["play"]["game"]
    seats = dict.fromkeys(game["answer"]["colours"], LEVELS[-1])
    server.call("PATCH", f"/games/{game['id']}", {"revision": game["revision"], "computer": seats})
    with ThreadPoolExecutor(1) as pool:
        tables = pool.submit(measure_tables, server)
        while not tables.done():  # it forgets its move, and so thinks again
            moves += bool(server.call("DELETE", f"{path}/computer")[1]["offer"])
        tables.result()
    print(f"Meanwhile the computer chose {moves} moves at level {LEVELS[-1]}.")


def measure_hour(server: Served) -> None:
    """An hour's frames, as fast as they are taken: the same short game, again and again."""
    phone, film = (
        Phone(server),
        [frame for beat in beats_of(SEED) for part in beat for frame in part],
    )
    # A pause after each move, as at a real table.
    frames = (frame for _ in range(HOUR_FRAMES) for each in film for frame in [each] * 4)
    sizes, began = [], time.perf_counter()
    for _ in range(6):
        for frame in islice(frames, HOUR_FRAMES // 6):
            phone.send(frame)
        sizes.append(megabytes(server))
    rate = HOUR_FRAMES / (time.perf_counter() - began)
    print(f"An hour's frames at {rate:.0f} a second. MB after each sixth: {sizes}")


PARTS = {
    "idle": measure_idle,
    "tables": measure_tables,
    "thinking": measure_thinking,
    "hour": measure_hour,
}


def main() -> None:
    for name in chosen_parts(PARTS, __doc__):
        with tempfile.TemporaryDirectory() as folder, serving(Path(folder)) as server:
            PARTS[name](server)


if __name__ == "__main__":
    main()
