"""What the players have said about the segments left over, the heads and the fouls."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from blocksight.engine.blockness.fouls import Rule
from blocksight.engine.fields import MAX_COLOURS, Field
from blocksight.engine.verdict import Violation

MAX_LEFT_OVER = 20


@dataclass(frozen=True)
class Answers:
    """A foul is named `green:broken-chain`, or `green` for all of that colour's."""

    left_over: Mapping[str, int] = field(default_factory=dict)
    """How many segments of a colour are left beside the board. With all left, it did not play."""
    highest_head: tuple[str, ...] = ()
    """Whose head is highest, which breaks a tie. Several are level."""
    heads_compared: tuple[str, ...] = ()
    """The colours that were tied when that was said."""
    fine: tuple[str, ...] = ()
    """The fouls that the real board does not have."""
    admitted: tuple[str, ...] = ()
    """The doubtful fouls that it has."""
    withdrawn_counts: Mapping[str, int] = field(default_factory=dict)
    """The counts that something later has contradicted, until they are given again."""
    withdrawn_head: tuple[str, ...] = ()
    """The same for `highest_head`."""

    @classmethod
    def from_dict(cls, options: Mapping[str, Any]) -> Self:
        """Raises `bad-option`."""
        given = Field(dict(options), code="bad-option")
        counts, highest = _counts(given["left_over"]), _colours(given["highest_head"])
        withdrawn = given["withdrawn"]
        return cls(
            counts,
            highest,
            _colours(given["heads_compared"]) if highest else (),
            _fouls(given["fine"]),
            _fouls(given["admitted"]),
            {c: n for c, n in _counts(withdrawn["left_over"]).items() if c not in counts},
            () if highest else _colours(withdrawn["highest_head"]),
        )

    def to_dict(self) -> dict[str, Any]:
        highest = self.highest_head
        withdrawn = {
            "left_over": dict(self.withdrawn_counts),
            "highest_head": list(self.withdrawn_head),
        }
        keys = {
            "left_over": dict(self.left_over),
            "highest_head": highest[0] if len(highest) == 1 else list(highest),
            "heads_compared": list(self.heads_compared),
            "fine": list(self.fine),
            "admitted": list(self.admitted),
            "withdrawn": _filled(withdrawn),
        }
        return _filled(keys)

    def followed_by(self, later: Self) -> Self:
        heads = later if later.highest_head else self
        both = replace(
            heads,
            left_over={**self.left_over, **later.left_over},
            fine=(*self.fine, *later.fine),
            admitted=(*self.admitted, *later.admitted),
            withdrawn_counts={**self.withdrawn_counts, **later.withdrawn_counts},
            withdrawn_head=later.withdrawn_head or self.withdrawn_head,
        )
        return self.from_dict(both.to_dict())

    def is_foul(self, violation: Violation) -> bool | None:
        """None if the players have not said."""
        names = {violation.colour, f"{violation.colour}:{violation.rule}"}
        if names.intersection(self.fine):
            return False
        return True if names.intersection(self.admitted) else None

    def without_count(self, colour: str) -> Self:
        others = {each: left for each, left in self.left_over.items() if each != colour}
        withdrawn = {**self.withdrawn_counts, colour: self.left_over[colour]}
        return replace(self, left_over=others, withdrawn_counts=withdrawn)

    def without_head(self) -> Self:
        return replace(self, highest_head=(), heads_compared=(), withdrawn_head=self.highest_head)


def _filled(keys: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in keys.items() if value}


def _counts(counts: Field) -> dict[str, int]:
    """A count that is null has been taken back."""
    by_colour = sorted(counts.by_colour().items())
    return {colour: count.whole(0, MAX_LEFT_OVER) for colour, count in by_colour if count.given}


def _listed(names: Field, most: int) -> list[Field]:
    """From a list, or from text with commas."""
    if isinstance(names.value, str):
        names = replace(names, value=names.value.split(","))
    return [replace(name, path=names.path) for name in names.items(most)]


def _colours(names: Field) -> tuple[str, ...]:
    return tuple(sorted({name.colour() for name in _listed(names, MAX_COLOURS)}))


def _fouls(names: Field) -> tuple[str, ...]:
    def spelt(name: Field) -> str:
        colour, _, rule = name.text().partition(":")
        colour = replace(name, value=colour).colour()
        return f"{colour}:{replace(name, value=rule).one_of(*Rule)}" if rule else colour

    return tuple(sorted(set(map(spelt, _listed(names, MAX_COLOURS * len(Rule))))))
