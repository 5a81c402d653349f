"""A kit in a profile. Block Ness has no kinds of file of its own."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from blocksight.engine.blockness import Kit, kit_from_dict, kit_to_dict
from blocksight.engine.blockness.record import Record
from blocksight.engine.fields import Field
from blocksight.games.protocol import FileFormat
from blocksight.model.game import Game

FORMATS: Mapping[str, FileFormat] = {}


def parse(text: str) -> list[Game] | None:
    return None


def set_from(name: str, profile: Field) -> object:
    return kit_from_dict(profile["kit"].value) if profile["kit"].given else None


def add_set(name: str, profile: dict[str, Any], learnt: Kit | None) -> None:
    profile["kit"] = learnt and kit_to_dict(learnt)


def with_set(record: Record, learnt: Kit) -> Record:
    return replace(record, kit=learnt)
