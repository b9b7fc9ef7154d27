"""Every option that a command declares takes effect, or is refused before any work."""

import re

import pytest
from observe import FIELDS, changed, in_parallel, run, split
from uses import PERMITS, SAME_IN_EVERY_USE, SAMPLES, UNSEEN, USES, Use, sample_of

DECLARED = FIELDS | {
    "query_move": re.findall(r"(?m)^  (--(?!version)[a-z-]+)", run("query_move --help", "/").stdout)
}


def uses_of(command):
    return [Use(use) if isinstance(use, str) else use for use in USES[command]]


def verdict(observed, line, blind, option, sample):
    """'works', 'refused' or what is wrong."""
    before = observed(line, blind)[0]
    tried = changed(line, {option: sample.value}, sample.instead_of.split())
    if before.status == 2:
        return "works" if observed(tried, blind)[0].status == 0 else "refused"
    if split(tried) == split(line):  # so see what the line does without it
        tried = changed(line, {}, [option])
    elif observed(tried, blind)[0].status == 2:
        after, complaint = observed(tried, blind)
        work = [name for name in after.files if not name.endswith(".lock")]
        return f"{tried}: refused after writing {work}: {complaint}" if work else "refused"
    after, complaint = observed(tried, blind)
    if after.status not in (0, 1, 2, 75):
        return f"{tried}: {complaint}"
    if option in PERMITS:
        return "works" if after == before else f"{tried}: the result has changed"
    return "works" if after != before else f"{tried}: it has no effect"


def faults_of(observed, command, option):
    """Tries it in each use as that stands, then in the company that it needs, until it works."""
    sample = sample_of(command, option)
    if sample is None:
        return [f"give {option} a sample in uses.py"]
    alone = sample._replace(instead_of="")
    verdicts = []
    uses = [use[:2] for use in uses_of(command) if not use.only or option in use.only.split()]
    for use in uses if sample.alone else []:
        if option not in SAME_IN_EVERY_USE or "works" not in verdicts:
            verdicts.append(verdict(observed, *use, option, alone))
    company = {k: v for k, v in split(sample.given)[1].items() if k in DECLARED[command]}
    for line, blind in uses:
        if "works" not in verdicts:
            verdicts.append(verdict(observed, changed(line, company), blind, option, sample))
    if "works" not in verdicts:
        verdicts.append(f"{option} works in no use")
    return [each for each in verdicts if each not in ("works", "refused")]


def test_every_command_has_a_use():
    assert DECLARED.keys() == USES.keys()
    assert {option for options in DECLARED.values() for option in options} >= SAMPLES.keys()


@pytest.mark.parametrize("command", DECLARED)
def test_each_option_takes_effect_or_is_refused(command, observed):
    def try_twice(use):
        first, complaint = observed(*use[:2])
        assert first.status == 0, use.line + "\n" + complaint
        # Otherwise every option would seem to have an effect.
        assert observed.afresh(*use[:2])[0] == first, use.line + " does not repeat"

    in_parallel(try_twice, uses_of(command))
    options = [option for option in DECLARED[command] if (command, option) not in UNSEEN]
    faults = sum(in_parallel(lambda option: faults_of(observed, command, option), options), [])
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("command", [c for c in DECLARED if "--overwrite" in DECLARED[c]])
def test_a_file_is_replaced_only_with_overwrite(command, observed):
    line = uses_of(command)[-1].line
    option = "--record" if "--record" in DECLARED[command] else "--out"
    name = split(line)[1].get(option, "o.html")
    line, there = changed(line, {option: name}), ((name, "mine"),)
    assert observed(line, "", there)[0].status == 2
    assert name in observed(line + " --overwrite", "", there)[0].files
