"""Every option that a command declares takes effect, or is refused before any work."""

import json
import re
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest
from observe import run
from uses import OWN_SAMPLES, PERMITS, SAMPLES, UNSEEN, USES, Use


def declared(command=""):
    """The options of each command at or below this one, as its help lists them."""
    text = run(f"{command} --help", "/").stdout
    lists = re.findall(r"(?m)^(?!Options|Positionals|Examples)[A-Z][a-z ]+:\n((?:  .*\n)+)", text)
    if not lists:
        return {command: re.findall(r"(?m)^  (--[a-z-]+)", text)}
    names = re.findall(r"(?m)^  (\S+)", "".join(lists))
    return {k: v for name in names for k, v in declared(f"{command} {name}".strip()).items()}


DECLARED = declared() | declared("query_move")
DECLARED["query_move"].remove("--version")


def split(line):
    """The leading words, and each option's value: None for a flag."""
    leading, *options = re.split(r"(?:^| )(?=--)", line)
    return leading, {words[0]: (words + [None])[1] for words in map(shlex.split, options)}


def changed(line, options, without=()):
    """A value may go on to further options."""
    leading, own = split(line)
    pairs = [pair for pair in (own | options).items() if pair[0] not in without]
    words = (word for pair in pairs for word in pair if word is not None)
    return " ".join([leading, *(word if " --" in word else shlex.quote(word) for word in words)])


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
    sample = PERMITS.get(option) or OWN_SAMPLES.get((command, option), SAMPLES.get(option))
    if sample is None:
        return [f"give {option} a sample in uses.py"]
    alone = sample._replace(instead_of="")
    verdicts = [verdict(observed, *use, option, alone) for use in uses_of(command) if sample.alone]
    company = {k: v for k, v in split(sample.given)[1].items() if k in DECLARED[command]}
    for line, blind in uses_of(command):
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
    for use in uses_of(command):
        first, complaint = observed(*use)
        assert first.status == 0, use.line + "\n" + complaint
        # Otherwise every option would seem to have an effect.
        assert observed.afresh(*use)[0] == first, use.line + " does not repeat"
    options = [option for option in DECLARED[command] if (command, option) not in UNSEEN]
    with ThreadPoolExecutor(2) as pool:
        faults = sum(pool.map(lambda option: faults_of(observed, command, option), options), [])
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("command", [c for c in DECLARED if "--overwrite" in DECLARED[c]])
def test_a_file_is_replaced_only_with_overwrite(command, observed):
    line = uses_of(command)[-1].line
    option = "--record" if "--record" in DECLARED[command] else "--out"
    name = split(line)[1].get(option, "o.html")
    line, there = changed(line, {option: name}), ((name, "mine"),)
    assert observed(line, "", there)[0].status == 2
    assert name in observed(line + " --overwrite", "", there)[0].files


def test_a_settings_file_gives_each_option_as_the_line_does(observed):
    line = uses_of("train tables")[0].line
    for option in set(DECLARED["train tables"]) - {"--settings", "--out", "--threads"}:
        value = (PERMITS.get(option) or SAMPLES[option]).value
        key = option[2:].replace("-", "_")
        bare = changed(line, {"--settings": "s.toml"}, [option])
        stated = observed(bare, "", (("s.toml", f"{key} = {json.dumps(value or True)}"),))[0]
        assert stated == observed(changed(line, {option: value}), "")[0], option
        for nothing in ["[]"] + (["false"] if value and value[0].isdigit() else []):
            assert observed(bare, "", (("s.toml", f"{key} = {nothing}"),))[0].status == 2, option
