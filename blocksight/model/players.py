"""Who plays is one fact: a player has colours, and the sides follow from that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from blocksight.engine.options import Sides
from blocksight.engine.verdict import Question
from blocksight.model.names import name_key

WHO_PLAYED = "who-played"


@dataclass(frozen=True)
class Seats:
    """The names on a game's colours, and the sides that its rule book allows."""

    players: Mapping[str, str]
    seatings: Sequence[Sides]
    """The likeliest first."""

    def by_names(self, colours: Sequence[str]) -> Sides | None:
        """The sides, where one name on several colours makes them. None if each plays alone."""
        groups: dict[tuple[str, str], tuple[str, ...]] = {}
        for colour in colours:
            key = (self._key(colour), "" if self._key(colour) else colour)
            groups[key] = (*groups.get(key, ()), colour)
        if len(groups) in (1, len(colours)):  # one name on them all has no opponent
            return None
        allowed = (each for each in self.seatings if sum(map(len, each)) == len(colours))
        return next((each for each in allowed if not self.splits(each)), tuple(groups.values()))

    def best(self, count: int) -> Sides | None:
        """The seating with so many sides that fits the names best, if the game has one."""

        def misfit(sides: Sides) -> tuple[int, int, int]:
            named = sum(bool(self._key(colour)) for side in sides for colour in side)
            return self.splits(sides), -named, sum(len(self._keys(side)) for side in sides)

        return min((each for each in self.seatings if len(each) == count), key=misfit, default=None)

    def splits(self, sides: Sides) -> int:
        """How often a name stands on a second side."""
        keys = [key for side in sides for key in self._keys(side)]
        return len(keys) - len(set(keys))

    def renamed(self, sides: Sides, before: "Seats") -> Sides | None:
        """Sides that were chosen earlier, now that the names may contradict them."""
        colours = self._colours
        is_shared = sum(map(len, sides)) < len(colours)
        if is_shared and len(before._keys(colours)) < len(self._keys(colours)) == len(colours):
            return None  # every colour now has a player of its own
        best = self.best(len(sides)) or sides
        is_one_short = sum(not self._key(colour) for colour in colours) == 1
        if self.splits(sides) or (is_shared and is_one_short):
            return None if self.splits(best) else best
        return sides

    def question(self, sides: Sides) -> Question | None:
        """Where the names leave it open whether a colour was shared. `sides` is the guess."""
        names = self._keys(self._colours)
        if not self.seatings or (len(names) != 3 and sides in self.seatings):
            return None
        unnamed = [colour for colour in self._colours if not self._key(colour)]
        if len(sides) == len(self._colours):
            counted = f"{unnamed[0].capitalize()} is counted as a fourth player, with no name."
        else:
            counted = f"It is counted as {' against '.join(' + '.join(side) for side in sides)}."
        choices = tuple(dict.fromkeys((len(sides), 3)))
        message = f"{counted} Or did three play, and share a colour that does not score?"
        return Question(WHO_PLAYED, message, next(iter(unnamed), None), choices=choices)

    @property
    def _colours(self) -> list[str]:
        return [colour for sides in self.seatings[:1] for side in sides for colour in side]

    def _key(self, colour: str) -> str:
        return name_key(self.players.get(colour, ""))

    def _keys(self, colours: Sequence[str]) -> set[str]:
        return set(filter(None, map(self._key, colours)))
