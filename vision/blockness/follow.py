"""Asking one frame about single arches, when the position before it is known."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.blockness import Hole
from vision.blockness import align
from vision.blockness.evidence import Evidence, sample_view
from vision.blockness.fitting import Arches, picture_worth
from vision.blockness.reading import LakeReading
from vision.blockness.rebuild import sketch
from vision.blockness.shape import Spans
from vision.blockness.view import as_points, view_lake
from vision.photo import Photo


@dataclass(frozen=True)
class Span:
    """An arch whose bar's top is `height` pitches above the lake."""

    colour: str
    holes: tuple[Hole, Hole]
    height: float


class LakeFrame:
    """A frame, with its holes numbered as in `reference` even if the box has been turned.

    Scores are near 0 for an arch that cannot be seen, some hundreds for one in plain view, and
    as far below 0 for one that is plainly not there. Raises NoBoardError if there is no lake.
    """

    def __init__(self, photo: Photo, reference: LakeReading, known: Sequence[Span]) -> None:
        self._known, self._names = list(known), list(reference.colours)
        seen = sketch(view_lake(photo))
        self._style = seen.style
        change, _ = align.align_views(
            as_points(seen.view.holes),
            seen.arches.spans,
            as_points(reference.holes),
            self._arches(known).spans,
        )
        before = np.reshape(list(reference.colours.values()), (-1, 3)) / 255
        paints, places = align.match_paints(before, seen.paints)
        paints[places[places >= 0]] = seen.paints[places >= 0]
        self._evidence = Evidence([sample_view(seen.view.renumbered(change), paints)], len(paints))
        self._as_known = self._worth(known)

    def gain(self, span: Span) -> float:
        """How much better the frame is explained with this arch added to the known ones."""
        return self._worth([*self._known, span]) - self._as_known

    def support(self, span: Span) -> float:
        """How much worse it is explained with this known arch taken away."""
        return self._as_known - self._worth([each for each in self._known if each != span])

    def _worth(self, spans: Sequence[Span]) -> float:
        return picture_worth(self._evidence, self._arches(spans), self._style)

    def _arches(self, spans: Sequence[Span]) -> Arches:
        """A colour that the reference lacks is taken for the first new plastic in the frame."""
        feet = np.array([as_points(sorted(each.holes)) for each in spans], int).reshape(-1, 2, 2)
        colours = [[*self._names, each.colour].index(each.colour) for each in spans]
        return Arches(
            Spans(feet, np.array([each.height for each in spans])), np.array(colours, int)
        )
