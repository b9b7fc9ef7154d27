"""Runs that earlier releases left unfinished go on to what those releases would have made."""

import json
import re
import shutil
from pathlib import Path

import pytest

MODELS = Path(__file__).parents[2] / "models"
OLDER = "97b6da7eea294e83f9fa7ddc2ba4a07d33b0789a1bcc3b4114c02148ee688803"
ROLLOUT = (
    "rollout --board 0000000000000070000147000191146078899838888888888 --next 3 --rise 5"
    " --columns 2,3 --horizon 3 --out run --format json"
)


def read(path):
    return json.loads(Path(path).read_text())


def games_in(path):
    arms = read(path)["individuals"]
    return [[game | {"wallSeconds": 0} for game in arm["games"]] for arm in arms]


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


@pytest.fixture
def stopped(formats):
    def copy(name):
        shutil.copytree(formats / name, "run")
        shutil.copy(formats / "value-v1.d7n", "run/small.d7n")
        shutil.copy(MODELS / "best.d7n", "run")

    return copy


@pytest.mark.parametrize("sample", ["stopped-names-v2", "stopped-judge-v2", "stopped-screen-v3"])
def test_a_screen_keeps_its_players_and_its_judge(sample, stopped, run):
    stopped(sample)
    plan = Path("run/preregistration.json").read_bytes()
    run("screen run/experiment.toml --out run")
    assert games_in("run/games.json") == games_in("run/expected.json")
    assert Path("run/preregistration.json").read_bytes() == plan
    run("verify run")


def test_an_early_screen_says_what_its_names_stood_for(stopped, run):
    stopped("stopped-names-v2")
    table = run("screen run/experiment.toml --out run").out
    assert table.count("value-tree (quick)") == 2
    assert re.search(r"value-selective \(quick\) \[\S+ model=97b6da7e\]", table)
    assert "value-selective (normal)" in run("review --run run --arm best-1 --games 1").out


def test_an_early_screen_takes_the_new_spelling_and_refuses_another_player(stopped, run):
    stopped("stopped-names-v2")
    edit("run/experiment.toml", "inner_samples=21", "inner_samples=14")
    run("screen run/experiment.toml --out run", status=2)
    edit("run/experiment.toml", "inner_samples=14", "inner_samples=21")
    shutil.copy(MODELS / "value.d7n", "run")
    spelling = 'name = "best-1"\npolicy = "value-selective weights=value.d7n"'
    edit("run/experiment.toml", 'policy = "best-1"', spelling)
    run("screen run/experiment.toml --out run")
    assert games_in("run/games.json") == games_in("run/expected.json")


def test_a_screen_refuses_a_setting_that_was_taken_away(stopped, run):
    stopped("stopped-screen-v3")
    edit("run/experiment.toml", " price=30", "")
    assert "has changed" in run("screen run/experiment.toml --out run", status=2).err


def test_a_rollout_keeps_its_player_and_its_judge(stopped, run):
    stopped("stopped-rollout-v1")
    result = json.loads(run(f"{ROLLOUT} --policy best-1 --effort quick --trials 7").out)
    assert result["columns"] == read("run/expected.json")["columns"]


def test_a_rollout_resumes_from_its_record_and_not_from_the_name(stopped, run):
    """It records a `best` which stood for the selective search over the older network."""
    stopped("stopped-rollout-v2")
    assert read("run/rollout.json")["setup"]["policy"]["model_sha256"] == OLDER
    result = json.loads(run(f"{ROLLOUT} --policy best --effort quick --trials 7").out)
    assert result["columns"] == read("run/expected.json")["columns"]


def test_a_rollout_with_a_keyed_journal_goes_on(stopped, run):
    stopped("stopped-rollout-v3")
    result = json.loads(run(f"{ROLLOUT} --policy best --effort quick --trials 7").out)
    assert result["columns"] == read("run/expected.json")["columns"]


@pytest.mark.parametrize(
    ("sample", "knob"), [("stopped-tuning-v1", "margin:1"), ("stopped-tuning-v2", "optimism:1")]
)
def test_tuning_keeps_its_player_its_judge_and_its_beta(sample, knob, stopped, run):
    stopped(sample)
    assert read("run/tuning.json")["iterations_done"] < 6
    line = "--luck --seeds 0x01610000:48 --games 8 --iterations 6 --move-cap 12 --out run"
    tuned = run(f"tune --policy best --effort quick --parameter {knob} {line}").out
    assert tuned == Path("run/expected.txt").read_text()


@pytest.mark.parametrize("sample", ["stopped-training-v1", "stopped-training-v2"])
def test_training_keeps_its_player_and_its_judge(sample, stopped, run):
    stopped(sample)
    Path("run/best.d7n").unlink()  # which is not this run's
    validation = json.loads(Path("run/progress.jsonl").read_text().splitlines()[0])["validation"]
    line = "train value --resume --moves 768 --out run --format json --wall-seconds"
    assert not json.loads(run(f"{line} 1e-9").out)["finished"]
    result = json.loads(run(f"{line} 0").out)  # from a checkpoint of today
    assert result["final"]["sha256"] == Path("run/expected.txt").read_text().strip()
    assert read("run/reference.json")["validation"] == validation


@pytest.mark.parametrize("sample", ["stopped-tables-v2", "stopped-tables-v3", "stopped-taught-v2"])
@pytest.mark.parametrize("has_log", [True, False])
def test_tables_go_on_with_the_settings_in_their_checkpoint(sample, has_log, stopped, run):
    stopped(sample)
    if not has_log:
        Path("run/progress.jsonl").unlink()
    line = "train tables --resume --games 4 --threads 1 --out run --format json"
    assert "--alpha has changed from 0.5 to 1" in run(line + " --alpha 1", 2).err
    result = json.loads(run(line).out)
    assert result["final"]["sha256"] == Path("run/expected.txt").read_text().strip()
