"""Stored runs as lists of flat dicts, which `pandas.DataFrame` takes as they are."""

import json
import os
from pathlib import Path
from typing import Any

from . import _core, _inputs

Records = list[dict[str, Any]]


def read_games(run: _inputs.Path) -> Records:
    """A record for each game of each arm, from a screen's folder or its games.json."""
    records: Records = json.loads(_core.games_json(os.fsencode(run)))
    return records


def read_contrasts(run: _inputs.Path) -> Records:
    """A record for each contrast in a screen's folder: its bounds, its gate and its verdict."""
    folder = Path(run).parent if Path(run).is_file() else run
    result = json.loads(_core.result_json(os.fsencode(folder)))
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
