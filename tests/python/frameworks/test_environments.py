import copy
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import drop7

ID = "drop7:Drop7-v0"
SEED = 0x01000000


def test_check_env_has_nothing_to_say():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(ID, render_mode="rgb_array").unwrapped)


def assert_shows(game, observation, mask):
    assert set(observation) == {"board", "next_disc", "moves_until_rise"}
    for key, value in observation.items():
        assert np.array_equal(value, getattr(game, key))
    assert (mask == drop7.legal_columns(game.board)).all()


def test_an_environment_plays_the_seed_s_game():
    env, game = gymnasium.make(ID, render_mode="ansi"), drop7.Game(SEED)
    observation, info = env.reset(seed=SEED)
    env.action_space.seed(0)
    while not game.over:
        column = env.action_space.sample(info["action_mask"])
        observation, reward, terminated, truncated, info = env.step(column)
        assert (reward, terminated, truncated) == (game.play(column), game.over, False)
        assert_shows(game, observation, info["action_mask"])
        assert str(game).startswith(env.render())
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_a_full_column_forfeits():
    env = gymnasium.make(ID)
    for seed in range(SEED, SEED + 20):
        _, info = env.reset(seed=seed)
        ended = False
        while info["action_mask"][0] and not ended:
            _, _, ended, _, info = env.step(0)
        if not ended:
            _, reward, ended, _, info = env.step(0)
            assert (reward, ended, info["forfeited"]) == (0, True, True)
            return
    pytest.fail("no game filled the column")


def test_the_vector_environment_restarts_at_the_next_step():
    envs = gymnasium.make_vec(ID, num_envs=16, move_cap=24, render_mode="rgb_array")
    assert type(envs).__name__ == "Drop7VectorEnv"
    _, infos = envs.reset(seed=SEED)
    games = [drop7.Game(SEED + i) for i in range(16)]
    random = np.random.default_rng(0)
    ended, endings, seeds = np.zeros(16, bool), set(), envs.game_seeds.tolist()
    for _ in range(120):
        columns = (random.random((16, 7)) * infos["action_mask"]).argmax(axis=1)
        seen, rewards, terminated, truncated, infos = envs.step(np.where(ended, -1, columns))
        assert seen in envs.observation_space
        for i in range(16):
            if ended[i]:
                seeds.append(int(envs.game_seeds[i]))
                games[i] = drop7.Game(seeds[-1])
            game = games[i]
            assert rewards[i] == (0 if ended[i] else game.play(columns[i]))
            assert (terminated[i], truncated[i]) == (game.over, not game.over and game.moves == 24)
            assert_shows(game, {key: seen[key][i] for key in seen}, infos["action_mask"][i])
        ended = terminated | truncated
        endings |= set(terminated[ended])
    assert endings == {False, True}
    assert len(set(seeds)) == len(seeds) > 32
    assert np.shape(envs.render()) == (16, 256, 224, 3)
    twin = copy.deepcopy(envs)
    assert (twin.step(columns)[0]["board"] == envs.step(columns)[0]["board"]).all()


def test_without_autoreset_a_mask_restarts_games():
    envs = gymnasium.make_vec(ID, num_envs=2, move_cap=2, autoreset_mode="Disabled")
    envs.reset(seed=[5, 9])
    envs.step([0, 0])
    seen, _ = envs.reset(options={"reset_mask": np.array([True, False])})
    assert seen["moves_until_rise"].tolist() == [5, 4]
    assert envs.step([1, 1])[3].tolist() == [False, True]
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([1, 1])


def test_seeds_stay_in_their_block_and_go_in_the_ledger(run):
    envs = gymnasium.make_vec(ID, num_envs=8, seeds="0x02000000:20", move_cap=1)
    envs.reset(seed=42)
    played = set()
    for _ in range(20):
        played |= set(envs.game_seeds.tolist())
        envs.step(np.zeros(8, int))
    assert played == set(range(0x02000000, 0x02000014))
    assert "0x02000000:20" in run("seeds").out
    with pytest.raises(drop7.Error, match="protected"):
        gymnasium.make(ID, seeds="0x7cffffff:2")


def test_any_seed_is_taken_and_none_opens_a_protected_game():
    env, envs = gymnasium.make(ID), gymnasium.make_vec(ID, num_envs=3)
    played = []
    for seed in 0x7CFFFFFF, 0x7D000000, 0xD7000000, 0xD7000001, 2**32 - 1, 2**32, 2**64, 2**200:
        for _ in range(2):
            env.reset(seed=seed)
            envs.reset(seed=seed)
            played.append((env.unwrapped.game_seed, *envs.game_seeds.tolist()))
    assert played[::2] == played[1::2]
    assert len({seeds[0] for seeds in played}) == 8
    assert not {seed >> 24 for seeds in played for seed in seeds} & {0x7D, 0xD7}
    allowed = gymnasium.make(ID, allow_protected_seeds=True).unwrapped
    allowed.reset(seed=0xD7000000)
    assert allowed.game_seed == 0xD7000000


def test_runs_with_different_seeds_go_on_to_different_games():
    later = []
    for seed in 1, 2, [1, 5], [2, 5], 1:
        envs = gymnasium.make_vec(ID, num_envs=2, seeds="0x03000000:10_000_000", move_cap=1)
        envs.reset(seed=seed)
        for _ in range(20):
            envs.step([0, 0])
        later.append(int(envs.game_seeds[0]))
    assert later.pop() == later[0]
    assert np.diff(sorted(later)).min() > 100


def test_make_vec_takes_a_step_limit_and_its_hint_works():
    envs = gymnasium.make_vec(ID, num_envs=2, max_episode_steps=2)
    envs.reset(seed=SEED)
    assert [envs.step([0, 1])[3].all() for _ in range(2)] == [False, True]
    with pytest.raises(drop7.Error) as caught:
        gymnasium.make_vec(ID, num_envs=2, autoreset_mode="SameStep")
    hinted = eval("gymnasium." + str(caught.value).split("needs ")[1])
    assert hinted.metadata["autoreset_mode"] == gymnasium.vector.AutoresetMode.SAME_STEP


def test_stable_baselines_trains_in_it_as_it_is_made():
    for env in gymnasium.make(ID), make_vec_env(ID, n_envs=2, seed=0xD7000000):
        model = PPO("MultiInputPolicy", env, n_steps=128, n_epochs=1, seed=0, device="cpu")
        before = model.policy.parameters_to_vector()
        model.learn(256)
        assert 7 in model.rollout_buffer.observations["next_disc"]
        assert (model.policy.parameters_to_vector() != before).any()
