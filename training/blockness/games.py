"""Finished games as pictures whose truth is known, for samples, tests and measurements."""

from dataclasses import dataclass, replace
from random import Random

import numpy as np

from blocksight.engine.blockness import Arch, Kit, Position
from blocksight.engine.blockness.position import neighbours
from training.blockness.kits import random_game, random_kit
from training.blockness.layout import layout_of
from training.blockness.mesh import Moulding
from training.blockness.playout import position_after
from training.blockness.render import Picture, rasterise
from training.blockness.scene import Scene, random_scene


@dataclass(frozen=True)
class Game:
    seed: int
    kit: Kit
    position: Position

    def scene(self, tilt_degrees: float, heading_degrees: float, long_side: int = 1100) -> Scene:
        """The game in the kit's own colours and thickness, with bends tight enough to cover."""
        scene = random_scene(
            self.seed,
            layout_of(self.position, self.kit, self.kit.colours),
            tilt_degrees=tilt_degrees,
            heading_degrees=heading_degrees,
            long_side=long_side,
            fill=0.9,
        )
        paints = np.array([pieces.rgb[::-1] for pieces in self.kit.sets.values()], float)
        moulding = _true_to_kit(scene.moulding, self.kit)
        return replace(scene, colours=self.kit.colours, paints=paints, moulding=moulding)

    def as_seen(self) -> Position:
        """The position with the levels in use numbered from 1, as a reader without a kit must."""
        levels = sorted({arch.height for arch in self.position.arches})
        arches = (replace(a, height=levels.index(a.height) + 1) for a in self.position.arches)
        return replace(self.position, arches=tuple(arches))


def finished_game(seed: int, kit: Kit | None = None, players: int | None = None) -> Game:
    rng = Random(seed)
    kit = kit or random_kit(rng)
    return Game(seed, kit, position_after(random_game(rng, kit, players)[1]))


def stand_apart(rng: Random, kit: Kit, colour: str) -> Position:
    """One colour's segments stood in the lake for calibration, with room round each if possible."""
    arches: list[Arch] = []
    for piece in sorted(kit.sets[colour].pieces, key=lambda piece: -piece.length):
        taken = set(Position(tuple(arches)).skyline)
        beside = {near for hole in taken for near in neighbours(hole)}
        places = [
            Arch(colour, ((row, column), (row, column + piece.length)), piece.height)
            for row, column in sorted(kit.holes)
            if (row, column + piece.length) in kit.holes
        ]
        free = [arch for arch in places if taken.isdisjoint(arch.footprint)]
        rng.shuffle(free)
        arches.append(min(free, key=lambda arch: len(beside.intersection(arch.footprint))))
    return Position(tuple(arches))


def visible_shares(game: Game, scene: Scene, picture: Picture) -> dict[Arch, float]:
    """How much of each arch the other pieces leave in view."""
    mesh, shares = picture.mesh, {}
    shown = np.append(mesh.pieces, -1)[picture.shown]
    for number, arch in enumerate(game.position.arches):
        own = mesh.pieces == number
        alone = replace(mesh, quads=mesh.quads[own], normals=mesh.normals[own])
        whole = np.count_nonzero(rasterise(alone, scene.camera, scene.size) >= 0)
        shares[arch] = float(np.count_nonzero(shown == number) / whole)
    return shares


def _true_to_kit(moulding: Moulding, kit: Kit) -> Moulding:
    thickness = kit.thickness_mm / kit.pitch_mm
    bend = min(moulding.bend_run, 0.8)
    width = float(np.clip(moulding.width, thickness, 1.3 * thickness))
    return replace(moulding, thickness=thickness, width=width, bend_run=bend, bend_rise=bend)
