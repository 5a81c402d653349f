"""The table of games for the pages: each folder here has a game's own routes and pages."""

from blocksight.webui.games import blockness, blokus

API_BLUEPRINTS = (blokus.api, blockness.api)
PAGE_BLUEPRINTS = (blokus.pages, blockness.pages)
