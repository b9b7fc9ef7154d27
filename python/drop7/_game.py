"""The rules: one game, and the moves from any positions."""

import operator
from typing import NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _inputs

_PICKLE_VERSION = 1


class Game:
    """The game that a seed deals. It shows itself in a notebook, and can be copied and pickled."""

    def __init__(self, seed: SupportsIndex, *, allow_protected_seeds: bool = False) -> None:
        self._seed = _inputs.within("a seed", seed, 0, _inputs.LAST_SEED)
        _inputs.require_playable(self._seed, 1, allow_protected_seeds)
        self._game = _core.Game(self._seed)
        self._columns = bytearray()
        self._score = 0

    def play(self, column: SupportsIndex) -> int:
        """Drops the next disc in an open column, 0 to 6, and returns the move's points."""
        points = self._game.play(_inputs.within("a column", column, 0, 6))
        self._columns.append(operator.index(column))
        self._score += points
        return points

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
        return self._score

    @property
    def moves(self) -> int:
        """How many have been played."""
        return len(self._columns)

    @property
    def over(self) -> bool:
        """Whether a rise or a full board has ended it."""
        return self._game.over()

    def __repr__(self) -> str:
        return f"<Game {self._seed:#010x}: {self._standing()}>"

    def __str__(self) -> str:
        return _core.drawn(self.board, self.next_disc, self.moves_until_rise) + self._standing()

    def _repr_html_(self) -> str:
        style = "<style>.drop7 { width: 15em} .drop7 .column { font-size: 4px; fill: gray }</style>"
        return f"{style}<div class='drop7'>{self._game.html()}{self._standing()}</div>"

    def _standing(self) -> str:
        ending = "over" if self.over else f"rise in {self.moves_until_rise}"
        return f"{self.score:,} points after move {self.moves}, {ending}"

    def __getstate__(self) -> tuple[int, int, list[int]]:
        return _PICKLE_VERSION, self._seed, list(self._columns)

    def __setstate__(self, state: tuple[int, int, list[int]]) -> None:
        if state[0] != _PICKLE_VERSION:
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
    _core.check_positions(*positions)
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
        *positions, samples, _inputs.within("a seed", seed, 0, _inputs.LAST_SEED)
    )
    return Afterstates(
        board.reshape(*shape, 7, 7),
        counter.reshape(shape),
        points.reshape(shape),
        over.reshape(shape),
    )
