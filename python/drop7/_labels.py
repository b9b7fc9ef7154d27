"""A file from `drop7 label`, as arrays."""

import json
import os
from typing import Any

from numpy.typing import NDArray

from . import _core, _inputs

_ARRAYS = ("boards", "moves_until_rise", "values", "luck", "seeds", "held_out")


class Labels:
    """Verifies the file. Each slice, like `labels[:100_000]`, is then read as a dict of arrays."""

    def __init__(self, file: _inputs.Path) -> None:
        self._file = _core.LabelFile(os.fsencode(file))
        summary = json.loads(self._file.json())
        self._count: int = summary["labels"]
        self.seeds: str = summary["seeds"]
        self.labeller: dict[str, Any] = summary["labeller"]

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, rows: slice) -> dict[str, NDArray[Any]]:
        if not isinstance(rows, slice) or rows.step not in (None, 1):
            raise _core.Error("labels are read by a slice without a step, like labels[:1000]")
        wanted = range(self._count)[rows]
        return dict(zip(_ARRAYS, self._file.read(wanted.start, len(wanted)), strict=True))
