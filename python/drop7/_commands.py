"""The drop7 program's commands, and the folders that long work keeps."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from . import _core


def main(arguments: Iterable[object]) -> int:
    """Runs a command, like `["screen", "e.toml", "--out", "runs/e"]`, and returns its exit status.

    It knows the names that were registered, and writes to `sys.stdout` and `sys.stderr`. At Ctrl-C
    it saves its work and raises KeyboardInterrupt. One command runs at a time.
    """
    if isinstance(arguments, str):
        raise TypeError("drop7.main takes a list of words, not one string")
    return _core.main([b"drop7", *(os.fsencode(str(word)) for word in arguments)])


@contextmanager
def run_folder(
    folder: Path, files: list[str], setup: dict[str, object], holds_run: bool = False
) -> Iterator[None]:
    """Locks the folder for work of your own, which writes `files` there.

    Raises `Error` if one of them is there and the work did not write it, or if one is written and
    `setup` has changed. `holds_run` vouches for those in a folder that was never opened so.
    """
    run = _core.RunFolder(os.fsencode(folder), "script", files, holds_run)
    try:
        run.hold_to(json.dumps(setup), any((folder / name).exists() for name in files))
        yield
    finally:
        del run
