"""What the host has chosen, which holds wherever a request does not say otherwise."""

from collections.abc import Sequence
from typing import Any

from blocksight.calibration.profile import Profile
from blocksight.club.store import Store
from blocksight.engine.errors import BlocksightError
from blocksight.engine.options import SCORINGS
from blocksight.games import AUTO, GAME_NAMES
from blocksight.model.rules import Json
from blocksight.reading.loading import Agreed, ProfileSource
from blocksight.reading.profiles import ProfileStore, find_profile

NAMES = ("scoring", "game", "profile")


class Settings:
    def __init__(self, store: Store) -> None:
        self._saved, self.profiles = store.settings, ProfileStore.in_data_folder(store.folder)

    def __getitem__(self, name: str) -> Any:
        """The default stands in for a choice that is gone, such as a deleted profile."""
        value, choices = self._saved.get(name), self._choices(name)
        return value if value in choices else choices[0]

    def update(self, changes: Json) -> None:
        for name, value in changes.items():
            if value not in (choices := self._choices(name)):
                listed = ", ".join(choice or "null" for choice in choices)
                raise BlocksightError("bad-option", f'"{name}" must be one of: {listed}.')
        self._saved.update(changes)

    def game(self, asked: str | None = None) -> str:
        return asked or str(self["game"])

    def profile(self, asked: ProfileSource = None) -> Profile:
        return find_profile(asked or self["profile"], self.profiles)

    def agreed(self, asked: Agreed | None = None) -> Agreed:
        asked = asked or Agreed()
        return {**asked, "scoring": asked.get("scoring") or self["scoring"]}

    def _choices(self, name: str) -> Sequence[str | None]:
        """The default first."""
        if name == "profile":
            return (None, *self.profiles.names())
        return SCORINGS if name == "scoring" else (AUTO, *GAME_NAMES)
