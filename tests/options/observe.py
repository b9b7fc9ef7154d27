"""Runs a built program in a folder of its own, and reports what it did.

Whatever only repeats a setting is left out (labels, hashes, a model's recipe, a log's options), and
so are times. Two observations therefore differ only if the work did.
"""

import contextlib
import hashlib
import http.client
import json
import os
import re
import shlex
import shutil
import sqlite3
import struct
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from drop7 import _core

# Each command's table of fields, by the names of its options.
FIELDS = {
    command: {field["name"]: field for field in fields if field["name"].startswith("--")}
    for command, fields in json.loads(_core.fields_json()).items()
}
BIN = Path(os.environ["DROP7_BIN"])
BOARD = "0000000000000070000147000191146078899838888888888"
TYPED = f"h\nposition board {BOARD} next 3 rise 5\ngo\n"
BATCH = f"{BOARD} 1 1\n"
REPEATS = [
    r" \[[^]\n]*=[^]\n]*\]",  # a label's settings
    r" \((quick|normal|deep)\)",
    r"\b[0-9a-f]{12}([0-9a-f]{52})?\b",
    r"(?m)^.*((CPU|wall) ms a decision|ms a move|[sS]econds\"|_ms_|\"time\").*$",
    r"(?m) +\d+\.\d{3}$",  # the last column of a screen's arms
    r"\d{4}-\d\d-\d\dT[\d:]+Z",
    r"\b(under 1s|\d[\d.]*(ms|s|m \d+s|h \d+m))\b",
    r"[\d.]+ [KMG]iB",
]
ONLY_REPEAT = re.compile(
    r"(report|curves)\.html|\.lock$|(screened|swept)\.toml$|\.journal$|reference\.json"
    r"|(preregistration|opening|sources|games|result|rollout|tuning|sweep|fit|manifest)\.json"
    r"|SHA256SUMS|-games$"
)


class Observation(NamedTuple):
    status: int
    out: str
    files: dict
    ledgers: dict


def split(line):
    """The leading words, and each option's value: None for a flag."""
    leading, *options = re.split(r"(?:^| )(?=--)", line)
    return leading, {words[0]: (words + [None])[1] for words in map(shlex.split, options)}


def changed(line, options, without=()):
    """A value may go on to further options."""
    leading, own = split(line)
    pairs = [pair for pair in (own | options).items() if pair[0] not in without]
    words = (word for pair in pairs for word in pair if word is not None)
    return " ".join([leading, *(word if " --" in word else shlex.quote(word) for word in words)])


def in_parallel(work, items):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))


def words_of(line):
    words = shlex.split(line)
    return [BIN / words[0], *words[1:]] if words[0] == "query_move" else [BIN / "drop7", *words]


def visit(words, **options):
    """Starts a server, and stops it. Its output is what it answered."""
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options
    ) as server:
        port = server.stdout.readline().strip("/\n").split(":")[-1]
        answers = [port in words]
        for path, host in ("player", "localhost"), ("leaderboard", "localhost"), ("games", "other"):
            if port:
                connection = http.client.HTTPConnection("127.0.0.1", int(port))
                connection.request("GET", "/api/" + path, headers={"Host": host})
                answers.append(re.sub(rb"\w{32}|[\d-]{10}", b"", connection.getresponse().read()))
        if port:
            server.terminate()
        return subprocess.CompletedProcess(words, server.wait(), str(answers), server.stderr.read())


def run(line, folder, typed=TYPED):
    environment = {"HOME": str(folder), "PATH": os.environ["PATH"]}
    if line.startswith("serve") and "--help" not in line:
        return visit(words_of(line), cwd=folder, env=environment, text=True)
    return subprocess.run(
        words_of(line),
        cwd=folder,
        env=environment,
        input=typed,
        capture_output=True,
        text=True,
        timeout=120,
    )


def scrubbed(text, folder):
    text = text.replace(str(folder), "")
    for pattern in REPEATS:
        text = re.sub(pattern, "", text)
    return re.sub(r" +", " ", text)


def history_in(network):
    history = 36
    if network[12] == 5:  # the features are named
        (groups,) = struct.unpack_from("<I", network, 44)
        history = 48
        for _ in range(groups):
            history += 8 + struct.unpack_from("<I", network, history)[0]
    return history


def moves_in(model):
    if model.startswith(b"D7TABLES"):  # they follow the layout and the starting value
        return struct.unpack_from("<Q", model, 24 + struct.unpack_from("<I", model, 16)[0])
    return struct.unpack_from("<Q", model, history_in(model))


def weights_of(network):
    history = history_in(network)
    (ranges,) = struct.unpack_from("<I", network, history + 8)
    recipe = history + 12 + 12 * ranges
    (length,) = struct.unpack_from("<I", network, recipe)
    return network[recipe + 4 + length : -32]


def contents_of(file, folder):
    if file.name.startswith("checkpoint."):
        return moves_in(file.read_bytes())
    if file.name == "progress.jsonl":
        events = [json.loads(line) for line in file.read_text().splitlines()]
        label = [event["settings"].get("experiment-id") for event in events if "settings" in event]
        return label, [
            (event["event"], event.get("moves"), event.get("margin")) for event in events
        ]
    if file.suffix == ".db":
        with contextlib.closing(sqlite3.connect(file)) as board:
            return board.execute("SELECT round, columns, kind, revision FROM entries").fetchall()
    data = file.read_bytes()
    if b'"drop7-game"' in data[:40]:
        game = json.loads(data)
        is_person = game["player"]["kind"] == "person"
        return game["frames"], game.get("seed"), game.get("start"), is_person and game["policyId"]
    if file.suffix == ".d7n":
        data = weights_of(data)
    elif file.suffix == ".d7l":
        data = data[16 + struct.unpack_from("<I", data, 12)[0] : -32]
    elif file.suffix == ".npz":
        data = data[: data.rindex(b"PK\5\6")]
    elif file.suffix in (".html", ".csv", ".txt"):
        data = scrubbed(data.decode(), folder).encode()
    return hashlib.sha256(data).hexdigest()


def leases_in(file):
    """A block that the ledger hands out begins at random."""
    with contextlib.closing(sqlite3.connect(file)) as ledger:
        return ledger.execute(
            "SELECT iif(start < 0x50000000, start, 0), count, role, purpose = 'mine'"
            " FROM leases ORDER BY id"
        ).fetchall()


def furnish(folder, line, inputs, files=()):
    """Writes `files`, and copies into `in` those of the inputs that they or the line name."""
    (folder / "in").mkdir(parents=True, exist_ok=True)
    for name in set(re.findall(r"\bin/([\w.]+)", " ".join([line, *dict(files).values()]))):
        if (inputs / name).exists() and not (folder / "in" / name).exists():
            copy = shutil.copytree if (inputs / name).is_dir() else shutil.copy
            copy(inputs / name, folder / "in" / name)
    for file, contents in dict(files).items():
        (folder / file).write_text(contents)


def observe(line, inputs, blind="", files=()):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        furnish(folder, line, inputs, files)
        before = {file: file.stat().st_mtime_ns for file in folder.rglob("*")}
        done = run(line, folder, BATCH if "--batch" in line else TYPED)
        written = {
            str(file.relative_to(folder)): file
            for file in folder.rglob("*")
            if file.is_file()
            and "tensorboard" not in file.parts
            and not file.name.startswith(".drop7-")  # a run folder's bookkeeping
            and before.get(file) != file.stat().st_mtime_ns
        }
        ledgers = {n: leases_in(file) for n, file in written.items() if n.endswith(".sqlite")}
        contents = {
            n: "there" if ONLY_REPEAT.search(n) else contents_of(file, folder)
            for n, file in written.items()
            if n not in ledgers
        }
        out = scrubbed(done.stdout, folder)
        return Observation(
            done.returncode, re.sub(blind, "", out) if blind else out, contents, ledgers
        ), done.stderr
