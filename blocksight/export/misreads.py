"""A photo and its corrected answer, saved in the form that the accuracy benchmark reads."""

import json
from dataclasses import replace
from pathlib import Path

from blocksight.export.formats import file_stem
from blocksight.store import Picture, StoredGame

FOLDER_NAME = "test-cases"


def save_test_case(data_dir: Path, game: StoredGame, picture: Picture) -> str:
    """Write NAME.jpg and NAME.json, over this game's earlier ones, and return NAME."""
    folder, name = data_dir / FOLDER_NAME, file_stem(game)
    answer = replace(game.document.answer, source=f"{name}.jpg")
    folder.mkdir(exist_ok=True)
    _write_whole(folder / f"{name}.jpg", picture.jpeg)
    _write_whole(folder / f"{name}.json", json.dumps(answer.to_dict(), indent=1).encode() + b"\n")
    return name


def _write_whole(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
