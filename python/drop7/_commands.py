"""The drop7 program's commands."""

import os
from collections.abc import Iterable

from . import _core


def main(arguments: Iterable[object]) -> int:
    """Runs a command, like `["screen", "e.toml", "--out", "runs/e"]`, and returns its exit status.

    It knows the names that were registered, and writes to `sys.stdout` and `sys.stderr`. At Ctrl-C
    it saves its work and raises KeyboardInterrupt. One command runs at a time.
    """
    if isinstance(arguments, str):
        raise TypeError("drop7.main takes a list of words, not one string")
    return _core.main([b"drop7", *(os.fsencode(str(word)) for word in arguments)])
