"""Fits the convolutional survival network to a corpus. The same command resumes it.

python train.py runs/fair.d7c runs/convolutional --channels 32 --blocks 3 --epochs 2
"""

import argparse
import hashlib
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from model import Network, planes_of, save
from torch import Tensor
from torch.nn import functional

import drop7

sys.path.append(str(Path(__file__).parents[1]))
from resumable import steps_left  # noqa: E402

Rows = dict[str, Tensor]


def tenth_of(seeds: Tensor) -> Tensor:
    """As `drop7 train survival` splits games: 0 to 7 to train on, 8 to validate, 9 to test."""
    x = seeds ^ 0x53504C54
    for shift, factor in (16, 0x7FEB352D), (15, 0x846CA68B):
        x = (x ^ x >> shift) * factor & 0xFFFFFFFF
    return (x ^ x >> 16) * 10 >> 32


def labelled_rows(file: Path) -> Rows:
    """Without the random moves' own rows."""
    games = np.load(file)
    seeds = games["seed"].astype(np.int64)
    last = np.searchsorted(seeds, seeds, side="right") - 1  # of each row's game
    rose = games["moves_until_rise_after"] == 5
    rises = np.cumsum(rose)
    names = ("board", "next_disc", "moves_until_rise", "cleared", "revealed", "censored")
    arrays = {name: games[name] for name in names} | {
        "seed": seeds,
        "moves_left": last - np.arange(len(seeds)) + 1,
        "rises_left": rises[last] - rises + rose,
    }
    chosen = ~games["random"]
    return {name: torch.from_numpy(array[chosen]) for name, array in arrays.items()}


def loss_of(outputs: Tensor, rows: Rows) -> Tensor:
    """What a censored game leaves unknown adds nothing."""
    ended = ~rows["censored"]
    survived = rows["rises_left"][:, None] > torch.arange(12, device=outputs.device)
    known = (survived | ended[:, None]).float()
    rates = torch.stack([rows["cleared"], rows["revealed"]], 1).float()
    lifetime = rows["moves_left"].float().log1p()
    return (
        functional.binary_cross_entropy_with_logits(outputs[:, :12], survived.float(), known)
        + 0.5
        * (ended * functional.smooth_l1_loss(outputs[:, 12], lifetime, reduction="none")).mean()
        + 0.25 * functional.smooth_l1_loss(outputs[:, 13:], rates)
    )


def fit(rows: Rows, options: argparse.Namespace) -> Network:
    device = "cuda" if torch.cuda.is_available() else "cpu"
    torch.manual_seed(0)
    network = Network(options.channels, options.blocks).to(device)
    training = torch.nonzero(tenth_of(rows["seed"]) < 8)[:, 0]
    order = torch.cat([training[torch.randperm(len(training))] for _ in range(options.epochs)])
    batches = torch.split(order, options.batch)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=1e-4, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, len(batches))
    parts = [network, optimiser, schedule]
    losses = []
    for step in steps_left(len(batches), parts, options.folder / "checkpoint.pt"):
        batch = {name: array[batches[step]] for name, array in rows.items()}
        batch["board"][::2] = batch["board"][::2].flip(2)
        planes = planes_of(batch["board"], batch["next_disc"], batch["moves_until_rise"])
        loss = loss_of(network(planes.to(device)), {k: v.to(device) for k, v in batch.items()})
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if len(losses) == 200 or step + 1 == len(batches):
            print(f"step {step + 1} of {len(batches)}: loss {np.mean(losses):.4f}", flush=True)
            losses = []
    return network


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("folder", type=Path)
    for name, published in ("channels", 128), ("blocks", 6), ("epochs", 8), ("batch", 1024):
        parser.add_argument(f"--{name}", type=int, default=published)
    options = parser.parse_args()
    file = options.folder / "final.d7net"
    setup = vars(options) | {"corpus": hashlib.sha256(options.corpus.read_bytes()).hexdigest()}
    del setup["folder"]
    files = ["checkpoint.pt", file.name]
    with drop7.run_folder(options.folder, files, setup, (options.folder / files[0]).exists()):
        with tempfile.TemporaryDirectory() as scratch:
            data = Path(scratch) / "corpus.npz"
            if status := drop7.main(["export", "--corpus", options.corpus, "--out", data]):
                return status
            rows = labelled_rows(data)
        save(fit(rows, options), file)

    test = (tenth_of(rows["seed"]) == 9) & ~rows["censored"]
    position = (rows[name][test] for name in ("board", "next_disc", "moves_until_rise"))
    predicted = drop7.published_outputs(file, *position)[:, 12]
    correlation = np.corrcoef(predicted, np.log1p(rows["moves_left"][test].numpy()))[0, 1]
    print(f"{file}: correlation with log lifetime {correlation:.4f}, on {len(predicted)} test rows")
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
