"""Runs each command line of the README and of the walk, in order and at small sizes."""

import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import drop7

ROOT = Path(__file__).parents[2]
SMALLER = {
    r"--wall-seconds \d+": "--wall-seconds 0.2",
    r"--moves \S+": "--moves 4096",
    r"--games \d+": "--games 2",
    r"(--seeds \w+):\d+": r"\1:1 --move-cap 9",
    r"(?m)^moves = .*": "moves = 4096",
    r"(?m)^games = .*": "games = 4\nmove_cap = 9",
}


def smaller(text):
    for pattern, replacement in SMALLER.items():
        text = re.sub(pattern, replacement, text)
    return text


@pytest.mark.parametrize(
    "page", ["README.md", "docs/start.md", "docs/tables.md", "docs/studies.md"]
)
def test_every_command_line_runs(page):
    for folder in "experiments", "examples":
        shutil.copytree(ROOT / folder, folder)
    for file in Path("experiments").glob("*.toml"):
        file.write_text(smaller(file.read_text()))
    text = (ROOT / page).read_text()
    for name, contents in re.findall(r"(?s)```\w+\n# (\S+)\n(.*?)```", text):
        Path(name).write_text(smaller(contents))

    lines = re.findall(r"(?m)^    (\S.*)", re.sub(r"(?s)```.*?```", "", text))
    assert len(lines) > 3
    for line in lines:
        program, *words = shlex.split(smaller(line), comments=True)
        if program in ("./run", "export"):  # CI's own steps run the first
            continue
        assert program in ("drop7", "build/bin/drop7"), line
        command = [sys.executable, "-m", "drop7", *words]
        if words[0] == "serve":
            with subprocess.Popen([*command, "--port", "0"], stdout=subprocess.PIPE) as server:
                address = server.stdout.readline()
                server.terminate()
            assert address.startswith(b"http://127.0.0.1:"), line
            continue
        outcome = subprocess.run(
            command,
            input="?\nu\n3\nu\n2\nq\n",
            capture_output=True,
            text=True,
        )
        assert outcome.returncode == 0, line + "\n" + outcome.stderr
        assert not re.search(r"(?<![\d,.])1 (games|moves)", outcome.stdout + outcome.stderr), line
        if words == ["human"]:
            assert "a cracked cover" in outcome.stdout
            saved = outcome.stdout.splitlines()[0].split()[-1]
            assert drop7.Game.load(saved).columns == [2]


def test_the_page_of_options_is_that_of_the_fields():
    page = runpy.run_path(str(ROOT / "tools/write_options.py"))["page"]()
    assert (ROOT / "docs/options.md").read_text() == page


def test_every_link_leads_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("[em]*/README.md")]
    for page in pages:
        for file, part in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / (file or page.name)
            assert target.exists(), (page, file)
            if part:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                names = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                assert part in names, (page, file, part)


def test_the_ceiling_s_lines_are_drawn_through_the_networks_figures():
    ceiling = runpy.run_path(str(ROOT / "examples/python/ceiling.py"))
    figures = np.array([[3, 100, 400], [2, 300, 500], [1, 500, 600]], dtype=float)
    found = ceiling["estimates"](figures, np.array([0.5, 400, 0]))
    assert found == pytest.approx(np.array([[700, 650], [700, 550]]))
    network = ROOT / "tests/formats/value-v1.d7n"
    assert ceiling["error"](Path("a.d7l"), network, 2)[0] > 0
    assert ceiling["score"](Path("a.json"), network, "value-direct", 4)[1] > 0
