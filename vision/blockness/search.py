"""Analysis by synthesis: the set of arches whose picture, nearest in front, best fits the views."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from blocksight.vision.arrays import Floats, Ints, Mask
from blocksight.vision.blockness.chains import Link, best_links
from blocksight.vision.blockness.evidence import Evidence, Scored
from blocksight.vision.blockness.figures import bareness
from blocksight.vision.blockness.plan import Mark

# The prior, in the units of the evidence, where an arch in plain view earns about 300.
ARCH_COST = 16.0
BREAK_COST = 90.0  # for each piece of a monster past the first
FIGURE_AT_JOINT_COST = 55.0  # a head or a tail belongs on an end
BARE_END_COST = 40.0  # and an end that plainly carries neither is no end
# Two arches joined in line at one height share the signs that speak for a single long one.
TWIN_COST = 40.0
EXTRA_SEGMENT_COST = 60.0
SEGMENTS_PER_COLOUR = 10
# A search that heeds the rules fully from the start keeps the first chain that it happens on.
LENIENT = 0.25
END_MARK = 0.3  # a shoulder marked this clearly carries a head or a tail
LIKELY_FIGURE = 0.5
CLEARANCE = 0.22  # pitches; two bars that cross differ in height by more

MAX_ROUNDS = 14
MOVES_TRIED = 90
PAIRS_TRIED = 50
# A sample's depth and score share one integer, so that one maximum finds the front surface.
SCORE_BITS, SCORE_UNIT = 12, 1 / 128
NOTHING = 1 << (SCORE_BITS - 1)

Choice = tuple[int, int]  # (span, colour)
Scene = frozenset[Choice]


def score_of(packed: Ints) -> Ints:
    """In units of SCORE_UNIT."""
    return (packed & (2 * NOTHING - 1)) - NOTHING


@dataclass(frozen=True, eq=False)
class Outlook:
    """Estimates of what each change to a scene would bring, for every span of the pool at once."""

    chosen: list[Choice]
    gains: Floats  # (span, colour): of adding it
    freed: Floats  # (span, arch, colour): what it gains besides if that arch goes
    losses: Floats  # (arch,): of taking it away
    clashes: Mask  # (span, arch)


class Search:
    """Local search over a pool of spans. Moves are found by estimate and taken by exact worth."""

    def __init__(
        self,
        evidence: Evidence,
        pool: Scored,
        bias: Floats | float = 0.0,
        figure_chances: Floats | None = None,
    ) -> None:
        """Without `figure_chances` (span, foot), heads and tails are taken from the marks."""
        self.evidence, self.pool = evidence, pool
        self._strictness = LENIENT
        self.own = pool.marks + bias - ARCH_COST
        self._colours = evidence.colours[pool.pixels]
        self._colour_costs = evidence.colour_costs[pool.pixels]
        self.feet = [pool.spans.holes(span) for span in range(len(pool.spans))]
        is_figure = self._marked() if figure_chances is None else figure_chances > LIKELY_FIGURE
        self.figures = [list(compress(*each)) for each in zip(self.feet, is_figure, strict=True)]
        self._drawn: dict[Choice, tuple[Ints, Ints]] = {}
        self._clashes: dict[int, Mask] = {}
        self._seen: dict[Scene, float] = {}
        self._rivals: dict[int, frozenset[int]] = {}
        self._worths: dict[Scene, float] = {}
        self._monsters: dict[tuple[int, ...], tuple[float, tuple[Link, ...]]] = {}

    def heed_the_rules(self) -> None:
        self._strictness = 1.0
        self._worths.clear()

    def best(self, scene: Scene = frozenset(), rounds: int = MAX_ROUNDS) -> Scene:
        for _ in range(rounds if len(self.pool.spans) else 0):
            outlook = self.outlook(scene)
            better = self._improved(scene, self.single_moves(outlook, MOVES_TRIED))
            if better == scene:
                better = self._improved(scene, self.double_moves(outlook, PAIRS_TRIED))
            if better == scene:
                break
            scene = better
        return scene

    def worth(self, scene: Scene) -> float:
        if scene not in self._worths:
            faults = sum(self._monster(scene, colour)[0] for colour in {c for _, c in scene})
            self._worths[scene] = self._looks(scene) - self._strictness * faults
        return self._worths[scene]

    def beats(self, scene: Scene, worth: float) -> bool:
        """The rules only ever take away, so most scenes lose before they are consulted."""
        return self._looks(scene) > worth and self.worth(scene) > worth

    def support(self, scene: Scene, choice: Choice) -> float:
        """What the pictures alone say for one of the scene's arches."""
        return self._looks(scene) - self._looks(scene - {choice})

    def runners_up(self, scene: Scene, margin: float) -> list[Scene]:
        """Those within `margin` of it, of its neighbours and all weighed so far. Best first."""
        least, outlook = self.worth(scene) - margin, self.outlook(scene)
        for move in self.single_moves(outlook, MOVES_TRIED):
            self.beats(self.changed(scene, *move), least)
        for move in self.double_moves(outlook, PAIRS_TRIED):
            self.beats(self.changed(scene, *move), least)
        close = [other for other, worth in self._worths.items() if worth > least and other != scene]
        return sorted(close, key=self.worth, reverse=True)

    def picture_worth(self, scene: Iterable[Choice]) -> float:
        front = np.full(len(self.evidence.plastic), NOTHING, np.int32)
        drawn = [self.drawn(choice) for choice in scene]
        if drawn:
            np.maximum.at(front, *(np.concatenate(each) for each in zip(*drawn, strict=True)))
        return int(score_of(front).sum()) * SCORE_UNIT

    def drawn(self, choice: Choice) -> tuple[Ints, Ints]:
        """The samples that the arch covers, and its packed depth and score at each."""
        if choice not in self._drawn:
            span, colour = choice
            own = slice(self.pool.starts[span], self.pool.starts[span + 1])
            self._drawn[choice] = self.pool.pixels[own], self.packed(own, colour)
        return self._drawn[choice]

    def packed(self, entries: slice, colour: int) -> Ints:
        is_wrong = self._colours[entries] != colour
        scores = self.pool.scores[entries] + self._colour_costs[entries] * is_wrong
        depths = (self.pool.heights[entries] * 256).astype(np.int32) + 1
        steps = (scores / SCORE_UNIT + NOTHING + 0.5).astype(np.int32)
        return np.asarray((depths << SCORE_BITS) + steps)

    def layers(self, chosen: list[Choice]) -> tuple[Ints, Ints, Ints]:
        """At each sample: which of `chosen` is in front (or -1), and the first two surfaces."""
        size = len(self.evidence.plastic)
        owners = np.full(size, -1)
        first, second = np.full(size, NOTHING, np.int32), np.full(size, NOTHING, np.int32)
        for number, choice in enumerate(chosen):
            pixels, packed = self.drawn(choice)
            before = first[pixels]
            owners[pixels[packed > before]] = number
            first[pixels] = np.maximum(before, packed)
            second[pixels] = np.maximum(second[pixels], np.minimum(before, packed))
        return owners, first, second

    def changed(self, scene: Scene, added: list[Choice], removed: Iterable[Choice] = ()) -> Scene:
        """The scene with `added` in, and out of it both `removed` and whatever is in their way."""
        new, rivals = {span for span, _ in added}, self._rivals
        for span in [span for span, _ in scene if span not in rivals]:
            rivals[span] = frozenset(np.flatnonzero(self.blocked_by(span)).tolist())
        in_the_way = [choice for choice in scene if not new.isdisjoint(rivals[choice[0]])]
        return scene.difference(removed, in_the_way).union(added)

    def outlook(self, scene: Scene) -> Outlook:
        chosen, pool, paints = sorted(scene), self.pool, self.evidence.paint_count
        owners, first, second = self.layers(chosen)
        shape = (len(pool.spans), len(chosen) + 1, paints)
        depths = (pool.heights * 256).astype(np.int32) + 1
        cells = (pool.owners * shape[1] + (owners[pool.pixels] + 1)) * paints + self._colours
        tables: list[Floats] = []
        for surface in (first, second):
            there = score_of(surface).astype(np.float32) * SCORE_UNIT
            in_front = depths > (surface >> SCORE_BITS)[pool.pixels]
            plain, costs = (
                np.bincount(cells, weights * in_front, int(np.prod(shape))).reshape(shape)
                for weights in (pool.scores - there[pool.pixels], self._colour_costs)
            )
            tables.append(((plain + costs) @ np.ones(paints))[..., None] - costs)
        gains = tables[0].sum(axis=1) + self.own[:, None]
        freed = (tables[1] - tables[0])[:, 1:]
        self._add_chain_hopes(scene, chosen, gains, freed)
        losses = np.array([self.worth(scene) - self.worth(scene - {each}) for each in chosen])
        clashes = pool.spans.clashes(pool.spans[[span for span, _ in chosen]], CLEARANCE)
        return Outlook(chosen, gains, freed, losses, clashes)

    def single_moves(
        self, outlook: Outlook, most: int
    ) -> Iterator[tuple[list[Choice], list[Choice]]]:
        """(added, removed): the likeliest ways to bring in one arch or to drop one."""
        for number in np.flatnonzero(outlook.losses < 0):
            yield [], [outlook.chosen[number]]
        estimates, removals = self.estimates(outlook)
        for span, colour in _largest(estimates, most):
            yield (
                [(span, colour)],
                [outlook.chosen[n] for n in np.flatnonzero(removals[span, :, colour])],
            )

    def double_moves(
        self, outlook: Outlook, most: int
    ) -> Iterator[tuple[list[Choice], list[Choice]]]:
        """Moves that bring in a second arch, to fill what the first one's coming left bare."""
        estimates, removals = self.estimates(outlook)
        swaps = outlook.freed - outlook.losses[:, None]
        swaps = np.where(removals, swaps, 0)
        spans = self.pool.spans
        # Ranked as if a good part of what is lost could be won back.
        hopes = estimates + 0.5 * (removals * outlook.losses[:, None].clip(0)).sum(axis=1)
        firsts = _largest(np.where(removals.any(axis=1), hopes, -np.inf), most)
        blocked = spans.clashes(spans[[span for span, _ in firsts]], CLEARANCE)
        for at, (span, colour) in enumerate(firsts):
            gone = np.flatnonzero(removals[span, :, colour])
            seconds = estimates + (outlook.freed[:, gone] - swaps[:, gone]).sum(axis=1)
            seconds[blocked[:, at]] = -np.inf
            for other, its_colour in _largest(seconds, 3):
                removed = {*gone, *np.flatnonzero(removals[other, :, its_colour])}
                yield [(span, colour), (other, its_colour)], [outlook.chosen[n] for n in removed]

    def estimates(self, outlook: Outlook) -> tuple[Floats, Mask]:
        """The gain (span, colour) of bringing each arch in, and which arches would go for it."""
        swaps = outlook.freed - outlook.losses[:, None]
        removals = outlook.clashes[..., None] | ((swaps > 0) & (outlook.freed > 0))
        estimates = outlook.gains + (swaps * removals).sum(axis=1)
        for span, colour in outlook.chosen:
            estimates[span, colour] = -np.inf
        return estimates, removals

    def blocked_by(self, span: int) -> Mask:
        if span not in self._clashes:
            spans = self.pool.spans
            self._clashes[span] = spans[[span]].clashes(spans, CLEARANCE)[0]
        return self._clashes[span]

    def _looks(self, scene: Scene) -> float:
        if scene not in self._seen:
            own = float(self.own[[span for span, _ in scene]].sum())
            self._seen[scene] = self.picture_worth(scene) + own
        return self._seen[scene]

    def _improved(self, scene: Scene, moves: Iterable[tuple[list[Choice], list[Choice]]]) -> Scene:
        for added, removed in moves:
            trial = self.changed(scene, added, removed)
            if self.beats(trial, self.worth(scene) + 1e-6):
                scene = trial
        return scene

    def _monster(self, scene: Scene, colour: int) -> tuple[float, tuple[Link, ...]]:
        """What the rules hold against one colour's arches, and the joints between them."""
        own = tuple(sorted(span for span, each in scene if each == colour))
        if own not in self._monsters:
            feet = tuple(self.feet[span] for span in own)
            links = best_links(feet)
            cost = BREAK_COST * (len(own) - 1 - len(links))
            ends = frozenset(hole for span in own for hole in self.figures[span])
            if ends:  # a chain that ends under the head and the tail is better still
                ended = best_links(feet, ends)
                cost += FIGURE_AT_JOINT_COST * (len(links) - len(ended))
                links = ended
            cost += BARE_END_COST * self._bare_ends(own, links)
            cost += TWIN_COST * sum(self._are_twins(own[a // 2], own[b // 2]) for a, b in links)
            extra = max(0, len(own) - SEGMENTS_PER_COLOUR)
            self._monsters[own] = cost + EXTRA_SEGMENT_COST * extra, links
        return self._monsters[own]

    def _marked(self) -> Mask:
        shoulders = self.pool.spans.ends(on_top=True)
        marks = [
            each.view.mark(Mark.HEAD, shoulders) + each.view.mark(Mark.TAIL, shoulders)
            for each in self.evidence.samples
        ]
        return np.asarray(np.mean(marks, axis=0) > END_MARK)

    @cached_property
    def _bare(self) -> list[list[float]]:
        shoulders = self.pool.spans.ends(on_top=True)
        return list(bareness(shoulders, self.evidence.samples).tolist())

    def _bare_ends(self, own: tuple[int, ...], links: tuple[Link, ...]) -> float:
        """How plainly the monster's two ends carry nothing, from 0 to 2."""
        bare = [share for span in own for share in self._bare[span]]
        joined = {foot for link in links for foot in link}
        return sum(sorted(share for foot, share in enumerate(bare) if foot not in joined)[:2])

    def _are_twins(self, one: int, other: int) -> bool:
        tops, feet = self.pool.spans.tops, (*self.feet[one], *self.feet[other])
        in_line = any(len({foot[axis] for foot in feet}) == 1 for axis in (0, 1))
        return in_line and bool(abs(tops[one] - tops[other]) < CLEARANCE)

    def _add_chain_hopes(
        self, scene: Scene, chosen: list[Choice], gains: Floats, freed: Floats
    ) -> None:
        """Credit each span with the joints that it could make, now or once an arch has gone."""
        feet, joint = self.pool.spans.feet, self._strictness * BREAK_COST
        for colour in {colour for _, colour in chosen}:
            numbers = [n for n, (_, each) in enumerate(chosen) if each == colour]
            theirs = feet[[chosen[n][0] for n in numbers]].reshape(-1, 2)
            across, down = (abs(feet[:, :, None, axis] - theirs[:, axis]) for axis in (0, 1))
            beside = across + down == 1
            partner = dict(
                each for link in self._monster(scene, colour)[1] for each in (link, link[::-1])
            )
            # A foot that is joined already might be spared by joining the others differently.
            chances = np.array([0.3 if foot in partner else 1.0 for foot in range(len(theirs))])
            now = (beside * chances).max(axis=2)
            gains[:, colour] += joint * (now.sum(axis=1) - 1)
            for foot, other in partner.items():
                released = np.maximum(beside[..., foot] - now, 0).max(axis=1)
                freed[:, numbers[other // 2], colour] += joint * released


def _largest(values: Floats, most: int) -> list[Choice]:
    flat = values.ravel()
    top = np.argpartition(-flat, most)[:most] if len(flat) > most else np.arange(len(flat))
    top = top[np.argsort(-flat[top])]
    return [divmod(int(at), values.shape[1]) for at in top if np.isfinite(flat[at])]
