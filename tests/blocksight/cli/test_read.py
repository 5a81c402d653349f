import csv
import io
import json
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

from blocksight.cli import main

ROOT = Path(__file__).parents[3]
FINISHED, FOUL, DUO = (
    str(ROOT / "sample_images" / f"{name}.jpg")
    for name in ("blokus-finished", "blokus-foul", "duo-finished")
)


@pytest.fixture
def blank(tmp_path):
    cv2.imwrite(str(tmp_path / "blank.png"), np.full((300, 400, 3), 200, np.uint8))
    return str(tmp_path / "blank.png")


def read_json(capsys, *arguments):
    status = main(["read", "--json", *map(str, arguments)])
    return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_a_photo_is_printed_with_its_winner(capsys):
    truth = json.loads(Path(FINISHED).with_suffix(".json").read_text())
    assert main(["read", FINISHED]) == 0
    assert f"Winner: {truth['winners'][0]}" in capsys.readouterr().out


def test_a_foul_exits_with_1(capsys):
    status, (answer,) = read_json(capsys, FOUL)
    assert (status, answer["legal"], answer["violations"][0]["rule"]) == (1, False, "edge-contact")


def test_a_bad_input_does_not_stop_the_rest_and_the_highest_status_wins(capsys, blank):
    files = [FOUL, "missing.jpg", blank, DUO, FINISHED, FOUL]
    status, lines = read_json(capsys, *files)
    assert status == 3
    assert [line["source"] for line in lines] == files
    outcomes = [line.get("game") or line["error"]["code"] for line in lines]
    assert outcomes == ["blokus", "not-found", "no-board", "duo", "blokus", "blokus"]


def test_the_scoring_flags_reach_the_answer(capsys):
    _, (answer,) = read_json(capsys, FINISHED, "--scoring=basic", "--sides=blue+red,yellow+green")
    assert answer["scoring"] == "basic"
    assert [side["colours"] for side in answer["sides"]] == [["blue", "red"], ["yellow", "green"]]


def test_combined_photos_give_one_answer(capsys):
    status, lines = read_json(capsys, "--combine", FINISHED, FINISHED)
    assert (status, [line["source"] for line in lines]) == (0, [FINISHED])


def test_among_combined_photos_a_useless_one_is_left_out_with_a_word(capsys, blank):
    status, (answer,) = read_json(capsys, "--combine", blank, FINISHED)
    assert (status, answer["advice"][0]["message"].startswith("blank.png was left out")) == (
        0,
        True,
    )
    assert (
        "missing.jpg"
        in read_json(capsys, "--combine", FINISHED, "missing.jpg")[1][0]["error"]["message"]
    )


def test_a_folder_gives_one_table_with_places_only_for_games_that_are_over(run, tmp_path):
    for file in (FINISHED, FOUL):
        shutil.copy(file, tmp_path)
    rows = list(csv.DictReader(io.StringIO(run("read", tmp_path, "--csv")[1].lstrip("\ufeff"))))
    over, in_play = rows[:4], rows[4:]
    assert [row["place"] == "1" for row in over] == [row["winner"] == "yes" for row in over]
    assert sorted(row["place"] for row in over) == ["1", "2", "3", "4"]
    assert {(row["place"], row["winner"]) for row in in_play} == {("", "")}


def test_a_pattern_is_expanded_where_the_shell_does_not(capsys):
    assert len(read_json(capsys, ROOT / "sample_images" / "duo-*.jpg")[1][0]["grid"]) == 14


def test_moves_takes_a_photo(run):
    status, out, _ = run("moves", ROOT / "sample_images" / "blokus-midgame.jpg", "--colour", "red")
    assert (status, len(out.splitlines()) > 10) == (0, True)


def test_a_saved_answer_checks_the_same(capsys, tmp_path):
    _, (answer,) = read_json(capsys, FOUL)
    (tmp_path / "saved.json").write_text(json.dumps(answer))
    assert main(["check", "--json", str(tmp_path / "saved.json")]) == 1
    assert json.loads(capsys.readouterr().out) | {"source": FOUL} == answer


def test_annotate_rings_only_a_foul(capsys, tmp_path):
    read_json(capsys, FINISHED, FOUL, "--annotate", tmp_path / "out.png")
    pictures = [cv2.imread(str(tmp_path / f"out-{number}.png")) for number in (1, 2)]
    assert [(each == (255, 0, 255)).all(-1).sum() > 200 for each in pictures] == [False, True]


def test_annotate_never_overwrites_a_photo(capsys, blank):
    before = Path(blank).read_bytes()
    assert main(["read", blank, "--annotate", blank]) == 2
    assert main(["read", "--annotate", blank, FINISHED]) == 2  # as `--annotate *.png` would be
    assert Path(blank).read_bytes() == before


def test_debug_shows_each_step_and_also_a_failed_search(capsys, tmp_path, blank):
    read_json(capsys, FINISHED, blank, "--game=blokus", "--debug", tmp_path)
    assert sorted(file.name[0] for file in (tmp_path / "1-blokus-finished").iterdir()) == [
        *"123456"
    ]
    assert sorted(file.name[0] for file in (tmp_path / "2-blank").iterdir()) == [*"12"]


def test_a_terminal_gets_a_progress_bar(capsys, monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    assert len(read_json(capsys, *[DUO] * 4)[1]) == 4
    assert "3/4" in terminal.getvalue()


@pytest.mark.parametrize(
    "content", [b"", b"not a photo", Path(FINISHED).read_bytes()[:30_000]], ids=len
)
def test_a_bad_file_gets_one_line(tmp_path, content):
    (tmp_path / "bad.jpg").write_bytes(content)
    command = [sys.executable, "-m", "blocksight", "read", str(tmp_path / "bad.jpg")]
    run = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert (run.returncode, run.stdout, len(run.stderr.splitlines())) == (2, "", 1)
    assert "bad.jpg" in run.stderr
