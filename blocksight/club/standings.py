"""The players' wins, averages, ratings and form, over any range of dates."""

import json
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from openskill.models import PlackettLuce

from blocksight.club.store.database import Database
from blocksight.engine.options import ADVANCED
from blocksight.games import game_named
from blocksight.model.rules import Json

MAX_LISTED, FORM_GAMES, MAX_LEFT_OUT_LISTED, RANGES_REMEMBERED = 200, 12, 50, 4
ALL_TIME = "", "~"
_MODEL = PlackettLuce()


class _Seat(NamedTuple):
    """One side of one game."""

    names: tuple[str, ...]
    place: int
    points: float
    """For each colour, so that two-player games compare with four-player ones."""


class _Result(NamedTuple):
    id: str
    played_at: str
    league: tuple[str, str]
    """The game and the way of scoring. Each has a table of its own."""
    seats: tuple[_Seat, ...]
    why_left_out: str | None


@dataclass
class _Player:
    name: str = ""
    rating: Any = field(default_factory=_MODEL.rating)
    wins: int = 0
    points: float = 0
    games: list[tuple[_Result, _Seat, float]] = field(default_factory=list)
    """With the rating after each."""


@dataclass
class _Tally:
    results: list[_Result] = field(default_factory=list)
    players: dict[tuple[str, tuple[str, str]], _Player] = field(default_factory=dict)


class Standings:
    """Remembers its last sums, so that a new game costs one game's work."""

    def __init__(self, database: Database) -> None:
        self._database, self._lock = database, threading.Lock()
        self._results: dict[tuple[str, int, str], _Result] = {}
        self._tallies: dict[tuple[str, str], _Tally] = {}

    def between(self, first: str = "", before: str = "~") -> dict[str, Any]:
        """`players`, most wins first, and `left_out`, for games played in this range of times."""
        with self._lock:
            every = self._all_results()
            results = [r for r in every if first <= r.played_at < before]
            if len(results) == len(every):
                first, before = ALL_TIME
            counted = [result for result in results if not result.why_left_out]
            tally = self._tallies.pop((first, before), None)
            if tally is None or tally.results != counted[: len(tally.results)]:
                tally = _Tally()
            for result in counted[len(tally.results) :]:
                _count(tally, result)
            self._tallies[first, before] = tally
            if len(self._tallies) > RANGES_REMEMBERED:
                del self._tallies[next(key for key in self._tallies if key != ALL_TIME)]
            ranked = sorted(
                tally.players.items(), key=lambda p: (-p[1].wins, len(p[1].games), p[0])
            )
            left_out = [result for result in reversed(results) if result.why_left_out]
            return {
                "players": [_listed(player, league) for (_, league), player in ranked[:MAX_LISTED]],
                "counted": len(counted),
                "left_out": {
                    "count": len(left_out),
                    "games": [
                        {
                            "id": r.id,
                            "played_at": r.played_at,
                            "game": r.league[0],
                            "why": r.why_left_out,
                        }
                        for r in left_out[:MAX_LEFT_OUT_LISTED]
                    ],
                },
            }

    def _all_results(self) -> Sequence[_Result]:
        """Oldest first."""
        with self._database.reading() as sql:
            query = (
                "SELECT id, revision, played_at FROM games WHERE deleted_at IS NULL "
                "ORDER BY played_at, id"
            )
            known, self._results = self._results, {}
            for key in map(tuple, sql.execute(query).fetchall()):
                if key not in known:
                    row = sql.execute("SELECT summary FROM games WHERE id = ?", key[:1]).fetchone()
                    known[key] = _result_of(key[0], json.loads(row[0]))
                self._results[key] = known[key]
        return list(self._results.values())

    def forget(self) -> None:
        """After an erasure, since another game may come to have the same id and revision."""
        with self._lock:
            self._results.clear()


def _result_of(game_id: str, summary: Json) -> _Result:
    """Someone named on two sides counts once, with the better."""
    result, taken, seats = summary["result"], set[str](), []
    for place, side in sorted(
        zip(result["places"], result["sides"], strict=False), key=lambda p: p[0]
    ):
        named = (summary["players"].get(colour) for colour in side["colours"])
        names = {name.casefold(): name for name in named if name and name.casefold() not in taken}
        taken |= names.keys()
        seats.append(_Seat(tuple(names.values()), place, side["score"] / len(side["colours"])))
    scoring = (
        result["scoring"] if game_named(summary["game"]).rules.HAS_SCORING_CHOICE else ADVANCED
    )
    why = "unfinished" if not (result["finished"] and seats) else None if taken else "unnamed"
    return _Result(game_id, summary["played_at"], (summary["game"], scoring), tuple(seats), why)


def _count(tally: _Tally, result: _Result) -> None:
    """A side with no name is rated as a stranger, and then forgotten."""
    tally.results.append(result)
    teams = [
        [
            tally.players.get(key := (name.casefold(), result.league))
            or tally.players.setdefault(key, _Player())
            for name in seat.names
        ]
        or [_Player()]
        for seat in result.seats
    ]
    ratings = [[player.rating for player in team] for team in teams]
    if len(teams) > 1:
        ratings = _MODEL.rate(ratings, ranks=[seat.place for seat in result.seats])
    for seat, team, rated in zip(result.seats, teams, ratings, strict=True):
        for name, player, rating in zip(seat.names, team, rated, strict=False):
            player.name, player.rating = name, rating  # the latest spelling shows
            player.wins += seat.place == 1
            player.points += seat.points
            player.games.append((result, seat, rating.ordinal()))


def _listed(player: _Player, league: tuple[str, str]) -> dict[str, Any]:
    return {
        "name": player.name,
        "game": league[0],
        "scoring": league[1],
        "games": len(player.games),
        "wins": player.wins,
        "average": round(player.points / len(player.games), 2),
        "rating": round(player.rating.ordinal(), 2),
        "form": [
            {
                "id": result.id,
                "played_at": result.played_at,
                "place": seat.place,
                "sides": len(result.seats),
                "rating": round(rating, 2),
            }
            for result, seat, rating in player.games[-FORM_GAMES:]
        ],
    }
