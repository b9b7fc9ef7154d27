"""Times `drop7 serve`, on a server of its own at the loopback address. It takes under a minute.

Usage: python3 web/bench.py [PROGRAM]
"""

import gzip
import http.client
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

PLAYERS = 200
SECONDS = 30
POSITION = "board=0000000000000070000147000191146078899838888888888&next=3&rise=5"


class Player:
    def __init__(self, port: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self.cookie = ""
        self.seconds = 0.0  # of the last request
        self.ask("player")

    def fetch(self, path: str, body: object = None) -> bytes:
        start = time.perf_counter()
        method, data = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        self.connection.request(method, path, data, {"Cookie": self.cookie})
        response = self.connection.getresponse()
        answer = response.read()
        self.seconds = time.perf_counter() - start
        if response.status != 200:
            raise RuntimeError(f"{path}: {answer!r}")
        self.cookie = response.getheader("Set-Cookie", self.cookie).split(";")[0]
        return answer

    def ask(self, path: str, body: object = None) -> Any:
        return json.loads(self.fetch("/api/" + path, body))

    def move(self, game: Any, column: int) -> Any:
        return self.ask(f"games/{game['id']}/move", {"move": game["moves"] + 1, "column": column})


def hint_times(player: Player) -> list[float]:
    """Through games in which every hint is taken."""
    times: list[float] = []
    while len(times) < 300:
        game = player.ask("games", {})
        while not game["is_over"]:
            column = player.ask(f"games/{game['id']}/hint", {})["column"]
            times.append(player.seconds)
            game = player.move(game, column)
            time.sleep(0.02)  # to keep to a client's rate
    return times


def move_times(port: int, number: int, start: float) -> list[float]:
    """Half play the global game. All begin part way, so that games end all along."""
    chance = random.Random(number)
    player = Player(port)
    player.ask("player", {"name": f"player {number}"})
    kind = {"round": "gauntlet-02"} if number % 2 else {}

    def step(game: Any) -> Any:
        game = player.ask("games", kind) if game["is_over"] else game
        top = game["position"]["board"][:7]
        return player.move(game, chance.choice([c for c in range(7) if top[c] == "0"]))

    game = {"is_over": True}
    for _ in range(number % 25):
        game = step(game)
    times = []
    offset = chance.random()
    for second in range(SECONDS):
        time.sleep(max(start + second + offset - time.monotonic(), 0))
        game = step(game)
        times.append(player.seconds)
    return times


def roll_out(port: int, end: float) -> int:
    player = Player(port)
    count = 0
    while time.monotonic() < end:
        player.ask(f"rollout?{POSITION}&policy=best")
        count += 1
    return count


def measure(port: int) -> None:
    player = Player(port)
    files = ["/", "/app.js", "/app.css", "/icon.svg", "/api/player", "/api/games"]
    page = [player.fetch(file) for file in files]
    packed = sum(len(gzip.compress(part)) for part in page)
    print(f"first page: {sum(map(len, page)):,} bytes as sent, {packed:,} compressed")
    hints = hint_times(player)
    print(f"a hint from best: median {1e3 * statistics.median(hints):.1f} ms of {len(hints)}")

    start = time.monotonic() + 5
    with ThreadPoolExecutor(PLAYERS + 1) as pool:
        rollouts = pool.submit(roll_out, port, start + SECONDS)
        players = pool.map(lambda number: move_times(port, number, start), range(PLAYERS))
        times = sorted(1e3 * each for own in players for each in own)
    print(
        f"{len(times):,} moves of {PLAYERS} players, during {rollouts.result()} rollouts: median"
        f" {statistics.median(times):.1f} ms, 99% within {times[len(times) * 99 // 100]:.1f},"
        f" the slowest {times[-1]:.1f}"
    )


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else "build/bin/drop7"
    with tempfile.TemporaryDirectory() as folder:
        line = [program, "serve", "--port", "0", "--db", f"{folder}/b.db"]
        with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                assert server.stdout
                measure(int(server.stdout.readline().strip(b"/\n").split(b":")[-1]))
            finally:
                server.terminate()
        page = Path(folder, "two.html")
        versus = ["--versus", "best effort=quick", "--round", "gauntlet-02", "--out", str(page)]
        subprocess.run([program, "replay", *versus], check=True, capture_output=True)
        moves = page.read_text().count('"frames"')
        print(f"a replay of two games: {page.stat().st_size:,} bytes, {moves} moves")


if __name__ == "__main__":
    main()
