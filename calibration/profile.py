"""A profile: what is known about one family's set and camera, and its JSON form."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from blocksight.engine.blockness import Kit
from blocksight.engine.blockness.formats.kits import kit_from_dict, kit_to_dict
from blocksight.engine.blokus import DUO, VARIANTS
from blocksight.engine.errors import BlocksightError
from blocksight.vision.blokus.palette import Palette
from blocksight.vision.lens import Lens

FORMAT, VERSION = "blocksight-profile", 1
BARREL_RANGE = -0.2, 0.9
# As a share of the empty board. White tiles on a dark board come nearest.
MAX_BRIGHTNESS = 10


@dataclass(frozen=True)
class Profile:
    name: str = ""
    lens: Lens = field(default_factory=Lens)
    palettes: Mapping[str, Palette] = field(default_factory=dict)  # by game
    kit: Kit | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "lens": {"barrel": self.lens.barrel},
            "palettes": {
                game: {colour: list(rgb) for colour, rgb in palette.colours.items()}
                for game, palette in self.palettes.items()
            },
            "kit": self.kit and kit_to_dict(self.kit),
        }


def profile_from_dict(name: str, data: object) -> Profile:
    """Raises `bad-profile` or `newer-format`, or the kit's own errors."""
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise bad_profile("it is not a blocksight profile")
    version = data.get("version")
    if type(version) is not int or version < 1:
        raise bad_profile('its "version" is not a whole number')
    if version > VERSION:
        raise BlocksightError("newer-format", "The profile is from a newer blocksight. Update.")
    barrel = _object(data.get("lens"), "lens").get("barrel", 0)
    palettes = _object(data.get("palettes"), "palettes")
    return Profile(
        name,
        Lens(_number(barrel, "barrel", *BARREL_RANGE)),
        {game: _palette(game, colours) for game, colours in palettes.items()},
        None if data.get("kit") is None else kit_from_dict(data["kit"]),
    )


def bad_profile(reason: str) -> BlocksightError:
    return BlocksightError(
        "bad-profile", f"The profile cannot be used: {reason}. Delete it and calibrate again."
    )


def _palette(game: str, data: object) -> Palette:
    if game not in VARIANTS:
        raise bad_profile(f"it has colours for {game[:20]!r}, which is not a game")
    colours = {}
    for name, rgb in _object(data, game).items():
        if name not in VARIANTS[game].colours or not isinstance(rgb, list) or len(rgb) != 3:
            raise bad_profile(f"{name[:20]!r} is not a colour of {game} with three numbers")
        red, green, blue = (_number(share, name, 0, MAX_BRIGHTNESS) for share in rgb)
        colours[name] = red, green, blue
    return Palette(colours, duo=game == DUO.name)


def _object(value: object, key: str) -> dict[str, Any]:
    if value is not None and not isinstance(value, dict):
        raise bad_profile(f'"{key}" is not an object')
    return value or {}


def _number(value: Any, key: str, low: float, high: float) -> float:
    if type(value) not in (int, float) or not low <= value <= high:
        raise bad_profile(f'"{key}" needs numbers from {low} to {high}')
    return float(value)
