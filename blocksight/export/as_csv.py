"""Games as a spreadsheet: a row for each side of each game."""

import csv
import io
from collections.abc import Iterable, Iterator

from blocksight.games import Json

COLUMNS = (
    *("id", "played_at", "game", "title", "scoring", "players", "colours"),
    *("score", "winner", "finished", "legal", "provisional"),
)
# Without it Excel reads UTF-8 as a local code page.
_BYTE_ORDER_MARK = "\ufeff"
# Some spreadsheets also take the full-width forms.
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")
_YES_OR_NO = {True: "yes", False: "no", None: ""}


def games_as_csv(games: Iterable[Json]) -> Iterator[str]:
    """From games in the form of `Games.everything`."""
    yield _BYTE_ORDER_MARK + ",".join(COLUMNS) + "\r\n"
    for game in games:
        text = io.StringIO()
        # Quoted throughout, so that a name stays one cell where semicolons separate cells.
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(_rows(game))
        yield text.getvalue()


def _rows(game: Json) -> Iterator[list[str | int]]:
    result, tile_names = game["result"], game["position"].get("tile_names", {})
    for side in result["sides"]:
        names = dict.fromkeys(filter(None, map(game["players"].get, side["colours"])))
        yield [
            game["id"],
            game["played_at"],
            game["game"],
            _never_a_formula(game["title"]),
            result["scoring"],
            _never_a_formula(" & ".join(names)),
            "+".join(tile_names.get(colour, colour) for colour in side["colours"]),
            side["score"],
            _YES_OR_NO[side["colours"][0] in result["winners"]],
            *(_YES_OR_NO[result[key]] for key in ("finished", "legal", "provisional")),
        ]


def _never_a_formula(text: str) -> str:
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
