"""A trainer's settings survive a resume, and come from a file as they do from the line."""

import json

import pytest
from observe import FIELDS, furnish, run, split

LOOP = "--wall-seconds 99 --chunk-moves 256 --experiment-id a --ledger l.sqlite"
GAMES = (
    "--seeds-start 0x02000000 --allow-protected-seeds --validate-start 0x03000000"
    " --validate-games 2 --validate-depth 1 --validate-every 256 --quick-every 256"
    " --plateau-window 9 --plateau-min-points 20"
)
SMALL = "--width 64 --hidden-pairs 16 --batch 128 --pool 128 --move-cap 3"
# Between them, a trainer's lines give every field that it records a value other than its default.
LINES = {
    "train tables": [
        f"{LOOP} {GAMES} --seeds-count 99 --move-cap 9 --moves 300 --games 200"
        " --layout win23,phase=none --alpha 0.5 --epsilon 0.1 --train-seed 0x5 --optimistic 5"
        " --checkpoint-every 200"
        " --delta-clamp 9 --reveal-samples 3 --validate-luck --no-final-checkpoint",
        "--init-from in/small --seeds-start 0x02000000 --seeds-count 9 --games 2 --no-checkpoint",
        "--layout win22 --games 2 --lambda 0.5 --decay-share 0.1 --search-depth 2 --visited 1",
        "--layout win22 --games 2 --teacher ntuple --teacher-weights in/small/final.d7t"
        " --teacher-set untouched=0",
        "--layout win22 --labels in/a.d7l --epochs 2",
    ],
    "train value": [
        f"{LOOP} {GAMES} {SMALL} --seeds-count 999 --moves 256 --games 999 --checkpoint-every 200"
        " --inputs numbers --learning-rate 0.01 --decay-share 0.5 --search-share 0.01"
        " --lambda 0.9 --validate-luck --no-final-checkpoint",
        f"{SMALL} --moves 256 --policy value-d1s2 --weights in/net.d7n --blend 0.5",
        f"{SMALL} --moves 256 --policy value-selective --effort quick --set max_work=9"
        " --targets search --visited 1",
        "--labels in/a.d7l --epochs 2 --batch 512 --init-from in/value --no-checkpoint",
    ],
    "train survival": [
        f"{LOOP} --corpus in/a.d7c --corpus in/b.d7c --share 1 --share 2 --epochs 1 --batch 256"
        " --learning-rate 0.01 --weight-decay 0.1 --init-from in/survival.d7n"
        " --checkpoint-every 200 --no-final-checkpoint",
        "--corpus in/a.d7c --epochs 1 --no-checkpoint",
    ],
}
each_line = pytest.mark.parametrize(
    ("trainer", "options"), [(trainer, line) for trainer in LINES for line in LINES[trainer]]
)


def starts_of(folder):
    events = map(json.loads, (folder / "progress.jsonl").read_text().splitlines())
    return [event["settings"] for event in events if event["event"] == "start"]


def as_toml(options):
    values = {}
    for name, *value in (option.split() for option in options.split("--")[1:]):
        values.setdefault(name.replace("-", "_"), []).extend(value or [True])
    return "".join(f"{k} = {json.dumps(v if v[1:] else v[0])}\n" for k, v in values.items())


def start(line, folder, name):
    """Starts a run that stops before its first step, and returns the settings that it logs."""
    (folder / name).mkdir()
    (folder / name / "STOP").touch()
    done = run(f"{line} --threads 1 --out {name}", folder)
    assert done.returncode == 0, done.stderr
    return starts_of(folder / name)[0]


@pytest.mark.parametrize("trainer", LINES)
def test_the_lines_cover_the_table(trainer):
    recorded = {n for n, f in FIELDS[trainer].items() if f["at_resume"] not in (None, "unrecorded")}
    assert set(split(" ".join(LINES[trainer]))[1]) == recorded


@each_line
def test_a_file_another_run_and_a_resume_each_keep_every_setting(
    trainer, options, inputs, tmp_path
):
    furnish(tmp_path, options, inputs, {"s.toml": as_toml(options)})
    typed = start(f"{trainer} {options}", tmp_path, "typed")
    assert {f"--{key}" for key in typed} >= set(split(options)[1])
    assert start(f"{trainer} --settings s.toml", tmp_path, "file") == typed
    other = typed | {"experiment-id": "b"}
    assert start(f"{trainer} --settings typed --experiment-id b", tmp_path, "like") == other
    done = run(f"{trainer} --resume --experiment-id b --threads 1 --out typed", tmp_path)
    assert done.returncode == 0, done.stderr
    assert starts_of(tmp_path / "typed") == [typed, other]


@pytest.mark.parametrize("value", ["[]", "false", "[1, 2]", "{ a = 1 }"])
def test_a_value_of_the_wrong_kind_is_refused_with_its_line(value, tmp_path):
    (tmp_path / "s.toml").write_text(f"\nmoves = {value}")
    done = run("train value --settings s.toml --out o", tmp_path)
    assert (done.returncode, "line 2: --moves" in done.stderr) == (2, True), done.stderr


def test_a_file_may_give_the_folder_the_format_and_the_way_to_go_on(tmp_path):
    (tmp_path / "o").mkdir()
    (tmp_path / "o/STOP").touch()
    (tmp_path / "s.toml").write_text("out = 'o'\nFormat = 'json'\ncontinue = true\nmoves = 256")
    done = run(f"train value {SMALL} --settings s.toml", tmp_path)
    assert (done.returncode, json.loads(done.stdout)["finished"]) == (75, False)


def test_a_logged_outside_program_runs_only_if_it_is_named(tmp_path):
    start(f"train value {SMALL} --moves 256 --policy lowest", tmp_path, "o")
    log = tmp_path / "o/progress.jsonl"
    log.write_text(log.read_text().replace('"policy": "lowest"', '"policy": "d7p:touch ran"'))
    for line in "--resume --out o", "--settings o --out other":
        assert "--policy" in run(f"train value {line}", tmp_path).stderr
    assert not (tmp_path / "ran").exists()
