"""What runs give back. A stored run is a list of flat dicts, which `pandas.DataFrame` takes."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _core, _inputs

Records = list[dict[str, Any]]


@dataclass(frozen=True)
class Training:
    """How a training run ended. `summary` is what its command prints with `--format json`."""

    finished: bool  # False if it stopped short of its goal, and can be resumed
    reason: str
    moves: int
    games: int
    seconds: float
    final: Path  # the last model
    best: Path | None  # the frozen validation point
    report: Path
    summary: dict[str, Any] = field(repr=False)


@dataclass(frozen=True)
class Screen:
    """How a screen ended. `result` is its result.json, and `text` is what its command prints."""

    finished: bool  # False for a shard or a dry run
    contrasts: Records  # as `read_contrasts` gives them
    text: str = field(repr=False)
    result: dict[str, Any] = field(repr=False)


def read_games(run: _inputs.Path) -> Records:
    """A record for each game of each arm, from a screen's folder or its games.json."""
    records: Records = json.loads(_core.games_json(os.fsencode(run)))
    return records


def read_contrasts(run: _inputs.Path) -> Records:
    """A record for each contrast in a screen's folder: its bounds, its gate and its verdict."""
    folder = Path(run).parent if Path(run).is_file() else run
    return contrasts_in(json.loads(_core.result_json(os.fsencode(folder))))


def contrasts_in(result: dict[str, Any]) -> Records:
    shared = {key: result[key] for key in ("seeds", "fresh", "decide_by")}
    return [
        {key: value for key, value in contrast.items() if not isinstance(value, dict | list)}
        | {side: " - ".join(contrast[side]) for side in ("candidate", "reference")}
        | shared
        for contrast in result["contrasts"]
    ]


def read_training_log(run: _inputs.Path) -> Records:
    """A training folder's chunks and validation points, in order, told apart by `event`."""
    file = Path(run, "progress.jsonl") if Path(run).is_dir() else run
    records: Records = json.loads(_core.log_json(os.fsencode(file)))
    return sorted(records, key=lambda record: record["moves"])
