import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import blocksight
from tests.engine.blokus.follow.tabletop import OPENING
from tests.material import SAMPLES, write_film
from tests.stills import stage

ROOT = SAMPLES.parent
GAME_WORDS = re.compile(r"blokus|block ?ness|\bduo\b", re.IGNORECASE)


def test_a_pillow_image_and_an_open_file_read_as_the_path_does(sample):
    with sample.path.open("rb") as file:
        grids = [blocksight.read_photo(each).grid for each in (Image.open(sample.path), file)]
    assert grids == [sample.truth["grid"]] * 2
    with pytest.raises(blocksight.BlocksightError, match="no picture"):
        blocksight.read_photo(7)


def test_an_array_with_red_and_blue_swapped_is_told_so(sample):
    with pytest.raises(blocksight.NoBoardError, match="red and blue swapped"):
        blocksight.read_photo(np.asarray(Image.open(sample.path)))


def test_a_swapped_array_that_can_be_read_gets_that_as_advice(shared):
    answer = blocksight.read_photo(np.asarray(Image.open(shared / "photos" / "office-1206.JPG")))
    assert answer.advice[0].code == "channel-order"


def test_an_answer_shows_as_a_report_a_line_and_a_picture(sample):
    answer = blocksight.read_photo(sample.path)
    assert str(answer).splitlines()[1].startswith("Winner")
    assert len(repr(answer)) < 80
    assert Image.open(io.BytesIO(answer._repr_png_())).size == answer.overlay().size


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_the_examples_in_the_docs_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("table.jpg", "other-side.jpg"):
        shutil.copy(SAMPLES / "blokus-midgame.jpg", name)
    write_film("game.avi", [stage().show(OPENING[:count]) for count in range(9)])
    examples, names = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL), {}
    assert examples
    for example in examples:
        exec(example, names)


def test_it_works_beside_modules_of_the_users_own(tmp_path, sample):
    for name in ("engine", "vision", "calibration", "webui"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('not ours')")
    script = f"import blocksight; print(blocksight.read_photo({str(sample.path)!r}).winners[0])"
    out = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert out.strip() == sample.truth["winners"][0]


def test_only_the_games_folders_the_tables_and_help_text_name_a_game():
    allowed = [
        "blocksight/games/__init__.py",
        "webui/games/__init__.py",
        "blocksight/cli/__init__.py",
        "blocksight/cli/flags.py",
    ]
    files = [
        file.relative_to(ROOT)
        for top in ("blocksight", "calibration", "engine", "vision", "webui")
        for file in (ROOT / top).rglob("*.py")
    ]
    naming = [
        file
        for file in files
        if not GAME_WORDS.search(os.fspath(file))
        and GAME_WORDS.search((ROOT / file).read_text(encoding="utf-8"))
    ]
    assert set(naming) == set(map(Path, allowed))
