"""The facts that a page needs to draw each game, so that no rule lives in the browser."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import Blueprint, Response, jsonify

from blocksight.answer import SCHEMA
from blocksight.engine.blokus import CLASSIC, DUO, PIECES, Variant, to_cells
from blocksight.export.formats import formats_for
from blocksight.games import GAME_NAMES, game_named
from blocksight.games.blockness_look import drawing_facts as blockness_facts

blueprint = Blueprint("rules", __name__)


def _blokus_facts(variant: Variant) -> dict[str, Any]:
    return {
        "colours": variant.colours,
        "starts": to_cells(variant.any_start),
        "pieces": {piece.name: piece.shape for piece in PIECES},
    }


# For each game, "colours" and whatever else its view module draws from.
_DRAWING_FACTS: dict[str, Callable[[], dict[str, Any]]] = {
    "blokus": partial(_blokus_facts, CLASSIC),
    "duo": partial(_blokus_facts, DUO),
    "blockness": blockness_facts,
}


@blueprint.get("/rules")
def rules() -> Response:
    return jsonify(schema=SCHEMA, games={name: _describe(name) for name in GAME_NAMES})


def _describe(name: str) -> dict[str, Any]:
    game = game_named(name)
    return {
        "name": name,
        "title": game.title,
        "empty": game.empty(),
        "exports": list(formats_for(name)),
        **_DRAWING_FACTS.get(name, dict)(),
    }
