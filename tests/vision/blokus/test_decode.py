import numpy as np

from blocksight.engine.blokus import CLASSIC
from blocksight.vision.blokus.decode import most_likely_position
from blocksight.vision.blokus.nets import HIDDEN, STAND_IN

KINDS = {**{letter: kind for kind, letter in enumerate(".BYRG")}, "paper": STAND_IN, "hand": HIDDEN}
FIVE_IN_A_ROW = ["BBBBB", ".....BB"]


def chances_of(rows, changes=None):
    """Certain of `rows`, but for the cells in `changes`."""
    chances = np.zeros((20, 20, 7))
    for row, column in np.ndindex(20, 20):
        letter = (rows[row] if row < len(rows) else "").ljust(20, ".")[column]
        for kind, chance in (changes or {}).get((row, column), {letter: 1}).items():
            chances[row, column, KINDS[kind]] = chance
    return chances


def decode(rows, changes=None):
    decoding = most_likely_position(chances_of(rows, changes), CLASSIC)
    top = [row.rstrip(".") for row in decoding.position.rows()[: len(rows)]]
    return top, np.argwhere(decoding.doubtful).tolist(), np.argwhere(decoding.stand_ins).tolist()


def test_clear_pixels_give_no_doubt():
    assert decode(FIVE_IN_A_ROW) == (FIVE_IN_A_ROW, [], [])


def test_the_rules_settle_a_close_call_and_say_so():
    glare = {(0, 2): {".": 0.7, "B": 0.3}}
    assert decode(FIVE_IN_A_ROW, glare) == (FIVE_IN_A_ROW, [[0, 2]], [])


def test_two_close_calls_that_join_the_same_pieces_are_settled_together_but_not_clear_ones():
    def tinted(chance):
        return {cell: {"B": chance, ".": 1 - chance} for cell in ((0, 5), (1, 4))}

    assert decode(FIVE_IN_A_ROW, tinted(0.9)) == (FIVE_IN_A_ROW, [[0, 5], [1, 4]], [])
    assert decode(FIVE_IN_A_ROW, tinted(0.99))[0] == ["BBBBBB", "....BBB"]


def test_a_slight_doubt_that_the_rules_dispel_is_not_reported():
    assert decode(FIVE_IN_A_ROW, {(0, 2): {"B": 0.98, ".": 0.02}}) == (FIVE_IN_A_ROW, [], [])


def test_a_doubt_that_the_rules_cannot_settle_is_reported():
    assert decode(FIVE_IN_A_ROW, {(1, 6): {"B": 0.9, ".": 0.1}}) == (FIVE_IN_A_ROW, [[1, 6]], [])


def test_a_clear_foul_is_never_repaired():
    touching = ["BBBBB", "....B"]
    assert decode(touching, {(1, 4): {"B": 0.99999, ".": 0.00001}}) == (touching, [], [])


def test_a_foul_that_hangs_on_a_doubtful_cell_is_flagged():
    touching = ["BBBBB", "....B"]
    assert decode(touching, {(1, 4): {"B": 0.99, ".": 0.01}}) == (touching, [[1, 4]], [])


def test_paper_and_hands_are_doubtful_and_only_paper_stands_in():
    covered = {(1, 5): {"paper": 1}, (1, 6): {"hand": 1}}
    assert decode(FIVE_IN_A_ROW, covered) == (["BBBBB", ""], [[1, 5], [1, 6]], [[1, 5]])


def test_readings_that_each_seem_better_than_the_last_do_not_go_round_for_ever():
    """Blue there is two fouls, yellow one and nothing none, and the pixels rank them otherwise."""
    assert decode(["B"], {(5, 5): {"B": 0.71, "Y": 0.27, ".": 0.02}})[1] == [[5, 5]]
