import pytest

from tests.material import failure_of, grid, new_game


@pytest.fixture
def path(host):
    return f"/api/v1/games/{new_game(host, grid('B'))['id']}"


def test_a_hint_takes_a_level_and_varies_with_a_seed(host, path):
    hints = [
        host.get(f"{path}/hint?colour=blue&level=1&seed={seed}").json["hint"] for seed in (1, 1, 2)
    ]
    assert hints[0] == hints[1] != hints[2]


@pytest.mark.parametrize(
    ("question", "code"),
    [
        ("hint?level=6", "bad-option"),
        ("hint?level=top", "bad-option"),
        ("exercise?grade=4", "bad-option"),
        ("attempt?move=z99", "bad-cell"),
        ("attempt?move=b19,c19&played=j10", "bad-option"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(host, path, question, code):
    assert failure_of(host.get(f"{path}/{question}&colour=blue")) == (400, code)


def test_with_hints_off_a_place_is_checked_but_not_weighed(host, path):
    host.patch(path, json={"revision": host.get(path).json["revision"], "hints": False})
    assert host.get(f"{path}/attempt?colour=blue&move=b19,c19").json["fits"]
    weighed = host.get(f"{path}/attempt?colour=blue&move=b19,c19&played=b19,b18")
    assert failure_of(weighed) == (403, "hints-off")
