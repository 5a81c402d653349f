"""The rules that are too slow for the search, as a last word between scenes that fit alike."""

import numpy as np

from blocksight.engine.blockness import Arch, Position
from blocksight.engine.blockness.audit import audit
from blocksight.vision.blockness.figures import find_figures
from blocksight.vision.blockness.search import Scene, Search

# In the search's units, where an arch in plain view earns about 300: a clear foul stands.
# The scene passed over is a near rival, so every arch that this changes becomes a doubt.
FOUL_COST = 50.0
RIVALS_TRIED = 30


def least_foul(search: Search, scene: Scene) -> Scene:
    """`scene`, or a runner-up that is better once the fouls of both are counted against them."""
    if not (fouls := _fouls(search, scene)):
        return scene
    best, worth = scene, search.worth(scene) - FOUL_COST * fouls
    for rival in search.runners_up(scene, FOUL_COST)[:RIVALS_TRIED]:
        if search.worth(rival) <= worth:
            break
        if (its_worth := search.worth(rival) - FOUL_COST * _fouls(search, rival)) > worth:
            best, worth = rival, its_worth
    return best


def _fouls(search: Search, scene: Scene) -> int:
    spans = search.pool.spans
    levels = np.unique(spans.tops, return_inverse=True)[1].tolist()
    arches = tuple(Arch(str(c), search.feet[n], levels[n] + 1) for n, c in sorted(scene))
    figures = {
        str(colour): find_figures(
            spans[sorted(n for n, c in scene if c == colour)], colour, search.evidence.samples
        )
        for colour in {colour for _, colour in scene}
    }
    heads = {name: each.head for name, each in figures.items() if each.head}
    tails = {name: each.tail for name, each in figures.items() if each.tail}
    return len(audit(Position(arches, heads, tails), None))
