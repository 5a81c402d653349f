"""Each game's own actions of `blocksight calibrate`, in a module named as the game's folder."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module

from blocksight.calibration.profile import Profile
from blocksight.games import candidates, folder_of


@dataclass(frozen=True)
class Lesson:
    """An action of `blocksight calibrate`."""

    summary: str
    add_arguments: Callable[[ArgumentParser], None]
    learn: Callable[[Namespace, Profile], tuple[Profile, list[str]]]
    """Gives the profile with what has been learnt, and any warnings."""


def lessons() -> dict[str, Lesson]:
    modules = (import_module(f"{__name__}.{folder_of(name)}") for name in candidates())
    return {name: lesson for module in modules for name, lesson in module.LESSONS.items()}
