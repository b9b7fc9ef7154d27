import copy
import pickle

import numpy as np
import pytest

import drop7


def test_published_games_move_by_move(golden):
    policy = drop7.Policy("fair-d3s7")
    for row in golden("published-games.csv")[:2]:
        game = drop7.Game(int(row["seed"], 16))
        while not game.over:
            game.play(policy.decide(game.board, game.next_disc, game.moves_until_rise).column)
        assert (game.score, game.moves) == (int(row["score"]), int(row["moves"]))
        assert policy.decide(game.board, game.next_disc, game.moves_until_rise).column == -1
        with pytest.raises(drop7.Error, match="is over"):
            game.play(3)


def test_arrays_of_positions_get_the_golden_answers(golden_positions):
    rows, boards, discs, counters = golden_positions
    decision = drop7.Policy("fair-d2s5").decide(boards, discs, counters)
    assert decision.column.tolist() == [int(row["fair_d2s5"]) for row in rows]
    assert (np.isfinite(decision.values) == drop7.legal_columns(boards)).all()
    fair = drop7.Leaf("fair")
    expected = [float(row["fair_leaf"]) for row in rows]
    assert fair.evaluate(boards, counters, discs) == pytest.approx(expected)
    by_disc = [fair.evaluate(boards, counters, disc) for disc in range(1, 8)]
    assert fair.evaluate(boards, counters) == pytest.approx(np.mean(by_disc, axis=0))


def test_any_layout_of_an_array_reads_alike(golden_positions):
    _, boards, _, counters = golden_positions
    leaf = drop7.Leaf("value")
    values = leaf.evaluate(boards, counters)
    assert (leaf.evaluate(boards.tolist(), counters.tolist()) == values).all()
    assert (leaf.evaluate(np.asfortranarray(boards)[::-1], counters[::-1]) == values[::-1]).all()
    assert (
        leaf.evaluate(np.tile(boards, (99, 1, 1, 1)), np.tile(counters, (99, 1))) == values
    ).all()
    assert leaf.evaluate(boards[:0], []).shape == (0,)


def test_afterstates_hold_what_a_game_does():
    game = drop7.Game(0x01000000)
    policy = drop7.Policy("value-direct")
    revealing = 0
    while not game.over:
        position = game.board, game.next_disc, game.moves_until_rise
        after = drop7.afterstates(*position, samples=49)
        assert after.board.shape == (7, 49, 7, 7)
        assert after.over[~drop7.legal_columns(game.board)].all()
        column = policy.decide(*position).column
        points = game.play(column)
        outcomes = len(np.unique(after.board[column], axis=0))
        revealing += outcomes > 1
        if outcomes == 1:
            assert (after.board[column] == game.board).all()
            assert (after.points[column, 0], after.over[column, 0]) == (points, game.over)
    assert 0 < revealing < game.moves


def test_copies_and_pickles_go_on_alike(formats):
    game = drop7.Game(0x01000000)
    for column in (3, 2, 4):
        game.play(column)
    stored = pickle.loads((formats / "game-v1.pickle").read_bytes())
    others = [copy.copy(game), copy.deepcopy(game), pickle.loads(pickle.dumps(game)), stored]
    for each in (game, *others):
        each.play(0)
    assert {(str(other), other.moves) for other in others} == {(str(game), 4)}
    assert "<svg" in game._repr_html_()
    assert pickle.loads(pickle.dumps(drop7.Policy("best", effort="quick"))).name == "best (quick)"


FLOATING = np.eye(7, dtype=np.uint8)
EMPTY = np.zeros((7, 7), int)


@pytest.mark.parametrize(
    ("board", "disc", "counter", "cause"),
    [
        (FLOATING, 1, 1, "floats"),
        ([EMPTY, FLOATING], 1, 1, "position 1: impossible"),
        (EMPTY + 256, 1, 1, "not 256"),
        (EMPTY.astype(np.uint8) + 10, 1, 1, "not 10"),
        (EMPTY + 0.5, 1, 1, "whole numbers"),
        (EMPTY + np.nan, 1, 1, "whole numbers"),
        (EMPTY - 3.0, 1, 1, "not -3"),
        (EMPTY.ravel(), 1, 1, "7 × 7"),
        (EMPTY, 257, 1, "next disc"),
        (EMPTY, 1, 0, "until the rise"),
        ([EMPTY], [1, 2], 1, "next_disc has the shape"),
    ],
)
def test_bad_positions_are_refused(board, disc, counter, cause):
    with pytest.raises(drop7.Error, match=cause):
        drop7.Policy("fair-d1").decide(board, disc, counter)


def test_whole_numbers_may_come_as_reals():
    board, policy = drop7.Game(1).board, drop7.Policy("fair-d1")
    as_reals = policy.decide(board.astype(float), 3.0, np.float32(5))
    assert list(as_reals.values) == list(policy.decide(board, 3, 5).values)


def test_bad_names_files_and_seeds_are_refused():
    for make, cause in [
        (lambda: drop7.Policy("bset"), "did you mean 'best'"),
        (lambda: drop7.Policy("best", weights="missing.d7n"), "missing.d7n"),
        (lambda: drop7.Policy("best", price=-1), "price must be"),
        (lambda: drop7.Game(0xD7000000), "protected"),
        (lambda: drop7.Game(-1), "seed"),
        (lambda: drop7.Game(1).play(7), "column"),
    ]:
        with pytest.raises(drop7.Error, match=cause):
            make()


def test_every_entry_of_a_batch_is_its_own():
    board, leaf, counters = drop7.Game(1).board, drop7.Leaf("value"), np.arange(1, 6)
    alone = [float(leaf.evaluate(board, counter)) for counter in counters]
    assert leaf.evaluate(np.stack([board] * 5), counters).tolist() == alone
    assert len(set(alone)) == 5


def test_a_board_may_be_any_text_that_python_prints():
    game, policy = drop7.Game(1), drop7.Policy("fair-d1")
    for column in 3, 3, 1, 6:
        game.play(column)
    board = game.board
    for text in str(game), str(board), repr(board), str(board.tolist()), repr(board.ravel()):
        assert (policy.decide(text, 2, 3).values == policy.decide(board, 2, 3).values).all()
    with pytest.raises(drop7.Error, match="would have popped"):
        policy.decide("0" * 48 + "1", 2, 3)
