"""From candidates to a position, and to what is in doubt about it.

The doubt about a fact is how much worse the best scene without it is.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field

import numpy as np

from blocksight.engine.blockness import Arch, End, Kit, Position, Rules
from blocksight.engine.blockness.audit import audit
from blocksight.engine.blockness.fouls import SEGMENTS_PER_COLOUR, Rule
from blocksight.engine.blockness.position import Place
from blocksight.engine.blockness.record import Doubt, DoubtKind
from blocksight.vision.arrays import Floats
from blocksight.vision.blockness.infer import colours, levels
from blocksight.vision.blockness.infer.candidates import Candidates
from blocksight.vision.blockness.infer.search import Scene, Search

# A scene that is worse by less than this may be the true one. docs/accuracy.md has how often.
COUNT_MARGIN, HEAD_MARGIN, FOUL_MARGIN = 5.0, 7.0, 14.0
# Two tops are of one level or of two only if this many errors clear of half a step apart.
HEIGHT_ERRORS, LEAST_HEIGHT_ERROR = 2.0, 0.05


@dataclass(frozen=True)
class Known:
    """What there is to go by besides the pictures."""

    kit: Kit | None = None
    left_over: Mapping[str, int] = field(default_factory=dict)
    is_in_play: bool = True
    """Otherwise the arches are stood apart, and need not join up."""
    arches: Mapping[Place, Arch] = field(default_factory=dict)
    """Of a followed game. Their colours keep their names."""
    told: frozenset[Place] = frozenset()
    """Those of them that the players have corrected."""


class Inference:
    """The likeliest position."""

    scene: Scene

    def __init__(self, candidates: Candidates, known: Known) -> None:
        self.candidates, self._known = candidates, known
        self._solve(colours.find_paints(candidates))
        # A paint that no monster has was shade, or two plastics mixed, and misleads the search.
        if len(used := sorted(set(self.scene.colours.values()))) < len(self.paints):
            self._solve(self.paints[used])
        self.names = self._named()
        if counts := {
            c: self._owned(n) - known.left_over[n]
            for c, n in self.names.items()
            if n in known.left_over
        }:
            self.scene = self._search.best(counts)
        self._take(self.scene)

    def with_one_more(self, margin: float) -> Iterator["Inference"]:
        """The readings, not much less likely, in which one more segment stands."""
        for colour in self.names:
            scene = self._search.with_more(self.scene, colour, self.scene.score - margin)
            if scene and len(scene.colours) > len(self.scene.colours):
                rival = copy(self)
                rival._take(scene)
                yield rival

    def doubts(self) -> tuple[Doubt, ...]:
        return tuple(
            dict.fromkeys([*self._count_doubts(), *self.tie_doubts(), *self._foul_doubts()])
        )

    def _solve(self, paints: Floats) -> None:
        self.paints, misfits = paints, colours.misfits(self.candidates, paints)
        self._search = Search(self.candidates, misfits, self._known.is_in_play)
        self.scene = self._search.best()

    def _take(self, scene: Scene) -> None:
        self.scene = scene
        self.names = self._named()
        standing = self.candidates.subset(np.array(sorted(scene.colours), int))
        self.rungs = levels.ladder(standing.tops, standing.top_errors, self._known.kit)
        names = [self.names[scene.colours[number]] for number in sorted(scene.colours)]
        arches = levels.levelled(standing.places, names, standing.tops, self.rungs, self._known.kit)
        heads, tails = (
            {self.names[c]: hole for (c, end), hole in scene.ends.items() if end is which}
            for which in End
        )
        told = self._known.told & self._known.arches.keys()
        self.position = Position(
            tuple(self._known.arches[a.holes] if a.holes in told else a for a in arches),
            heads,
            tails,
        )

    def _owned(self, name: str) -> int:
        kit = self._known.kit
        return len(kit.sets[name].pieces) if kit and name in kit.sets else SEGMENTS_PER_COLOUR

    def _named(self) -> dict[int, str]:
        used, places, known = (
            sorted(set(self.scene.colours.values())),
            self.candidates.places,
            self._known,
        )
        in_use = []
        for colour in used:
            own = [
                places[n]
                for n, c in self.scene.colours.items()
                if c == colour and places[n] in known.arches
            ]
            votes = Counter(known.arches[place].colour for place in own).most_common(1)
            in_use.append(
                (votes[0][0] if votes else "", 100 if known.told.intersection(own) else 1)
            )
        return dict(
            zip(used, colours.name_paints(self.paints[used], known.kit, in_use), strict=True)
        )

    def _count_doubts(self) -> Iterator[Doubt]:
        places, least = self.candidates.places, self.scene.score - COUNT_MARGIN
        remaining = [c for c, name in self.names.items() if name not in self._known.left_over]
        while remaining:
            rival = self._search.with_other_count(self.scene, remaining[0], least) or self.scene
            changed = [c for c in remaining if rival.count(c) != self.scene.count(c)]
            remaining = [c for c in remaining[1:] if c not in changed]
            for colour in changed:
                own, theirs = (
                    {n for n, c in s.colours.items() if c == colour} for s in (self.scene, rival)
                )
                name, is_hidden = self.names[colour], len(theirs) > len(own)
                holes = tuple(
                    hole
                    for n in sorted(theirs - own if is_hidden else own - theirs)
                    for hole in places[n]
                )
                whose = f"One of {name}'s segments"
                if is_hidden:
                    yield Doubt(DoubtKind.HIDDEN, f"{whose} may be hidden.", name, holes)
                else:
                    yield Doubt(DoubtKind.ARCH, f"{whose} is hard to make out.", name, holes)

    def tie_doubts(self) -> Iterator[Doubt]:
        """Where the head is, and how high, matters only to the leaders of a tie."""
        most = max(map(self.scene.count, self.names), default=0)
        leaders = [colour for colour in self.names if self.scene.count(colour) == most]
        heads = {colour: self._head(self.scene, colour) for colour in leaders}
        if len(leaders) < 2 or None in heads.values():
            return
        half_step = np.diff(self.rungs).min(initial=1) / 2
        tops, errors = (
            self.candidates.tops,
            np.hypot(self.candidates.top_errors / 3, LEAST_HEIGHT_ERROR),
        )
        level = {c: self.position.head_height(self.names[c]) or 0 for c in leaders}
        for colour in leaders:
            rival = max((c for c in leaders if c != colour), key=lambda c: tops[heads[c]])
            lead, name = tops[heads[colour]] - tops[heads[rival]], self.names[colour]
            hole = self.position.heads[name]
            error = HEIGHT_ERRORS * np.hypot(errors[heads[colour]], errors[heads[rival]])
            outcome = np.sign(lead) * (abs(lead) > half_step)
            if abs(abs(lead) - half_step) < error or outcome != np.sign(
                level[colour] - level[rival]
            ):
                yield Doubt(
                    DoubtKind.HEIGHT, f"The height of {name}'s head is not clear.", name, (hole,)
                )
                continue
            heads_here = [(kind, End.HEAD, hole, colour) for kind in ("end", "stray")]
            other = self._search.without(heads_here, self.scene.score - HEAD_MARGIN)
            if other and (number := self._head(other, colour)) is not None:
                lead = tops[number] - tops[heads[rival]]
                if (
                    np.sign(lead) * (abs(lead) > half_step) == outcome
                    and abs(abs(lead) - half_step) > error
                ):
                    continue
            if other:
                yield Doubt(
                    DoubtKind.END, f"It is not clear where {name}'s head is.", name, (hole,)
                )

    def _head(self, scene: Scene, colour: int) -> int | None:
        """The candidate under a colour's head."""
        hole, places = scene.ends.get((colour, End.HEAD)), self.candidates.places
        return next((number for number in scene.colours if hole in places[number]), None)

    def _foul_doubts(self) -> Iterator[Doubt]:
        """A foul is certain only if every scene without it is far worse."""
        kit, places, least = self._known.kit, self.candidates.places, self.scene.score - FOUL_MARGIN
        numbers = {name: colour for colour, name in self.names.items()}
        for foul in audit(self.position, Rules(kit, len(self.names)) if kit else None):
            involved = [n for n in self.scene.colours if {*places[n]} & {*foul.cells}]
            if foul.rule in (Rule.BROKEN_CHAIN, Rule.MISPLACED_END):
                is_open = self._search.without(self._search.fouls_of(numbers[foul.colour]), least)
            else:
                is_open = self._search.without_any(self.scene, involved, least)
            if is_open or (foul.rule is Rule.PASSES_UNDER and self._are_close(involved)):
                message = f"Part of {foul.colour}'s monster is hard to make out."
                yield Doubt(DoubtKind.PLACE, message, foul.colour, foul.cells)

    def _are_close(self, numbers: list[int]) -> bool:
        tops: Floats = self.candidates.tops[numbers]
        return bool(
            np.ptp(tops) < HEIGHT_ERRORS * np.linalg.norm(self.candidates.top_errors[numbers])
        )
