"""Times the package against the C++ under it. Run it on an idle machine."""

import contextlib
import io
import json
import statistics
import time
from collections.abc import Callable
from functools import partial

import gymnasium
import numpy as np

import drop7

REPEATS = 5
ENVIRONMENTS = 4096
SEEDS = "0x01000000:64"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def simulated_move_seconds() -> float:
    with contextlib.redirect_stdout(io.StringIO()) as output:
        drop7.main(["bench", "--repeats", 1, "--positions", 1, "--format", "json"])
    return float(json.loads(output.getvalue())["speeds"][0]["seconds"])


def environment_step_seconds() -> float:
    envs = gymnasium.make_vec("drop7:Drop7-v0", num_envs=ENVIRONMENTS)
    _, info = envs.reset(seed=0x01000000)
    random = np.random.default_rng(0)
    spent = []
    for _ in range(400):
        columns = (random.random((ENVIRONMENTS, 7)) * info["action_mask"]).argmax(axis=1)
        start = time.perf_counter()
        info = envs.step(columns)[-1]
        spent.append(time.perf_counter() - start)
    return statistics.mean(spent) / ENVIRONMENTS


def report(subject: str, ours: Callable[[], float], reference: Callable[[], float]) -> None:
    pairs = [(ours(), reference()) for _ in range(REPEATS)]
    ratios = sorted(a / b for a, b in pairs)
    print(
        f"{subject}: {statistics.median(ratios):.2f} times ({ratios[0]:.2f} to {ratios[-1]:.2f});"
        f" {statistics.median(a for a, _ in pairs):.3g} s"
    )


def main() -> None:
    report("a step, against a simulated move", environment_step_seconds, simulated_move_seconds)
    drop7.register_leaf("wrapped", drop7.Leaf("value").evaluate, points_to_come=True)
    for search, cap in (("d2s7", 2000), ("direct", 2000), ("selective effort=quick", 60)):
        wrapped, built_in = (
            partial(drop7.Policy(f"{leaf}-{search}").play, SEEDS, move_cap=cap, threads=2)
            for leaf in ("wrapped", "value")
        )
        if wrapped() != built_in():
            raise SystemExit(f"wrapped-{search} plays other games")
        subject = f"the value leaf through Python, {search}"
        report(subject, partial(seconds, wrapped), partial(seconds, built_in))


if __name__ == "__main__":
    main()
