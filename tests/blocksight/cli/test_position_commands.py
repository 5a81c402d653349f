import json
import os
import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest

from blocksight.calibration.profile import Profile
from blocksight.engine.blockness import default_kit
from blocksight.engine.blokus import DUO, Position
from blocksight.engine.blokus.record import Record
from blocksight.export.formats import content_of
from blocksight.games import game_named
from blocksight.model.game import Game
from blocksight.reading.profiles import profile_to_dict
from tests.engine.blokus.boards import SINGLE_AS_A_LINK, SINGLE_AT_AN_END, draw
from training.blokus.playout import playout


@pytest.fixture
def save(tmp_path):
    def save(content, name="position.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(path)

    return save


def grid(picture):
    return "\n".join(draw(picture).position.rows())


def test_check_prints_the_board_the_standings_and_the_leader(run, save):
    status, out, err = run("check", save(grid("BB.................R")))
    assert (status, err) == (0, "")
    assert "20 B B . ." in out
    assert "blue      -87        2  yes       I1 I3 V3" in out
    assert "Leading: blue, with -87" in out


def test_the_json_answer_has_its_promised_keys(run, save):
    path = save(grid("B... ..BB"))
    status, out, _ = run("check", path, "--json")
    answer = json.loads(out)
    promised = {
        "schema": 1, "source": path, "game": "blokus", "scoring": "advanced", "corners": None,
        "uncertain": [], "legal": False, "sides": [{"colours": ["blue"], "score": -86}],
        "finished": False, "winners": ["blue"], "provisional": False, "questions": [],
    }  # fmt: skip
    assert status == 1
    assert {key: answer[key] for key in promised} == promised
    assert answer["violations"][0]["cells"] == [[1, 2], [1, 3]]
    assert set(answer["violations"][0]) == {"rule", "colour", "cells", "certain", "message"}
    assert set(answer["colours"]["blue"]) == {
        "squares",
        "remaining",
        "pieces_left",
        "can_move",
        "score",
    }


def test_a_doubtful_foul_is_no_failure(run, save):
    rows = draw("B... .... ..BB").position.rows()
    status, out, _ = run("check", save(json.dumps({"grid": rows, "uncertain": [[1, 1]]})), "--json")
    answer = json.loads(out)
    assert (status, answer["legal"], answer["provisional"]) == (0, None, True)


def test_a_bad_input_does_not_stop_the_rest_and_the_highest_status_wins(run, save):
    status, out, err = run("check", "missing.txt", save(grid(".B")), "--json")
    failure, answer = map(json.loads, out.splitlines())
    assert (status, answer["legal"]) == (2, False)
    assert (failure["source"], failure["error"]["code"]) == ("missing.txt", "not-found")
    assert err.startswith("blocksight: missing.txt: ") and err.count("\n") == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "content",
    [grid(SINGLE_AT_AN_END), "(;GM[Blokus Two-Player]PB[Zoë];1[a20];1[b19,c19])"],
    ids=["grid", "record"],
)
def test_a_saved_answer_checks_as_it_did_at_first(run, save, content, encoding):
    flags = ["--single-last", "blue", "--sides", "blue+red,yellow", "--json"]
    _, first, _ = run("check", save(content), *flags)
    _, again, _ = run("check", save(first.encode(encoding)), "--json")
    assert again == first


def test_a_saved_answer_is_judged_afresh_and_flags_overrule_it(run, save):
    saved = json.loads(run("check", save(grid("B")), "--json")[1])
    saved["grid"][0] = "B" + "." * 17 + "RR"
    text = f"```json\n{json.dumps(saved, indent=2)}\n```\n"
    answer = json.loads(run("check", save(text), "--json", "--scoring", "basic")[1])
    assert (answer["winners"], answer["scoring"]) == (["red"], "basic")


def test_the_printed_report_can_be_checked_again(run, save):
    first = run("check", save("?" + grid("...BB .R")[1:]))[1]
    assert "!" in first and "*" in first
    assert run("check", save(first))[1] == first


def test_the_saved_output_of_several_inputs_gives_several_answers(run, save):
    path = save(grid("B"))
    both = save(run("check", path, path, "--json")[1], "both.json")
    assert len(run("check", both, "--json")[1].splitlines()) == 2
    assert run("moves", both, "--colour", "blue")[0] == 2


def test_an_impossible_claim_of_the_bonus_is_explained(run, save):
    assert "No bonus" in run("check", save(grid(SINGLE_AS_A_LINK)), "--single-last", "blue")[1]


def test_a_profile_lends_its_kit_to_a_position(run, save):
    kit = replace(default_kit(), name="ours", calibrated=True)
    profile = save(
        json.dumps(profile_to_dict(Profile("home", sets={"blockness": kit}))), "home.json"
    )
    position = save('{"arches": []}')
    assert json.loads(run("check", position, "--profile", profile, "--json")[1])["kit"] == "ours"
    assert run("check", save(grid("B")), "--profile", profile)[0] == 0


def test_check_names_a_records_first_illegal_move(run, save):
    status, out, _ = run("check", save("(;GM[Blokus];1[a20]\n;2[s19];3[k9])"))
    assert status == 1
    assert out.count("Foul") == 1
    assert "Foul (no-start-corner): Move 2 (line 2)" in out


def test_moves_are_listed_one_a_line_in_record_order(run, save):
    status, out, _ = run("moves", save("(;GM[Blokus])"), "--colour", "Blue")
    assert (status, len(out.splitlines())) == (0, 58)
    assert "b19,a20,b20" in out.splitlines()


def test_an_empty_duo_grid_has_its_marks_on_e10_and_j5(run, save):
    _, out, _ = run("moves", save("\n".join(Position.empty(DUO).rows())), "--colour", "purple")
    assert [line for line in out.splitlines() if "," not in line] == ["e10", "j5"]


def test_no_moves_means_no_output(run, save):
    path = save(grid(SINGLE_AT_AN_END))
    assert run("moves", path, "--colour", "blue") == (0, "", "")
    assert json.loads(run("hint", path, "--colour", "blue", "--json")[1])["hint"] is None


def test_a_hint_is_a_listed_move_with_its_reasons(run, save):
    path = save(grid("BB"))
    move, reasons = run("hint", path, "--colour", "blue")[1].splitlines()
    assert move in run("moves", path, "--colour", "blue")[1].splitlines()
    assert "gains" in reasons and "blocks" in reasons


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "empty-file"),
        (b"\xff\xd8\xff\xe0 a photo", "not-text"),
        (b"\0\1\2", "not-text"),
        (b"." * 1_000_001, "too-large"),
        (b'{"grid": [', "bad-json"),
        (b'{"a":' * 100_000, "bad-json"),
        (b'{"schema": ' + b"9" * 5000 + b"}", "bad-json"),
        (b"{}" * 1001, "too-large"),
        (b'{"schema": 2}', "newer-format"),
        (b'{"game": "go"}', "unknown-game"),
        (b'{"error": {"code": "no-board"}}', "bad-json"),
    ],
    ids=range(11),
)
def test_an_unusable_file_gets_a_one_line_error(run, save, content, code):
    status, out, err = run("check", save(content), "--json")
    assert (status, json.loads(out)["error"]["code"], err.count("\n")) == (2, code, 1)


@pytest.mark.parametrize(
    "argv", [["dance"], ["check"], ["moves", "x"], ["check", "x", "--sides", "blue+"]]
)
def test_bad_usage_is_status_2(run, argv):
    status, out, err = run(*argv)
    assert (status, out) == (2, "")
    assert "usage:" in err


def test_a_file_cannot_steer_the_terminal(run, save):
    data = {"grid": grid("B").split(), "advice": [{"code": "x", "message": "\x1b[2J\ud800"}]}
    assert "\x1b" not in "".join(run("check", save(json.dumps(data), "\x1b[2J.json"))[1:])


def test_ctrl_c_ends_quietly(run, monkeypatch):
    def interrupted(source, **_):
        raise KeyboardInterrupt

    monkeypatch.setattr("blocksight.cli.check.load_all", interrupted)
    assert run("check", "x") == (130, "", "")


@pytest.mark.skipif(os.name != "posix", reason="other systems report a closed pipe differently")
def test_a_closed_pipe_ends_quietly(save):
    read_end, write_end = os.pipe()
    os.close(read_end)
    command = [sys.executable, "-m", "blocksight", "moves", save(grid("B")), "--colour", "red"]
    done = subprocess.run(command, stdout=write_end, stderr=subprocess.PIPE)
    os.close(write_end)
    assert (done.returncode, done.stderr) == (141, b"")


def test_check_reads_standard_input_and_loads_no_picture_library():
    script = (
        "import sys; from blocksight.cli import main; status = main(['check', '-']); "
        "sys.exit(status or ' '.join({'cv2', 'numpy', 'PIL'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], input=grid("B"), text=True, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, "")


RECORD = "(;GM[Blokus Duo];B[e10];W[j5];B[f9,g9])"


def test_at_steps_into_a_record(run, save):
    path = save(RECORD)
    scores = [
        json.loads(run("check", path, "--at", n, "--json")[1])["colours"]["blue"]["squares"]
        for n in (0, 2, 3)
    ]
    assert scores == [0, 1, 3]
    assert "f9,g9" in run("moves", path, "--colour", "blue", "--at", 2)[1].splitlines()
    assert "from 0 to 3" in run("check", path, "--at", 4)[2]
    assert "moves of this game are not known" in run("check", save(grid("B")), "--at", 1)[2]


def test_final_turns_a_lead_into_a_win(run, save):
    assert "Winner: blue, with -86" in run("check", save(RECORD), "--final")[1]


@pytest.mark.parametrize("extension", ["json", "blksgf", "png", "svg"])
def test_save_replaces_its_own_file_and_no_other(run, save, tmp_path, extension):
    path, out = save(RECORD), tmp_path / f"out.{extension}"
    assert [run("check", path, "--save", out)[0] for _ in range(2)] == [0, 0]
    if extension in ("json", "blksgf"):
        assert run("check", out, "--at", 1)[0] == 0
    out.write_text(RECORD)
    status, _, err = run("check", path, "--save", out)
    assert (status, out.read_text(), "did not write" in err) == (2, RECORD, True)


def test_review_names_a_players_own_moves_as_moves_prints_them(run, save):
    moves = playout(Random(1), DUO, player=lambda _, moves, __: moves[0])[:4]
    path = save(
        content_of(Game(game_named("duo"), Record(Position.empty(DUO)).with_moves(moves)), "blksgf")
    )
    [moment] = json.loads(run("review", path, "--colour", "orange", "--json")[1])["moments"]
    assert (moment["move"], moment["colour"]) == (4, "yellow")
    listed = run("moves", path, "--colour", "yellow", "--at", 3)[1].splitlines()
    assert {moment["played"], moment["better"]} <= set(listed)
    assert moment["message"] in (text := run("review", path, "--colour", "yellow")[1])
    assert "Played" in text


def test_a_hint_takes_a_level(run, save):
    ask = ("hint", save(RECORD), "--colour", "yellow")
    assert run(*ask, "--level", 1)[1] == run(*ask, "--level", 1)[1] != run(*ask)[1]
