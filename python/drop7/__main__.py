"""`python -m drop7 [--import FILE.py]... COMMAND`: the drop7 program, with Python's models."""

import os
import runpy
import sys
from pathlib import Path

from ._commands import main


def run() -> int:
    """Runs each file that is named, so that it can register its models, and then the command."""
    os.environ.setdefault("DROP7_RANKS", "1")  # a launcher's copies of this are one job
    words = sys.argv[1:]
    try:
        while words[:1] == ["--import"]:
            if len(words) < 2 or not Path(words[1]).is_file():
                print(f"drop7: --import needs a Python file, not {words[1:2]}", file=sys.stderr)
                return 2
            sys.path.insert(0, str(Path(words[1]).resolve().parent))
            runpy.run_path(words[1])
            del words[:2]
        return main(words)
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(run())
