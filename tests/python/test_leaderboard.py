"""The leaderboard, through its commands."""

import copy
import csv
import json
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import drop7

GOLDEN = Path(__file__).parents[1] / "golden" / "replay.json"
ADD = "leaderboard add --db b.db "


@pytest.fixture
def entries(run):
    def entries_of(round="gauntlet-02"):
        listing = json.loads(run(f"leaderboard list --round {round} --db b.db --format json").out)
        assert "not evidence" in listing["note"]
        return listing["entries"]

    return entries_of


def whole_game(file, round="gauntlet-02", opening=()):
    game, policy = drop7.Game(round=round), drop7.Policy("lowest")
    for column in opening:
        game.play(column)
    while not game.over:
        game.play(policy.decide(game.board, game.next_disc, game.moves_until_rise).column)
    game.save(file)
    return game


def test_their_replay_and_ours_are_one_entry(run, entries):
    assert "would be added" in run(f"{ADD} {GOLDEN} --dry-run").out
    assert not Path("b.db").exists()
    run("play --policy fair-d3s7 --round gauntlet-02 --record ours.json")
    assert "added as entry 1" in run(ADD + "ours.json").out
    assert "there already, as entry 1" in run(f"{ADD} {GOLDEN}").out
    whole_game("other.json")
    before = Path("b.db").read_bytes()
    run(ADD + "other.json --dry-run")
    assert Path("b.db").read_bytes() == before
    (entry,) = entries()
    golden = json.loads(GOLDEN.read_text())
    assert all(entry[key] == golden[key] for key in ("score", "moves", "checksum"))
    assert (entry["name"], entry["kind"], entry["observed"]) == ("fair-d3s7", "policy", False)
    assert len(entry["policy_sha256"]) == 64
    review = json.loads(run("review --game ours.json --format json").out)
    assert entry["loss_per_move"] == round(review["loss_per_move"]) > 0


def tampered(replay):
    """Each changed copy, with what its refusal must name."""

    def copied():
        return copy.deepcopy(replay)

    for move, frame in enumerate(replay["frames"]):
        board = frame["board"][:-1] + ("9" if frame["board"][-1] == "8" else "8")
        changes = [("column", (frame["column"] + step) % 7) for step in range(1, 7)]
        for key, value in [
            *changes,
            ("column", 7),
            ("board", board),
            ("score", frame["score"] + 1),
        ]:
            (changed := copied())["frames"][move][key] = value
            yield changed, f"move {move + 1}"
        del (changed := copied())["frames"][move]
        yield changed, "move "
        (changed := copied())["frames"].insert(move, frame)
        yield changed, f"move {move + 2}"
    for key, value in {"score": 1, "moves": 54, "checksum": "0" * 16, "censored": True}.items():
        yield replay | {key: value}, key
        yield {k: v for k, v in replay.items() if k != key}, key
    yield replay | {"illegalMoves": 1}, "illegal"
    yield replay | {"roundId": "gauntlet-01"}, "move "
    yield replay | {"roundId": "other"}, "not known"


@pytest.mark.parametrize("whose", ["theirs", "ours"])
def test_any_change_to_a_replay_is_refused_with_nothing_added(whose, run, entries):
    whole_game("good.json")
    drop7.Game.load(GOLDEN).save("ours.json")
    replay = json.loads((GOLDEN if whose == "theirs" else Path("ours.json")).read_text())
    for changed, cause in tampered(replay):
        Path("bad.json").write_text(json.dumps(changed))
        refusal = run(ADD + "good.json bad.json", status=2).err
        assert "bad.json" in refusal and cause in refusal
    assert entries() == []


def test_only_whole_games_on_the_round_are_taken(run, entries):
    run("play --policy lowest --round gauntlet-02 --move-cap 9 --record short.json")
    run("play --policy lowest --seed 0x01000000 --record seeded.json")
    drop7.Game(round="gauntlet-02").save("empty.json")
    for file, cause in {
        "short": "after move 9",
        "seeded": "not on a round",
        "empty": "no moves",
    }.items():
        assert cause in run(f"{ADD} {file}.json", status=2).err
    assert "not a game on" in run(f"{ADD} {GOLDEN} --round gauntlet-01", status=2).err
    assert entries() == []


def test_a_policy_enters_every_gauntlet_and_entries_go_out_and_in_again(run, entries):
    run(ADD + "--policy lowest")
    run(f"{ADD} {GOLDEN} --name =Ada';-- --kind person --revision abc")
    assert [(e["rank"], e["name"], e["observed"]) for e in entries()] == [
        (1, "=Ada';--", False),
        (2, "lowest", True),
    ]
    for form in "text", "csv", "json":
        assert "not evidence" in run(f"leaderboard list --db b.db --format {form}").out
    rows = list(csv.DictReader(run("leaderboard list --db b.db --format csv").out.splitlines()))
    assert len(rows) == 9 and rows[1]["name"] == "'=Ada';--"

    before = entries()[0]
    file = run("leaderboard export 9 --db b.db --out games").out.strip()
    assert "no entry 99" in run("leaderboard remove 9 99 --db b.db", status=2).err
    assert len(entries()) == 2
    run("leaderboard remove 9 --db b.db")
    assert len(entries()) == 1
    run(ADD + file)
    assert entries()[0] | {"time": ""} == before | {"time": "", "id": 10}


def test_a_round_of_one_s_own_takes_replays_and_tapes(run, entries, formats):
    run("leaderboard round --seed 0x5eed0002 --name gauntlet-02 --out same.json")
    assert whole_game("a.json", "same.json").frames == whole_game("b.json").frames
    run("leaderboard round --seed 7 --name Cup --out cup.json")
    run("leaderboard round --seed 8 --name Cup --out false.json")
    tape = formats / "tape-v2.json"
    assert "--round" in run(f"{ADD} {tape}", status=2).err
    whole_game("cup-game.json", "cup.json", [0])
    whole_game("false-game.json", "false.json")
    assert "another round" in run(ADD + "cup-game.json false-game.json", status=2).err
    run(ADD + "cup-game.json")
    run(f"{ADD} {tape} --name Bo")
    assert {entry["name"] for entry in entries("cup")} == {"python", "Bo"}
    assert "no round 'cap'" in run("leaderboard list --round cap --db b.db", status=2).err


def test_a_round_is_found_by_its_name_and_no_two_names_share_an_id(run, entries, capsys):
    names = ["Spring cup", "Spring-cup!", "Кубок весны", "Кубок осени", "C++", "C#", "Café", "Cafè"]
    for seed, name in enumerate(names):
        made = [
            "leaderboard",
            "round",
            "--seed",
            str(seed),
            "--name",
            name,
            "--out",
            f"{seed}.json",
        ]
        assert drop7.main(made) == 0
        assert re.fullmatch("[a-z0-9][a-z0-9-]*", json.loads(Path(made[-1]).read_text())["id"])
        run(f"{ADD} --policy lowest --round {seed}.json")
    for number, name in enumerate(names, 1):
        export = ["leaderboard", "export", "--round", name, "--db", "b.db", "--out", f"of{number}"]
        assert drop7.main(export) == 0
        (file,) = Path(export[-1]).iterdir()
        assert file.stem.endswith(f"-{number}")
    capsys.readouterr()
    assert entries("spring-cup") == entries("0.json") != entries("c#")
    assert "several rounds" in run("leaderboard list --round c --db b.db", status=2).err
    taken = "leaderboard round --seed 1 --name gauntlet-01 --out taken.json"
    assert "name of a gauntlet" in run(taken, status=2).err


def test_a_policy_s_rounds_outlast_a_failure_and_are_not_played_again(run, entries):
    asked, limit = 0, None

    def leftmost(boards, discs, counters):
        nonlocal asked
        asked += 1
        if asked == limit:
            raise RuntimeError("out of memory")
        return (boards[:, 0] == 0).argmax(axis=1)

    drop7.register_policy("leftmost", leftmost)
    add = "leaderboard add --policy leftmost --threads 1 --db "
    run(add + "whole.db")
    whole, asked, limit = asked, 0, asked * 3 // 4
    assert "out of memory" in run(add + "b.db", status=2).err
    assert len(entries("gauntlet-01")) == 1 and entries("gauntlet-08") == []
    asked, limit = 0, None
    run(add + "b.db")
    assert 0 < asked < whole / 2
    assert not list(Path().glob("*.unfinished"))

    def scores(db):
        listing = json.loads(run(f"leaderboard list --db {db} --format json").out)
        return [entry["checksum"] for round in listing["rounds"] for entry in round["entries"]]

    assert scores("b.db") == scores("whole.db")


def test_a_stored_leaderboard_opens_and_another_file_is_left_alone(run, entries, formats):
    shutil.copy(formats / "leaderboard-v1.sqlite", "b.db")
    assert [entry["score"] for entry in entries()] == [175752]
    assert entries("opening")[0]["moves"] == 20
    run(ADD + run("leaderboard export --round opening --db b.db --out o").out)
    shutil.copy(formats / "ledger-v1.sqlite", "b.db")
    assert "is not a leaderboard" in run(f"{ADD} {GOLDEN}", status=2).err


def test_32_processes_add_at_once_and_killing_some_loses_nothing_acknowledged(run):
    # Each adds pair after pair of short games, so that the kills fall among the writes.
    script = """
import sys, drop7
for pair in range(4):
    files = [f"{sys.argv[1]}-{pair}-{half}.json" for half in range(2)]
    if drop7.main(["leaderboard", "add", "--db", "b.db", "--threads", "1", *files]):
        sys.exit(1)
    open(f"acknowledged-{sys.argv[1]}-{pair}", "w").close()
"""
    round = {"format": "drop7-scripted-round-v1", "id": "short", "maximumMoves": 3}
    Path("r.json").write_text(json.dumps(round | {"discs": [6] * 3, "latentRows": [[1] * 7]}))
    for number in range(256):
        game, name = drop7.Game(round="r.json"), f"{number // 8}-{number // 2 % 4}-{number % 2}"
        for digit in range(3):
            game.play(number // 7**digit % 7)
        game.save(name + ".json", name=name)
    adders = [
        subprocess.Popen([sys.executable, "-c", script, str(i)], stdout=subprocess.DEVNULL)
        for i in range(32)
    ]
    for count, victim in enumerate(adders[::3]):
        while len(list(Path().glob("acknowledged-*"))) <= 4 * count:
            assert all(adder.poll() in (None, 0, -9) for adder in adders)
            time.sleep(0.002)
        victim.kill()
    assert {adder.wait() for adder in adders} == {0, -9}

    run("leaderboard export --db b.db --out all")
    names = {json.loads(file.read_text())["player"]["name"] for file in Path("all").iterdir()}
    pairs = {name[:-2] for name in names}
    assert len(names) == 2 * len(pairs)
    assert pairs >= {file.name.split("-", 1)[1] for file in Path().glob("acknowledged-*")}
    assert len(pairs) >= 4 * 21
