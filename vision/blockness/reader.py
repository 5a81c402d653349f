"""Photos of a Block Ness lake in; arches, heads, tails and doubts out."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from blocksight.engine.blockness import Hole, Kit, Position
from blocksight.engine.blockness.kit import PLAYER_COUNTS
from blocksight.engine.blockness.table import Doubt, DoubtKind
from blocksight.engine.errors import BlocksightError, NoBoardError
from blocksight.vision.arrays import Floats, Ints
from blocksight.vision.blockness import align
from blocksight.vision.blockness.camera import transform
from blocksight.vision.blockness.doubts import Scrutiny, is_cut_off, scrutinise
from blocksight.vision.blockness.evidence import Evidence, sample_view
from blocksight.vision.blockness.figures import Figures, find_figures
from blocksight.vision.blockness.fitting import Arches
from blocksight.vision.blockness.levels import Levels, settle_levels
from blocksight.vision.blockness.locate import NO_LAKE, is_aside, water_colours
from blocksight.vision.blockness.palette import name_paints
from blocksight.vision.blockness.reading import BgrColour, LakeReading, SeenArch
from blocksight.vision.blockness.rebuild import Model, Sketch, arches_of, rebuild, sketch, thinned
from blocksight.vision.blockness.view import LakeView, as_holes, as_points, view_lake
from blocksight.vision.photo import Photo

MAX_VIEWS = 6
MIN_SHARED_ARCHES = 0.2  # of those in the poorer view; chance alone gives one or two
ANOTHER_VIEW = "Take a second photo from another side, best from a corner."


def read_lake(
    photos: Sequence[Photo], *, kit: Kit | None = None, in_play: bool = True
) -> LakeReading:
    """Read one position from one or more photos, taken from any sides.

    Holes are numbered as the first photo shows them or, with a `kit`, as the kit does, which also
    names the colours and the levels. Raises NoBoardError unless every photo shows a lake, and
    BlocksightError if they show different games. Unless `in_play`, the arches need not join up.
    """
    if not 1 <= len(photos) <= MAX_VIEWS:
        raise BlocksightError("bad-option", f"Give from 1 to {MAX_VIEWS} photos of the lake.")
    whole = _combined([sketch(view_lake(photo)) for photo in photos])
    kit_tops = np.array(kit.tops_in_pitches) if kit else None
    model = rebuild(whole.evidence, whole.arches, whole.style, kit_tops, in_play)
    # A checked cloth passes for a lake, but it lies round something else, and has no heads on it.
    figures = sum(len(model.search.figures[span]) for span, _ in model.scene)
    lake = whole.view.photo.bgr, whole.view.camera, as_points(whole.view.holes)
    if figures < min(PLAYER_COUNTS) and is_cut_off(model) and is_aside(*lake):
        raise NoBoardError(NO_LAKE)
    spans = arches_of(model.search, model.scene).spans
    levels = settle_levels(spans, model.tops, model.errors, model.style, kit_tops)
    return _report(model, whole.paints, levels, kit)


def _combined(sketches: list[Sketch]) -> Sketch:
    """One sketch with the evidence of all, numbered as the first."""
    if len(sketches) == 1:
        return sketches[0]
    first = sketches[0]
    paints, spans, colours = first.paints, first.arches.spans, first.arches.colours
    views: list[tuple[LakeView, Floats, Ints]] = [(first.view, paints, np.arange(len(paints)))]
    for other in sketches[1:]:
        holes = np.concatenate([as_points(view.holes) for view, _, _ in views])
        change, shared = align.align_views(
            as_points(other.view.holes), other.arches.spans, np.unique(holes, axis=0), spans
        )
        fewest = min(len(first.arches.spans), len(other.arches.spans))
        if shared < int(MIN_SHARED_ARCHES * fewest):
            message = "These photos do not show the same position. Combine photos of one lake only."
            raise BlocksightError("views-differ", message)
        paints, places = align.match_paints(paints, other.paints)
        views.append((other.view.renumbered(change), other.paints, places))
        its_colours = places[other.arches.colours]
        spans += align.moved(other.arches.spans, change)[its_colours >= 0]
        colours = np.append(colours, its_colours[its_colours >= 0])
    samples = []
    for view, own_paints, places in views:
        as_seen = paints.copy()
        as_seen[places[places >= 0]] = own_paints[places >= 0]
        samples.append(sample_view(view, as_seen))
    style = max(sketches, key=lambda each: len(each.arches.spans)).style
    evidence = Evidence(samples, max(1, len(paints)))
    return Sketch(evidence, paints, thinned(evidence, Arches(spans, colours), style), style)


def _report(model: Model, paints: Floats, levels: Levels, kit: Kit | None) -> LakeReading:
    samples, arches = model.search.evidence.samples, arches_of(model.search, model.scene)
    used = sorted(set(arches.colours.tolist()))
    known = {name: pieces.rgb for name, pieces in kit.sets.items()} if kit else None
    names = dict(zip(used, name_paints(paints[used], known), strict=True))
    feet = as_holes(arches.spans.feet.reshape(-1, 2) * 1.0)
    shades = _hole_shades([each.view for each in samples], feet)
    change = _numbering(shades, feet, kit)

    def renumber(hole: Hole) -> Hole:
        x, y = transform(change, np.array(hole[::-1], float))
        return round(y), round(x)

    scrutiny, spans = scrutinise(model), align.moved(arches.spans, change)
    seen = [
        SeenArch(
            colour=names[colour],
            holes=spans.holes(n),
            level=levels.numbers[n],
            height=float(model.tops[n]),
            height_error=float(model.errors[n]),
            visible=scrutiny.visible[n],
            certain=not scrutiny.doubts[n] and levels.certain[n],
        )
        for n, colour in arches.choices()
    ]
    figures = {names[c]: find_figures(arches.spans[arches.colours == c], c, samples) for c in used}
    gaps = [(names.get(gap.colour), tuple(map(renumber, gap.holes))) for gap in scrutiny.gaps]
    position = Position(
        tuple(each.arch for each in seen),
        {name: renumber(each.head) for name, each in figures.items() if each.head},
        {name: renumber(each.tail) for name, each in figures.items() if each.tail},
    )
    doubts = [*_count_doubts(seen, scrutiny, gaps), *_tie_doubts(seen, levels, figures, position)]
    if is_cut_off(model):
        message = "Part of the lake may be outside the picture. Step back and take it again."
        doubts.append(Doubt(DoubtKind.HIDDEN, message))
    return LakeReading(
        position=position,
        arches=tuple(sorted(seen, key=lambda each: each.arch)),
        holes=frozenset(map(renumber, feet | shades.keys())),
        hole_shades={renumber(hole): shade for hole, shade in shades.items()},
        colours={names[colour]: _whole(paints[colour] * 255) for colour in used},
        level_heights=levels.heights,
        doubts=tuple(doubts),
        style=model.style,
        camera=samples[0].view.camera.zoomed(1 / samples[0].view.photo.scale).renumbered(change),
    )


def _hole_shades(views: list[LakeView], feet: frozenset[Hole]) -> dict[Hole, BgrColour]:
    """The empty holes. One with no neighbour is a pebble of the shore's print, and is left out."""
    shades: dict[Hole, BgrColour] = {}
    for view in reversed(views):
        holes = sorted(view.holes - feet)
        around = [water_colours(view.photo.bgr, view.camera, as_points([hole])) for hole in holes]
        shades |= {
            hole: _whole(np.median(each, axis=0)) for hole, each in zip(holes, around, strict=True)
        }
    everything = feet | shades.keys()
    return {
        (row, column): shade
        for (row, column), shade in shades.items()
        if sum((row + r, column + c) in everything for r in (-1, 0, 1) for c in (-1, 0, 1)) > 1
    }


def _numbering(shades: Mapping[Hole, BgrColour], feet: frozenset[Hole], kit: Kit | None) -> Floats:
    holes = as_points([*shades, *feet])
    if kit is None:
        return align.to_top_left(holes)
    brightness = [sum(shade) for shade in shades.values()]
    return align.align_to_kit(holes, np.pad(brightness, (0, len(feet)), mode="median") * 1.0, kit)


def _count_doubts(
    seen: list[SeenArch], scrutiny: Scrutiny, gaps: list[tuple[str | None, tuple[Hole, ...]]]
) -> Iterator[Doubt]:
    for arch, kind in zip(seen, scrutiny.doubts, strict=True):
        if kind:
            message = f"One of {arch.colour}'s segments is hard to make out. {ANOTHER_VIEW}"
            yield Doubt(kind, message, arch.colour, arch.holes)
    for colour, holes in gaps:
        whose = f"One of {colour}'s segments" if colour else "A segment"
        yield Doubt(DoubtKind.HIDDEN, f"{whose} may be hidden. {ANOTHER_VIEW}", colour, holes)


def _tie_doubts(
    seen: list[SeenArch], levels: Levels, figures: Mapping[str, Figures], position: Position
) -> Iterator[Doubt]:
    for arch, certain in zip(seen, levels.certain, strict=True):
        if not certain:
            message = (
                f"The height of one of {arch.colour}'s segments is not clear. "
                "Take a second photo from lower down."
            )
            yield Doubt(DoubtKind.HEIGHT, message, arch.colour, arch.holes)
    for colour, each in figures.items():
        if not each.certain:
            message = f"It is not clear where {colour}'s head and tail are. {ANOTHER_VIEW}"
            yield Doubt(DoubtKind.END, message, colour, tuple(position.ends_of(colour).values()))
        elif not each.is_tail_certain and colour in position.tails:
            message = f"It is not clear where {colour}'s tail is. {ANOTHER_VIEW}"
            yield Doubt(DoubtKind.END, message, colour, (position.tails[colour],))


def _whole(bgr: Floats) -> BgrColour:
    blue, green, red = np.rint(bgr).clip(0, 255).astype(int).tolist()
    return blue, green, red
