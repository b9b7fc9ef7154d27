"""Training and screening as calls.

Each keyword is an option of the command, with _ for -. `lambda_` and `continue_` stand for the two
that Python reserves, and `set` may be a dict. The build writes their types into _jobs.pyi.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import _core, _inputs
from ._records import Screen, Training, contrasts_in


def _call(job: Callable[[dict[str, Any]], str], settings: dict[str, Any]) -> Any:
    if isinstance(parameters := settings.get("set"), dict):
        settings["set"] = [f"{name}={number}" for name, number in parameters.items()] or None
    return json.loads(job({key.removesuffix("_"): value for key, value in settings.items()}))


def _training(result: dict[str, Any]) -> Training:
    models = {name: Path(result[name]["file"]) for name in ("final", "best") if name in result}
    counts = {key: result[key] for key in ("finished", "reason", "moves", "games", "seconds")}
    return Training(
        **counts,
        final=models["final"],
        best=models.get("best"),
        report=Path(result["report"]),
        summary=result,
    )


def train_tables(**settings: Any) -> Training:
    """Does what `drop7 train tables` does. Raises `Error` if a setting or a file is refused."""
    return _training(_call(_core.train_tables, settings))


def train_value(**settings: Any) -> Training:
    """Does what `drop7 train value` does. Raises `Error` if a setting or a file is refused."""
    return _training(_call(_core.train_value, settings))


def screen(experiment: _inputs.Path, **settings: Any) -> Screen:
    """Does what `drop7 screen` does. Raises `Error` for bad input, or an arm that fails a check."""
    outcome = _call(_core.screen, {"experiment": experiment, **settings})
    contrasts = contrasts_in(outcome["result"]) if outcome["finished"] else []
    return Screen(**outcome, contrasts=contrasts)
