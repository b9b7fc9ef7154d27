"""The parity gate: C++ must give PyTorch's outputs for a D7NET file. Exits 1 if it does not.

python parity.py runs/convolutional/final.d7net [--speed]
"""

import argparse
import statistics
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from model import load, planes_of
from torch import Tensor

import drop7

TOLERANCE = 2e-3
GROUPS = {"survival": slice(0, 12), "lifetime": slice(12, 13), "rates": slice(13, 15)}


def real_positions(count: int) -> list[Tensor]:
    policy, positions = drop7.Policy("fair-d2s5"), list[tuple[object, int, int]]()
    seed = 0xA52F2580  # the published project has read these
    while len(positions) < count:
        game, seed = drop7.Game(seed), seed + 1
        while not game.over:
            positions.append((game.board, game.next_disc, game.moves_until_rise))
            game.play(policy.decide(game.board, game.next_disc, game.moves_until_rise).column)
    return [torch.tensor(np.array(column)) for column in zip(*positions[:count], strict=True)]


def microseconds(work: Callable[[], object], boards: int) -> float:
    return statistics.median(timeit.repeat(work, number=1, repeat=5 + 200 // boards)) / boards * 1e6


def compare_speeds(file: Path, position: list[Tensor]) -> None:
    """PyTorch gets its best of both layouts, with oneDNN and without, and its planes ready made."""
    network, leaf = load(file), drop7.Leaf("survival", weights=file, blend=1)
    for count in 1, 64:
        boards, discs, counters = (array[-count:] for array in position)
        planes, theirs = planes_of(boards, discs, counters), []
        for enabled in True, False:
            with torch.backends.mkldnn.flags(enabled=enabled):
                for layout in torch.contiguous_format, torch.channels_last:
                    ready = planes.contiguous(memory_format=layout)
                    for weights in network.parameters():
                        if weights.dim() == 4:
                            weights.data = weights.data.contiguous(memory_format=layout)
                    theirs.append(microseconds(partial(network, ready), count))
        ours = microseconds(partial(leaf.evaluate, boards, counters, discs), count)
        each = ", ".join(f"{time:.0f}" for time in theirs)
        print(f"{count} at a time: {ours:.0f} µs a board, {ours / min(theirs):.2f} of the best")
        print(f"  of PyTorch's {each}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--boards", type=int, default=4096)
    parser.add_argument("--speed", action="store_true", help="also time both, on one thread")
    options = parser.parse_args()
    position = real_positions(options.boards)
    ours = drop7.published_outputs(options.file, *position)

    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    network, batches = load(options.file), torch.split(planes_of(*position), 64)
    with torch.backends.mkldnn.flags(enabled=False):  # with it, a run may not repeat
        theirs, again = (torch.cat(list(map(network, batches))).numpy() for _ in range(2))
    passed = np.array_equal(theirs, again)
    print("PASS" if passed else "FAIL", "PyTorch repeats itself")
    errors = abs(ours - theirs) / np.maximum(np.maximum(abs(ours), abs(theirs)), 1)
    for name, group in GROUPS.items():
        worst = errors[:, group].max()
        passed &= worst <= TOLERANCE
        print("PASS" if worst <= TOLERANCE else "FAIL", f"{name}: worst error {worst:.1e}")
    if options.speed:
        compare_speeds(options.file, position)
    return 0 if passed else 1


if __name__ == "__main__":
    raise SystemExit(main())
