"""Every key of an experiment file and of a sweep takes effect, or is refused before any work."""

import re

import pytest
from observe import in_parallel
from uses import SWEEP

# A line with only a comment marks where each table's keys go.
EXPERIMENT = """# top
seeds = "0x01000000:8"
move_cap = 30
[[arm]]
# arm
name = "a"
policy = "fair-d1"
[[arm]]
policy = "centre"
[[arm]]
policy = "lowest"
[[contrast]]
# contrast
candidate = "a"
reference = "centre"
[[target]]
# target
arm = "a"
mean = 1
"""
FILES = {
    "screen": EXPERIMENT,
    "sweep": "# top\n" + SWEEP.replace("[screen]\n", "[screen]\n# screen\n"),
}
NO_TARGET = (r"(?s)\[\[target.*", "")
LUCK = ("# top", "luck = true\n# top")
SEQUENTIAL = ("# top", "sequential = true\n# top")

# A value, and then any changes to the file without which the key is refused.
SAMPLES = {
    ("screen", "top"): {
        "name": ["'Mine'"],
        "question": ["'Why?'"],
        "move_cap": ["9"],
        "decide_by": ["'adjusted'"],
        "bootstrap_seed": ["7"],
        "resamples": ["100"],
        "sequential": ["true", NO_TARGET],
        "effect": ["0.9", NO_TARGET, SEQUENTIAL, (":8", ":80")],
        "judge_depth": ["2"],
        "seeds": ["'0x01100000:8'"],
        "games": ["3", ("seeds = .*", "games = 2")],
        "luck": ["true"],
        "judge": ["'fair'"],
        "judge_weights": ["'in/net.d7n'"],
        "beta": ["3", LUCK],
    },
    ("screen", "arm"): {
        "policy": ["'greedy'"],
        "weights": ["'in/fair.txt'"],
        "blend": ["0", ("fair-d1", "value-d1")],
        "effort": ["'quick'", ("fair-d1", "value-selective"), ("= 30", "= 9")],
        "parameters": ["{ solid_cells = 9000 }"],
        "name": ["'A'"],
        "beta": ["3", LUCK],
        "seeds_read": ["['0x01000000:1']"],
        "games": ["4"],
        "choose_on": ["4", ('"fair-d1"', '["fair-d1", "greedy"]')],
    },
    ("screen", "contrast"): {
        "name": ["'mine'"],
        "candidate": ["'lowest'"],
        "reference": ["'lowest'"],
        "metric": ["'moves'"],
        "role": ["'descriptive'"],
    },
    ("screen", "target"): {
        "arm": ["'lowest'"],
        "mean": ["1e9"],
        "bootstrap_lower": ["1e9"],
        "t_lower": ["1e9"],
    },
    ("sweep", "top"): {
        "train": ["'value'", ("layout = .*", "batch = 128"), ("alpha.*", ""), ("ntuple", "value")],
        "replicates": ["3"],
    },
    ("sweep", "screen"): {
        "games": ["3"],
        "policy": ["'ntuple-d1s2'"],
        "reference": ["'lowest'"],
        "luck": ["true"],
        "move_cap": ["1"],
    },
}
# Tables of their own, and the version. A model, and a sweep's settings and grid, take a trainer's
# options.
OTHERS = {"model", "arm", "contrast", "target", "settings", "grid", "screen", "version"}


def with_key(text, table, key, value):
    before, rest = text.split(f"# {table}\n")
    own, *later = re.split(r"(?m)^(?=\[)", rest)
    own = re.sub(rf"(?m)^{key} = .*\n", "", own)
    return f"{before}{key} = {value}\n{own}{''.join(later)}"


@pytest.fixture
def outcome(observed):
    def of_file(command, text):
        line = f"{command} f.toml --out o --threads 1"
        # A sweep's screen has seeds at random, so what shows is the screen that it wrote.
        seen, complaint = observed(
            line, r"(?s).*" if command == "sweep" else "", (("f.toml", text),)
        )
        return seen, complaint

    return of_file


@pytest.mark.parametrize(("command", "table"), SAMPLES)
def test_each_key_takes_effect_or_is_refused(command, table, outcome):
    usual, samples = FILES[command], SAMPLES[command, table]
    complaint = outcome(command, with_key(usual, table, "zzzzzz", 1))[1]
    declared = set(complaint.split("the keys here are ")[1].strip().split(", "))
    assert declared - OTHERS == samples.keys() - OTHERS

    assert outcome(command, usual)[0] == outcome(command, usual + "\n")[0]

    def try_key(key):
        value, *changes = samples[key]
        text = usual
        if changes:
            refused = outcome(command, with_key(text, table, key, value))[0]
            assert refused.status == 2 and not refused.files, key
        for old, new in changes:
            text = re.sub(old, new, text)
        after, complaint = outcome(command, with_key(text, table, key, value))
        assert after.status == 0, complaint
        assert after != outcome(command, text)[0], key

    in_parallel(try_key, samples)


def test_a_bootstrap_needs_something_to_bound(outcome):
    text = "resamples = 100\n" + EXPERIMENT.split("[[contrast]]")[0]
    assert "'resamples' needs a [[contrast]]" in outcome("screen", text)[1]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("alpha = [1]", "alpha = [1, 0]", "learn nothing"),
        ("alpha = [1]", "alpha = [1, 1]", "one value twice"),
        ("alpha = [1]", "optimistic = [5, 9]\ninit_from = ['in/tables']", "--optimistic"),
        ("alpha = [1]", "init_from = ['in/tables', 'in/missing']", "missing"),
        ("ntuple-direct", "ntuple-tree paths=7", "no parameter 'paths'"),
    ],
)
def test_a_sweep_refuses_any_of_its_runs_before_the_first(old, new, cause, outcome):
    seen, complaint = outcome("sweep", SWEEP.replace(old, new))
    assert (seen.status, seen.files) == (2, {})
    assert cause in complaint
