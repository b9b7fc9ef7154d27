"""Calling a user's model, and naming the board on which it fails."""

import traceback
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from . import _inputs
from ._core import Error
from ._inputs import Positions

Answers = NDArray[np.float64]


class WrongAnswer(Exception):
    """`row` is the position at fault, if the answer shows it."""

    def __init__(self, fault: str, row: int | None = None) -> None:
        super().__init__(fault)
        self.row = row


class Checked:
    """Calls `answer` on at most `batch` positions at a time, and raises Error if it fails."""

    def __init__(
        self, subject: str, answer: Callable[[Positions], Answers], batch: int, shows_disc: bool
    ) -> None:
        self._subject = subject
        self._answer = answer
        self._batch = _inputs.within("batch", batch, 1, 2**24)
        self._shows_disc = shows_disc

    def __call__(
        self, boards: NDArray[np.uint8], discs: NDArray[np.int64], counters: NDArray[np.int64]
    ) -> Answers:
        positions = Positions(boards, discs, counters)
        count = len(boards)
        calls = -(-count // self._batch)
        answers = []
        for call in range(calls):
            rows = range(count * call // calls, count * (call + 1) // calls)
            try:
                answers.append(self._ask(positions, rows))
            except Exception as error:
                cause = None if isinstance(error, WrongAnswer) else error
                raise Error(self._explain(error, positions, rows)) from cause
        return np.concatenate(answers)

    def _ask(self, positions: Positions, rows: range) -> Answers:
        # Copies both ways: the model may write to its arguments, and use its result's memory again.
        part = slice(rows.start, rows.stop)
        boards, discs, counters = positions
        asked = Positions(boards[part].copy(), discs[part].copy(), counters[part].copy())
        return self._answer(asked).copy()

    def _fails(self, positions: Positions, rows: range) -> bool:
        try:
            self._ask(positions, rows)
        except Exception:
            return True
        return False

    def _explain(self, error: Exception, positions: Positions, rows: range) -> str:
        if isinstance(error, WrongAnswer):
            fault = str(error)
            if error.row is not None:
                rows = rows[error.row : error.row + 1]
        else:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            fault = f"raised {type(error).__name__}: {error} ({frame.filename}:{frame.lineno})"
        while len(rows) > 1:
            halves = rows[: len(rows) // 2], rows[len(rows) // 2 :]
            if not (failing := next((h for h in halves if self._fails(positions, h)), None)):
                break
            rows = failing
        boards, discs, counters = positions
        where = "at the board" if len(rows) == 1 else f"on {len(rows)} boards together, the first"
        digits = "".join(map(str, boards[rows.start].flat))
        disc = f", next disc {discs[rows.start]}" if self._shows_disc else ""
        return f"{self._subject} {fault} {where} {digits}{disc}, rise in {counters[rows.start]}"
