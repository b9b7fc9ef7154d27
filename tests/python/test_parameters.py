"""What `drop7 help policies` lists can be set."""

import itertools
import re
from pathlib import Path

import drop7

ROOT = Path(__file__).parents[2]
BUILT_IN = ("fair", "ntuple", "value", "survival", "best", "d7p:COMMAND", "greedy", "random")


def listed(help_text):
    """Each policy and parameter in the help, with the least value that it is said to take."""
    lines = help_text.split("\nTheir parameters")[1].splitlines()[1:]
    blocks = [" ".join(map(str.strip, block)) for _, block in itertools.groupby(lines, indent_of)]
    for policies, parameters in zip(blocks[::2], blocks[1::2], strict=True):
        for names, least in re.findall(r"((?:\w+, )*\w+): (\S+) to ", parameters):
            yield from itertools.product(policies.split(", "), names.split(", "), [float(least)])


def indent_of(line):
    return len(line) - len(line.lstrip())


def test_every_listed_parameter_can_be_set_or_says_what_it_needs(run, formats):
    models = {"ntuple": formats / "tables-v1.d7t", "survival": formats / "survival-v1.d7n"}
    remedies = {
        "blend=0.5": {"blend": 0.5},
        "predict no errors": {"weights": ROOT / "models/value.d7n"},
    }
    tried, needed = set(), set()
    for policy, parameter, least in listed(run("help policies").out):
        if policy.split("-")[0] not in BUILT_IN:  # another test has registered it
            continue
        name = policy.replace("dDsS", "d1").replace(
            "COMMAND", f"sh {ROOT}/examples/lowest_column.sh"
        )
        value = 5 if parameter == "timeout_seconds" else least
        settings = {"weights": models.get(name.split("-")[0]), parameter: value}
        try:
            made = drop7.Policy(name, **settings)
        except drop7.Error as refusal:
            (need,) = (need for need in remedies if need in str(refusal))
            needed.add(need)
            made = drop7.Policy(name, **settings | remedies[need])
        assert f"{parameter}=" in made.name
        tried.add(policy)
    assert needed == set(remedies)
    assert tried >= {"best", "fair-dDsS", "ntuple-tree", "survival-dDsS", "d7p:COMMAND"}
