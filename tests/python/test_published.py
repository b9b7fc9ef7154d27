"""What users of drop7-bench bring. Its files are written here from their specification."""

import json
import re
import struct
from pathlib import Path

import numpy as np
import pytest

import drop7

MILLION = Path(__file__).parents[2] / "experiments" / "million"
HEADS = {"hazard": 12, "lifetime": 1, "flow": 2}


def sealed(data):
    checksum = 0xCBF29CE484222325
    for byte in data:
        checksum = (checksum ^ byte) * 0x100000001B3 % 2**64
    return data + struct.pack("<Q", checksum)


def file_of(magic, header, tensors):
    data = magic.ljust(8, b"\0") + struct.pack("<I", 1) + header + struct.pack("<I", len(tensors))
    for name, tensor in tensors.items():
        data += struct.pack("<I", len(name)) + name.encode()
        data += np.array([tensor.ndim, *tensor.shape], "<u4").tobytes() + tensor.tobytes()
    return sealed(data)


def random_tensors(shapes):
    random = np.random.default_rng(1)
    return {
        name: random.normal(0, 1 / np.sqrt(np.prod(shape[1:]) or 1), shape).astype("<f4")
        for name, shape in shapes.items()
    }


def convolutional(channels, blocks):
    def norm(name, count):
        return {f"{name}.weight": (count,), f"{name}.bias": (count,)}

    shapes = {"stem.0.weight": (channels, 18, 3, 3)} | norm("stem.1", channels)
    for block in (f"tower.{i}" for i in range(blocks)):
        shapes |= {f"{block}.{half}.weight": (channels, channels, 3, 3) for half in "ab"}
        shapes |= norm(f"{block}.na", channels) | norm(f"{block}.nb", channels)
    shapes |= {"pool.0.weight": (32, channels, 1, 1)} | norm("pool.1", 32)
    for head, count in HEADS.items():
        shapes |= {f"{head}.0.weight": (256, 1568), f"{head}.0.bias": (256,)}
        shapes |= {f"{head}.2.weight": (count, 256), f"{head}.2.bias": (count,)}
    tensors = random_tensors(shapes)
    header = struct.pack("<8If", 18, channels, blocks, 32, 12, 256, 7, 32, 1e-5)
    return tensors, file_of(b"D7NET", header, tensors)


def convolutional_outputs(tensors, boards, discs, counters):
    def layer(x, convolution, norm):
        weights = tensors[f"{convolution}.weight"]
        side = weights.shape[2]
        x = np.pad(x, [(0, 0), (0, 0)] + 2 * [(side // 2, side // 2)])
        windows = np.lib.stride_tricks.sliding_window_view(x, (side, side), (2, 3))
        x = np.einsum("nirckl,oikl->norc", windows, weights, optimize=True)
        groups = x.reshape(len(x), min(32, x.shape[1]), -1)
        groups = groups - groups.mean(2, keepdims=True)
        x = (groups / np.sqrt(groups.var(2, keepdims=True) + 1e-5)).reshape(x.shape)
        return x * tensors[f"{norm}.weight"][:, None, None] + tensors[f"{norm}.bias"][:, None, None]

    def dense(x, name):
        return x @ tensors[f"{name}.weight"].T + tensors[f"{name}.bias"]

    planes = [boards == content for content in (1, 2, 3, 4, 5, 6, 7, 8, 9, 0)]
    for each in [discs == disc for disc in range(1, 8)] + [(counters - 1) / 4]:
        planes.append(each[:, None, None] * np.ones((7, 7)))
    x = layer(np.stack(planes, 1), "stem.0", "stem.1").clip(0)
    for block in sorted({name[:7] for name in tensors if name.startswith("tower")}):
        inner = layer(x, f"{block}.a", f"{block}.na").clip(0)
        x = (x + layer(inner, f"{block}.b", f"{block}.nb")).clip(0)
    x = layer(x, "pool.0", "pool.1").clip(0).reshape(len(x), -1)
    return np.hstack([dense(dense(x, f"{head}.0").clip(0), f"{head}.2") for head in HEADS])


def assert_outputs(file, position, expected):
    assert drop7.published_outputs(file, *position) == pytest.approx(expected, rel=2e-3, abs=2e-3)
    boards, discs, counters = position
    values = drop7.Leaf("survival", weights=file, blend=1).evaluate(boards, counters, discs)
    assert np.log1p(values / 3400) == pytest.approx(expected[:, 12], rel=2e-3, abs=2e-3)


@pytest.mark.parametrize(("channels", "blocks"), [(5, 0), (64, 2), (96, 1)])
def test_a_d7net_gives_the_specified_outputs(channels, blocks, golden_positions, run):
    tensors, data = convolutional(channels, blocks)
    Path("a.d7net").write_bytes(data)
    position = [array[::4] for array in golden_positions[1:]]
    assert_outputs("a.d7net", position, convolutional_outputs(tensors, *position))
    info = json.loads(run("network info a.d7net --format json").out)
    assert (info["channels"], info["blocks"]) == (channels, blocks)
    run("network convert a.d7net --out b.d7net")
    assert Path("b.d7net").read_bytes() == data
    Path("e.toml").write_text(
        "seeds = '0x60000000:1'\nmove_cap = 2\n[[arm]]\npolicy = 'survival-d1s1 weights=a.d7net'"
    )
    assert "do not record their seeds" in run("screen e.toml --out s").out


def small():
    shapes = {"ft.weight": (8902, 64), "ft_bias": (64,), "l2.weight": (32, 64), "l2.bias": (32,)}
    tensors = random_tensors(shapes | {"out.weight": (15, 32), "out.bias": (15,)})
    return tensors, struct.pack("<7I", 8902, 135, 64, 32, 15, 12, 7)


def test_a_d7leaf_gives_the_specified_outputs(golden_positions):
    tensors, header = small()
    Path("a.d7leaf").write_bytes(file_of(b"D7LEAF", header, tensors))
    _, boards, discs, counters = golden_positions
    cells, pairs = boards.astype(int), 100 * np.arange(42)
    features = [
        10 * np.arange(49) + cells.reshape(-1, 49),
        489 + discs[:, None],
        496 + counters[:, None],
        502 + pairs + (10 * cells[:, :, :-1] + cells[:, :, 1:]).reshape(-1, 42),
        4702 + pairs + (10 * cells[:, :-1] + cells[:, 1:]).reshape(-1, 42),
    ]
    x = (tensors["ft.weight"][np.hstack(features)].sum(1) + tensors["ft_bias"]).clip(0)
    x = (x @ tensors["l2.weight"].T + tensors["l2.bias"]).clip(0)
    assert_outputs(
        "a.d7leaf", golden_positions[1:], x @ tensors["out.weight"].T + tensors["out.bias"]
    )


def test_our_survival_network_converts(run, golden_positions):
    # So high a rate takes units past the clip.
    run("corpus make --seeds 0x01000000:30 --player fair-d1 --out c.d7c")
    run("train survival --corpus c.d7c --batch 128 --epochs 6 --learning-rate 0.03 --out run")
    run("network convert run --out a.d7leaf")
    _, boards, discs, counters = golden_positions
    ours, theirs = (
        drop7.Leaf("survival", weights=file, blend=1).evaluate(boards, counters, discs)
        for file in ("run", "a.d7leaf")
    )
    ours, theirs = np.log1p(ours / 3400), np.log1p(theirs / 3400)
    assert abs(ours - theirs).max() < 0.004 < 0.1 * ours.std()
    shape = json.loads(run("network info a.d7leaf --format json").out)
    assert (shape["width"], shape["hidden_pairs"]) == (128, 64)


def test_damaged_networks_are_refused_by_name(run):
    tensors, header = small()
    good = file_of(b"D7LEAF", header, tensors)
    net = convolutional(4, 1)[1][:-8]
    for data, cause in [
        (good[:-100], "checksum"),
        (good[:5000] + b"?" + good[5001:], "checksum"),
        (file_of(b"D7LEAF", header, tensors | {"l2.bias": np.zeros(31, "<f4")}), "'l2.bias' has"),
        (file_of(b"D7LEAF", header, tensors | {"ft_bias": np.full(64, np.nan, "<f4")}), "finite"),
        (sealed(net[:8] + struct.pack("<I", 2) + net[12:]), "version 2"),
        (sealed(net[:16] + struct.pack("<I", 48) + net[20:]), "48 channels"),
        (sealed(net[:20] + struct.pack("<I", 2) + net[24:]), "'tower.1.a.weight' is missing"),
    ]:
        Path("bad.bin").write_bytes(data)
        message = run("network info bad.bin", status=2).err
        assert "bad.bin" in message
        assert cause in message


def test_a_bias_is_added_last(golden_positions):
    Path("w.txt").write_text("bias 12.5\n")
    _, boards, discs, counters = golden_positions
    plain, biased = (drop7.Leaf("fair", weights=file) for file in (None, "w.txt"))
    values = plain.evaluate(boards, counters, discs)
    assert (biased.evaluate(boards, counters, discs) == values + 12.5).all()


def test_a_short_arm_is_read_against_the_first_games_of_a_long_one(run):
    Path("e.toml").write_text(
        "seeds = '6000000a:20'\nluck = true\n[[arm]]\npolicy = 'fair-d2s1'\ngames = 7\n"
        "[[arm]]\npolicy = 'greedy'\n[[contrast]]\ncandidate = 'fair-d2s1'\nreference = 'greedy'"
    )
    result = json.loads(run("screen e.toml --out s --format json").out)
    assert [arm["games"] for arm in result["arms"]] == [7, 20]
    dear, cheap = (
        np.array([game["score"] for game in drop7.Policy(name).play("0x6000000a:7")])
        for name in ("fair-d2s1", "greedy")
    )
    assert result["contrasts"][0]["mean"] == pytest.approx(np.mean(dear - cheap))
    for shard in "123":
        run(f"screen e.toml --out parts --shard {shard}/3")
    assert (
        json.loads(run("merge parts --format json").out)["arms"][0]["raw"]
        == result["arms"][0]["raw"]
    )
    run("publish s --out p")
    run("verify p")

    theirs = json.loads(Path("s/games.json").read_text()) | {"config": {"games": 20}, "frozen": 1}
    for arm in theirs["individuals"]:
        arm["weights"] = [1, 2]
        arm["games"] = [game | {"rises": 3, "checksumHex": "ab"} for game in arm["games"]]
    Path("theirs.json").write_text(json.dumps(theirs))
    for source in "s", "theirs.json":
        written = run(f"compare {source} --candidate fair-d2s1 --reference greedy --format json")
        contrast = json.loads(written.out)
        assert (contrast["mean"], contrast["biased"]) == (result["contrasts"][0]["mean"], False)
        assert "only the first 7" in written.err


def test_the_baselines():
    means = {
        name: np.mean([game["score"] for game in drop7.Policy(name).play("0x01000000:2000")])
        for name in ("random", "greedy")
    }
    assert 70_000 < means["random"] < 76_000 < means["greedy"]
    game = drop7.Game(1)
    game.play(3)
    assert [
        drop7.Policy(name).decide(game.board, 7, 4).column for name in ("center", "lowest")
    ] == [3, 2]


def test_their_training_flags_and_seeds(run):
    line = (
        "train tables --layout cols --seeds-start 1000000a --seeds-count 500 --games 60 --threads 1"
        " --validate-start a52f2580 --validate-games 2 --validate-depth 1 --quick-every 1000"
        " --no-checkpoint --experiment-id EX-1 --wall-seconds 0 --epsilon 0.2"
    )
    assert "one ply: raw mean" in run(f"{line} --train-seed 0x7 --out a").err
    assert not Path("a/checkpoint.d7t").exists()
    assert "EX-1" in Path("a/report.html").read_text()
    assert "0xa52f2580:2" in run("seeds").out
    run(f"{line} --train-seed 0x8 --out b")
    assert Path("a/final.d7t").read_bytes() != Path("b/final.d7t").read_bytes()


def test_their_checkpoints_count_validation_points(run):
    line = "train tables --layout cols --seeds-start 0x1 --seeds-count 500 --moves 5000 --threads 1"
    assert "--validate-every" in run(f"{line} --checkpoint-every 4 --out a", status=2).err
    # The last checkpoint is not the end's, and with no move played no later point is frozen.
    line += " --validate-every 1000 --validate-games 1 --validate-depth 1 --move-cap 1"
    run(f"{line} --checkpoint-every 4 --no-final-checkpoint --out a")
    saved = json.loads(run("tables info a/checkpoint.d7t --format json").out)
    assert saved["moves_trained"] == 4000


@pytest.mark.parametrize(
    "line",
    [
        "play --policy centre --seeds 23000000:1",
        "replay --policy centre --seed 23000000 --out a.html",
        "train value --seeds-start 23000000 --moves 9 --out a",
        "train value --settings text.toml --out a",
        "compare a --candidate a --reference b --bootstrap-seed 23000000",
        "screen seeds.toml --out a",
        "screen read.toml --out a",
        "screen tuned.toml --out a",
        "regret --policy centre --suite suite.csv",
    ],
)
def test_eight_bare_digits_are_refused_with_both_spellings(line, run):
    arm = "games = 1\n[[arm]]\npolicy = 'centre'\n"
    for name, text in {
        "text.toml": "seeds_start = '23000000'\nmoves = 9",
        "seeds.toml": arm.replace("games = 1", "seeds = '23000000:1'"),
        "read.toml": arm + "seeds_read = ['23000000:1']",
        "tuned.toml": arm + "# Tuned on 23000000:1",
        "suite.csv": "board,next,rise,c0,c1,c2,c3,c4,c5,c6,seed\n"
        f"{'0' * 42}{'8' * 7},1,5,0,0,0,0,0,0,0,23000000",
    }.items():
        Path(name).write_text(text)
    complaint = run(line, status=2).err
    assert "0x23000000" in complaint and f"{23_000_000:#010x}" in complaint


def test_an_integer_is_no_ambiguous_seed(run):
    Path("s.toml").write_text("layout = 'cols'\nseeds_start = 23000000\nseeds_count = 1\ngames = 1")
    run("train tables --settings s.toml --out a")
    assert f"{23_000_000:#010x}:1" in run("seeds").out
    assert drop7.Policy("centre").play(range(23_000_000, 23_000_001))[0]["seed"] == 23_000_000
    with pytest.raises(drop7.Error, match="ambiguous"):
        drop7.Policy("centre").play("23000000:1")


@pytest.mark.parametrize("stage", ["1-qualify", "2-protected", "3-final"])
def test_the_million_point_protocol_on_other_seeds(stage, run):
    text = (MILLION / f"{stage}.toml").read_text().replace('"best"', '"fair-d1"')
    text = text.replace('"0x7d', '"0x61').replace('"0xd7', '"0x62')
    assert "0x7d000000:" not in text and "0xd7000000:" not in text
    for folder, scale, met in ("a", "_000\n", False), ("b", "\n", True):
        Path("e.toml").write_text(re.sub(r"(1_0\d0)_000\n", rf"\g<1>{scale}", text))
        result = json.loads(run(f"screen e.toml --out {folder} --format json").out)
        target = result["targets"][0]
        assert target["met"] == met
        assert target["bootstrap_lower"] < target["mean"] == result["arms"][0]["raw"]["mean"]
