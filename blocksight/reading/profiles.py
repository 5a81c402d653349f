"""Profiles on disk: one JSON file for each name."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from blocksight.calibration.profile import BARREL_RANGE, Profile
from blocksight.engine.errors import BlocksightError
from blocksight.engine.fields import Field
from blocksight.export.writing import whole_file
from blocksight.games import GAME_NAMES, files_of
from blocksight.vision.lens import Lens

FORMAT, VERSION = "blocksight-profile", 1
DATA_VARIABLE = "BLOCKSIGHT_DATA"
MAX_PROFILE_BYTES, MAX_PROFILES = 200_000, 100
NAME = re.compile(r"\w(?:[\w \-]{0,38}\w)?")


def default_data_folder() -> Path:
    return Path(os.environ.get(DATA_VARIABLE) or user_data_path("blocksight", appauthor=False))


@dataclass(frozen=True)
class ProfileStore:
    folder: Path

    @classmethod
    def in_data_folder(cls, data_folder: Path | None = None) -> "ProfileStore":
        return cls((data_folder or default_data_folder()) / "profiles")

    def names(self) -> list[str]:
        return sorted(f.stem for f in self.folder.glob("*.json") if NAME.fullmatch(f.stem))

    def load(self, name: str) -> Profile:
        """Raises `no-profile` or `bad-profile`."""
        return read_profile(self._existing(name))

    def load_or_start(self, name: str) -> Profile:
        return self.load(name) if self._file(name).exists() else Profile(name)

    def save(self, profile: Profile) -> Path:
        if len({*self.names(), profile.name}) > MAX_PROFILES:
            raise BlocksightError(
                "too-large", f"There are {MAX_PROFILES} profiles already. Delete one first."
            )
        with whole_file(file := self._file(profile.name)) as stream:
            stream.write(json.dumps(profile_to_dict(profile), indent=1).encode())
        return file

    def delete(self, name: str) -> None:
        self._existing(name).unlink()

    def _file(self, name: str) -> Path:
        if not NAME.fullmatch(name):
            raise BlocksightError(
                "bad-name", "Name a profile with up to 40 letters, digits, spaces and hyphens."
            )
        return self.folder / f"{name}.json"

    def _existing(self, name: str) -> Path:
        if not (file := self._file(name)).exists():
            saved = ", ".join(self.names())
            remedy = f"Use one of: {saved}." if saved else "Make one with `blocksight calibrate`."
            raise BlocksightError("no-profile", f"There is no profile called {name}. {remedy}")
        return file


def find_profile(
    profile: Profile | str | os.PathLike[str] | None, saved: ProfileStore | None = None
) -> Profile:
    """From a saved profile's name, or the path of its .json file. None is a shop-bought set."""
    if profile is None or isinstance(profile, Profile):
        return profile or Profile()
    if isinstance(profile, str) and not profile.endswith(".json"):
        is_here = saved and profile in saved.names()
        return (saved if saved and is_here else ProfileStore.in_data_folder()).load(profile)
    return read_profile(Path(profile))


def read_profile(file: Path) -> Profile:
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_PROFILE_BYTES + 1)
    except OSError as error:
        raise BlocksightError(
            "no-profile", f"The profile {file} cannot be opened ({error.strerror})."
        ) from None
    return parse_profile(file.stem, content)


def parse_profile(name: str, content: bytes) -> Profile:
    """Raises `bad-profile` or `newer-format`, or a game's own error."""
    if len(content) > MAX_PROFILE_BYTES:
        raise _bad_profile(f"it is over {MAX_PROFILE_BYTES // 1000} kB")
    try:
        data = json.loads(content)  # bytes, so that a BOM or UTF-16 reads too
    except (ValueError, RecursionError):
        raise _bad_profile("it is not valid JSON") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise _bad_profile("it is not a blocksight profile")
    saved = Field(data, code="bad-profile")
    if saved["version"].whole(1, 1000) > VERSION:
        raise BlocksightError("newer-format", "The profile is from a newer blocksight. Update.")
    barrel = saved["lens"]["barrel"]
    profile = Profile(name, Lens(barrel.number(*BARREL_RANGE) if barrel.given else 0))
    for game in GAME_NAMES:
        profile = profile.with_set(game, files_of(game).set_from(game, saved))
    return profile


def profile_to_dict(profile: Profile) -> dict[str, Any]:
    saved = {"format": FORMAT, "version": VERSION, "lens": {"barrel": profile.lens.barrel}}
    for game in GAME_NAMES:
        files_of(game).add_set(game, saved, profile.sets.get(game))
    return saved


def _bad_profile(reason: str) -> BlocksightError:
    return BlocksightError(
        "bad-profile", f"The profile cannot be used: {reason}. Delete it and calibrate again."
    )
