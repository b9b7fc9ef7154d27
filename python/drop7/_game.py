"""The rules: one game, and the moves from any positions."""

import json
import os
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _inputs, _pictures

# The versions of a pickle. The first is far smaller, but holds only what a seed alone has dealt.
_SEED_AND_COLUMNS = 1
_WHOLE_FILE = 2


class Game:
    """One game. It shows itself in a notebook, and can be copied, pickled and saved.

    Args:
        seed: What deals it.
        round: Or a scripted round: a gauntlet's name, or a file.
        position: A board, next disc and rise counter to begin from. The seed deals the rest.
    """

    _is_plain = False

    def __init__(
        self,
        seed: SupportsIndex | None = None,
        *,
        round: _inputs.Path | None = None,
        position: tuple[ArrayLike, int, int] | None = None,
        allow_protected_seeds: bool = False,
    ) -> None:
        if round is not None and seed is None and position is None:
            self._game = _core.Game.from_round(os.fsencode(round))
            return
        if seed is None or round is not None:
            raise _core.Error("a game needs a seed, with or without a position, or else a round")
        number = _inputs.within("a seed", seed, 0, _inputs.LAST_SEED)
        _inputs.require_playable(number, 1, allow_protected_seeds)
        if position is None:
            self._game, self._is_plain = _core.Game(number), True
            return
        start, shape = _inputs.positions(*position)
        if shape:
            raise _core.Error("a game begins from one position")
        self._game = _core.Game.from_position(number, start)

    @classmethod
    def load(
        cls,
        file: _inputs.Path,
        *,
        round: _inputs.Path | None = None,
        allow_protected_seeds: bool = False,
    ) -> "Game":
        """A game's file, replay or tape, as it stands at its last move.

        `round` is the file of a round that it only names.
        """
        game = cls.__new__(cls)
        game._game = _core.Game.from_file(os.fsencode(file), os.fsencode(round or ""))
        if (seed := game._game.seed()) is not None:
            _inputs.require_playable(seed, 1, allow_protected_seeds)
        return game

    def save(self, file: _inputs.Path, *, name: str = "", overwrite: bool = False) -> None:
        """Writes its file, for `review`, `replay` or the leaderboard. `name` is the player's."""
        self._game.save(os.fsencode(file), name, overwrite)

    def play(self, column: SupportsIndex) -> int:
        """Drops the next disc in an open column, 0 to 6, and returns the move's points."""
        return self._game.play(_inputs.within("a column", column, 0, 6))

    @property
    def columns(self) -> list[int]:
        """Those played so far."""
        return list(map(int, self._game.columns()))

    @property
    def frames(self) -> list[dict[str, Any]]:
        """A record for each move, with the keys that its file has."""
        frames: list[dict[str, Any]] = json.loads(self._game.json())["frames"]
        return frames

    @property
    def board(self) -> NDArray[np.uint8]:
        """A new array. The numbers under the covers are not in it."""
        return self._game.board()

    @property
    def next_disc(self) -> int:
        """1 to 7."""
        return self._game.next_disc()

    @property
    def moves_until_rise(self) -> int:
        """1 to 5, or 0 once a rise has ended the game."""
        return self._game.moves_until_rise()

    @property
    def score(self) -> int:
        """The points so far."""
        return self._game.score()

    @property
    def moves(self) -> int:
        """How many have been played."""
        return self._game.moves()

    @property
    def over(self) -> bool:
        """Whether a rise or a full board has ended it, or its round has no more moves."""
        return self._game.ended()

    def __repr__(self) -> str:
        return f"<Game {self._game.name()}: {self._standing()}>"

    def __str__(self) -> str:
        return _core.drawn(self.board, self.next_disc, self.moves_until_rise) + self._standing()

    def _repr_html_(self) -> str:
        picture = _pictures.svg(self.board, 0 if self.over else self.next_disc)
        return f"<div>{picture}<br>{self._standing()}</div>"

    def _standing(self) -> str:
        ending = "over" if self.over else f"rise in {self.moves_until_rise}"
        return f"{self.score:,} points after move {self.moves}, {ending}"

    def __deepcopy__(self, memo: object = None) -> "Game":
        twin = type(self).__new__(type(self))
        twin.__dict__.update(self.__dict__)
        twin._game = self._game.copy()
        return twin

    __copy__ = __deepcopy__

    def __getstate__(self) -> tuple[Any, ...]:
        if self._is_plain:
            return _SEED_AND_COLUMNS, self._game.seed(), self.columns
        return _WHOLE_FILE, self._game.json()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        if state[0] == _WHOLE_FILE:
            self._game = _core.Game.from_json(state[1])
            return
        if state[0] != _SEED_AND_COLUMNS:
            raise _core.Error("this game was pickled by a newer drop7: upgrade it")
        Game.__init__(self, state[1], allow_protected_seeds=True)
        for column in state[2]:
            self.play(column)


class Afterstates(NamedTuple):
    """Indexed by position, column and sample. A full column keeps its board, and counts as over."""

    board: NDArray[np.uint8]
    moves_until_rise: NDArray[np.int64]
    points: NDArray[np.int64]
    over: NDArray[np.bool_]


def legal_columns(boards: ArrayLike) -> NDArray[np.bool_]:
    """Seven flags for each board: whether the column is open."""
    positions, shape = _inputs.positions(boards, 1, 1)
    _core.check_positions(positions)
    return np.equal(positions.boards[:, 0], 0).reshape(*shape, 7)


def afterstates(
    boards: ArrayLike,
    next_disc: ArrayLike,
    moves_until_rise: ArrayLike,
    *,
    samples: int = 7,
    seed: int = 0,
) -> Afterstates:
    """What follows each column of each position, under so many samples of the hidden numbers.

    Over each seven samples, every cover that is revealed takes each number once. The samples come
    from the position and `seed`, and are independent of any game's.
    """
    positions, shape = _inputs.positions(boards, next_disc, moves_until_rise)
    shape = (*shape, 7, _inputs.within("samples", samples, 1, 4900))
    board, counter, points, over = _core.afterstates(
        positions, samples, _inputs.within("a seed", seed, 0, _inputs.LAST_SEED)
    )
    return Afterstates(
        board.reshape(*shape, 7, 7),
        counter.reshape(shape),
        points.reshape(shape),
        over.reshape(shape),
    )
