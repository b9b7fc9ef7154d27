"""Export games, fit a small PyTorch network to them, search with it, and screen it.

The same command resumes it.

    python fit_and_screen.py runs/mine
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from resumable import save_whole, steps_left
from torch import Tensor, nn

import drop7

UNIT = 100_000  # points; the network's outputs are then near 1
FIRST_SEED = 0x02000000
EXPERIMENT = """
games = {games}  # a fresh block from the ledger
luck = true

[[arm]]
name = "mine"
policy = "mine-selective"
effort = "quick"

[[arm]]
name = "fair"
policy = "fair-d3s7"

[[contrast]]
candidate = "mine"
reference = "fair"
"""


def run_length(row: int, column: int) -> int:
    """Of the discs through a column, if one stood there. `row` has a bit for each disc."""
    cells = f"{row | 1 << column:07b}"[::-1]
    return len(cells[:column].split("0")[-1] + cells[column:].split("0")[0])


RUNS = torch.tensor([[run_length(row, column) for column in range(7)] for row in range(128)])
PLACES = torch.arange(7)


class Network(nn.Module):
    """A disc pops when its number is the length of its column or row, so each cell sees both."""

    def __init__(self, width: int = 48) -> None:
        super().__init__()
        self.cells = nn.EmbeddingBag(10 * 8 * 8 * 7 * 4 * 2, width, mode="sum", padding_idx=0)
        self.columns = nn.EmbeddingBag(7 * 8 * 8 * 10 * 6, width, mode="sum")
        nn.init.normal_(self.cells.weight, std=0.01)
        nn.init.normal_(self.columns.weight, std=0.01)
        self.head = nn.Sequential(nn.SiLU(), nn.Linear(width, 32), nn.SiLU(), nn.Linear(32, 1))

    def forward(self, boards: Tensor, moves_until_rise: Tensor) -> Tensor:
        cells = boards.long()
        filled = cells > 0
        heights = filled.sum(1)
        runs = RUNS[(filled * 2**PLACES).sum(2)]
        on_cover = cells.roll(-1, 1) >= 8
        by_cell = ((cells * 8 + heights[:, None]) * 8 + runs) * 7 + PLACES[:, None]
        by_cell = (by_cell * 4 + (PLACES - 3).abs()) * 2 + on_cover
        tops = cells.gather(1, (7 - heights).clamp(max=6)[:, None])[:, 0]
        by_column = ((PLACES * 8 + heights) * 8 + heights.roll(1, 1)) * 10 + tops
        summed = self.cells((by_cell * filled).flatten(1))
        summed = summed + self.columns(by_column * 6 + moves_until_rise[:, None])
        values: Tensor = self.head(summed)[:, 0]
        return values


def fit(file: Path, epochs: int, batch: int = 2048) -> Network:
    """Learns what each board is worth before its disc is dealt: its best column, on average."""
    games = np.load(file)
    boards = torch.from_numpy(games["board"])
    counters = torch.from_numpy(games["moves_until_rise"]).long()
    targets = torch.from_numpy(np.nanmax(games["values"], axis=1)) / UNIT
    network = Network()
    optimiser = torch.optim.AdamW(network.parameters(), fused=True)
    batches = [
        rows for _ in range(epochs) for rows in torch.split(torch.randperm(len(boards)), batch)
    ]
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, len(batches), pct_start=0.1)
    errors = []
    for step in steps_left(len(batches), [network, optimiser, schedule], file.parent / "fit.pt"):
        rows = batches[step]
        seen = boards[rows].flip(2) if step % 2 else boards[rows]  # a mirror changes nothing
        loss = nn.functional.mse_loss(network(seen, counters[rows]), targets[rows])
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
        errors.append(loss.item())
        if (step + 1) * epochs % len(batches) == 0:
            print(f"step {step + 1}: error {UNIT * np.mean(errors) ** 0.5:,.0f} points", flush=True)
            errors = []
    return network.eval()


def fit_and_screen(options: argparse.Namespace) -> int:
    data, model, experiment = (options.folder / name for name in ("games.npz", "net.pt", "e.toml"))
    seeds = range(FIRST_SEED, FIRST_SEED + options.training_games)

    # Random moves show the network the poor boards that a search will ask about.
    export = ["export", "--policy", "value-direct", "--random", 0.1, "--out", data]
    export += ["--seeds", f"{seeds.start:#010x}:{len(seeds)}"]
    if not data.exists() and (status := drop7.main(export)):
        return status
    torch.manual_seed(0)
    network = fit(data, options.epochs)
    if not model.exists():
        save_whole(network.state_dict(), model)

    def evaluate(boards: NDArray[np.uint8], moves_until_rise: NDArray[np.int64]) -> Tensor:
        with torch.no_grad():  # here, since it holds for one thread only
            values: Tensor = network(torch.from_numpy(boards), torch.from_numpy(moves_until_rise))
        return UNIT * values

    torch.set_num_threads(1)  # each of the screen's threads calls the network
    drop7.register_leaf("mine", evaluate, points_to_come=True, files=model, seeds_read=seeds)
    experiment.write_text(EXPERIMENT.format(games=options.screen_games))
    return drop7.main(["screen", experiment, "--out", options.folder / "screen"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--training-games", type=int, default=80_000)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--screen-games", type=int, default=512)
    options = parser.parse_args()
    setup = {"training_games": options.training_games, "epochs": options.epochs}
    with drop7.run_folder(options.folder, ["games.npz", "fit.pt", "net.pt", "e.toml"], setup):
        return fit_and_screen(options)


if __name__ == "__main__":
    raise SystemExit(main())
