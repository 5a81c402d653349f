"""What a club's own work costs: python -m benchmarks.club PHOTO

Adding against reading, a restore against the same restore again, and refusing hostile files.
"""

import argparse
import io
import json
import os
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from benchmarks.memory import megabytes
from benchmarks.speed import ROUNDS, seconds
from blocksight import Club, read_photo

RESTORE = """
import sys, blocksight
try:
    blocksight.Club(sys.argv[1]).restore(sys.argv[2])
except blocksight.BlocksightError as error:
    print(error.code, end="")
"""


def refusals(folder: Path) -> None:
    with (folder / "empty lists").open("wb") as file:
        file.write(b'{"schema": 1, "games": [[')
        file.writelines(b"[]," * 1_000_000 for _ in range(50))
    with (
        ZipFile(folder / "zip of zeros", "w", ZIP_DEFLATED) as archive,
        archive.open("blocksight.sqlite", "w") as member,
    ):
        member.writelines(bytes(1_000_000) for _ in range(1000))
    for name in ("empty lists", "zip of zeros"):
        command = [sys.executable, "-c", RESTORE, str(folder / "refusing"), str(folder / name)]
        started = time.perf_counter()
        _, _, usage = os.wait4(subprocess.Popen(command).pid, 0)
        took, peak = time.perf_counter() - started, megabytes(usage.ru_maxrss)
        print(f": {name}, {took:.1f} s, {peak:.0f} MB", flush=True)


def adding(club: Club, photo: bytes) -> None:
    copies = (photo + bytes(number) for number in count())
    works = lambda: read_photo(photo).to_dict(), lambda: club.add(next(copies))
    rounds = [[seconds(work) for work in works] for _ in range(ROUNDS + 1)][1:]
    reading, keeping = (median(column) for column in zip(*rounds, strict=True))
    print(f"read {1000 * reading:.0f} ms, add {1000 * keeping:.0f} ms: {keeping / reading:.2f}")


def restoring(folder: Path, game: dict[str, object], games: int) -> None:
    history = [{**game, "id": f"{number:016x}", "fingerprints": []} for number in range(games)]
    file = folder / f"{games}.zip"
    with Club(folder / f"from {games}") as club, Club(folder / f"to {games}") as other:
        club.restore(io.BytesIO(json.dumps({"schema": 1, "games": history}).encode()))
        written = seconds(lambda: club.backup(file))
        first, again = (seconds(lambda: other.restore(file)) for _ in range(2))
    print(f"{games:,} games: backup {written:.2f} s, restore {first:.2f} s, again {again:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path)
    photo = parser.parse_args().photo.read_bytes()
    with TemporaryDirectory() as name:
        refusals(folder := Path(name))  # first, as a child starts with its parent's peak
        with Club(folder / "adding") as club:
            adding(club, photo)
            game = next(club.store.games.everything())
        for games in (500, 5000):
            restoring(folder, game, games)


if __name__ == "__main__":
    main()
