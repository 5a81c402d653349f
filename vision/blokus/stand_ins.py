"""Finding the whole of a paper stand-in, which has the shape of a piece that a colour has left."""

import numpy as np

from blocksight.engine.blokus import PIECES, Bitboard, Position, Variant, from_cells
from blocksight.engine.blokus.pieces import LARGEST_PIECE
from blocksight.engine.blokus.stand_ins import faults_by_owner, faults_of
from blocksight.vision.arrays import Floats, Ints
from blocksight.vision.blokus.decode import FOUL_COST, bitboard_of
from blocksight.vision.blokus.nets import HIDDEN, NEVER, STAND_IN

# Costs are in nats. Each cell's odds allow for paper being rare, which a piece need pay only once.
RARITY = 3.0
# The cost of a piece of paper that no colour could have played.
NOBODYS = 5.0
# Cells are looked at from the likeliest down to these log-odds. No cell counts for more than those.
LEAST_SEED, SUREST = -6.0, 6.0
MAX_SEEDS = 6
# The rules are asked about so many shapes, at most this far behind the best.
MAX_SHAPES, SHAPE_MARGIN = 12, 9.0

# Each way for a piece to cover cell (0, 0). A small piece repeats that cell to fill its row.
_COVERS = np.array(
    [
        np.subtract([*shape, *[cell] * (LARGEST_PIECE - piece.size)], cell)
        for piece in PIECES
        for shape in piece.orientations
        for cell in shape
    ]
)


def with_whole_stand_ins(chances: Floats, variant: Variant) -> Floats:
    """Each cell's chance of paper, raised to that of the whole pieces that would cover it."""
    others = chances[..., :STAND_IN].sum(-1)
    log_odds = np.log((chances[..., STAND_IN] + NEVER) / (others + chances[..., HIDDEN] + NEVER))
    log_odds, paper = log_odds.clip(None, SUREST), chances[..., STAND_IN].copy()
    kinds = chances[..., :STAND_IN].argmax(-1)
    unknown, hidden = others < 0.5, bitboard_of(chances[..., HIDDEN] > 0.5)
    boards = (bitboard_of((kinds == kind) & ~unknown) for kind in range(1, chances.shape[-1] - 2))
    position, is_open = Position(variant, tuple(boards)), log_odds > LEAST_SEED
    for _ in range(MAX_SEEDS):
        if not is_open.any():
            break
        seed = np.array(divmod(np.where(is_open, log_odds, -np.inf).argmax(), variant.size))
        shapes, merits = _shapes_over(seed, log_odds)
        merits += [_merit_by_rules(position, from_cells(shape), hidden) for shape in shapes]
        shares = np.exp(merits) / (1 + np.exp(merits).sum())
        covered = np.zeros_like(paper)
        for shape, share in zip(shapes, shares, strict=True):
            covered[*shape.T] += share
        paper = np.maximum(paper, covered)
        is_open[*shapes[merits.argmax()].T] = False
        log_odds[covered > 0.5] = -np.inf
    raised = chances * ((1 - paper + NEVER) / (1 - chances[..., STAND_IN] + NEVER))[..., None]
    raised[..., STAND_IN] = paper
    return np.asarray(raised)


def _shapes_over(seed: Ints, log_odds: Floats) -> tuple[Ints, Floats]:
    """The cells of the likeliest pieces over `seed`, and their log-odds by the pixels alone."""
    padded = np.pad(log_odds + RARITY, LARGEST_PIECE, constant_values=-np.inf)
    shapes = _COVERS + seed
    gains = np.where(_COVERS.any(-1), padded[*np.moveaxis(shapes + LARGEST_PIECE, -1, 0)], 0)
    merits = log_odds[*seed] + gains.sum(-1)
    best = np.argsort(-merits)[:MAX_SHAPES]
    best = best[merits[best] > merits.max() - SHAPE_MARGIN]
    return shapes[best], merits[best]


def _merit_by_rules(position: Position, patch: Bitboard, hidden: Bitboard) -> float:
    """Paper gains by each foul that it explains, up to two: one colour's gap, another's stray."""
    before = faults_of(position, hidden)
    by_owner = faults_by_owner(position.painted(None, patch), patch, hidden)
    after = min(by_owner.values(), default=before + 1)
    return -NOBODYS if after > before else FOUL_COST * min(before - after, 2)
