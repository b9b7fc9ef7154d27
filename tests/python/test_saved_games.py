"""Games' files, through the commands and the package."""

import copy
import json
import pickle
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import drop7

TOWER = "0000000000000070000147000191146078899838888888888"
ORIGINS = {
    "--seed 0x01000000": {"seed": 0x01000000},
    "--round gauntlet-03": {"round": "gauntlet-03"},
    f"--board {TOWER} --next 3 --rise 5 --seed 9": {"seed": 9, "position": (TOWER, 3, 5)},
}
HUMAN = [sys.executable, "-m", "drop7", "human", "--policy", "fair-d1"]


def human(words, typed):
    outcome = subprocess.run(HUMAN + words.split(), input=typed, capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stderr
    return outcome.stdout


def stored(file):
    return json.loads(Path(file).read_text())


@pytest.mark.parametrize("origin", ORIGINS)
def test_every_command_takes_the_origin_and_the_file_alike(origin, run):
    who = f"{origin} --policy fair-d1 --move-cap 4"
    played = json.loads(run(f"play {who} --luck --record g.json --format json").out)
    game = drop7.Game(**ORIGINS[origin])
    for column in played["columns"]:
        game.play(int(column))
    for same in drop7.Game.load("g.json"), pickle.loads(pickle.dumps(game)), copy.copy(game):
        assert (same.frames, same.score) == (game.frames, played["score"])
        same.play(3)
    assert game.moves == 4

    reviews = [
        json.loads(run(f"review {words} --worst 0 --format json").out)["games"]
        for words in (who, "--game g.json", f"{origin} --columns {played['columns']}")
    ]
    assert reviews[0] == reviews[1] == reviews[2]
    assert reviews[0][0]["luck"] == pytest.approx(played["luck"]) != 0

    for name, words in {"a": who, "b": "--game g.json"}.items():
        run(f"export {words} --out {name}.npz")
        run(f"replay {words} --versus centre --out {name}.html")
        assert np.load(f"{name}.npz")["column"].tolist() == game.columns
        assert '"luck": {"judge"' in Path(f"{name}.html").read_text()

    human(f"{origin} --record mine.json", "\n".join(played["columns"]))
    assert stored("mine.json")["frames"] == game.frames


def test_a_policy_s_unfinished_game_goes_on_and_nothing_else_is_replaced(run):
    play = "play --round gauntlet-01 --format json --policy "
    run(play + "fair-d1 --move-cap 5 --record g.json")
    assert "--overwrite" in run(play + "fair-d2 --record g.json", status=2).err
    again = run(play + "fair-d1 --record g.json")
    assert "after 5 moves" in again.err
    assert stored("g.json")["checksum"] == json.loads(run(play + "fair-d1").out)["checksum"]
    assert "--overwrite" in run(play + "fair-d1 --record g.json", status=2).err
    assert "one game" in run("play --policy centre --seeds 1:2 --record h.json", status=2).err
    assert "policy's game" in run("human --game g.json", status=2).err


def test_a_person_s_game_outlasts_ctrl_c_with_its_hints_and_undos():
    with subprocess.Popen(
        [*HUMAN, "--seed", "5"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a CI job may ignore it
    ) as person:
        person.stdin.write("3\n6\nu\nh\n")
        person.stdin.flush()
        file = person.stdout.readline().split()[-1]
        while "its choice" not in person.stdout.readline():
            pass
        person.send_signal(signal.SIGINT)
        assert person.wait(60) in (130, -signal.SIGINT)
    assert "in 1 move" in human(f"--game {file}", "2\n")
    game = stored(file)
    assert [frame["column"] for frame in game["frames"]] == [3, 2]
    assert [(len(game[key]), game[key][0]["move"]) for key in ("hints", "undos")] == [(1, 2)] * 2


def test_a_game_on_another_device_is_followed_and_reviewed(run, formats):
    human("--follow --record g.json", "2\n3\n1\n3\n5\n4\n0\nq\n")
    human("--game g.json --name Bo", "")
    assert stored("g.json")["player"]["name"] == "Bo"
    human("--game g.json", "0\n7\nu\n1\n6\n")
    game = drop7.Game.load("g.json")
    assert (game.columns, game.next_disc, game.board[6, 3]) == ([3, 3, 1], 6, 5)
    assert "--versus" in run("replay --game g.json --versus centre --out a.html", status=2).err
    both = run(f"review --game g.json --game {formats}/tape-v2.json --worst 0 --format json").out
    assert [each["over"] for each in json.loads(both)["games"]] == [False, True]


def test_a_stored_pickle_opens(formats):
    assert pickle.loads((formats / "game-v2.pickle").read_bytes()).columns == [3, 2]


def test_a_recorded_game_is_not_finished_by_an_engine_that_has_changed(run):
    def play(order, cap):
        script = f"""while read word rest; do case $word in
            d7p) echo d7pok;; isready) echo readyok;; go) echo bestmove {order};; esac; done"""
        Path("engine.sh").write_text(script)
        line = [
            "play",
            "--policy",
            "d7p:sh engine.sh",
            "--seed",
            "0x01000000",
            "--record",
            "g.json",
        ]
        return drop7.main([*line, "--move-cap", cap])

    assert [play(0, 2), play(6, 4), play(0, 4)] == [0, 2, 0]
