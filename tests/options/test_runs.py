"""Holds every kind of long work to the rules of a run folder."""

import json
import shutil
import signal
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

import pytest
from observe import BOARD, FIELDS, changed, contents_of, furnish, in_parallel, run, split, words_of
from uses import PERMITS, sample_of

FORMATS = Path(__file__).parents[1] / "formats"
SEEDS = "--seeds 0x01000000:"
TRAIN = "train tables --layout win23,phase=none --seeds-start 0x01000000 --seeds-count 1e6"
SCREEN = """
seeds = "0x01000000:{size}"
[[arm]]
policy = "fair-d2s{setting}"
"""
SWEEP = """
train = "tables"
replicates = 2
[settings]
moves = 15000
layout = "win23,phase=none"
reveal_samples = {setting}
[grid]
alpha = {size}
[screen]
games = 2
policy = "ntuple-direct"
reference = "centre"
luck = false
"""


class Kind(NamedTuple):
    line: str  # with a {size} of work, and a {setting} that decides its results
    size: object
    more: object  # None if it cannot be asked for
    folder: str
    work: tuple  # a file in the folder, and a text that it holds once some work is kept
    results: list
    file: str = ""


KINDS = {
    "training": Kind(
        TRAIN + " --reveal-samples {setting} --moves {size} --checkpoint-every 1e4 --continue",
        40_000,
        41_000,
        "o",
        ("checkpoint.d7t", b"D7"),
        ["o/final.d7t"],
    ),
    "value training": Kind(
        "train value --width 64 --hidden-pairs 16 --batch 128 --pool 128 --lambda {setting}e-1"
        " --moves {size} --checkpoint-every 1024 --continue",
        5120,
        5248,
        "o",
        ("checkpoint.d7n", b"D7"),
        ["o/final.d7n"],
    ),
    "survival training": Kind(
        "train survival --corpus in/a.d7c --batch 128 --weight-decay {setting}e-2 --epochs {size}"
        " --checkpoint-every 1024 --continue",
        5,
        None,
        "o",
        ("checkpoint.d7n", b"D7"),
        ["o/final.d7n"],
    ),
    "screen": Kind("screen in.toml", 50, None, "o", ("games.journal", b"score"), [], SCREEN),
    "tuning": Kind(
        "tune --policy fair-d2s{setting} --parameter solid_cells --games 8 --iterations {size} "
        + SEEDS
        + "999",
        4,
        5,
        "o",
        ("tuning.json", b'"iterations_done": 1'),
        ["o/weights.txt"],
    ),
    "rollout": Kind(
        f"rollout --board {BOARD} --next 3 --rise 5 --horizon 3 "
        "--rollout-seed {setting} --trials {size}",
        49,
        56,
        "o",
        ("trials.journal", b"score"),
        [],
    ),
    "sweep": Kind(
        "sweep in.toml",
        [0.5],
        [0.5, 1],
        "o",
        ("1-1/checkpoint.d7t", b"D7"),
        ["o/1-1/final.d7t", "o/1-2/final.d7t"],
        SWEEP,
    ),
    "suite": Kind(
        "suite --player fair-d1 --one-in 2 --draw {setting} --positions {size} " + SEEDS + "2",
        4,
        5,
        "o.unfinished",
        ("figures.journal", b"88"),
        ["o"],
    ),
    "review": Kind(
        "review --policy fair-d1s{setting} --worst 1 --move-cap 12 " + SEEDS + "{size}",
        1,
        2,
        "o.unfinished",
        ("figures.journal", b"88"),
        ["o"],
    ),
    "corpus": Kind(
        "corpus make --player fair-d2s{setting} " + SEEDS + "{size}",
        50,
        52,
        "o.unfinished",
        ("games.journal", b"0x01000000"),
        ["o"],
    ),
    "export": Kind(
        "export --policy fair-d2s{setting} --set roughness=-900 " + SEEDS + "{size}",
        50,
        52,
        "o.unfinished",
        ("games.journal", b"0x01000000"),
        ["o"],
    ),
    "labels": Kind(
        "label --move-cap 20 --set optimism={setting}e-1 " + SEEDS + "{size}",
        12,
        13,
        "o.unfinished",
        ("games.journal", b"\2\0\0\1"),  # the third seed
        ["o"],
    ),
}
# The recorded fields that give an amount of work, or decide none of it.
MAY_CHANGE = {
    *PERMITS,
    *("--moves", "--games", "--wall-seconds", "--iterations", "--positions", "--worst", "--ledger"),
    *("--trials", "--precision", "--seconds", "--columns", "--experiment-id", "--quick-every"),
    *("--chunk-moves", "--checkpoint-every", "--no-checkpoint", "--no-final-checkpoint"),
    *(name for name in FIELDS["train value"] if name.startswith(("--validate-", "--plateau-"))),
}
each_kind = pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)


@pytest.fixture(autouse=True, scope="module")
def find_inputs(inputs):
    line_for.inputs = inputs


def line_for(kind, folder, size=None, setting=7):
    values = {"size": size or kind.size, "setting": setting}
    furnish(folder, kind.line, line_for.inputs, {"in.toml": kind.file.format(**values)})
    return kind.line.format(**values) + " --threads 1 --out o"


def stop(kind, folder, number):
    process = subprocess.Popen(
        words_of(line_for(kind, folder)), cwd=folder, env={"HOME": str(folder)}
    )
    file = folder / kind.folder / kind.work[0]
    while not (file.exists() and kind.work[1] in file.read_bytes()):
        assert process.poll() is None
        time.sleep(0.002)
    process.send_signal(number)
    assert process.wait() in (75, 128 + number, -signal.SIGKILL)


def finish(kind, folder, size=None):
    done = run(line_for(kind, folder, size), folder)
    assert done.returncode == 0, done.stderr
    if kind is KINDS["screen"]:
        games = json.loads((folder / "o/games.json").read_text())["individuals"][0]["games"]
        return [game["score"] for game in games]
    return [contents_of(folder / name, folder) for name in kind.results] or done.stdout


def check_each_setting_is_held(kind, folder, observed):
    """Tries to resume with another value of each field in the job's table."""
    line = line_for(kind, folder)
    (command,) = (name for name in FIELDS if line.startswith(name + " "))
    for name, field in FIELDS[command].items():
        if field["at_resume"] in (None, "unrecorded") or (
            field["at_resume"] == "free" and name in MAY_CHANGE
        ):
            continue
        sample = sample_of(command, name)
        tried = changed(line, {name: sample.value}, sample.instead_of.split())
        if split(tried) == split(line):
            continue
        copy = shutil.copytree(folder, folder.with_name(name))
        furnish(copy, tried, line_for.inputs)
        done = run(tried, copy)
        if done.returncode == 0:  # then no finished work may have used it
            assert field["at_resume"] == "free", name
            unbroken = observed(tried)[0].files
            assert [contents_of(copy / r, copy) for r in kind.results] == [
                unbroken[r] for r in kind.results
            ]
        elif "has changed" not in done.stderr:  # then no run takes that line
            assert observed(tried)[0].status == 2, done.stderr


def check_no_strangers_file_is_replaced(kind, stopped, folder):
    (record,) = (stopped / kind.folder).glob(".drop7-*.json")
    names = json.loads(record.read_text())["files"]
    assert names
    for name in names:
        mine = folder / name / kind.folder / name
        mine.parent.mkdir(parents=True)
        mine.write_text("mine")
        assert run(line_for(kind, folder / name), folder / name).returncode == 2, name
        assert mine.read_text() == "mine"


@each_kind
def test_a_stopped_run_holds_its_settings_and_ends_as_an_unbroken_one(kind, observed, tmp_path):
    def end_after(number):
        folder = tmp_path / str(number)
        if number is None:
            return finish(kind, folder)
        stop(kind, folder, number)
        other = run(line_for(kind, folder, setting=5), folder)
        assert (other.returncode, "has changed" in other.stderr) == (2, True), other.stderr
        if number == signal.SIGKILL:
            check_no_strangers_file_is_replaced(kind, folder, tmp_path / "strangers")
        else:
            check_each_setting_is_held(kind, folder, observed)
            larger = shutil.copytree(folder, tmp_path / "larger")
            more = run(line_for(kind, larger, kind.more or 2 * kind.size), larger)
            assert more.returncode == (0 if kind.more else 2), more.stderr
        (folder / kind.folder / ".drop7-1-0.partial").touch()
        result = finish(kind, folder)
        assert not [
            f for f in folder.rglob("*") if f.suffix in (".partial", ".lock", ".unfinished")
        ]
        return result

    terminated, killed, whole = in_parallel(end_after, [signal.SIGTERM, signal.SIGKILL, None])
    assert terminated == killed == whole


def test_nor_is_one_that_came_during_a_pause(tmp_path):
    kind = KINDS["screen"]
    stop(kind, tmp_path, signal.SIGTERM)
    (tmp_path / "o/report.html").write_text("mine")
    assert "report.html is there already" in run(line_for(kind, tmp_path), tmp_path).stderr


@each_kind
def test_a_refused_run_leaves_nothing(kind, tmp_path):
    assert run(line_for(kind, tmp_path, setting=-1), tmp_path).returncode == 2
    assert not (tmp_path / kind.folder).exists()


def test_a_sweep_s_screen_can_be_mended_until_it_begins(tmp_path):
    kind = KINDS["sweep"]
    stop(kind, tmp_path, signal.SIGTERM)
    for games, status in (4, 0), (6, 2):
        mended = kind._replace(file=SWEEP.replace("games = 2", f"games = {games}"))
        assert run(line_for(mended, tmp_path), tmp_path).returncode == status


def test_a_finished_tuning_goes_on_with_further_fresh_seeds(tmp_path):
    tune = "tune --policy fair-d1 --parameter solid_cells --games 8 --out o --iterations "
    assert [run(tune + count, tmp_path).returncode for count in "242"] == [0, 0, 2]
    seeds = json.loads((tmp_path / "o/tuning.json").read_text())["seeds"]
    assert [block.split(":")[1] for block in seeds.split()] == ["16", "16"]
    assert seeds in (tmp_path / "o/weights.txt").read_text()


def test_time_that_is_spent_stays_spent(tmp_path):
    rollout = f"rollout --board {BOARD} --next 3 --rise 5 --columns 3 --horizon 2 --seconds 0.3"
    train = TRAIN + " --wall-seconds 0.2 --continue --format json"
    first, again = (run(rollout + " --out r", tmp_path).stdout for _ in range(2))
    assert "the time is up" in first
    assert again == first
    first, again = (json.loads(run(train + " --out t", tmp_path).stdout) for _ in range(2))
    assert again["moves"] == first["moves"]
    more = json.loads(run(train.replace("continue", "resume") + " --out t", tmp_path).stdout)
    assert more["moves"] > first["moves"]


def test_a_stored_unfinished_suite_goes_on(tmp_path):
    shutil.copytree(FORMATS / "unfinished-suite-v1", tmp_path / "stored/o.unfinished")
    kept = (tmp_path / "stored/o.unfinished/figures.journal").read_text().splitlines()
    assert len(kept) > 1
    assert finish(KINDS["suite"], tmp_path / "stored", 8) == finish(
        KINDS["suite"], tmp_path / "new", 8
    )


def test_a_weights_file_may_be_saved_again_but_not_changed(tmp_path):
    kind = KINDS["screen"]._replace(file=SCREEN + 'weights = "w.txt"')
    (tmp_path / "w.txt").write_bytes(b"open_columns 200\r\n")
    stop(kind, tmp_path, signal.SIGTERM)
    for weight, status in (201, 2), (200, 0):
        (tmp_path / "w.txt").write_text(f"open_columns {weight}\n")
        assert run(line_for(kind, tmp_path), tmp_path).returncode == status
