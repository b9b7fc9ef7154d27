"""A leaf that begins from the built-in network, and adds an idea of its own.

The idea: a column that the next rise would push out is worse, and less sure, than the network says.
Whether that is so is for a screen to decide, with the arms `wary-tree` and `best`.

    python -m drop7 --import own_idea.py regret --policy wary-tree --versus best --positions 500
"""

import numpy as np
from numpy.typing import NDArray

import drop7

NETWORK = drop7.Leaf("value")
PENALTY = 2000.0  # points, for a full column with one move left

Points = NDArray[np.float64]


def evaluate(boards: NDArray[np.uint8], until_rise: NDArray[np.int64]) -> tuple[Points, Points]:
    values, errors = NETWORK.evaluate(boards, until_rise, errors=True)
    risk = PENALTY * np.count_nonzero(boards[:, 0], axis=1) / until_rise
    return values - risk, errors + risk


drop7.register_leaf(
    "wary",
    evaluate,
    points_to_come=True,
    errors=True,
    files=__file__,
    seeds_read=NETWORK.seeds_read,
    tolerance=0,
)
