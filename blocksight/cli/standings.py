"""`blocksight standings`: the league of the games in the history."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator

from blocksight.cli import flags
from blocksight.cli.outcome import Status, print_json
from blocksight.club.club import Club
from blocksight.club.standings import Standings
from blocksight.export.as_csv import players_as_csv
from blocksight.export.report import printable
from blocksight.games import game_named
from blocksight.model.saved import SCHEMA

_WHY = {
    "unfinished": "not finished",
    "reopened": "reopened",
    "question": "with a winner that hangs on a question",
    "unnamed": "with no names",
    "copy": "with the same board as another",
    "namesakes": "with one name on two sides",
    "computer": "against the computer",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--from", dest="start", metavar="DATE", help="the first day, as 2025-03-01")
    parser.add_argument("--to", dest="end", metavar="DATE", help="the last day")
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print one JSON object")
    form.add_argument("--csv", action="store_true", help="print a spreadsheet")
    flags.add_data(parser)


def run(args: Namespace) -> int:
    with Club(args.data) as club:
        standings = club.standings(args.start, args.end)
    if args.json:
        print_json({"schema": SCHEMA, **standings.to_dict()})
    elif args.csv:
        sys.stdout.buffer.write("".join(players_as_csv(standings.to_dict()["players"])).encode())
    else:
        print("\n".join(map(printable, _lines(standings))))
    return Status.OK


def _lines(standings: Standings) -> Iterator[str]:
    for name, scoring in dict.fromkeys((row.game, row.scoring) for row in standings):
        game = game_named(name)
        yield f"{game.title}, {scoring} scoring" if game.rules.HAS_SCORING_CHOICE else game.title
        yield "Wins  Games  Average  Rating  Player"
        for row in standings:
            if (row.game, row.scoring) == (name, scoring):
                counts = f"{row.wins:4}  {row.games:5}"
                yield f"{counts}  {row.average:7.1f}  {row.rating:6.1f}  {row.name}"
        yield ""
    yield f"Games counted: {standings.counted}."
    if whys := Counter(game["why"] for game in standings.left_out):
        listed = ", ".join(f"{count} {_WHY[why]}" for why, count in whys.items())
        yield f"Left out: {listed}. The web app's Standings page lists them."
