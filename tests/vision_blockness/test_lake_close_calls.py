"""Where the picture says little, the rules may speak and nobody is accused."""

from types import SimpleNamespace

import numpy as np
import pytest

from blocksight.vision.blockness import align, figures, legality
from blocksight.vision.blockness.shape import Spans

# One monster, from (0, 0) to (3, 4), with a joint between (0, 3) and (0, 4).
MONSTER = Spans(np.array([[(0, 0), (3, 0)], [(4, 0), (4, 3)]]), np.array([1.0, 2.0]))


def figures_from(monkeypatch, heads, tails, bare=(0, 0, 0, 0)):
    monkeypatch.setattr(figures, "_signs", lambda *_: np.array([heads, tails], float))
    monkeypatch.setattr(figures, "bareness", lambda *_: np.array(bare))
    return figures.find_figures(MONSTER, 0, (None,))


def test_plain_figures_on_the_two_ends_are_certain(monkeypatch):
    found = figures_from(monkeypatch, [1, 0, 0, 0], [0, 0, 0, 1])
    assert (found.head, found.tail) == ((0, 0), (3, 4))
    assert found.certain
    assert found.is_tail_certain


def test_a_figure_that_is_nearly_as_like_a_tail_is_no_certain_head(monkeypatch):
    found = figures_from(monkeypatch, [0.5, 0, 0, 0.15], [0.45, 0, 0, 0.9])
    assert (found.head, found.certain) == ((0, 0), False)


def test_a_tail_with_a_rival_is_in_doubt_though_the_head_is_not(monkeypatch):
    found = figures_from(monkeypatch, [1, 0, 0, 0], [0, 0, 0.6, 0.2])
    assert (found.tail, found.certain, found.is_tail_certain) == ((3, 4), True, False)


@pytest.mark.parametrize(("sign_on_the_end", "is_certain"), [(0, True), (0.1, False)])
def test_a_tail_on_a_joint_is_certain_only_if_the_end_is_bare(
    monkeypatch, sign_on_the_end, is_certain
):
    found = figures_from(monkeypatch, [1, 0, 0, 0], [0, 0, 1, sign_on_the_end])
    assert (found.tail, found.certain) == ((0, 4), is_certain)


def test_a_monsters_end_that_is_plainly_bare_is_not_given_a_tail(monkeypatch):
    signs = [1, 0, 0, 0], [0, 0, 0.4, 0.05]
    assert figures_from(monkeypatch, *signs).tail == (3, 4)
    found = figures_from(monkeypatch, *signs, bare=(0, 0, 0, 1))
    assert (found.tail, found.certain) == ((0, 4), True)


@pytest.mark.parametrize(
    ("on_the_joint", "on_the_end", "is_stray"),
    [(0.9, 0.01, True), (0.9, 0.2, False), (0.6, 0.01, False)],
)
def test_inspection_confirms_a_stray_tail_only_if_it_is_sure_of_both_feet(
    monkeypatch, on_the_joint, on_the_end, is_stray
):
    found = figures_from(monkeypatch, [1, 0, 0, 0], [0, 0, 0.3, 0.1])
    ends = [(0, 0), (3, 4)]
    assert not found.rule_out(ends)
    carried = np.array([(1, 0), (on_the_joint, on_the_end)])
    found = figures.with_strays_confirmed(found, MONSTER, carried)
    assert (found.head, found.tail) == ((0, 0), (0, 4) if is_stray else (3, 4))
    assert found.rule_out(ends) == is_stray


def test_a_white_arch_seen_behind_a_red_one_does_not_turn_white_red():
    red, white, dim_red = (0.1, 0.1, 0.9), (0.9, 0.9, 0.9), (0.1, 0.1, 0.7)
    now = align.as_now_lit(np.array([white, red]), np.array([dim_red]), {0: 0, 1: 0})
    assert now.tolist() == [list(white), list(dim_red)]


@pytest.mark.parametrize(("lead", "chosen"), [(10, "legal"), (300, "foul")])
def test_the_audit_settles_only_scenes_that_fit_alike(monkeypatch, lead, chosen):
    search = SimpleNamespace(worth={"foul": lead, "legal": 0}.get, runners_up=lambda *_: ["legal"])
    monkeypatch.setattr(legality, "_fouls", lambda _, scene: int(scene == "foul"))
    assert legality.least_foul(search, "foul") == chosen
