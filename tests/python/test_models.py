import functools
import hashlib
import json
import runpy
import threading
from pathlib import Path

import numpy as np
import pytest

import drop7

VALUE = drop7.Leaf("value")
SEEDS = "0x01000000:24"
POSITION = "--board 0000000000000070000147000191146078899838888888888 --next 3 --rise 5"


def experiment(policy, seeds="0x60000000:8"):
    Path("e.toml").write_text(
        f'seeds = "{seeds}"\nmove_cap = 12\n[[arm]]\nname = "a"\npolicy = "{policy}"\n'
        '[[arm]]\nname = "b"\npolicy = "fair-d1"\n[[contrast]]\ncandidate = "a"\nreference = "b"\n'
    )
    return "screen e.toml --out run"


@pytest.mark.parametrize("search", ["d2s7", "d2s3 blend=0.5", "direct", "selective effort=quick"])
@pytest.mark.parametrize("threads", [1, 3])
def test_a_wrapped_leaf_plays_the_same_games(search, threads):
    drop7.register_leaf("wrapped", VALUE.evaluate, points_to_come=True)
    wrapped, built_in = (
        drop7.Policy(f"{leaf}-{search}").play(SEEDS, move_cap=15, threads=threads)
        for leaf in ("wrapped", "value")
    )
    assert wrapped == built_in


@pytest.mark.parametrize("threads", [1, 3])
def test_the_built_in_network_with_its_errors_plays_the_games_of_best(threads):
    with_errors = functools.partial(VALUE.evaluate, errors=True)
    drop7.register_leaf("wrapped", with_errors, points_to_come=True, errors=True)
    wrapped, best = (
        drop7.Policy(name, effort="quick").play("0x01000000:8", move_cap=25, threads=threads)
        for name in ("wrapped-tree", "best")
    )
    assert wrapped == best


def test_errors_must_be_errors():
    board = drop7.Game(1).board
    for evaluate, cause in [
        (VALUE.evaluate, "did not return a pair"),
        (lambda b, counters: (counters, 0 * counters), "the error 0, not above 0"),
        (lambda b, counters: (counters, np.nan * counters), "returned NaN"),
    ]:
        drop7.register_leaf("bad", evaluate, points_to_come=True, errors=True)
        with pytest.raises(drop7.Error, match=cause):
            drop7.Policy("bad-tree").decide(board, 1, 5)
    with pytest.raises(drop7.Error, match="needs points_to_come"):
        drop7.register_leaf("bad", VALUE.evaluate, errors=True)
    with pytest.raises(drop7.Error, match="predicts no errors"):
        drop7.Leaf("fair").evaluate(board, 5, errors=True)


def test_the_example_changes_only_full_columns_and_passes_on_the_seeds(run):
    runpy.run_path(str(Path(__file__).parents[2] / "examples/python/own_idea.py"))
    boards = np.zeros((2, 7, 7), np.uint8)
    boards[:, 6] = boards[1, :, 0] = 8
    wary = drop7.Leaf("wary")
    assert (VALUE.evaluate(boards, 2) - wary.evaluate(boards, 2)).round().tolist() == [0, 1000]
    assert wary.seeds_read == VALUE.seeds_read != []
    assert "wary-tree" in run("regret --policy wary-tree --effort quick --positions 3").out


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_what_a_model_keeps_on_its_thread_lasts(threads):
    local, firsts = threading.local(), []

    def evaluate(boards, counters):
        if not hasattr(local, "session"):
            local.session = firsts.append(threading.get_native_id())
        return VALUE.evaluate(boards, counters)

    drop7.register_leaf("keeping", evaluate)
    policy = drop7.Policy("keeping-d1")
    policy.play(SEEDS, move_cap=9, threads=threads)
    assert len(firsts) == len(set(firsts)) <= threads
    before = len(firsts)
    for _ in range(3):
        policy.decide(drop7.Game(1).board, 1, 5)
    assert len(firsts) <= before + 1


def test_a_leaf_may_read_the_next_disc():
    drop7.register_leaf("copy", drop7.Leaf("fair").evaluate, reads_next_disc=True)
    games = [drop7.Policy(name).play(SEEDS, move_cap=15) for name in ("copy-d2s5", "fair-d2s5")]
    assert games[0] == games[1]


def test_the_boards_of_many_games_come_in_large_calls():
    sizes = []

    def evaluate(boards, counters):
        sizes.append(len(boards))
        return VALUE.evaluate(boards, counters)

    drop7.register_leaf("counted", evaluate, points_to_come=True, batch=1000)
    drop7.Policy("counted-direct").play("0x01000000:400", move_cap=20, threads=1)
    assert max(sizes) <= 1000
    assert np.mean(sizes) > 400  # one move asks about 49 at most


def test_it_judges_and_is_analysed_like_the_built_in_one(run):
    drop7.register_leaf("wrapped", VALUE.evaluate, points_to_come=True)
    play = "play --policy fair-d1 --seeds 0x01000000:6 --luck --beta 1 --format csv --judge "
    assert run(play + "wrapped").out == run(play + "value").out
    for line, key in [
        (f"rollout {POSITION} --trials 7 --horizon 3", "columns"),
        ("regret", "regret"),
    ]:
        wrapped, built_in = (
            json.loads(run(f"{line} --format json --policy {leaf}-d1s2").out)[key]
            for leaf in ("wrapped", "value")
        )
        assert wrapped == built_in


def has_tower(boards):
    return (boards[:, 3] != 0).any(axis=1)


def raises_at_a_tower(boards, counters):
    if has_tower(boards).any():
        raise KeyError("tower")
    return np.zeros(len(boards))


@pytest.mark.parametrize(
    ("evaluate", "cause"),
    [
        (raises_at_a_tower, "raised KeyError: 'tower'"),
        (lambda boards, _: np.where(has_tower(boards), np.nan, 0), "returned NaN"),
        (lambda boards, _: np.zeros(len(boards))[~has_tower(boards)], "returned the shape"),
    ],
)
def test_a_failing_leaf_names_the_board_and_scores_no_game(evaluate, cause, run):
    drop7.register_leaf("bad", evaluate)
    with pytest.raises(drop7.Error, match=cause) as caught:
        drop7.Policy("bad-d1").play(SEEDS)
    assert str(caught.value).split("at the board ")[1][21:28] != "0000000"
    assert isinstance(caught.value.__cause__, KeyError) == (evaluate is raises_at_a_tower)
    assert cause in run(experiment("bad-d1"), status=2).err
    assert not Path("run/games.json").exists()


def test_a_screen_records_files_and_seeds(run):
    files = [Path("a.pt"), Path("b.py")]
    for file in files:
        file.write_text(file.name)
    drop7.register_leaf(
        "mine", VALUE.evaluate, files=files, seeds_read=range(0x60000007, 0x60000009)
    )
    run(experiment("mine-d1"))
    result = json.loads(Path("run/result.json").read_text())
    hashes = [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]
    assert result["arms"][0]["model_sha256"].split() == hashes
    assert result["arms"][0]["identified"]
    assert not result["fresh"]
    assert "0x60000007:2" in result["read_before"][0]


def test_rounding_passes_the_gates_but_a_dependence_or_a_change_does_not(run):
    def varying(share, scale=1):
        return lambda b, counters: VALUE.evaluate(b, counters) * (scale + share * (len(b) % 3))

    screen = experiment("mine-d1")
    for evaluate, tolerance in (varying(0.01), 1e-3), (varying(1e-7), 0):
        drop7.register_leaf("mine", evaluate, tolerance=tolerance)
        assert "depends on its batch" in run(screen.replace("run", f"r{tolerance}"), status=1).err
    for share in 1e-7, 2e-7:
        drop7.register_leaf("mine", varying(share))
        run(screen)
    drop7.register_leaf("mine", varying(0, scale=1.01))
    assert "not the player that began" in run(screen, status=2).err


class Lowest:
    def decide(self, boards, next_disc, moves_until_rise):
        return -(boards > 0).sum(axis=1)


def test_a_policy_gives_columns_or_scores(run):
    drop7.register_policy("copied", drop7.Policy("fair-d1"))
    assert drop7.Policy("copied").play(SEEDS) == drop7.Policy("fair-d1").play(SEEDS)
    run(experiment("copied"))
    drop7.register_policy("flattest", Lowest())
    game = drop7.Game(1)
    game.play(3)
    assert drop7.Policy("flattest").decide(game.board, 1, 4).column == 2
    drop7.register_policy("stubborn", lambda boards, *_: np.zeros(len(boards), int))
    assert "legality" in run(experiment("stubborn") + "2", status=1).err
    drop7.register_policy("wild", lambda boards, *_: np.full(len(boards), 7))
    with pytest.raises(drop7.Error, match="column 7 at the board 0+8888888, next disc"):
        drop7.Policy("wild").play(SEEDS)


def test_built_in_names_are_not_replaced():
    with pytest.raises(drop7.Error, match="not free"):
        drop7.register_leaf("Value", VALUE.evaluate)
