"""Games and standings as spreadsheets."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from blocksight.export.report import printable
from blocksight.model.rules import Json
from blocksight.model.stamps import local_time

GAME_COLUMNS = (
    *("played_at", "game", "title", "scoring", "players", "colours"),
    *("score", "winner", "finished", "legal", "provisional", "place"),
)
PLAYER_COLUMNS = ("name", "game", "scoring", "games", "wins", "average", "rating")
# Without it Excel reads UTF-8 as a local code page.
_BYTE_ORDER_MARK = "\ufeff"
# Some spreadsheets also take the full-width forms.
_FORMULA_STARTS = tuple("=+-@\t\r\uff1d\uff0b\uff0d\uff20")
_YES_OR_NO = {True: "yes", False: "no", None: ""}


def games_as_csv(games: Iterable[Json], id_column: str = "id") -> Iterator[str]:
    """A row for each side, from games in the form of `Games.everything`."""
    return _table((id_column, *GAME_COLUMNS), (row for game in games for row in _rows(game)))


def players_as_csv(players: Iterable[Json]) -> Iterator[str]:
    return _table(PLAYER_COLUMNS, ([player[key] for key in PLAYER_COLUMNS] for player in players))


def _table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    yield _BYTE_ORDER_MARK + ",".join(columns) + "\r\n"
    for row in rows:
        text = io.StringIO()
        # Quoted throughout, so that a name stays one cell where semicolons separate cells.
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerow(map(_never_a_formula, row))
        yield text.getvalue()


def _rows(game: Json) -> Iterator[list[object]]:
    """A game that is still in play has no winner and no places."""
    result, tile_names = game["result"], game["position"].get("tile_names", {})
    for side, place in zip_longest(result["sides"], result["places"] if result["finished"] else ()):
        names = dict.fromkeys(filter(None, map(game["players"].get, side["colours"])))
        yield [
            printable(game["id"]),
            local_time(game["played_at"]).isoformat("T", "seconds") if game["played_at"] else "",
            game["game"],
            game["title"],
            result["scoring"],
            " & ".join(names),
            "+".join(tile_names.get(colour, colour) for colour in side["colours"]),
            side["score"],
            _YES_OR_NO[place and place == 1],
            *(_YES_OR_NO[result[key]] for key in ("finished", "legal", "provisional")),
            place or "",
        ]


def _never_a_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
