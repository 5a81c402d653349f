"""The facts that a page needs to draw each game, so that no rule lives in the browser."""

from typing import Any

from flask import Blueprint, Response, jsonify

from blocksight.export.formats import mime_types
from blocksight.games import GAME_NAMES, display_of, game_named
from blocksight.model.saved import SCHEMA
from blocksight.webui.access import for_strangers

blueprint = Blueprint("rules", __name__)


@blueprint.get("/rules")
@for_strangers
def rules() -> Response:
    return jsonify(schema=SCHEMA, games={name: _describe(name) for name in GAME_NAMES})


def _describe(name: str) -> dict[str, Any]:
    game = game_named(name)
    return {
        "name": name,
        "title": game.title,
        "empty": {"game": name, **game.rules.position_keys(game.empty())},
        "exports": list(mime_types(name)),
        "has_scoring_choice": game.rules.HAS_SCORING_CHOICE,
        **display_of(name).page_facts(name),
    }
