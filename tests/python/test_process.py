"""The library as a guest of the interpreter. Each script has a process of its own."""

import copy
import pickle
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import drop7

SLOW_LEAF = """
import time, numpy, drop7
def slow(boards, counters):
    time.sleep(0.01)
    return numpy.zeros(len(boards))
drop7.register_leaf("slow", slow)
"""


def python(*words):
    return subprocess.run([sys.executable, *words], capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    "call",
    [
        "drop7.Policy('fair-d8').decide(drop7.Game(1).board, 1, 1)",
        "drop7.Policy('slow-d4').play('1:9999')",
        "drop7.main('play --policy best --seeds 1:999999'.split())",
        "drop7.main('train value --moves 1e10 --out run'.split())",
        "drop7.main('export --policy best --seeds 1:999999 --out a.npz'.split())",
    ],
)
def test_ctrl_c_leaves_the_interpreter_usable(call):
    # The timer is a Python thread, so it fires only if the call has let go of the GIL.
    script = f"""
import os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, (os.getpid(), {signal.SIGINT:d})).start()
try:
    {call}
except KeyboardInterrupt:
    print("stopped", len(drop7.Policy("slow-d1").play("1:2", move_cap=2)))
"""
    outcome = python("-c", SLOW_LEAF + script)
    assert outcome.returncode == 0, outcome.stderr
    assert outcome.stdout.endswith("stopped 2\n")
    assert not list(Path().glob("*.npz")) + list(Path().glob(".drop7-*"))


def test_a_forked_child_plays_on_threads_and_exits():
    script = """
import os, sys
play = lambda: drop7.Policy("slow-d1").play("1:8", move_cap=3, threads=3)
games = play()
for plays in (True, False):
    if (child := os.fork()) == 0:
        sys.exit(0 if not plays or play() == games else 1)
    print(os.waitpid(child, 0)[1], flush=True)
"""
    assert python("-c", SLOW_LEAF + script).stdout == "0\n0\n"


@pytest.mark.parametrize(
    "call",
    [
        "drop7.Leaf('fair').evaluate(board, 5)",
        "drop7.afterstates(board, 1, 5, samples=4900)",
        "drop7.Policy('fair-d8').decide(board, 1, 5)",
        "drop7.Policy('slow-d2').play('1:9999', threads=3)",
        "drop7.Policy('stuck-d1').decide(board, 1, 5)",
        "drop7.Policy('busy-d1').decide(board, 1, 5)",
        "drop7.main('train value --moves 1e10 --out run'.split())",
    ],
)
def test_the_interpreter_exits_while_a_daemon_thread_is_in_a_call(call):
    script = f"""
import threading
drop7.register_leaf("stuck", lambda *_: time.sleep(1000))
drop7.register_leaf("busy", lambda *_: any(time.sleep(0) for _ in iter(int, 1)))
board = drop7.Game(1).board
def work():
    while True:
        {call}
threading.Thread(target=work, daemon=True).start()
time.sleep(0.3)
"""
    outcome = python("-c", SLOW_LEAF + script)
    assert outcome.returncode == 0, outcome.stderr
    assert "Traceback" not in outcome.stderr


def test_objects_outlast_their_folder_their_file_and_their_name(formats, monkeypatch):
    shutil.copy(formats / "survival-v1.d7n", "mine.d7n")
    Path("engine.sh").write_text(f"exec {sys.executable} -m drop7 engine --policy fair-d1")
    drop7.register_leaf("mine", drop7.Leaf("value").evaluate)
    names = ["survival-d1 weights=mine.d7n", "d7p:sh engine.sh", "mine-d1"]
    policies = list(map(drop7.Policy, names))

    def games_of(each):
        return [policy.play("1:4", move_cap=5, threads=2) for policy in each]

    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    games = games_of(policies)
    assert games_of(pickle.loads(pickle.dumps(policies))) == games
    Path("../mine.d7n").unlink()
    drop7.register_leaf("mine", drop7.Leaf("fair").evaluate)
    assert games_of(copy.deepcopy(policies)) == games_of(map(copy.copy, policies)) == games


def test_a_forked_child_leaves_its_parent_s_engine_alone():
    script = """
import os, sys, drop7
policy = drop7.Policy(f"d7p:{sys.executable} -m drop7 engine --policy fair-d1")
play = lambda: policy.play("1:2", move_cap=5, threads=1)
games = play()
for plays in (True, False):
    if (child := os.fork()) == 0:
        same = not plays or play() == games
        del policy
        sys.exit(not same)
    print(os.waitpid(child, 0)[1], play() == games, flush=True)
"""
    assert python("-c", script).stdout == "0 True\n0 True\n"


def test_the_command_line_is_one_job_under_a_launcher_but_a_script_is_not(monkeypatch):
    monkeypatch.setenv("PMI_RANK", "1")
    assert python("-m", "drop7", "seeds").stdout == ""
    assert "lease" in python("-c", "import drop7; drop7.main(['seeds'])").stdout


def test_the_command_line_imports_models():
    Path("model.py").write_text(SLOW_LEAF)
    play = ["play", "--policy", "slow-d1", "--seeds", "1:2", "--move-cap", "2"]
    assert "slow-d1s7 on" in python("-m", "drop7", "--import", "model.py", *play).stdout
    assert python("-m", "drop7", *play).returncode == 2
    assert "other.py" in python("-m", "drop7", "--import", "other.py", *play).stderr
