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
from blocksight.engine.blockness.fouls import Rule
from blocksight.engine.blockness.position import Place
from blocksight.engine.blockness.record import Doubt, DoubtKind
from blocksight.vision.arrays import Floats
from blocksight.vision.blockness.infer import colours, levels
from blocksight.vision.blockness.infer.candidates import Candidates
from blocksight.vision.blockness.infer.program import CAREFUL_STEPS
from blocksight.vision.blockness.infer.search import Scene, Search
from blocksight.vision.blockness.infer.trust import trusted

# A scene that is worse by less than this may be the true one. docs/accuracy.md has how often.
COUNT_MARGIN, HEAD_MARGIN, FOUL_MARGIN = 4.0, 4.0, 14.0
# Players who are asked about the heads will trust the result, so the tie itself must be surer.
TIE_COUNT_MARGIN = 7.0
MUDDLED_STEPS = 4
# Two tops are of one level or of two only if this many errors clear of half a step apart.
HEIGHT_ERRORS, LEAST_HEIGHT_ERROR = 2.0, 0.05


@dataclass(frozen=True)
class Known:
    """What there is to go by besides the pictures."""

    kit: Kit | None = None
    is_in_play: bool = True
    """Otherwise the arches are stood apart, and need not join up."""
    arches: Mapping[Place, Arch] = field(default_factory=dict)
    """Of a followed game. Their colours keep their names."""
    told: frozenset[Place] = frozenset()
    """Those of them that the players have corrected."""


class Inference:
    """The likeliest position."""

    scene: Scene

    def __init__(self, candidates: Candidates, known: Known, paints: Floats | None = None) -> None:
        """By default the monsters' paints are found among the candidates."""
        self.candidates, self._known = candidates, known
        self._is_muddled = False
        self._solve(colours.find_paints(candidates) if paints is None else paints)
        # A paint that no monster has was shade, or two plastics mixed, and misleads the search.
        if len(used := sorted(set(self.scene.colours.values()))) < len(self.paints):
            self._solve(self.paints[used])
        self._is_muddled |= not self.scene.is_settled
        self._take(self.scene)

    def with_one_more(self, margin: float) -> Iterator["Inference"]:
        """The readings, not much less likely, in which one more segment stands."""
        for colour in self.names:
            scene = self._search.with_more(self.scene, colour, self.scene.score - margin)
            if scene and scene.is_settled and len(scene.colours) > len(self.scene.colours):
                rival = copy(self)
                rival._take(scene)
                yield rival

    def doubts(self) -> tuple[Doubt, ...]:
        ties = [*self.tie_doubts()]
        counts = self.count_doubts(TIE_COUNT_MARGIN if ties else COUNT_MARGIN)
        return tuple(dict.fromkeys([*counts, *ties, *self._foul_doubts()]))

    def _solve(self, paints: Floats) -> None:
        self.paints, misfits = paints, colours.misfits(self.candidates, paints)
        # A followed game has weighed its looks already, and arches stood apart hide nothing.
        if self._known.is_in_play and not (self._known.arches or self._is_muddled):
            self._search = Search(trusted(self.candidates), misfits)
            self.scene = self._search.best(steps=CAREFUL_STEPS)
            if self.scene.is_settled:
                return
            # Too many scenes are about as likely. The nets' own odds are sharper, and so quicker.
            self._is_muddled = True
        self._search = Search(self.candidates, misfits, self._known.is_in_play)
        # Every count of a muddled lake is asked about, so more care would gain little.
        self.scene = self._search.best(careful=MUDDLED_STEPS if self._is_muddled else CAREFUL_STEPS)

    def _take(self, scene: Scene) -> None:
        self.scene = scene
        self.names = self._named()
        standing = self.candidates.subset(np.array(sorted(scene.colours), int))
        self.rungs = levels.ladder(standing.tops, standing.top_errors, self._known.kit)
        self.position = self._position(scene)

    def _position(self, scene: Scene) -> Position:
        """In the names and levels of the likeliest scene, and without any colour that it lacks."""
        numbers = [
            number for number in sorted(scene.colours) if scene.colours[number] in self.names
        ]
        standing, known = self.candidates.subset(np.array(numbers, int)), self._known
        names = [self.names[scene.colours[number]] for number in numbers]
        arches = levels.levelled(standing.places, names, standing.tops, self.rungs, known.kit)
        heads, tails = (
            {name: scene.ends[c, end] for c, name in self.names.items() if (c, end) in scene.ends}
            for end in End
        )
        told = known.told & known.arches.keys()
        return Position(
            tuple(known.arches[a.holes] if a.holes in told else a for a in arches), heads, tails
        )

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

    def count_doubts(self, margin: float = COUNT_MARGIN) -> Iterator[Doubt]:
        """The colours whose count differs in a scene that is worse by less than `margin`."""
        least = self.scene.score - margin
        for colour, name in self.names.items():
            whose = f"One of {name}'s segments"
            if self._is_muddled:
                yield Doubt(DoubtKind.HIDDEN, f"{name.capitalize()} is hard to count.", name)
            elif more := self._search.with_more(self.scene, colour, least):
                extra = more.numbers(colour) - self.scene.numbers(colour)
                yield self._between(DoubtKind.HIDDEN, f"{whose} may be hidden.", name, extra, more)
            elif fewer := self._search.with_fewer(self.scene, colour, least):
                spare = self.scene.numbers(colour) - fewer.numbers(colour)
                yield self._between(
                    DoubtKind.ARCH, f"{whose} is hard to make out.", name, spare, fewer
                )

    def _between(
        self, kind: DoubtKind, message: str, colour: str, numbers: set[int], rival: Scene
    ) -> Doubt:
        """The doubt about these candidates, in which a rival scene differs."""
        places = self.candidates.places
        holes = tuple(hole for number in sorted(numbers) for hole in places[number])
        readings = (self.position, self._position(rival)) if rival.is_settled else ()
        return Doubt(kind, message, colour, holes, readings)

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
            np.hypot(self.candidates.top_errors / 2, LEAST_HEIGHT_ERROR),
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
            other = self._search.without_head(colour, [hole], self.scene.score - HEAD_MARGIN)
            if other and other.is_settled and (number := self._head(other, colour)) is not None:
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
            if self._is_muddled:
                is_open = True
            elif foul.rule in (Rule.BROKEN_CHAIN, Rule.MISPLACED_END):
                is_open = bool(self._search.without_fouls(numbers[foul.colour], least))
            else:
                is_open = any(
                    self._search.without_arch(n, self.scene.colours[n], least) for n in involved
                )
            if is_open or (foul.rule is Rule.PASSES_UNDER and self._are_close(involved)):
                message = f"Part of {foul.colour}'s monster is hard to make out."
                yield Doubt(DoubtKind.PLACE, message, foul.colour, foul.cells)

    def _are_close(self, numbers: list[int]) -> bool:
        tops: Floats = self.candidates.tops[numbers]
        return bool(
            np.ptp(tops) < HEIGHT_ERRORS * np.linalg.norm(self.candidates.top_errors[numbers])
        )
