import subprocess
import sys
from pathlib import Path

import pandas
import pytest
import torch

import drop7

EXAMPLES = Path(__file__).parents[3] / "examples" / "python"


def output_of(example, arguments):
    words = [sys.executable, EXAMPLES / example, *arguments.split()]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def test_a_torch_network_is_fitted_and_screened():
    arguments = "run --training-games 300 --screen-games 4 --epochs "
    first = output_of("fit_and_screen.py", arguments + "1")
    assert first.endswith(output_of("fit_and_screen.py", arguments + "1"))
    with pytest.raises(subprocess.CalledProcessError):
        output_of("fit_and_screen.py", arguments + "2")
    games = pandas.DataFrame(drop7.read_games("run/screen"))
    assert games.groupby("arm").size().to_dict() == {"fair": 4, "mine": 4}
    assert pandas.DataFrame(drop7.read_contrasts("run/screen")).fresh.all()


def test_playing_in_the_vector_environment_learns():
    lines = output_of("learn_by_playing.py", "600").splitlines()
    first, last = (int(line.split()[2].replace(",", "")) for line in (lines[0], lines[-1]))
    assert last > max(first, 110_000)  # random play makes 73,000


class Scores(torch.utils.data.Dataset):
    policy = drop7.Policy("fair-d1")

    def __len__(self):
        return 4

    def __getitem__(self, index):
        return sum(game["score"] for game in self.policy.play(range(index, index + 4), threads=2))


def test_a_data_loader_s_workers_play():
    here = [Scores()[index] for index in range(4)]
    loader = torch.utils.data.DataLoader(Scores(), 4, num_workers=2, multiprocessing_context="fork")
    assert next(iter(loader)).tolist() == here


def test_the_convolutional_network_trains_and_passes_the_parity_gate(run):
    run("corpus make --seeds 0x01000000:200 --player fair-d1 --out c.d7c")
    train = "c.d7c conv --channels 8 --blocks 1 --epochs 3 --batch 256"
    last = output_of("convolutional/train.py", train).splitlines()[-1]
    assert float(last.split("lifetime ")[1].split(",")[0]) > 0.5
    test_rows = run("corpus audit c.d7c").out.split(" for the test")[0].split()[-1]
    assert f"on {test_rows.replace(',', '')} test rows" in last
    assert output_of("convolutional/train.py", train).splitlines()[-1] == last
    assert output_of("convolutional/parity.py", "conv/final.d7net").count("PASS") == 4
