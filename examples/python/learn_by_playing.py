"""Temporal-difference learning in the vector environment, with NumPy alone.

A board's value is a sum of weights: one for each cell's content, level and column height. Each game
plays the column whose afterstate is worth most.

    python learn_by_playing.py [STEPS]
"""

import sys

import gymnasium
import numpy as np
from numpy.typing import NDArray

import drop7

GAMES = 256
RATE = 0.01


def features(boards: NDArray[np.uint8], moves_until_rise: NDArray[np.int64]) -> NDArray[np.int64]:
    heights = (boards > 0).sum(axis=-2, keepdims=True)
    cells = (heights * 7 + np.arange(7)[:, None]) * 10 + boards
    indices: NDArray[np.int64] = cells.reshape(*boards.shape[:-2], 49) * 6
    return indices + moves_until_rise[..., None]


def main(steps: int) -> None:
    weights = np.zeros(8 * 7 * 10 * 6)
    envs = gymnasium.make_vec("drop7:Drop7-v0", num_envs=GAMES, seeds="0x03000000:10_000_000")
    seen, info = envs.reset(seed=0x03000000)
    playing = np.ones(GAMES, bool)
    scores = np.zeros(GAMES)
    finished: list[float] = []
    for step in range(1, steps + 1):
        board, counter = seen["board"], seen["moves_until_rise"]
        after = drop7.afterstates(board, seen["next_disc"], counter, samples=1, seed=step)
        to_come = weights[features(after.board, after.moves_until_rise)].sum(axis=-1)
        worth = (after.points + np.where(after.over, 0, to_come)).mean(axis=-1)
        worth = np.where(info["action_mask"], worth, -np.inf)

        active = features(board[playing], counter[playing])
        errors = worth[playing].max(axis=1) - weights[active].sum(axis=1)
        uses = np.bincount(active.ravel(), minlength=len(weights))
        total = np.bincount(active.ravel(), errors.repeat(49), len(weights))
        weights += RATE * total / np.maximum(uses, 1)

        seen, rewards, terminated, truncated, info = envs.step(worth.argmax(axis=1))
        playing = ~(terminated | truncated)  # the others ignore their next action, and restart
        scores += rewards
        finished.extend(scores[~playing])
        scores[~playing] = 0
        if step % max(steps // 10, 1) == 0 and finished:
            print(f"step {step}: {np.mean(finished):,.0f} points in {len(finished)} training games")
            finished.clear()


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
