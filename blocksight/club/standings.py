"""The league over any range of dates: the games that are settled count, and the rest are listed."""

import json
import threading
from collections.abc import Iterable
from dataclasses import asdict
from datetime import date, datetime, time, timedelta
from typing import Any, NamedTuple

from blocksight.club.ratings import Result, Seat, Standing, Tally
from blocksight.club.store.database import Database
from blocksight.engine.errors import BlocksightError
from blocksight.engine.options import ADVANCED
from blocksight.games import game_named
from blocksight.model.names import name_key
from blocksight.model.rules import Json
from blocksight.model.stamps import timestamp

MAX_LISTED, MAX_LEFT_OUT_LISTED, RANGES_REMEMBERED = 200, 50, 4
ALL_TIME = "", "~"

Day = date | str | None


class Standings(list[Standing]):
    """The players' rows, the best first."""

    def __init__(self, rows: Iterable[Standing], counted: int, left_out: list[Json]) -> None:
        super().__init__(rows)
        self.counted = counted
        """How many games they are made of."""
        self.left_out = left_out
        """The other games, newest first, each with `id`, `played_at`, `game` and `why`."""

    def to_dict(self) -> dict[str, Any]:
        left_out = {"count": len(self.left_out), "games": self.left_out[:MAX_LEFT_OUT_LISTED]}
        return {"players": [*map(asdict, self)], "counted": self.counted, "left_out": left_out}


class _Entry(NamedTuple):
    result: Result
    why_unsettled: str | None
    likeness: str | None
    number: int
    """Rises in the order in which games were added."""


class League:
    """Remembers its last sums, so that a new game costs one game's work."""

    def __init__(self, database: Database) -> None:
        self._database, self._lock = database, threading.Lock()
        self._entries: dict[tuple[str, int, str], _Entry] = {}
        self._tallies: dict[tuple[str, str], Tally] = {}

    def standings(self, start: Day = None, end: Day = None, since: str = "") -> Standings:
        """Both days count, and are those of this computer's calendar.

        Of the games left out, only those begun `since` are listed.
        """
        first, before = _midnight(start, 0) or ALL_TIME[0], _midnight(end, 1) or ALL_TIME[1]
        if first >= before:
            raise BlocksightError("bad-option", "The first date is after the last. Swap them.")
        with self._lock:
            every = self._results()
            chosen = [(result, why) for result, why in every if first <= result.played_at < before]
            counted = [result for result, why in chosen if not why]
            tally = self._tally(ALL_TIME if len(chosen) == len(every) else (first, before), counted)
            left_out: list[Json] = [
                {
                    "id": result.id,
                    "played_at": result.played_at,
                    "game": result.league[0],
                    "why": why,
                }
                for result, why in reversed(chosen)
                if why and result.seats and result.begun_at >= since
            ]
            return Standings(tally.best(MAX_LISTED), len(counted), left_out)

    def forget(self) -> None:
        """After an erasure, since another game may come to have the same id and revision."""
        with self._lock:
            self._entries.clear()
            self._tallies.clear()

    def _tally(self, span: tuple[str, str], counted: list[Result]) -> Tally:
        tally = self._tallies.pop(span, None)
        if tally is None or tally.results != counted[: len(tally.results)]:
            tally = Tally()
        for result in counted[len(tally.results) :]:
            tally.count(result)
        self._tallies[span] = tally
        if len(self._tallies) > RANGES_REMEMBERED:
            del self._tallies[next(key for key in self._tallies if key != ALL_TIME)]
        return tally

    def _results(self) -> list[tuple[Result, str | None]]:
        """Oldest first, each with why it is left out, if it is."""
        with self._database.reading() as sql:
            query = (
                "SELECT id, revision, played_at FROM games WHERE deleted_at IS NULL "
                "ORDER BY played_at, id"
            )
            known, self._entries = self._entries, {}
            for key in map(tuple, sql.execute(query).fetchall()):
                if key not in known:
                    query = "SELECT summary, likeness, rowid, begun_at FROM games WHERE id = ?"
                    text, likeness, number, begun_at = sql.execute(query, key[:1]).fetchone()
                    summary = json.loads(text)
                    known[key] = _Entry(
                        _result(key[0], begun_at, summary), summary["unsettled"], likeness, number
                    )
                self._entries[key] = known[key]
        entries = self._entries.values()
        latest_first = sorted((e for e in entries if e.likeness), key=lambda e: -e.number)
        first = {e.likeness: e.number for e in latest_first}
        return [
            (e.result, "copy" if e.likeness and e.number > first[e.likeness] else e.why_unsettled)
            for e in entries
        ]


def _result(game_id: str, begun_at: str, summary: Json) -> Result:
    result, players = summary["result"], summary["players"]
    seats = tuple(
        Seat(
            {name_key(name): name for name in map(players.get, side["colours"]) if name},
            place,
            side["score"] / len(side["colours"]),
        )
        for place, side in zip(result["places"], result["sides"], strict=False)
    )
    has_choice = game_named(summary["game"]).rules.HAS_SCORING_CHOICE
    league = summary["game"], result["scoring"] if has_choice else ADVANCED
    return Result(game_id, summary["played_at"], begun_at, league, seats)


def _midnight(day: Day, days_later: int) -> str | None:
    if not day:
        return None
    try:
        day = date.fromisoformat(day) if isinstance(day, str) else day
        return timestamp(datetime.combine(day + timedelta(days_later), time()))
    except (ValueError, OverflowError, OSError):
        raise BlocksightError("bad-option", "Write a date like 2025-03-01.") from None
