"""Games from text grids, and to and from Pentobi's .blksgf."""

from contextlib import suppress
from datetime import datetime

import blocksight
from blocksight.engine.blokus.formats.blksgf_games import GameFile
from blocksight.engine.blokus.formats.blksgf_reader import read_blksgf
from blocksight.engine.blokus.formats.blksgf_writer import MIME_TYPE, write_blksgf
from blocksight.engine.blokus.formats.sgf import looks_like_sgf
from blocksight.engine.blokus.formats.textgrid import parse_grid
from blocksight.engine.verdict import Advice
from blocksight.game import Game
from blocksight.game_format import MAX_TEXT_LENGTH, one_line
from blocksight.games.protocol import FileFormat, Framing
from blocksight.stamps import is_id, midday, timestamp


def parse(text: str) -> list[Game]:
    if looks_like_sgf(text):
        return [_game_of(file) for file in read_blksgf(text)]
    record = parse_grid(text)
    return [Game(record.variant.name, record)]


def _game_of(file: GameFile) -> Game:
    played_at, game_id, advice = None, file.extras.get("id"), []
    with suppress(ValueError, OverflowError, OSError):
        played_at = timestamp(midday(*map(int, file.date.split("-", 2))))
        exact = datetime.fromisoformat(file.extras.get("time", ""))
        # Unless the date has been edited; a time zone can move it by a day.
        if abs((exact - datetime.fromisoformat(played_at)).total_seconds()) < 26 * 3600:
            played_at = timestamp(exact)
    if file.tail_line:
        message = (
            f"The game ends on line {file.tail_line}. The text after it was left out: "
            "it is most likely the tail of an earlier, longer save."
        )
        advice.append(Advice("leftover-tail", message))
    return Game(
        file.record.variant.name,
        file.record,
        file.options,
        Framing(advice=tuple(advice)),
        {colour: one_line(name)[:MAX_TEXT_LENGTH] for colour, name in file.players.items()},
        one_line(file.title)[:MAX_TEXT_LENGTH],
        played_at,
        file_id=game_id if is_id(game_id) else None,
    )


def _write(game: Game, game_id: str | None) -> str:
    day = datetime.fromisoformat(game.played_at).astimezone().date() if game.played_at else ""
    extras = {"id": game_id or "", "time": game.played_at or ""}
    file = GameFile(game.record, game.options, game.players, game.title, str(day), extras)
    return write_blksgf(file, f"blocksight:{blocksight.__version__}")


BLKSGF = FileFormat(MIME_TYPE, _write)
