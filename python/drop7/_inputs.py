"""What users pass in, checked and put in the form that the bindings take."""

import operator
import os
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._core import Error

Path = str | os.PathLike[str]
Seeds = str | range

MOVE_CAP = 2000
MOST_MOVES = 1_000_000
LAST_SEED = 2**32 - 1


class Positions(NamedTuple):
    boards: NDArray[np.uint8]  # N × 7 × 7
    next_disc: NDArray[np.int64]
    moves_until_rise: NDArray[np.int64]


def whole_array(name: str, values: ArrayLike) -> NDArray[Any]:
    array = np.asarray(values)
    if array.dtype.kind == "f" and np.all((array == array.round()) & (abs(array) < 2**53)):
        return array.astype(np.int64)  # as np.zeros, np.loadtxt and a data frame give them
    if array.dtype.kind not in "iu" and array.size:
        raise Error(f"{name} must be whole numbers, not {array.dtype}")
    return array


def positions(
    boards: ArrayLike, next_disc: ArrayLike, moves_until_rise: ArrayLike
) -> tuple[Positions, tuple[int, ...]]:
    """The positions in a row, and the shape that they came in."""
    if isinstance(boards, str):
        boards = _core.typed_board(boards)
    cells = whole_array("a board's cells", boards)
    if cells.shape[-2:] != (7, 7):
        raise Error(f"a board is 7 × 7, but these have the shape {cells.shape}")
    # A cast would wrap 256 round to an empty cell.
    if cells.dtype != np.uint8 and (wrong := cells[(cells < 0) | (cells > 9)]).size:
        raise Error(f"a cell must be 0 to 9, not {wrong[0]}")
    shape = cells.shape[:-2]

    def one_each(name: str, values: ArrayLike) -> NDArray[np.int64]:
        array = whole_array(name, values)
        if array.shape not in (shape, ()):
            raise Error(f"{name} has the shape {array.shape}, but the boards need {shape}")
        return np.full(shape, array, np.int64).reshape(-1)

    return Positions(
        cells.astype(np.uint8, copy=False).reshape(-1, 7, 7),
        one_each("next_disc", next_disc),
        one_each("moves_until_rise", moves_until_rise),
    ), shape


def within(name: str, value: SupportsIndex, least: int, most: int) -> int:
    number = operator.index(value)
    if not least <= number <= most:
        raise Error(f"{name} must be from {least} to {most}, not {number}")
    return number


def thread_count(threads: int | None) -> int:
    return _core.default_threads() if threads is None else within("threads", threads, 1, 1024)


def seed_block(seeds: Seeds) -> tuple[int, int]:
    """The start and the count."""
    if isinstance(seeds, str):
        return _core.parse_seeds(seeds)
    if not isinstance(seeds, range) or seeds.step != 1:
        raise Error(f"seeds are a range of step 1, or like '0x01000000:64', not {seeds!r}")
    return _core.parse_seeds(f"{seeds.start:#x}:{len(seeds)}")


def require_playable(start: int, count: int, allow_protected_seeds: bool) -> None:
    if not allow_protected_seeds and _core.is_protected(start, count):
        raise Error(
            f"the seeds {start:#010x}:{count} touch the published project's protected cohorts;"
            " allow_protected_seeds=True plays them"
        )


def ledger_path(ledger: Path | None) -> bytes:
    return os.fsencode(ledger or "")
