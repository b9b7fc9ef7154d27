"""Drop7's simulator, searches and screens, for models written in Python.

A board is a 7 × 7 array of uint8, the top row first: 0 is empty, 1 to 7 a disc, 8 a solid cover
and 9 a cracked one. Bad input raises `Error`. Long calls release the GIL, and stop at Ctrl-C.
"""

from importlib.util import find_spec as _find_spec

from ._commands import main, run_folder
from ._core import Error
from ._core import version as __version__
from ._game import Afterstates, Game, afterstates, legal_columns
from ._jobs import screen, train_tables, train_value
from ._labels import Labels
from ._models import register_leaf, register_policy
from ._policies import Decision, Leaf, Policy, published_outputs
from ._records import Screen, Training, read_contrasts, read_games, read_training_log

__all__ = [
    "Afterstates",
    "Decision",
    "Error",
    "Game",
    "Labels",
    "Leaf",
    "Policy",
    "Screen",
    "Training",
    "__version__",
    "afterstates",
    "legal_columns",
    "main",
    "published_outputs",
    "read_contrasts",
    "read_games",
    "read_training_log",
    "register_leaf",
    "register_policy",
    "run_folder",
    "screen",
    "train_tables",
    "train_value",
]

# Pickles then hold the public names, and outlive any move between our files.
for _class in (Afterstates, Decision, Game, Leaf, Policy, Screen, Training):
    _class.__module__ = __name__

if _find_spec("gymnasium"):
    import gymnasium as _gymnasium

    _gymnasium.register(
        "Drop7-v0",
        entry_point="drop7._environments:Drop7Env",
        vector_entry_point="drop7._environments:Drop7VectorEnv",
    )
