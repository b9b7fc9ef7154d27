"""Policies and leaves by name, as the commands know them."""

import json
import os
from typing import Any, Literal, NamedTuple, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _inputs

Setting = float | _inputs.Path | None
_State = tuple[Any, ...]


_Values = NDArray[np.float64]
_Self = TypeVar("_Self")


class Decision(NamedTuple):
    """An int and seven values for one position; arrays of them for many."""

    column: Any  # -1 for a finished game
    values: NDArray[np.float64]  # in points; NaN where the policy has none


class _Named:
    """It never changes, so a copy is itself. A pickle loads the same model again by name."""

    _kind: type[_core.Policy | _core.Leaf]
    _loaded: _core.Policy | _core.Leaf

    def __init__(self, name: str, /, **settings: Setting) -> None:
        self._open(name, settings, os.fsencode(os.path.realpath("/proc/self/cwd")))

    def _open(self, name: str, settings: dict[str, Setting], folder: bytes = b"") -> None:
        self._text = name
        self._settings = {key: value for key, value in settings.items() if value is not None}
        self._folder = folder
        words = {key: os.fsencode(str(value)) for key, value in self._settings.items()}
        self._loaded = self._kind(os.fsencode(name), words, self._folder)

    @property
    def name(self) -> str:
        """In full, as a record has it."""
        return self._loaded.name()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"

    def __copy__(self: _Self) -> _Self:
        return self

    def __deepcopy__(self: _Self, memo: object) -> _Self:
        return self

    def __getstate__(self) -> _State:
        return self._text, dict(self._settings), self._loaded.sha256(), self._folder

    def __setstate__(self, state: _State) -> None:
        self._open(state[0], state[1], *state[3:])
        if self._loaded.sha256() != state[2]:
            raise _core.Error(f"the model of {self.name} has changed since it was pickled")


class Policy(_Named):
    """Like `Policy("fair-d3s7")` or `Policy("best", effort="quick", weights="a.d7n", price=3)`."""

    _kind = _core.Policy
    _loaded: _core.Policy

    def decide(
        self,
        board: ArrayLike,
        next_disc: ArrayLike,
        moves_until_rise: ArrayLike,
        *,
        threads: int | None = None,
    ) -> Decision:
        """Its choice in one position, or in an array of them, which the threads share out."""
        positions, shape = _inputs.positions(board, next_disc, moves_until_rise)
        columns, values = self._loaded.decide(positions, _inputs.thread_count(threads))
        column = columns.reshape(shape) if shape else int(columns[0])
        return Decision(column, values.reshape(*shape, 7))

    def play(
        self,
        seeds: _inputs.Seeds,
        *,
        move_cap: int = _inputs.MOVE_CAP,
        threads: int | None = None,
        ledger: _inputs.Path | None = None,
        allow_protected_seeds: bool = False,
    ) -> list[dict[str, Any]]:
        """A record for each game, in seed order. The seeds go in the ledger as read."""
        start, count = _inputs.seed_block(seeds)
        _inputs.require_playable(start, count, allow_protected_seeds)
        records: list[dict[str, Any]] = json.loads(
            self._loaded.play(
                start,
                count,
                _inputs.within("move_cap", move_cap, 1, _inputs.MOST_MOVES),
                _inputs.thread_count(threads),
                _inputs.ledger_path(ledger),
                allow_protected_seeds,
            )
        )
        return records


class Leaf(_Named):
    """An evaluator, like `Leaf("value")`, `Leaf("fair")` or `Leaf("ntuple", weights="a.d7t")`."""

    _kind = _core.Leaf
    _loaded: _core.Leaf

    @property
    def seeds_read(self) -> list[range]:
        """What its model was trained or selected on, to pass on to a leaf that is built on it."""
        return [range(*ends) for ends in self._loaded.seeds_read()]

    @overload
    def evaluate(
        self,
        boards: ArrayLike,
        moves_until_rise: ArrayLike,
        next_disc: ArrayLike | None = None,
        *,
        errors: Literal[False] = False,
    ) -> _Values: ...

    @overload
    def evaluate(
        self,
        boards: ArrayLike,
        moves_until_rise: ArrayLike,
        next_disc: ArrayLike | None = None,
        *,
        errors: Literal[True],
    ) -> tuple[_Values, _Values]: ...

    def evaluate(
        self,
        boards: ArrayLike,
        moves_until_rise: ArrayLike,
        next_disc: ArrayLike | None = None,
        *,
        errors: bool = False,
    ) -> _Values | tuple[_Values, _Values]:
        """A value in points for each board, and 0 for a finished game.

        Without `next_disc`, a leaf that reads it gives its mean over the seven discs. With
        `errors`, it also gives how far off it expects each value to be, if it predicts that.
        """
        discs = 1 if next_disc is None else next_disc
        positions, shape = _inputs.positions(boards, discs, moves_until_rise)
        rows = self._loaded.evaluate(positions, next_disc is not None, errors)
        values = rows[0].reshape(shape)
        return (values, rows[1].reshape(shape)) if errors else values


def published_outputs(
    file: _inputs.Path, boards: ArrayLike, next_disc: ArrayLike, moves_until_rise: ArrayLike
) -> NDArray[np.float32]:
    """All fifteen outputs of a D7NET or D7LEAF network, as the search's leaf computes them."""
    positions, shape = _inputs.positions(boards, next_disc, moves_until_rise)
    return _core.published_outputs(os.fsencode(file), positions).reshape(*shape, 15)
