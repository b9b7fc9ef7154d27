"""Writes docs/options.md from the jobs' tables of fields. It needs the package on PYTHONPATH."""

import json
from pathlib import Path
from typing import Any

from drop7 import _core

COMMANDS = "screen", "train tables", "train value", "train survival"
OPENING = """# Options

This page lists every option of the training and screening commands. `drop7 help COMMAND` prints the
same for any command. The page is made from the program's own tables, by `tools/write_options.py`.

One setting has the same name everywhere:

| where | how it is written |
|---|---|
| on the command line | `--wall-seconds 600` |
| in a study's `[[model]]`, or a `--settings` file | `wall_seconds = 600` |
| in Python | `wall_seconds=600` |

An option that is marked *fixed* cannot change when a stopped run goes on."""


def row(field: dict[str, Any]) -> str:
    value = field["value_name"] if field["name"].startswith("-") else ""
    cells = [
        "`" + f"{field['name']} {value}".strip() + "`",
        field["help"],
        field["default"],
        "fixed" if field["at_resume"] == "fixed" else "",
    ]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def page() -> str:
    tables = json.loads(_core.fields_json())
    lines = [OPENING]
    for command in COMMANDS:
        lines += [
            "",
            f"## drop7 {command}",
            "",
            "| option | meaning | default | |",
            "|---" * 4 + "|",
        ]
        lines += map(row, tables[command])
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    (Path(__file__).parents[1] / "docs/options.md").write_text(page())
