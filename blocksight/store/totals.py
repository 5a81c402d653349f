"""Wins and averages per player, kept up to date as games come, change and go."""

from typing import Any

from blocksight.games import Json
from blocksight.store.database import Database

MAX_LISTED = 200


class Totals:
    def __init__(self, database: Database) -> None:
        self._database = database

    def count(self, summary: Json, sign: int) -> None:
        """Add (+1) or take back (-1) one game. It counts only once it is over or stopped."""
        result = summary["result"]
        if not result["finished"]:
            return
        with self._database.writing() as sql:
            for player, (name, side) in _side_of_each_player(summary).items():
                key = (player, summary["game"], result["scoring"])
                won = side["colours"][0] in result["winners"]
                # Per colour, so that two-player games compare with four-player ones.
                points = side["score"] / len(side["colours"])
                sql.execute(
                    "INSERT INTO totals (player, game, scoring, name, games, wins, points) "
                    "VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (player, game, scoring) "
                    "DO UPDATE SET games = games + excluded.games, "
                    "wins = wins + excluded.wins, points = points + excluded.points",
                    (*key, name, sign, sign * won, sign * points),
                )
                sql.execute(
                    "DELETE FROM totals WHERE (player, game, scoring) = (?, ?, ?) AND games = 0",
                    key,
                )

    def leaders(self) -> list[dict[str, Any]]:
        """One entry for each player, game and way of scoring, most wins first."""
        with self._database.reading() as sql:
            rows = sql.execute(
                "SELECT name, game, scoring, games, wins, round(points / games, 2) AS average "
                "FROM totals ORDER BY wins DESC, games, player LIMIT ?",
                (MAX_LISTED,),
            )
            return [dict(row) for row in rows]


def _side_of_each_player(summary: Json) -> dict[str, tuple[str, Json]]:
    """Keyed by the name in any case. Someone named on two sides counts once, with the better."""
    return {
        name.casefold(): (name, side)
        for side in sorted(summary["result"]["sides"], key=lambda side: side["score"])
        for colour in side["colours"]
        if (name := summary["players"].get(colour))
    }
