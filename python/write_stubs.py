"""Writes the types of drop7._jobs from the jobs' tables of fields. Takes the package's folder."""

import importlib
import json
import keyword
import sys
from pathlib import Path
from typing import Any

TYPES = {
    "flag": "bool",
    "integer": "float | str",  # 2e8 is a float
    "real": "float | str",
    "text": "str",
    "path": "Path",
    "seed": "int | str",
}
CALLS = {"train tables": "Training", "train value": "Training", "screen": "Screen"}


def parameter(field: dict[str, Any]) -> str:
    name = field["name"].lstrip("-").replace("-", "_").lower()
    kind = TYPES[field["type"]]
    if not field["name"].startswith("-"):
        return f"{name}: {kind}"
    if field["is_list"]:
        kind += f" | Sequence[{kind}]" + (" | Mapping[str, float]" if name == "set" else "")
    return f"{name}{'_' * keyword.iskeyword(name)}: {kind} | None = None"


package = Path(sys.argv[1])
sys.path.insert(0, str(package))  # the package itself needs NumPy, which a build may lack
tables = json.loads(importlib.import_module("_core").fields_json())
text = "from collections.abc import Mapping, Sequence\n\nfrom ._inputs import Path\n"
text += "from ._records import Screen, Training\n\n"
for command, result in CALLS.items():
    parameters = [parameter(field) for field in tables[command] if field["at_resume"]]
    parameters.sort(key=lambda each: "=" in each)
    parameters.insert(sum("=" not in each for each in parameters), "*")
    lines = "".join(f"    {each},\n" for each in parameters)
    text += f"def {command.replace(' ', '_')}(\n{lines}) -> {result}: ...\n"
(package / "_jobs.pyi").write_text(text)
