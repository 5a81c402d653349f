"""From a photo to an observation of its board, or to the reason why there is none."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

import cv2
import numpy as np

from blocksight.engine.blokus import CLASSIC, DUO, Variant
from blocksight.engine.errors import BlocksightError, NoBoardError
from blocksight.vision.arrays import Floats, Ints
from blocksight.vision.blokus import nets
from blocksight.vision.blokus.advice import is_plainly_cut, why_no_board
from blocksight.vision.blokus.classify import (
    CellMap,
    View,
    classify_cells,
    with_duo_opinion,
    with_mirrored_opinions,
    with_second_opinion,
)
from blocksight.vision.blokus.impostors import is_other_game, is_part_of_classic
from blocksight.vision.blokus.locate import candidate_patches, cell_centres, search_zooms
from blocksight.vision.blokus.observation import Observation
from blocksight.vision.blokus.palette import Palette
from blocksight.vision.blokus.straighten import straightened
from blocksight.vision.blokus.window import Window, best_window
from blocksight.vision.lattice import Lattice
from blocksight.vision.lattice_search import Patch, find_patches
from blocksight.vision.lens import Lens
from blocksight.vision.photo import Photo

# Cells looked at round the board: one to see that it ends, and one for the net to see past that.
MARGIN = 2
MAX_CANDIDATES = 16
# A board that fits worse than this is compared with other lattices through the same photo.
GOOD_FIT, MAX_RIVALS = 0.86, 4
MAX_REFITS = 3
# A second board is looked for if this share of a small one's cells shows outside the first.
MIN_SECOND_BOARD = 0.25
# The net was trained mostly on lattices closer than this, in cells.
WELL_CENTRED = 0.17
# A lattice further off than this, under a cell less sure than that, is drawn again without bends.
SUSPECT_OFFSET, SUSPECT_CHANCE = 0.06, 0.99
# Any cell less sure than this makes more opinions worth their time.
OPINIONS = (with_second_opinion, 0.99), (with_mirrored_opinions, 0.98)
# A board that is further off its last place than this, in cells, is looked for afresh.
UNMOVED = 0.12


@dataclass(frozen=True)
class Setup:
    """What is known before the photo is looked at."""

    variant: Variant | None = None
    lens: Lens = field(default_factory=Lens)
    palettes: Mapping[str, Palette] = field(default_factory=dict)  # by variant name
    shows_another_game: Callable[[Photo], bool] = lambda _: False

    def with_less_of_the_profile(self) -> Iterator["Setup"]:
        """This, and then without its colours, its lens or both, as far as it has them."""
        for lens in dict.fromkeys([self.lens, Lens()]):
            yield replace(self, lens=lens)
            if self.palettes:
                yield replace(self, lens=lens, palettes={})

    @property
    def variants(self) -> tuple[Variant, ...]:
        return (self.variant,) if self.variant else (CLASSIC, DUO)


def find_board(photo: Photo, setup: Setup) -> Observation:
    """Raises NoBoardError, with advice, unless a whole board is in the photo."""
    near_misses: list[tuple[Window, View]] = []
    boards: list[Observation] = []
    patches = candidate_patches(
        photo, setup.lens, is_futile=lambda: not boards and setup.shows_another_game(photo)
    )
    for tried, patch in enumerate(islice(patches, MAX_CANDIDATES)):
        if tried >= MAX_RIVALS and any(is_plainly_cut(window) for window, _ in near_misses):
            break
        view = View(photo, patch.lattice, setup.lens, setup.palettes.get(setup.variants[0].name))
        found = _settle(view, _survey(view, patch), (CLASSIC, DUO))
        if not isinstance(found, Observation):
            near_misses += found
            continue
        boards.append(found)
        if fit_of(found) > GOOD_FIT or len(boards) == MAX_RIVALS:
            break
    # A lattice of the wrong size can be squeezed into what shows of a board that is cut off.
    if not boards or (max(map(fit_of, boards)) < GOOD_FIT and why_no_board(photo, near_misses)):
        raise NoBoardError(why_no_board(photo, near_misses))
    best = _or_straightened(max(boards, key=fit_of))
    if best.variant not in setup.variants:
        size = best.variant.size
        raise NoBoardError(f"This board has {size} by {size} cells, and so is of another game.")
    return _in_own_palette(best, setup)


def follow_board(photo: Photo, before: Observation) -> Observation | None:
    """The board if it is still where it was, for half the cost of finding it afresh."""
    view = replace(before.view, photo=photo)
    cells = _look_at(view, before.variant)
    window = best_window(cells, before.variant)
    if not (window and window.is_board and (window.top, window.left) == (MARGIN, MARGIN)):
        return None
    # It is never nudged to fit: after a bump it would settle a row out in places.
    seen = _observe(before.variant, view, cells, MARGIN, MARGIN)
    return seen if seen.cells.off_centre < UNMOVED else None


def board_at(photo: Photo, corners: Sequence[Sequence[float]], setup: Setup) -> Observation:
    """The board whose corners a person has marked, clockwise from the grid's top left."""
    outline = setup.lens.straighten(_checked_corners(corners, photo), photo.size)
    candidates = []
    for variant in setup.variants:
        nodes = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32) * variant.size - 0.5
        lattice = Lattice.flat(cv2.getPerspectiveTransform(nodes, outline.astype(np.float32)))
        view = View(photo, lattice, setup.lens, setup.palettes.get(variant.name))
        cells = _look_at(view, variant)
        for _ in range(MAX_REFITS):
            board = cells.part(MARGIN, MARGIN, variant.size)
            if board.off_centre < WELL_CENTRED / 2:
                break
            view = _recentred(view, board)
            cells = _look_at(view, variant)
        candidates.append(_observe(variant, view, cells, MARGIN, MARGIN))
    return max(candidates, key=fit_of)


def _or_straightened(found: Observation) -> Observation:
    if found.cells.off_centre < SUSPECT_OFFSET or found.chances.max(-1).min() > SUSPECT_CHANCE:
        return found
    view = straightened(found)
    again = _settle(view, _look_at(view, found.variant), [found.variant])
    return max(found, again, key=fit_of) if isinstance(again, Observation) else found


def _in_own_palette(found: Observation, setup: Setup) -> Observation:
    """The search had to guess which set's colours to look through."""
    palette = setup.palettes.get(found.variant.name)
    if palette is found.view.palette:
        return found
    view = replace(found.view, palette=palette)
    return _observe(found.variant, view, _look_at(view, found.variant), MARGIN, MARGIN)


def _checked_corners(corners: Sequence[Sequence[float]], photo: Photo) -> Floats:
    try:
        outline = np.array(corners, np.float32)
    except (ValueError, TypeError):
        outline = np.zeros(0, np.float32)
    is_near = outline.shape == (4, 2) and bool((np.abs(outline) < 3 * max(photo.size)).all())
    if is_near and cv2.isContourConvex(outline) and cv2.contourArea(outline, True) > 40 * 40:
        return outline
    raise BlocksightError(
        "bad-corners", "Mark the four corners of the playing area, clockwise from the top left."
    )


def fit_of(observation: Observation) -> float:
    """A lattice of the wrong size cuts through cells, and the net does not take it for a board."""
    cells = observation.cells
    return float((cells.on_board * observation.chances.max(-1)).mean()) - cells.off_centre


def _survey(view: View, patch: Patch) -> CellMap:
    """Every cell that a board through this patch could have."""
    columns, rows = (_span(patch.nodes[:, axis]) for axis in (0, 1))
    places = patch.nodes - np.array([columns[0], rows[0]])
    places = places[((places >= 0) & (places < (len(columns), len(rows)))).all(1)]
    found = np.zeros((len(rows), len(columns)), bool)
    found[places[:, 1], places[:, 0]] = True
    found[len(rows) // 2, len(columns) // 2] = True
    return classify_cells(view, columns, rows, found)


def _span(indices: Ints) -> range:
    counts = np.bincount(indices - indices.min())
    well_seen = np.flatnonzero(counts >= counts.max() / 3) + indices.min()
    return range(well_seen[-1] + 1 - CLASSIC.size - MARGIN, well_seen[0] + CLASSIC.size + MARGIN)


def _look_at(view: View, variant: Variant) -> CellMap:
    span = range(-MARGIN, variant.size + MARGIN)
    return classify_cells(view, span, span, np.pad(np.ones((variant.size,) * 2, bool), MARGIN))


def _settle(
    view: View, cells: CellMap, variants: Sequence[Variant]
) -> Observation | list[tuple[Window, View]]:
    """Choose the window, and refit until the cells are centred. Else, the windows that failed."""
    misses: list[tuple[Window, View]] = []
    for refits in range(MAX_REFITS + 1):
        windows = [window for variant in variants if (window := best_window(cells, variant))]
        misses += [(window, view) for window in windows]
        plausible = [w for w in windows if w.on_board > 0.6 and np.mean(w.contrasts) > 0.35]
        if not plausible:
            break
        # Where the board is cut off, neither size has four edges, and the other three decide.
        window = max(plausible, key=lambda each: min(each.contrasts) + sum(each.contrasts) / 16)
        board = cells.part(window.top, window.left, window.variant.size)
        # At the rim of what was looked at, a better window may lie just beyond.
        slack = np.array(cells.in_picture.shape) - (window.top, window.left) - window.variant.size
        is_framed = min(window.top, window.left, *slack) >= MARGIN
        # From low down a tile stands over the next cell, so a small slip costs more.
        near_enough = WELL_CENTRED / 2 if cells.is_from_low else WELL_CENTRED
        is_steady = board.off_centre < near_enough or refits == MAX_REFITS
        if is_steady and is_framed and not window.is_board:
            # The net knows little of what lies far from a board, so a wide look may mislead it.
            if max(window.top, window.left, *slack) == MARGIN:
                break
        elif is_steady and is_framed:
            observation = _observe(window.variant, view, cells, window.top, window.left)
            return misses if is_part_of_classic(observation, window) else observation
        if refits < MAX_REFITS:
            view = _recentred(view, board)
            cells = _look_at(view, window.variant)
    return misses


def _observe(variant: Variant, view: View, cells: CellMap, top: int, left: int) -> Observation:
    view = replace(view, lattice=view.lattice.starting_at(cells.nodes[top, left]))
    seen = Observation(variant, view, cells.part(top, left, variant.size))
    for with_more_opinions, enough in OPINIONS:
        if seen.chances.max(-1).min() < enough:
            cells = with_more_opinions(cells, view.palette)
            seen = replace(seen, cells=cells.part(top, left, variant.size))
    if variant is DUO and not cells.is_from_low:
        framed = with_duo_opinion(cells.part(top - 1, left - 1, DUO.size + 2), view.palette)
        return Observation(DUO, view, framed.part(1, 1, DUO.size))
    return seen


def _recentred(view: View, board: CellMap) -> View:
    nodes = board.nodes.reshape(-1, 2)
    offsets = board.output[..., nets.CENTRE_OFFSET] * board.on_board[..., None]
    pixels = view.lattice.to_pixels(nodes + offsets.reshape(-1, 2))
    lattice = Lattice.fit(nodes - nodes[0], pixels, bumps=True)
    return replace(view, lattice=lattice or view.lattice.starting_at(nodes[0]))


def another_board(found: Observation, setup: Setup) -> Observation | None:
    """A second whole board, looked for once the first is painted out."""
    photo, outline = found.view.photo, np.array(found.corners, np.float32)
    zoom = search_zooms(photo)[:1]
    points, strengths = cell_centres(photo, zoom[0]) if zoom else (outline[:0], outline[:0, 0])
    is_outside = np.array([cv2.pointPolygonTest(outline, at, False) < 0 for at in points.tolist()])
    kept = np.flatnonzero((strengths > 0.5) & is_outside.astype(bool))
    # Spare pieces have cells too, but not on one lattice.
    patches = find_patches(points[kept], strengths[kept], CLASSIC.size)
    if not any(len(patch.nodes) >= MIN_SECOND_BOARD * DUO.size**2 for patch in patches):
        return None
    bgr = cv2.fillConvexPoly(photo.bgr.copy(), (outline * photo.scale).astype(np.int32), (128,) * 3)
    with suppress(NoBoardError):
        other = find_board(Photo(bgr, *photo.size, None), replace(setup, variant=None))
        if fit_of(other) > GOOD_FIT and not is_other_game(other):
            return other
    return None
