"""Players' wins, averages, ratings and form, from one result after another."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from openskill.models import BradleyTerryFull

FORM_GAMES = 12
# It compares every pair of sides, so that joint winners gain more than the third.
_MODEL = BradleyTerryFull()


class Seat(NamedTuple):
    """One side of one game."""

    names: dict[str, str]
    """By their keys."""
    place: int
    points: float
    """For each colour, so that two-player games compare with four-player ones."""


class Result(NamedTuple):
    id: str
    played_at: str
    begun_at: str
    league: tuple[str, str]
    """The game and the way of scoring. Each has a table of its own."""
    seats: tuple[Seat, ...]


@dataclass(frozen=True)
class Form:
    """One of a player's games, with the rating after it."""

    id: str
    played_at: str
    place: int
    sides: int
    rating: float


@dataclass(frozen=True)
class Standing:
    """One player's row."""

    name: str
    game: str
    scoring: str
    games: int
    wins: int
    average: float
    rating: float
    form: list[Form]


@dataclass
class _Player:
    name: str = ""
    skill: float = _MODEL.mu
    spread: float = _MODEL.sigma
    wins: int = 0
    points: float = 0
    games: list[tuple[Result, Seat, float]] = field(default_factory=list)
    """With the skill after each."""

    def standing(self, league: tuple[str, str]) -> Standing:
        form = [
            Form(result.id, result.played_at, seat.place, len(result.seats), _rating(skill))
            for result, seat, skill in self.games[-FORM_GAMES:]
        ]
        count, rating = len(self.games), _rating(self.skill)
        return Standing(
            self.name, *league, count, self.wins, round(self.points / count, 2), rating, form
        )


class Tally:
    def __init__(self) -> None:
        self.results: list[Result] = []
        self._players: dict[tuple[str, tuple[str, str]], _Player] = {}

    def count(self, result: Result) -> None:
        """A side plays as the mean of its players. One with no name plays as a newcomer."""
        self.results.append(result)
        teams = [
            [self._player(key, result.league) for key in seat.names] or [_Player()]
            for seat in result.seats
        ]
        before = [(fmean([p.skill for p in t]), fmean([p.spread for p in t])) for t in teams]
        after = [[_MODEL.rating(skill, spread)] for skill, spread in before]
        if len(teams) > 1:
            after = _MODEL.rate(after, ranks=[seat.place for seat in result.seats])
        for seat, team, (skill, spread), (rated,) in zip(
            result.seats, teams, before, after, strict=True
        ):
            for name, player in zip(seat.names.values(), team, strict=False):
                player.name = name  # the latest spelling shows
                player.skill += rated.mu - skill
                player.spread *= rated.sigma / spread
                player.wins += seat.place == 1
                player.points += seat.points
                player.games.append((result, seat, player.skill))

    def best(self, count: int) -> Sequence[Standing]:
        """Most wins first; then those who needed fewer games for them; then the better average."""

        def rank(key: tuple[str, tuple[str, str]]) -> tuple[object, ...]:
            player = self._players[key]
            games = len(player.games)
            return -player.wins, games if player.wins else 0, -player.points / games, key

        return [
            self._players[key].standing(key[1]) for key in sorted(self._players, key=rank)[:count]
        ]

    def _player(self, key: str, league: tuple[str, str]) -> _Player:
        return self._players.get((key, league)) or self._players.setdefault(
            (key, league), _Player()
        )


def _rating(skill: float) -> float:
    return round(skill - _MODEL.mu, 2)
