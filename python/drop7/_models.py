"""Users' leaves and policies, under names that every command knows."""

import atexit
import os
import re
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _inputs
from ._checked import Checked, WrongAnswer
from ._inputs import Positions

_ROUNDING = 1e-3
_registered: set[str] = set()


def register_leaf(
    name: str,
    evaluate: Callable[..., Any],
    *,
    points_to_come: bool = False,
    errors: bool = False,
    reads_next_disc: bool = False,
    files: _inputs.Path | Iterable[_inputs.Path] = (),
    seeds_read: _inputs.Seeds | Iterable[_inputs.Seeds] = (),
    batch: int = 4096,
    tolerance: float = _ROUNDING,
) -> None:
    """Gives the policies NAME-dDsS, which search with `evaluate(boards, moves_until_rise)`.

    It gets N boards and N counters, from several threads at once, and returns N values in points.
    A name that Python has registered before is replaced.

    Args:
        points_to_come: The values estimate the rest of the game's score. That adds NAME-direct,
            NAME-selective and NAME-tree, and makes it fit to judge.
        errors: It returns the values and their errors: how far, in points and above 0, each is
            expected to be from its value one ply deep. NAME-tree looks hardest where that is far.
        reads_next_disc: It takes the next discs as a third argument.
        files: The model's files, whose hashes go in a screen's record.
        seeds_read: What it was trained, tuned or selected on, which is then never called fresh.
        batch: The most boards in a call. Calls are gathered from many games to come near it.
        tolerance: How far a value may vary with its batch, as a share of the largest value. At 0 it
            is held to the last bit, and the record says that its games can be repeated.
    """
    if points_to_come and reads_next_disc:
        raise _core.Error("a leaf that estimates the points to come may not read the next disc")
    if errors and not points_to_come:
        raise _core.Error("errors are for NAME-tree, which needs points_to_come=True")
    if not callable(evaluate):
        raise TypeError(f"a leaf is a function, not {type(evaluate).__name__}")

    def values_of(positions: Positions) -> NDArray[np.float64]:
        boards, discs, counters = positions
        arguments = (boards, counters, discs) if reads_next_disc else (boards, counters)
        answer = evaluate(*arguments)
        if not errors:
            return _one_each(answer, len(boards))
        if len(answer) != 2 or not np.ndim(answer[0]):
            raise WrongAnswer("did not return a pair, of values and errors,")
        values, doubts = (_one_each(part, len(boards)) for part in answer)
        if (wrong := np.flatnonzero(doubts <= 0)).size:
            raise WrongAnswer(
                f"returned the error {doubts[wrong[0]]:g}, not above 0,", int(wrong[0])
            )
        return np.stack([values, doubts], axis=1)

    checked = Checked(f"the leaf {name}", values_of, batch, shows_disc=reads_next_disc)
    info = _prepare(name, files, seeds_read, tolerance)
    _core.register_leaf(info, checked, batch, points_to_come, reads_next_disc, errors)
    _registered.add(name.lower())


def register_policy(
    name: str,
    policy: Any,
    *,
    files: _inputs.Path | Iterable[_inputs.Path] = (),
    seeds_read: _inputs.Seeds | Iterable[_inputs.Seeds] = (),
    batch: int = 512,
) -> None:
    """Gives the policy NAME: a function, or an object with one called `decide`.

    It gets N boards, next discs and rise counters. It returns N columns, or N × 7 scores, of which
    the best open column is played. A full column forfeits the game. The rest is as for a leaf.
    """
    decide = getattr(policy, "decide", policy)
    if not callable(decide):
        raise TypeError(f"a policy is a function or has `decide`, unlike {type(policy).__name__}")

    def answers_of(positions: Positions) -> NDArray[np.float64]:
        count = len(positions.boards)
        is_open = positions.boards[:, 0] == 0
        answer = decide(*positions)
        given = np.asarray(getattr(answer, "column", answer), dtype=np.float64)
        answers = np.full((count, 8), np.nan)  # a column, or seven scores
        if given.shape == (count, 7):
            _require_finite(np.where(is_open, given, 0).sum(axis=1))
            answers[:, 1:] = given
        elif given.shape == (count,):
            if (wrong := np.flatnonzero(~np.isin(given, range(7)))).size:
                raise WrongAnswer(f"returned the column {given[wrong[0]]:g}", int(wrong[0]))
            answers[:, 0] = given
        else:
            raise WrongAnswer(f"returned the shape {given.shape}, not ({count},) or ({count}, 7),")
        return answers

    checked = Checked(f"the policy {name}", answers_of, batch, shows_disc=True)
    _core.register_policy(_prepare(name, files, seeds_read, _ROUNDING), checked, batch)
    _registered.add(name.lower())


def _one_each(answer: Any, count: int) -> NDArray[np.float64]:
    numbers = np.asarray(answer, dtype=np.float64)
    if numbers.shape != (count,):
        raise WrongAnswer(f"returned the shape {numbers.shape}, not ({count},),")
    _require_finite(numbers)
    return numbers


def _require_finite(values: NDArray[np.float64]) -> None:
    if not np.isfinite(values).all():
        row = int(np.isfinite(values).argmin())
        raise WrongAnswer(f"returned {'NaN' if np.isnan(values[row]) else values[row]}", row)


def _prepare(
    name: str,
    files: _inputs.Path | Iterable[_inputs.Path],
    seeds_read: _inputs.Seeds | Iterable[_inputs.Seeds],
    tolerance: float,
) -> _core.Info:
    """What a record says of the model. An earlier one gives up the name only if all is well."""
    if not re.fullmatch(r"[\w.-]+", name, re.ASCII):
        raise _core.Error(f"a name is letters, digits, '.', '-' and '_', not {name!r}")
    if not 0 <= tolerance <= 0.1:
        raise _core.Error(f"tolerance must be from 0 to 0.1, not {tolerance}")
    paths = [files] if isinstance(files, str | os.PathLike) else files
    blocks = [seeds_read] if isinstance(seeds_read, str | range) else seeds_read
    info = _core.describe(
        name, list(map(os.fsencode, paths)), list(map(_inputs.seed_block, blocks)), tolerance
    )
    if name.lower() in _registered:
        _core.unregister(name)
        _registered.remove(name.lower())
    return info


@atexit.register
def _leave() -> None:
    """The library's names outlive the interpreter, and its functions must not."""
    _core.end_calls()
    while _registered:
        _core.unregister(_registered.pop())
