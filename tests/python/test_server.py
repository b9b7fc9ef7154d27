"""The server's API and its guards, on servers of our own at the loopback address."""

import http.client
import json
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest

import drop7

BOARD = "0000000000000070000147000191146078899838888888888"
POSITION = f"board={BOARD}&next=3&rise=5"


class Client:
    def __init__(self, port, cookie=""):
        self.port, self.cookie = port, cookie

    def ask(self, line, body=None, status=200, **headers):
        """Requires the status, unless that is None, and returns the answer."""
        method, path = line.split()
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        headers = {key.replace("_", "-"): value for key, value in headers.items()}
        data = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method, path, data, {"Cookie": self.cookie} | headers)
        self.last = connection.getresponse()
        text = self.last.read().decode()
        connection.close()
        assert status in (None, self.last.status), text
        self.cookie = self.last.getheader("Set-Cookie", self.cookie).split(";")[0]
        return json.loads(text) if "json" in self.last.getheader("Content-Type") else text

    def named(self, name):
        self.ask("POST /api/player", {"name": name})
        return self

    def move(self, game, column=None):
        column = game["position"]["board"].index("0") % 7 if column is None else column
        move = {"move": game["moves"] + 1, "column": column}
        return self.ask(f"POST /api/games/{game['id']}/move", move)

    def finish(self, game):
        while not game["is_over"]:
            game = self.move(game)
        return game


@pytest.fixture
def serve():
    servers = []

    def start(*words, script="", db="b.db"):
        code = f"import sys, drop7\n{script}\nsys.exit(drop7.main(sys.argv[1:]))"
        line = [sys.executable, "-c", code, "serve", "--port", "0", "--db", db, *words]
        servers.append(subprocess.Popen(line, stdout=subprocess.PIPE, text=True))
        address = servers[-1].stdout.readline()
        assert address.startswith("http://127.0.0.1:")
        client = Client(int(address.strip("/\n").split(":")[-1]))
        client.server = servers[-1]
        return client

    yield start
    for server in servers:
        server.kill()
        server.communicate()


def test_analysis_is_by_the_policies_that_were_named(serve):
    client = serve("--policy", "best effort=quick", "--policy", "fair-d2s7")
    for name, policy in ("", "best effort=quick"), ("fair-d2s7", "fair-d2s7"):
        answer = client.ask(f"GET /api/analysis?{POSITION}&policy={name}")
        decision = drop7.Policy(policy).decide(BOARD, 3, 5)
        assert (answer["column"], answer["values"]) == (decision.column, list(decision.values))
    assert client.ask(f"GET /api/analysis?{POSITION}&policy=best")["policy"] == "best (quick)"
    for name in "fair-d1", "best+effort=deep", "d7p:touch+made":
        refusal = client.ask(f"GET /api/analysis?{POSITION}&policy={name}", status=400)
        assert "named at the start" in refusal["error"]
    for query in f"{POSITION}&weights=a", f"board={BOARD}&next=8&rise=5", f"board={BOARD}", "":
        client.ask(f"GET /api/analysis?{query}", status=400)
    client.server.send_signal(signal.SIGTERM)
    assert client.server.wait() == 0


def test_a_python_leaf_is_served(serve):
    script = "drop7.register_leaf('low', lambda b, _: -1e3 * (b > 0).sum((1, 2)))"
    client = serve("--policy", "low-d2s7", script=script)
    assert client.ask(f"GET /api/analysis?{POSITION}")["policy"] == "low-d2s7"
    assert len(client.ask(f"GET /api/line?{POSITION}&column=3&draw=0")["moves"]) == 6


def test_only_its_own_pages_may_ask(serve):
    client = serve()
    client.ask("GET /", Host="localhost:9", Origin="http://localhost:9")
    assert "default-src 'none'" in client.last.getheader("Content-Security-Policy")
    client.ask("GET /", status=403, Host="127.0.0.1.example.org")
    client.ask("POST /api/games", {}, 403, Origin="http://127.0.0.1:9")
    client.ask("POST /api/games", {}, 403, Origin="null")
    client.ask("GET /api/games", status=403, Sec_Fetch_Site="cross-site")
    client.ask("GET /../b.db", status=404)
    client.ask("GET /api/runs", status=404)
    listening = f"0100007F:{client.port:04X} 00000000:0000 0A"
    assert listening in Path("/proc/net/tcp").read_text()


def test_a_path_has_one_form(serve):
    client = serve("--policy", "centre")
    for path, status in ("/api/player", 403), ("//api/player", 404), ("/%2Fapi/player", 404):
        client.ask("GET " + path, status=status, Sec_Fetch_Site="cross-site")


def test_a_key_is_found_among_other_programs_cookies(serve):
    client = serve("--policy", "centre")
    key = client.ask("GET /api/player")["key"]
    for other in 'prefs={"a":1}', "name=Ada Lovelace", 'size=5"', "not-drop7-player=1":
        client.cookie = f"{other}; drop7-player={key}"
        assert client.ask("GET /api/player")["key"] == key


def test_a_failure_of_ours_is_a_500_without_a_path(serve):
    client = serve("--policy", "centre")
    client.ask("GET /api/leaderboard")
    Path("b.db").write_bytes(b"x" * Path("b.db").stat().st_size)
    assert "b.db" not in client.ask("GET /api/leaderboard/gauntlet-02", status=500)["error"]


def test_behind_a_proxy_each_address_has_its_rate(serve, run):
    assert "--runs" in run("serve --public --runs .", status=2).err
    client = serve("--public")
    client.ask("GET /api/player", Host="example.org", Origin="https://example.org")
    client.ask("GET /", status=403, Host="example.org", Origin="https://example.com")
    for forged in range(5000):
        answer = client.ask("POST /api/games", {}, None, X_Forwarded_For=f"{forged}, 192.0.2.1")
        if client.last.status != 200:
            break
    assert (client.last.status, client.last.getheader("Retry-After")) == (429, "1")
    assert "20 a second" in answer["error"]
    client.ask("GET /api/player", X_Forwarded_For="192.0.2.2")


def test_bodies_and_connections_have_limits(serve):
    client = serve()
    for body in b" " * (2 << 20), iter([b" " * (1 << 20)] * 2):
        assert "1.0 MiB" in client.ask("POST /api/file", body, 413)["error"]
    for body in b"[" * 100_000, b"\xff", b"":
        client.ask("POST /api/file", body, 400)
    idle = [socket.create_connection(("127.0.0.1", client.port)) for _ in range(512)]
    assert "512 connections" in client.ask("GET /", status=503)["error"]
    for connection in idle:
        connection.close()


def test_a_kill_loses_no_move_and_a_move_is_made_once(serve):
    client = serve()
    client.ask("GET /api/player")
    first = client.ask("POST /api/games", {})
    game = client.move(client.move(first))
    client.ask(f"POST /api/games/{game['id']}/move", {"move": 2, "column": 3}, 409)
    Client(client.port).ask(f"POST /api/games/{game['id']}/move", {"move": 3, "column": 3}, 403)
    client.server.kill()
    client.server.wait()
    again = Client(serve().port, client.cookie)
    assert again.ask(f"GET /api/games/{game['id']}")["position"] == game["position"]
    Path("g.json").write_text(json.dumps(again.ask(f"GET /api/games/{game['id']}/file")))
    assert drop7.Game.load("g.json").moves == 2


def test_the_global_game_is_final_and_keeps_its_secrets(serve, run):
    ada = serve("--policy", "lowest", "--round", "gauntlet-03").named("Ada")
    featured, day = (round["id"] for round in ada.ask("GET /api/leaderboard"))
    assert featured == "gauntlet-03"
    ada.ask("POST /api/games", {"round": "gauntlet-01"}, 409)
    game = ada.move(ada.ask("POST /api/games", {"round": day}), 3)
    path = f"/api/games/{game['id']}"
    for aid in "undo", "hint":
        ada.ask(f"POST {path}/{aid}", {}, 403)
    ada.ask(f"GET {path}/review", status=409)
    assert ada.ask("POST /api/games", {"round": day})["id"] == game["id"]
    file = ada.ask(f"GET {path}/file")
    assert len(file["frames"]) == 1 and not {"round", "seed"} & file.keys()
    ada.ask("POST /api/file", file | {"roundId": day, "start": None}, 400)

    bo = Client(ada.port)
    for taken in "ADA", " Ada ", "best", "lowest":
        bo.ask("POST /api/player", {"name": taken}, 409)
    bo.named("Bo").ask(f"GET {path}", status=403)
    bo.ask("POST /api/player", {"name": "Cy"}, 409)
    entry = ada.finish(game)["entry"]
    bo.ask(f"GET /api/entries/{entry}")
    bo.finish(bo.move(bo.ask("POST /api/games", {"round": day}), 4))
    assert not ada.ask("POST /api/games", {"round": day})["first_attempt"]
    losses = ada.ask(f"GET {path}/review")["losses"]
    while len((ranking := ada.ask(f"GET /api/leaderboard/{day}"))["entries"]) < 3:
        time.sleep(0.1)
    entries = {each["name"]: each for each in ranking["entries"]}
    assert [entries[name]["first_attempt"] for name in ("Ada", "Bo", "lowest")] == [1, 0, 0]
    assert entries["Ada"]["loss_per_move"] == pytest.approx(sum(losses) / len(losses), abs=1)
    listed = json.loads(run(f"leaderboard list --round {day} --db b.db --format json").out)
    assert listed.keys() == ranking.keys()
    assert [each["id"] for each in listed["entries"]] == [each["id"] for each in entries.values()]

    elsewhere = Client(ada.port)
    elsewhere.ask("PUT /api/player", {"key": "0" * 32}, 404)
    elsewhere.ask("PUT /api/player", {"key": ada.ask("GET /api/player")["key"]})
    assert elsewhere.ask("GET /api/player")["name"] == "Ada"


def test_a_key_outlasts_another_server_on_the_host(serve):
    ada = serve("--policy", "centre").named("Ada")
    other = serve("--policy", "centre", db="c.db").named("Bo")
    both = f"{other.cookie}; {ada.cookie}; drop7-player={'0' * 32}"
    assert ada.cookie.split("=")[0] != other.cookie.split("=")[0]
    ada.server.kill()
    assert Client(serve().port, both).ask("GET /api/player")["name"] == "Ada"


def test_a_name_looks_like_no_other(serve):
    port = serve("--policy", "centre").named("Émile Il").port
    alike = "E\u0301mile Il", "éMILE iL", "Émile ll", "Émi\u200bleIl", "b\u0435st", "FAIR-d3s7"
    for name in alike:
        Client(port).ask("POST /api/player", {"name": name}, 409)
    for name in "\u200b", "\u3164", "\u2800", "\u202eadA", "a\nb", "字" * 51:
        Client(port).ask("POST /api/player", {"name": name}, 400)
    for name in "字" * 50, "Emile", "Ада":
        assert Client(port).named(name).ask("GET /api/player")["name"] == name


def test_the_days_round_is_sealed_until_its_day_is_over(serve, run):
    ada = serve("--policy", "lowest").named("Ada")
    day = ada.ask("GET /api/leaderboard")[1]["id"]
    game = ada.ask("POST /api/games", {"round": day})
    bo = Client(ada.port).named("Bo")
    entry = bo.finish(bo.ask("POST /api/games", {"round": day}))["entry"]
    ada.ask(f"GET /api/entries/{entry}")
    assert game["first_attempt"] and not ada.move(game)["first_attempt"]
    assert b"latentRows" not in Path("b.db").read_bytes()
    assert all(file.stat().st_mode & 0o077 == 0 for file in Path().glob("b.db-games*"))
    for line in f"export {entry} --out games", f"add --policy centre --round {day}":
        assert "secret" in run(f"leaderboard {line} --db b.db", status=2).err

    ada.server.kill()
    ada.server.wait()
    for file, table in ("b.db", "entries"), ("b.db-games", "games"):
        with sqlite3.connect(file) as database:
            database.execute("UPDATE rounds SET id = 'day-2001-01-01' WHERE id = ?", [day])
            database.execute(f"UPDATE {table} SET round = 'day-2001-01-01'")
    serve("--policy", "lowest")
    while b"latentRows" not in Path("b.db").read_bytes():
        time.sleep(0.1)
    run(f"leaderboard export {entry} --out games --db b.db")


def test_an_entry_waits_for_another_program_and_holds_nobody_up(serve):
    ada = serve("--policy", "centre").named("Ada")
    reader = sqlite3.connect("b.db", isolation_level=None)
    reader.execute("BEGIN")
    reader.execute("SELECT * FROM entries").fetchall()
    game = ada.finish(ada.ask("POST /api/games", {"round": "gauntlet-02"}))
    ada.ask(f"GET /api/games/{game['id']}/review")
    assert game["entry"] == 0 and not ada.ask("GET /api/leaderboard/gauntlet-02")["entries"]
    reader.close()
    while not ada.ask(f"GET /api/games/{game['id']}")["entry"]:
        time.sleep(0.1)
    entries = ada.ask("GET /api/standings/gauntlet-02")["entries"]
    assert [each["loss_per_move"] > 0 for each in entries if each["is_own"]] == [True]


def test_a_player_has_one_row_even_below_the_top_hundred(serve):
    ada = serve("--policy", "centre").named("Ada")
    games = [
        ada.finish(ada.move(ada.ask("POST /api/games", {"round": "gauntlet-02"}), column))
        for column in (0, 6)
    ]
    with sqlite3.connect("b.db") as database:
        for number in range(300):
            database.execute(
                "INSERT INTO entries SELECT NULL, round, ?, kind, policy_sha256, revision,"
                " observed, time, columns, ?, checksum, aids, 0, '', 0 FROM entries WHERE id = ?",
                [f"rival {number % 150}", 10**6 + number, games[0]["entry"]],
            )
    *top, own = ada.ask("GET /api/standings/gauntlet-02")["entries"]
    assert len({each["name"] for each in top}) == len(top) == 100
    best = max(games, key=lambda game: game["score"])
    assert (own["name"], own["score"], own["games"]) == ("Ada", best["score"], 2)
    assert ada.ask(f"GET /api/games/{best['id']}")["placing"]["rank"] >= own["rank"] > 150


def test_a_stored_file_of_games_opens_and_its_finished_game_is_entered(serve, formats):
    shutil.copy(formats / "served-games-v1.sqlite", "b.db-games")
    client = Client(serve("--policy", "lowest").port, "drop7-player=" + "7" * 32)
    assert client.ask("GET /api/player")["name"] == "Ada"
    assert [game["moves"] for game in client.ask("GET /api/games")] == [2, 15, 33]
    assert client.ask("GET /api/puzzles")["total"] > 0
    # Its server was killed between the last move of a global game and the entry.
    while not (entries := client.ask("GET /api/leaderboard/gauntlet-02")["entries"]):
        time.sleep(0.1)
    assert (entries[0]["name"], entries[0]["first_attempt"]) == ("Ada", True)


def test_runs_are_only_those_below_the_folder(serve, run, formats):
    for folder in "runs/a/training", "outside":
        shutil.copytree(formats / "training-v1", folder)
    shutil.copytree(formats / "stopped-screen-v3", "runs/stopped")
    Path("runs/linked").symlink_to("../outside")
    Path("runs/half").mkdir()
    Path("runs/half/progress.jsonl").symlink_to("../../outside/progress.jsonl")
    shutil.copy(formats / "tables-v1.d7t", "outside/tables.d7t")
    Path("runs/a/training/best.d7t").symlink_to("../../../outside/tables.d7t")
    Path("e.toml").write_text(
        'seeds = "0x01000000:2"\nmove_cap = 9\n[[arm]]\npolicy = "lowest"\n'
        '[[arm]]\npolicy = "ntuple-direct"\nweights = "outside/tables.d7t"\n'
        f'[[arm]]\nname = "e"\npolicy = "d7p:{sys.executable} -m drop7 engine --policy centre"\n'
    )
    run("screen e.toml --out runs/screen")
    client = serve("--runs", "runs")
    assert "token" in client.ask("GET /api/runs", status=403)["error"]
    client.ask("GET /runs?token=" + "0" * 32, status=403)
    client.ask("GET /" + client.server.stdout.readline().split("/")[-1], status=303)
    runs = {each["name"]: each for each in client.ask("GET /api/runs")}
    assert runs.keys() == {"a/training", "stopped", "screen"}
    assert runs["stopped"]["state"] == "paused" and 0 < runs["stopped"]["share"] < 1
    assert "Validation" in client.ask(f"GET /api/runs/{runs['a/training']['id']}")["html"]
    client.ask(f"GET /api/runs/{runs['a/training']['id']}/review?arm=0", status=403)
    review = f"GET /api/runs/{runs['screen']['id']}/review?arm="
    assert len(client.ask(review + "0")["review"]["losses"]) == 9
    assert "below --runs" in client.ask(review + "1", status=403)["error"]
    assert "outside program" in client.ask(review + "2", status=403)["error"]
    for name in "screen", "..%2Foutside":
        client.ask(f"GET /api/runs/{name}", status=404)


def test_a_server_that_cannot_start_says_why(serve, run):
    assert "in use" in run(f"serve --port {serve().port} --db c.db", status=2).err
    assert "named twice" in run("serve --policy best --policy Best", status=2).err
    assert "not a folder" in run("serve --runs none", status=2).err
    Path("notes").write_text("mine, and no database at all")
    run("serve --db notes", status=2)
    assert not list(Path().glob("notes?*"))
