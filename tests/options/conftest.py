import functools
import shutil
from pathlib import Path

import pytest
from observe import observe, run
from uses import ARMS, FILES, PREPARATIONS

FORMATS = Path(__file__).parents[1] / "formats"


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    """A folder of small inputs of every kind."""
    inputs = tmp_path_factory.mktemp("inputs")
    for name, sample in ("net.d7n", "value-v1.d7n"), ("survival.d7n", "survival-v1.d7n"):
        shutil.copy(FORMATS / sample, inputs / name)
    for name, text in FILES.items():
        (inputs / name).write_text(text)
    for name, start in ("e", "0x01000000"), ("again", "0x01100000"):
        (inputs / f"{name}.toml").write_text(f'seeds = "{start}:16"\nluck = true\n{ARMS}')
    for line in PREPARATIONS:
        done = run(line, inputs)
        assert done.returncode == 0, line + "\n" + done.stderr
    return inputs


@pytest.fixture(scope="session")
def observed(inputs):
    """observe(), on those."""

    @functools.cache
    def cached(line, blind="", files=()):
        return observe(line, inputs, blind, files)

    cached.afresh = lambda line, blind="", files=(): observe(line, inputs, blind, files)
    return cached
