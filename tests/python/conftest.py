import csv
from pathlib import Path

import numpy as np
import pytest

import drop7

TESTS = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("DROP7_LEDGER", raising=False)
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def formats():
    return TESTS / "formats"


@pytest.fixture
def golden():
    return lambda name: list(csv.DictReader((TESTS / "golden" / name).read_text().splitlines()))


@pytest.fixture
def golden_positions(golden):
    """The rows, and their boards, discs and counters."""
    rows = golden("positions.csv")
    boards = np.array([list(map(int, row["board"])) for row in rows], np.uint8).reshape(-1, 7, 7)
    return rows, boards, *(np.array([int(row[key]) for row in rows]) for key in ("next", "rise"))


@pytest.fixture
def run(capsys):
    """Runs a command, requires its exit status, and returns what it wrote."""

    def run_command(line, status=0):
        actual = drop7.main(line.split())
        written = capsys.readouterr()
        assert actual == status, written.err
        return written

    return run_command
