"""Estimates what a value network without error would score, from several of rising quality.

    python ceiling.py runs/ceiling runs/a runs/b runs/c models/value.d7n models/best.d7n

Each network labels and plays fresh games, which are kept in the first folder, so the same command
goes on after a stop. docs/figures.md says what the two estimates assume.
"""

import argparse
import contextlib
import io
import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import drop7

Figures = NDArray[np.float64]  # a row for each network
ERROR, DIRECT, SEARCH = range(3)


def run(*words: object) -> str:
    with contextlib.redirect_stdout(io.StringIO()) as out:
        if status := drop7.main([str(word) for word in words]):
            raise SystemExit(status)
    return out.getvalue()


def score(file: Path, network: Path, policy: str, games: int) -> tuple[float, float]:
    """The luck-adjusted mean, and its standard error."""
    if not file.exists():
        play = ("play", "--policy", policy, "--weights", network, "--games", games)
        file.write_text(run(*play, "--luck", "--format", "json"))
    adjusted = json.loads(file.read_text())["summary"]["adjusted"]
    return adjusted["mean"], adjusted["standard_error"]


def error(file: Path, network: Path, games: int) -> tuple[float, float]:
    """On its own fresh labels, about their mean gain, in percent of its mean value."""
    if not file.exists():
        run("label", "--weights", network, "--games", games, "--out", file)
    labels = drop7.Labels(file)[:]
    leaf = drop7.Leaf("value", weights=network)
    values = leaf.evaluate(labels["boards"], labels["moves_until_rise"])
    gains = labels["values"] - values
    sizes = 100 * np.abs(gains - gains.mean()) / values.mean()
    game = labels["seeds"] - labels["seeds"].min()
    spread = np.linalg.norm(np.bincount(game, sizes - sizes.mean()))
    return float(sizes.mean()), float(spread / len(sizes))


def estimates(figures: Figures, best: Figures) -> Figures:
    """Each line's ceiling, and what it expects of the network whose figures are `best`."""
    by_error = np.polyfit(figures[:, ERROR], figures[:, SEARCH], 1)
    by_direct = np.polyfit(figures[:, DIRECT], figures[:, SEARCH], 1)
    return np.array(
        [
            [by_error[1], np.polyval(by_error, best[ERROR])],
            [by_direct[1] / (1 - by_direct[0]), np.polyval(by_direct, best[DIRECT])],
        ]
    )


def report(means: Figures, errors: Figures) -> None:
    draws = np.random.default_rng(1).normal(means, errors, (2000, *means.shape))
    ceilings = np.array([estimates(draw, draw[-1])[:, 0] for draw in draws])
    lows, highs = np.percentile(ceilings, [5, 95], axis=0)
    checks = estimates(means[:-1], means[-1])[:, 1]
    for way, name in enumerate(["at an error of 0", "where one ply meets the search"]):
        print(
            f"{name}: {estimates(means, means[-1])[way, 0]:,.0f}"
            f" ({lows[way]:,.0f} to {highs[way]:,.0f});"
            f" without the last network it expects {checks[way]:,.0f} of it"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("networks", type=Path, nargs="+", help="at least four, the best last")
    parser.add_argument("--games", type=int, default=256, help="under the search")
    options = parser.parse_args()
    if len(options.networks) < 4:
        parser.error("name at least four networks")
    options.out.mkdir(parents=True, exist_ok=True)
    rows = []
    for network in options.networks:
        digest = json.loads(run("network", "info", network, "--format", "json"))["sha256"]
        stem = options.out / f"{digest[:12]}-{options.games}"
        row = [
            error(stem.with_suffix(".d7l"), network, max(options.games // 4, 2)),
            score(stem.with_suffix(".direct.json"), network, "value-direct", 2 * options.games),
            score(stem.with_suffix(".search.json"), network, "best effort=quick", options.games),
        ]
        scores = ", ".join(f"{mean:,.0f} ± {noise:,.0f}" for mean, noise in row[DIRECT:])
        print(f"{network}: error {row[ERROR][0]:.3f}% ± {row[ERROR][1]:.3f}, {scores}", flush=True)
        rows.append(row)
    report(np.array(rows)[:, :, 0], np.array(rows)[:, :, 1])


if __name__ == "__main__":
    main()
