"""The ways to use each command, and a value to try for each option and key.

A new option or key fails the tests until it has a sample here. A new way to use a command, in which
some of its options would mean nothing, needs a line in USES.
"""

from typing import NamedTuple

from observe import BOARD


class Try(NamedTuple):
    value: str | None = None  # None for a flag
    given: str = ""  # what else it needs in order to have an effect
    instead_of: str = ""  # the options that it takes the place of
    alone: bool = True  # False if it would be slow, or would not show, without that company


class Use(NamedTuple):
    line: str
    blind: str = ""  # a pattern for what varies from run to run
    only: str = ""  # the options to try, if the others mean just what they do in the first use


POSITION = f"--board {BOARD} --next 3 --rise 5"
LOW = "--board 0000000000000000000000000000000000000140008888888 --next 3 --rise 5"
ORIGINS = "--seed --seeds --games --round --board --next --rise --game --ledger --move-cap"
GAMES = "--seeds 0x01000000:2 --move-cap 12"
TABLES = "train tables --layout cols --seeds-start 0x01000000 --seeds-count 99 --threads 1"
VALUE = "train value --batch 128 --pool 128 --move-cap 3 --threads 1"
BRIEF = "--validate-games 2 --validate-depth 1"
SURVIVAL = "train survival --corpus in/a.d7c --epochs 2 --batch 128"
SIDES = "in/run --candidate fair --reference centre"
TUNE = "tune --policy fair-d1 --parameter solid_cells --iterations 2 --out o"

ARMS = """move_cap = 20
resamples = 200
[[arm]]
name = "fair"
policy = "fair-d1"
[[arm]]
policy = "centre"
[[arm]]
policy = "lowest"
[[contrast]]
candidate = "fair"
reference = "centre"
[[contrast]]
name = "other"
candidate = "lowest"
reference = "centre"
"""
SWEEP = """train = "tables"
replicates = 2
[settings]
layout = "cols"
games = 4
[grid]
alpha = [1]
[screen]
games = 2
policy = "ntuple-direct"
reference = "centre"
luck = false
"""
FILES = {
    "short.json": '{"format": "drop7-scripted-round-v1", "id": "short", "maximumMoves": 9,'
    ' "discs": [5, 6, 7, 2, 3, 6, 4, 5, 2],'
    ' "latentRows": [[1, 2, 3, 4, 5, 6, 7], [7, 6, 5, 4, 3, 2, 1]]}',
    "fair.txt": "roughness -900\n",
    "settings.toml": "experiment_id = 'from a file'\n",
    "raw.toml": 'seeds = "0x01000000:4"\n' + ARMS,
    "sweep.toml": SWEEP,
    "level.toml": "games = 8\n[[arm]]\npolicy = 'centre'\n[[arm]]\npolicy = 'center'\n"
    "[[contrast]]\ncandidate = 'centre'\nreference = 'center'\n",
}
PREPARATIONS = [
    f"{TABLES} {BRIEF} --games 30 --out tables",
    f"{TABLES} --games 9 --out other",
    f"{TABLES.replace('cols', 'win23,phase=none')} --games 9 --out small",
    "corpus make --seeds 0x01000000:40 --player fair-d1 --out a.d7c",
    "corpus make --seeds 0x01001000:40 --player lowest --out b.d7c",
    f"{VALUE} {BRIEF} --width 64 --hidden-pairs 16 --moves 256 --out value",
    f"{SURVIVAL.replace('in/', '')} --max-memory 1M --out stopped",
    "suite --seeds 0x01000000:2 --player lowest --one-in 2 --positions 20 --out suite.csv",
    "screen e.toml --out run --ledger used.sqlite",
    "screen again.toml --out again --ledger used.sqlite",
    "screen e.toml --out shards --shard 1/1",
    "play --policy lowest --round short.json --record a.json",
    "play --policy centre --round short.json --record b.json",
    "play --policy fair-d1 --round short.json --record c.json",
    "play --policy lowest --seed 0x01000000 --move-cap 6 --record seeded.json",
    "human --seed 0x01100000 --record mine.json",
    "leaderboard add a.json b.json --db board.db",
    "leaderboard add --policy lowest --round gauntlet-02 --db board.db",
    "leaderboard add b.json --db other.db",
    "label --seeds 0x01000000:40 --move-cap 3 --out a.d7l",
    "label --seeds 0x01001000:60 --move-cap 2 --out b.d7l",
]

USES = {
    "bench": [Use("bench --policy value-direct --positions 10 --repeats 1", r"\d+\.\d+( .s)?")],
    "calibrate": [
        f"calibrate {SIDES} --experiments 200 --games 16 --stage-games 99 --resamples 100"
    ],
    "check": ["check --weights in/fair.txt"],
    "compare": [f"compare {SIDES}"],
    "corpus audit": ["corpus audit in/a.d7c"],
    "corpus make": [f"corpus make {GAMES} --player lowest --out o.d7c"],
    "engine": ["engine --policy best"],
    "export": [
        f"export --policy value-direct {GAMES} --out o.npz",
        f"export --policy value-direct {POSITION} --move-cap 3 --out o.npz",
        Use("export --policy lowest --round gauntlet-01 --move-cap 3 --out o.npz", only=ORIGINS),
        "export --game in/seeded.json --out o.npz",
        "export --corpus in/a.d7c --out o.npz",
    ],
    "fit-beta": [f"fit-beta --policy value-direct {GAMES}"],
    "human": [
        "human --seed 0x01000000",
        "human --round gauntlet-01",
        "human --game in/mine.json",
        f"human {POSITION} --follow --record o.json",
    ],
    "label": [f"label {GAMES} --out o.d7l"],
    "leaderboard add": [
        "leaderboard add in/c.json --db in/board.db",
        "leaderboard add --policy greedy --round in/short.json --db in/board.db",
    ],
    "leaderboard export": ["leaderboard export --db in/board.db --out o"],
    "leaderboard list": ["leaderboard list --db in/board.db"],
    "leaderboard remove": ["leaderboard remove 1 --db in/board.db"],
    "leaderboard round": ["leaderboard round --seed 7 --out o.json"],
    "merge": ["merge in/shards"],
    "network convert": ["network convert in/survival.d7n --out o.d7leaf"],
    "network info": ["network info"],
    "plan": [
        "plan --sd 250000 --effect 9000",
        "plan in/run --effect 9000",
        "plan in/level.toml --effect 9000",
    ],
    "play": [
        f"play --policy value-direct {GAMES} --format csv",
        "play --policy value-direct --round gauntlet-01 --move-cap 40",
        f"play --policy value-direct {POSITION} --move-cap 20 --record o.json",
    ],
    "pool": ["pool in/run --contrast other"],
    "publish": ["publish in/run --out o"],
    "query_move": [f"query_move {POSITION} --format json"],
    "register": ["register --ledger in/used.sqlite", "register 1 --ledger in/used.sqlite"],
    "regret": ["regret --policy lowest --suite in/suite.csv --versus centre"],
    "replay": [
        "replay --policy best --seed 0x01000000 --move-cap 3 --out o.html",
        Use("replay --round gauntlet-01 --move-cap 3 --no-luck --out o.html", only=ORIGINS),
        f"replay {POSITION} --move-cap 2 --no-luck --out o.html",
        "replay --game in/seeded.json --out o.html",
        "replay --policy best --seed 0x01000000 --columns 33 --no-luck --versus centre"
        " --out o.html",
    ],
    "report": ["report in/tables", "report in/tables in/other --out o.html"],
    "review": [
        "review --policy lowest --seeds 0x01000000:1 --move-cap 4",
        "review --seed 0x01000000 --columns 0000 --format csv --trials 7 --horizon 2",
        f"review {LOW} --columns 006",
        Use("review --round gauntlet-01 --columns 0000", only=ORIGINS),
        "review --game in/seeded.json",
        "review --run in/run --arm centre --games 1 --judge ntuple --judge-weights in/tables",
    ],
    "rollout": [f"rollout {POSITION} --horizon 3 --trials 7 --columns 2,3"],
    "screen": ["screen in/raw.toml --out o"],
    "seeds": ["seeds --ledger in/used.sqlite", Use("seeds --reserve 5", r"0x\w+")],
    "serve": ["serve --port 0 --db in/board.db --policy lowest"],
    "suite": [
        "suite --seeds 0x01000000:1 --player lowest --one-in 2 --positions 2 --out o.csv",
        "suite --relabel --suite in/suite.csv --positions 2 --out o.csv",
    ],
    "sweep": [Use("sweep in/sweep.toml --out o --threads 1", r"(?s)on 0x.*")],
    "tables convert": ["tables convert in/small/checkpoint.d7t --out o.d7t"],
    "tables edit": ["tables edit in/small --edit zeroed --out o.d7t"],
    "tables fill": ["tables fill in/tables"],
    "tables info": ["tables info in/small"],
    "tables promote": ["tables promote in/small --fill occ5 --out o.d7t"],
    "train survival": [f"{SURVIVAL} --out o"],
    "train tables": [
        f"{TABLES} {BRIEF} --moves 3000 --out o",
        Use(f"{TABLES} --games 9 --init-from in/tables --out o", only="--layout --optimistic"),
        Use(
            "train tables --layout cols --teacher best --moves 300 --threads 1 --out o",
            only="--teacher --alpha --decay-share --lambda --search-depth --visited --epsilon"
            " --train-seed --optimistic --delta-clamp --reveal-samples --labels",
        ),
        Use(
            "train tables --layout cols --labels in/a.d7l --epochs 2 --threads 1 --out o",
            only="--labels --epochs --teacher --alpha --decay-share --lambda --search-depth"
            " --visited --epsilon --train-seed --optimistic --delta-clamp --reveal-samples"
            " --seeds-start --seeds-count --games --move-cap",
        ),
        "train tables --resume --threads 1 --games 60 --out in/tables",
    ],
    "train value": [
        f"{VALUE} {BRIEF} --width 64 --hidden-pairs 16 --moves 1280 --out o",
        Use(
            f"{VALUE} --init-from in/value --moves 1280 --out o",
            only="--width --hidden-pairs --inputs",
        ),
        f"train value --labels in/a.d7l --batch 128 --pool 128 --epochs 4 {BRIEF} --out o",
    ],
    "tune": [
        f"{TUNE} --games 8 --seeds 0x01000000:99",
        f"{TUNE} --objective regret --suite in/suite.csv",
    ],
    "verify": ["verify in/run"],
}

SAMPLES = {
    "--accumulators": Try(),
    "--adjusted": Try(),
    "--alpha": Try("0.5"),
    "--arm": Try("lowest"),
    "--batch": Try("256"),
    "--beta": Try("3", "--luck"),
    "--blend": Try("0.01", "--policy value-d1"),
    "--board": Try("0000000000000000000000000000000000000300008888888"),
    "--bootstrap-seed": Try("7"),
    "--candidate": Try("lowest"),
    "--checkpoint-every": Try("1000"),
    "--chunk-moves": Try("500"),
    "--columns": Try("1,4"),
    "--contrast": Try("fair - centre"),
    "--contrasts": Try("3"),
    "--corpus": Try("in/b.d7c"),
    "--db": Try("in/other.db"),
    "--decay-share": Try("0.1"),
    "--delta-clamp": Try("0.01"),
    "--draw": Try("2"),
    "--dry-run": Try(),
    "--edit": Try("classmean"),
    "--effect": Try("500"),
    "--effort": Try("quick", "--policy best"),
    "--epochs": Try("1"),
    "--epsilon": Try("0.5"),
    "--exclude": Try("*.html"),
    "--experiment-id": Try("mine"),
    "--experiments": Try("30"),
    "--fill": Try("hgt5"),
    "--follow": Try(),
    "--format": Try("json"),
    "--game": Try("in/a.json"),
    "--games": Try("3", instead_of="--seeds"),
    "--hidden-pairs": Try("48"),
    "--horizon": Try("4"),
    "--init-from": Try("in/other"),
    "--inputs": Try("numbers"),
    "--iterations": Try("3"),
    "--judge": Try("fair", "--luck"),
    "--judge-depth": Try("2", "--luck"),
    "--judge-weights": Try("in/net.d7n", "--luck"),
    "--kind": Try("person"),
    "--labels": Try("in/b.d7l"),
    "--lambda": Try("0.9"),
    "--layout": Try("rows"),
    "--learning-rate": Try("0.01"),
    "--ledger": Try("other.sqlite"),
    "--luck": Try(),
    "--max-memory": Try("1M"),
    "--move-cap": Try("2"),
    "--moves": Try("1024"),
    "--name": Try("Ada"),
    "--next": Try("6"),
    "--no-checkpoint": Try(),
    "--no-final-checkpoint": Try(None, "--validate-every 300", alone=False),
    "--no-luck": Try(),
    "--objective": Try("regret"),
    "--one-in": Try("5"),
    "--optimistic": Try("5"),
    "--out": Try("elsewhere.d7t"),
    "--parameter": Try("roughness:50"),
    "--pilot-games": Try("9"),
    "--plateau-min-points": Try("5", "--validate-every 300 --plateau-window 1"),
    "--plateau-window": Try("1", "--validate-every 300"),
    "--player": Try("greedy"),
    "--plays-on": Try("lowest"),
    "--policy": Try("greedy"),
    "--pool": Try("512"),
    "--port": Try("17077"),
    "--positions": Try("9"),
    "--precision": Try("9000", instead_of="--trials"),
    "--price": Try("0.5", instead_of="--edit"),
    "--purpose": Try("mine"),
    "--quick-every": Try("600"),
    "--random": Try("0.5"),
    "--rate": Try("1"),
    "--record": Try("game.json"),
    "--reference": Try("lowest"),
    "--relabel": Try(),
    "--replay": Try("1"),
    "--resamples": Try("300"),
    "--reserve": Try("7"),
    "--resume": Try(),
    "--reveal-samples": Try("1"),
    "--revision": Try("abc"),
    "--rise": Try("1"),
    "--role": Try("screen"),
    "--rollout-seed": Try("5"),
    "--public": Try(),
    "--round": Try("gauntlet-02"),
    "--runs": Try("in/tables"),
    "--run": Try("in/again"),
    "--sd": Try("9000"),
    "--search-depth": Try("2"),
    "--search-share": Try("0.1"),
    "--seconds": Try("0.01", instead_of="--trials"),
    "--seed": Try("0x01100000"),
    "--seeds": Try("0x01100000:3"),
    "--seeds-count": Try("3"),
    "--seeds-start": Try("0x02000000"),
    "--set": Try("max_work=1", "--policy best --effort quick"),
    "--settings": Try("in/settings.toml"),
    "--share": Try("1 --corpus in/b.d7c --share 9"),
    "--shard": Try("1/2"),
    "--shrink": Try("2"),
    "--stage-games": Try("40"),
    "--suite": Try("in/suite.csv"),
    "--targets": Try("search", "--policy value-direct"),
    "--teacher": Try("ntuple weights=in/tables"),
    "--teacher-set": Try("untouched=0", "--teacher ntuple --teacher-weights in/tables"),
    "--teacher-weights": Try("in/net.d7n", "--teacher value"),
    "--to": Try("zstd"),
    "--top": Try("1"),
    "--train-seed": Try("5", "--epsilon 0.5"),
    "--trials": Try("14"),
    "--validate-depth": Try("2"),
    "--validate-every": Try("600"),
    "--validate-games": Try("3"),
    "--validate-luck": Try(None),
    "--validate-start": Try("0x02000000"),
    "--verify": Try(),
    "--versus": Try("greedy"),
    "--versus-blend": Try("0.01", "--versus value-d1"),
    "--versus-effort": Try("quick", "--versus best"),
    "--versus-set": Try("max_work=1", "--versus best --versus-effort quick"),
    "--versus-weights": Try("in/net.d7n", "--versus value-d1"),
    "--visited": Try("2", "--policy value-direct"),
    "--wall-seconds": Try("0.000001"),
    "--weight-decay": Try("5"),
    "--weights": Try("in/net.d7n", "--policy value-d1"),
    "--width": Try("192"),
    "--worst": Try("1"),
}
# Where a command needs another value, or other company.
BY_TABLES = Try("ntuple weights=in/tables")
OWN_SAMPLES = {
    ("serve", "--round"): Try("gauntlet-03"),
    ("calibrate", "--effect"): Try("0.5"),
    ("calibrate", "--resamples"): Try("900"),
    ("human", "--game"): Try("in/seeded.json --record mine.json"),
    ("query_move", "--batch"): Try(instead_of="--board --next --rise"),
    ("query_move", "--arm"): Try("value-d1"),
    ("query_move", "--blend"): Try("0.5", "--arm value-d1"),
    ("query_move", "--weights"): Try("in/tables"),
    ("review", "--blend"): Try("0", "--policy value-d1"),
    ("review", "--effort"): Try("quick", "--policy best --move-cap 9"),
    ("review", "--trials"): Try("14", "--horizon 2", alone=False),
    ("review", "--judge"): BY_TABLES,
    ("rollout", "--judge"): BY_TABLES,
    ("suite", "--judge"): BY_TABLES,
    ("tables fill", "--moves"): Try("9", "--policy ntuple-d1"),
    ("tables fill", "--policy"): Try("ntuple-d1s2"),
    ("train tables", "--visited"): Try("2", "--search-depth 1"),
    ("train survival", "--resume"): Try(None, "--out in/stopped"),
    ("label", "--effort"): Try("quick"),
    ("train value", "--resume"): Try(None, "--out in/value"),
    ("train survival", "--corpus"): Try("in/b.d7c"),
    ("train survival", "--init-from"): Try("in/survival.d7n"),
    ("train value", "--init-from"): Try("in/net.d7n"),
    ("train value", "--effort"): Try(
        "quick", "--policy best --targets expanded --moves 256 --set max_work=2000", alone=False
    ),
    ("train value", "--set"): Try(
        "price=1e5", "--policy best --targets expanded --moves 256 --set price=99"
    ),
    ("tune", "--blend"): Try("0.5", "--policy value-d1 --blend 0.01"),
    ("tune", "--effort"): Try(
        "quick", "--policy value-selective --parameter samples:90 --move-cap 6"
    ),
    ("tune", "--judge-depth"): Try("2", "--luck --move-cap 11"),
    ("suite", "--move-cap"): Try("1"),
    ("tune", "--games"): Try("9"),
    ("tune", "--seeds"): Try("0x01100000:99"),
    ("tune", "--policy"): Try("fair-d1s1"),
    ("tune", "--set"): Try("roughness=-900"),
    ("tune", "--weights"): Try("in/fair.txt"),
}

# These only allow something, or share the work out, and must change no result.
PERMITS = {
    "--allow-command": Try("./engine"),
    "--overwrite": Try(None, "--out o.html"),
    "--allow-protected-seeds": Try(),
    "--continue": Try(),
    "--threads": Try("2"),
}
# Code that all of a command's uses share reads these, so one use in which they work is enough.
SAME_IN_EVERY_USE = {
    *PERMITS,
    *(
        option
        for option in SAMPLES
        if option.startswith(("--validate-", "--plateau-", "--versus-"))
    ),
    *("--checkpoint-every", "--chunk-moves", "--experiment-id", "--max-memory", "--no-checkpoint"),
    *("--out", "--quick-every", "--settings", "--wall-seconds"),
}
# What these change is in the times, or takes minutes to see.
UNSEEN = {
    ("bench", "--repeats"),
    ("bench", "--scaling"),
    ("plan", "--threads"),
    ("sweep", "--threads"),
    ("train tables", "--threads"),
}


def sample_of(command, option):
    return PERMITS.get(option) or OWN_SAMPLES.get((command, option), SAMPLES.get(option))
