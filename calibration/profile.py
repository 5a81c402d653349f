"""A profile: what is known about one family's sets and camera."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from blocksight.vision.lens import Lens

BARREL_RANGE = -0.2, 0.9


@dataclass(frozen=True)
class Profile:
    name: str = ""
    lens: Lens = field(default_factory=Lens)
    sets: Mapping[str, Any] = field(default_factory=dict)
    """By the name of a game, what has been learnt about its set: a palette or a kit."""

    def with_set(self, game: str, learnt: object) -> "Profile":
        """None forgets the game's set."""
        sets = {**self.sets, game: learnt}
        return replace(self, sets={name: each for name, each in sets.items() if each is not None})
