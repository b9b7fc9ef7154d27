"""The library as a guest of the interpreter. Each script has a process of its own."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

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


def test_the_command_line_imports_models():
    Path("model.py").write_text(SLOW_LEAF)
    play = ["play", "--policy", "slow-d1", "--seeds", "1:2", "--move-cap", "2"]
    assert "slow-d1s7 on" in python("-m", "drop7", "--import", "model.py", *play).stdout
    assert python("-m", "drop7", *play).returncode == 2
    assert "other.py" in python("-m", "drop7", "--import", "other.py", *play).stderr
