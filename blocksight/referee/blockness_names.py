"""Under a warm lamp orange passes for red. The pieces that it plays then tell which it is."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from blocksight.engine.blockness import Kit
from blocksight.referee.blockness_log import EndsPut, Lifted, Log, Segment, Step
from blocksight.vision.blockness.palette import OTHER_PAINT, distances
from blocksight.vision.blockness.reading import BgrColour

Names = Mapping[str, str]
"""From each name that changes to the new one."""
Value = TypeVar("Value")


def lookalike_exchanges(kit: Kit, paints: Mapping[str, BgrColour]) -> Iterator[Names]:
    """Each paint's name exchanged with another of the kit's that suits it nearly as well."""
    plastics = np.array([own.rgb[::-1] for own in kit.sets.values()]) / 255
    for colour in sorted(paints.keys() & kit.sets.keys()):
        misfits = distances(np.array([paints[colour]]) / 255, plastics).ravel()
        for other, misfit in zip(kit.sets, misfits, strict=True):
            if other != colour and misfit < misfits.min() + OTHER_PAINT:
                yield {colour: other, other: colour}


def renamed_keys(by_colour: Mapping[str, Value], names: Names) -> dict[str, Value]:
    return {names.get(colour, colour): value for colour, value in by_colour.items()}


def renamed_log(log: Log, names: Names) -> Log:
    def renamed(segment: Segment) -> Segment:
        return Segment(names.get(segment.colour, segment.colour), segment.holes)

    def renamed_step(step: Step) -> Step:
        if isinstance(step, EndsPut):
            return replace(step, colour=names.get(step.colour, step.colour))
        if isinstance(step, Lifted):
            return Lifted(renamed(step.segment), step.now and renamed(step.now))
        return replace(step, segment=renamed(step.segment))

    return replace(
        log,
        start=tuple(map(renamed, log.start)),
        start_heads=renamed_keys(log.start_heads, names),
        start_tails=renamed_keys(log.start_tails, names),
        steps=tuple(map(renamed_step, log.steps)),
        tops={renamed(segment): top for segment, top in log.tops.items()},
    )
