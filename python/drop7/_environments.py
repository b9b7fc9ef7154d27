"""Drop7-v0 for Gymnasium: one game, and many that step together."""

import operator
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from . import _core, _inputs
from ._core import Error
from ._pictures import pictures

Fields = dict[str, Any]

_METADATA: Fields = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}
# Those of `drop7 train value`, which no ledger hands out to a screen.
_USUAL_SEEDS = (0x40000000, 0x08000000)


def _observation_space() -> spaces.Dict:
    return spaces.Dict(
        board=spaces.Box(0, 9, (7, 7), np.uint8),
        next_disc=spaces.Discrete(8),  # never 0, but learners take every space to start there
        moves_until_rise=spaces.Discrete(6),
    )


class _Table:
    """The games of an environment, and the rules for their seeds."""

    def __init__(
        self,
        count: int,
        render_mode: str | None,
        *,
        move_cap: int = _inputs.MOVE_CAP,
        seeds: _inputs.Seeds | None = None,
        ledger: _inputs.Path | None = None,
        allow_protected_seeds: bool = False,
    ) -> None:
        if render_mode not in (None, *_METADATA["render_modes"]):
            raise Error(f"render_mode is 'ansi' or 'rgb_array', not {render_mode!r}")
        if ledger is not None and seeds is None:
            raise Error("a ledger needs seeds, like seeds='0x02000000:1000000'")
        self._render_mode = render_mode
        self._confined = seeds is not None
        self._allow_protected_seeds = allow_protected_seeds
        self._start, self._count = _USUAL_SEEDS if seeds is None else _inputs.seed_block(seeds)
        _inputs.require_playable(self._start, self._count, allow_protected_seeds)
        self.games = _core.Games(
            _inputs.within("num_envs", count, 1, 2**24),
            _inputs.within("move_cap", move_cap, 1, _inputs.MOST_MOVES),
            self._start,
            self._count,
        )
        self.started = False
        if self._confined:
            path = _inputs.ledger_path(ledger)
            _core.record_training(path, self._start, self._count, "an environment")

    def game_seeds(self, first: int, count: int) -> NDArray[np.int64]:
        """Of the games that reset(seed=first) starts. One outside a given block wraps into it."""
        if (first := operator.index(first)) < 0:
            raise Error(f"a seed may not be negative, like {first}")
        if self._confined:
            return self._in_block(first - self._start, count)
        if first + count - 1 <= _inputs.LAST_SEED and (
            self._allow_protected_seeds or not _core.is_protected(first, count)
        ):
            return first + np.arange(count, dtype=np.int64)
        return self._in_block(int(np.random.default_rng([first, 1]).integers(self._count)), count)

    def _in_block(self, index: int, count: int) -> NDArray[np.int64]:
        return self._start + (index % self._count + np.arange(count, dtype=np.int64)) % self._count

    def go_on(self, random: np.random.Generator) -> None:
        """Later games start at random in the block, since runs get seeds that follow each other."""
        self.games.go_to_seed(int(random.integers(self._count)))

    def restart(self, chosen: NDArray[np.bool_], seeds: NDArray[np.int64]) -> None:
        self.games.restart(chosen, seeds)
        self.started = True

    def require_playing(self, restarts: bool) -> None:
        if not self.started or (not restarts and self.games.any_ended()):
            raise ResetNeeded("a game has ended or has not begun: call reset()")

    def frames(self) -> tuple[Any, ...] | None:
        boards, discs, counters, _ = self.games.observe()
        if self._render_mode == "ansi":
            return tuple(map(_core.drawn, boards, discs, counters))
        return tuple(pictures(boards, discs, counters)) if self._render_mode else None


class Drop7Env(gymnasium.Env[Fields, Any]):
    """An action is a column, and the reward is its points. A full column forfeits the game.

    Args:
        move_cap: A game is truncated after so many moves.
        seeds: Play only this block, and enter it in the ledger as read for training.
        ledger: The ledger for that, if not the user's own.
        allow_protected_seeds: Play the published project's protected cohorts, if asked for them.
    """

    metadata = _METADATA

    def __init__(self, render_mode: str | None = None, **settings: Any) -> None:
        self._table = _Table(1, render_mode, **settings)
        self.render_mode = render_mode
        self.observation_space = _observation_space()
        self.action_space = spaces.Discrete(7)

    @property
    def game_seed(self) -> int:
        """Not for the agent, since it gives the hidden numbers away."""
        return int(self._table.games.seeds()[0])

    def reset(
        self, *, seed: int | None = None, options: Fields | None = None
    ) -> tuple[Fields, Fields]:
        seeds = np.array([-1]) if seed is None else self._table.game_seeds(seed, 1)
        super().reset(seed=None if seed is None else int(seed))
        self._table.go_on(self.np_random)
        self._table.restart(np.array([True]), seeds)
        return self._observe(forfeited=False)

    def step(self, action: Any) -> tuple[Fields, float, bool, bool, Fields]:
        self._table.require_playing(restarts=False)
        rewards, terminated, truncated, forfeited = self._table.games.step(
            _inputs.whole_array("a column", action)
        )
        observation, info = self._observe(bool(forfeited[0]))
        return observation, float(rewards[0]), bool(terminated[0]), bool(truncated[0]), info

    def render(self) -> Any:
        frames = self._table.frames()
        return frames and frames[0]

    def _observe(self, forfeited: bool) -> tuple[Fields, Fields]:
        boards, discs, counters, masks = self._table.games.observe()
        observation = {"board": boards[0], "next_disc": discs[0], "moves_until_rise": counters[0]}
        return observation, {"action_mask": masks[0], "forfeited": forfeited}


class Drop7VectorEnv(VectorEnv[Fields, Any, Any]):
    """Many of Drop7Env, with its arguments. reset(seed=s) starts the games s, s + 1 and so on.

    A game that has ended starts again at the next step, which ignores its action. With
    `autoreset_mode="Disabled"` it waits for reset(options={"reset_mask": ...}).
    """

    metadata = _METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        **settings: Any,
    ) -> None:
        mode = AutoresetMode(autoreset_mode)
        if mode == AutoresetMode.SAME_STEP:
            raise Error(
                f"same-step autoreset needs make_vec('drop7:Drop7-v0', {num_envs},"
                " vectorization_mode='sync', vector_kwargs={'autoreset_mode': 'SameStep'})"
            )
        if max_episode_steps not in (None, -1):
            steps = _inputs.within("max_episode_steps", max_episode_steps or 0, 1, 2**63)
            settings["move_cap"] = min(settings.get("move_cap", _inputs.MOVE_CAP), steps)
        self._table = _Table(num_envs, render_mode, **settings)
        self._restarts = mode == AutoresetMode.NEXT_STEP
        self.metadata = _METADATA | {"autoreset_mode": mode}
        self.num_envs = num_envs
        self.render_mode = render_mode
        self.single_observation_space = _observation_space()
        self.single_action_space = spaces.Discrete(7)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    @property
    def game_seeds(self) -> NDArray[np.uint32]:
        """Not for the agent, since they give the hidden numbers away."""
        return self._table.games.seeds()

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Fields | None = None
    ) -> tuple[Fields, Fields]:
        table = self._table
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs)), dtype=bool)
        if not table.started and not chosen.all():
            raise ResetNeeded("the first reset() must start every game")
        if seed is None:
            seeds = np.full(self.num_envs, -1)
        elif isinstance(seed, int | np.integer):
            seeds = table.game_seeds(int(seed), self.num_envs)
        else:
            seeds = np.array([-1 if s is None else table.game_seeds(s, 1)[0] for s in seed])
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
        elif given := [int(s) for s in (() if seed is None else seed) if s is not None]:
            self.np_random = np.random.default_rng(given)
        if seeds.max() >= 0 or not table.started:
            table.go_on(self.np_random)
        table.restart(chosen, seeds)
        return self._observe(np.zeros(self.num_envs, bool))

    def step(self, actions: Any) -> tuple[Fields, Any, Any, Any, Fields]:
        self._table.require_playing(self._restarts)
        rewards, terminated, truncated, forfeited = self._table.games.step(
            _inputs.whole_array("columns", actions)
        )
        observations, infos = self._observe(forfeited)
        return observations, rewards, terminated, truncated, infos

    def render(self) -> tuple[Any, ...] | None:
        return self._table.frames()

    def _observe(self, forfeited: NDArray[np.bool_]) -> tuple[Fields, Fields]:
        boards, discs, counters, masks = self._table.games.observe()
        given = np.ones(self.num_envs, bool)
        return {"board": boards, "next_disc": discs, "moves_until_rise": counters}, {
            "action_mask": masks,
            "_action_mask": given,
            "forfeited": forfeited,
            "_forfeited": given.copy(),
        }
