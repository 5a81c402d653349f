"""Text grids, Pentobi's .blksgf, and a set's colours in a profile."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date, datetime
from typing import Any

from blocksight import __version__
from blocksight.engine.blokus import DUO, VARIANTS
from blocksight.engine.blokus.formats.blksgf_games import GameFile
from blocksight.engine.blokus.formats.blksgf_reader import read_blksgf
from blocksight.engine.blokus.formats.blksgf_writer import MIME_TYPE, write_blksgf
from blocksight.engine.blokus.formats.sgf import looks_like_sgf
from blocksight.engine.blokus.formats.textgrid import parse_grid
from blocksight.engine.blokus.record import Record
from blocksight.engine.fields import Field
from blocksight.engine.verdict import Advice
from blocksight.games import game_named
from blocksight.games.protocol import FileFormat
from blocksight.model.framing import Framing
from blocksight.model.game import Game
from blocksight.model.names import MAX_TEXT_LENGTH, one_line
from blocksight.model.players import WHO_PLAYED
from blocksight.model.saved import edited
from blocksight.model.stamps import is_id, local_time, midday, timestamp


def parse(text: str) -> list[Game]:
    if looks_like_sgf(text):
        return [_game_of(file) for file in read_blksgf(text)]
    record = parse_grid(text)
    return [Game(game_named(record.variant.name), record)]


def _game_of(file: GameFile) -> Game:
    played_at, game_id, advice = None, file.extras.get("id"), []
    with suppress(ValueError, OverflowError, OSError):
        played_at = timestamp(midday(date(*map(int, file.date.split("-", 2)))))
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
    names = {colour: one_line(name)[:MAX_TEXT_LENGTH] for colour, name in file.players.items()}
    game = Game(
        game_named(file.record.variant.name),
        file.record,
        file.options,
        Framing(advice=tuple(advice)),
        {colour: name for colour, name in names.items() if name},
        one_line(file.title)[:MAX_TEXT_LENGTH],
        played_at,
        answers={"single_last": dict(file.single_last)} if file.single_last else {},
        file_id=game_id if is_id(game_id) else None,
    )
    is_open = any(question.kind == WHO_PLAYED for question in game.verdict.questions)
    return edited(game, {"seating": 4}) if is_open else game  # the file says that four played


def _write(game: Game, game_id: str | None) -> str:
    day = local_time(game.played_at).date() if game.played_at else ""
    extras = {"id": game_id or "", "time": game.played_at or ""}
    said = game.answers.get("single_last", {})
    file = GameFile(
        game.record, game.seated, game.players, game.title, str(day), extras, single_last=said
    )
    return write_blksgf(file, f"blocksight:{__version__}")


FORMATS: Mapping[str, FileFormat] = {"blksgf": FileFormat(MIME_TYPE, _write)}


def set_from(name: str, profile: Field) -> object:
    from blocksight.calibration.blokus.colours import MAX_BRIGHTNESS  # these load OpenCV
    from blocksight.vision.blokus.palette import Palette

    saved, colours = profile["palettes"][name], {}
    for colour, rgb in saved.by_colour().items():
        if colour not in VARIANTS[name].colours:
            rgb.refuse(f"a colour of {name}")
        red, green, blue = (share.number(0, MAX_BRIGHTNESS) for share in rgb.items(3, least=3))
        colours[colour] = red, green, blue
    return Palette(colours, duo=name == DUO.name) if saved.given else None


def add_set(name: str, profile: dict[str, Any], learnt: Any) -> None:
    palettes = profile.setdefault("palettes", {})
    if learnt:
        palettes[name] = {colour: list(rgb) for colour, rgb in learnt.colours.items()}


def with_set(record: Record, learnt: Any) -> Record:
    return record
