import ast
import json
import os
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import drop7

TABLES = {"layout": "win23", "seeds_start": 2e7, "seeds_count": 1e4, "threads": 1}
VALUE = {"width": 64, "batch": 128, "pool": np.int64(128), "move_cap": 3, "threads": 1}


def test_a_call_trains_what_its_command_does(run):
    result = drop7.train_value(
        **VALUE, moves=512, lambda_=0.9, policy="value-direct", set={"samples": 2}, out=Path("a")
    )
    line = "--width 64 --batch 128 --pool 128 --move-cap 3 --moves 512 --lambda 0.9 --out b"
    run(f"train value {line} --policy value-direct --set samples=2")
    assert (result.finished, result.moves, result.best) == (True, 512, None)
    assert result.final.read_bytes() == Path("b/final.d7n").read_bytes()


def test_a_resume_changes_only_what_it_is_given():
    first = drop7.train_tables(**TABLES, games=5, validate_games=2, validate_depth=1, out="t")
    assert first.best == Path("t/best.d7t") and first.summary["best"]["games"] == 2
    assert drop7.train_tables(out="t", resume=True, games=9, threads=1).games == 9
    with pytest.raises(drop7.Error, match="--alpha has changed from 1 to 0.5"):
        drop7.train_tables(out="t", continue_=True, alpha=0.5)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"alpah": 1}, "did you mean 'alpha'"),
        ({"alpha": 7}, "^--alpha: '7' is not a number from 0 to 2"),
        ({"alpha": float("nan")}, "'nan' is not a number"),
        ({"alpha": [1, 2]}, "one value"),
        ({"games": 2.5}, "whole number"),
        ({"games": 10**30}, "whole number"),
        ({"out": "a\0b"}, "null byte"),
        ({"games": None}, "needs a budget"),
    ],
)
def test_a_bad_setting_raises_and_leaves_nothing(setting, cause):
    with pytest.raises(drop7.Error, match=cause):
        drop7.train_tables(**(TABLES | {"games": 5, "out": "t"} | setting))
    assert not os.listdir()


def test_ctrl_c_saves_the_run(request):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # a CI job may ignore it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))

    def interrupt():
        while not Path("t/progress.jsonl").exists():
            time.sleep(0.01)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        drop7.train_tables(**TABLES, wall_seconds=60, out="t")
    assert Path("t/checkpoint.d7t").exists()


def test_a_screen_returns_its_contrasts():
    arms = "".join(f"[[arm]]\npolicy = '{name}'\n" for name in ("fair-d1", "centre"))
    contrast = "[[contrast]]\ncandidate = 'fair-d1'\nreference = 'centre'\n"
    Path("e.toml").write_text(f"games = 8\n{arms}{contrast}")
    assert not drop7.screen("e.toml", out="s", dry_run=True).finished
    screen = drop7.screen("e.toml", out="s", threads=1)
    assert screen.contrasts == drop7.read_contrasts("s")
    assert screen.result == json.loads(Path("s/result.json").read_text())
    with pytest.raises(drop7.Error, match="missing.toml"):
        drop7.screen("missing.toml", out="m")


def test_the_stubs_name_each_keyword():
    stubs = ast.parse((Path(drop7.__file__).parent / "_jobs.pyi").read_text())
    calls = {f.name: [a.arg for a in f.args.kwonlyargs] for f in stubs.body if hasattr(f, "args")}
    assert {"lambda_", "continue_", "hidden_pairs"} <= set(calls["train_value"])
    assert "alpha" in calls["train_tables"] and "dry_run" in calls["screen"]


def test_no_command_reads_a_screen_whose_games_are_damaged(run):
    arms = "".join(f"[[arm]]\npolicy = '{name}'\n" for name in ("lowest", "centre"))
    Path("e.toml").write_text(f"games = 4\n{arms}")
    drop7.screen("e.toml", out="s", threads=1)
    games = Path("s/games.json")
    games.write_text(games.read_text().replace('"score": ', '"score": 1', 1))
    sides = "--candidate lowest --reference centre"
    for line in "report s", f"compare s {sides}", f"compare {games} {sides}", "plan s --effect 9":
        assert "does not follow from games.json" in run(line, 2).err


def test_plan_starts_no_program_from_a_runs_own_experiment(run):
    Path("screened.toml").write_text("games = 4\n[[arm]]\npolicy = 'd7p:touch ran'")
    assert "--allow-command" in run("plan screened.toml --effect 9", 2).err
    assert not Path("ran").exists()
