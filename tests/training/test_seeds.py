"""A policy cannot find its episode's seed, and a user can still repeat a run."""

import json
import os
import subprocess
import sys
import tomllib
from contextlib import closing
from itertools import islice

import gymnasium as gym
import numpy as np
import pytest

from chaingym import Episode, Mix, Options, UsageError
from chaingym.baselines.demonstrations import rows
from chaingym.env.seeds import BENCHMARK_SEEDS, SECRET, TEST_SEEDS, TRAIN_SEEDS, draw_seeds, secret_or_default
from chaingym.networks.evm.network import evm

OURS, THEIRS = "a1" * 16, "b2" * 16
SUBMIT = {"name": "submit", "arguments": {}}


def after_a_seeded_reset(**secret):
    with gym.make("chaingym/send-eth-v0", **secret) as env:
        env.reset(seed=0)
        return [env.reset()[1]["seed"] for _ in range(4)]


def of_a_mixed_env(**secret):
    with gym.make("chaingym/mixed-v0", tasks="send-eth", **secret) as env:
        return [env.reset(seed=seed)[1]["seed"] for seed in (0, None, 1, None)]


def of_a_vectors_autoreset(**secret):
    with closing(gym.make_vec("chaingym/send-eth-v0", 4, workers=1, **secret)) as envs:
        envs.reset(seed=0)
        return list(envs.step([SUBMIT] * 4)[4]["seed"])


def of_a_dataset(**secret):
    return [row["seed"] for row in islice(rows(Mix(tasks="send-eth", split="test", **secret), Options()), 4)]


@pytest.mark.parametrize("drawn", [after_a_seeded_reset, of_a_mixed_env, of_a_vectors_autoreset, of_a_dataset])
def test_the_same_small_seed_gives_the_same_episodes_only_to_who_has_the_secret(drawn, monkeypatch):
    ours = drawn(secret=OURS)
    monkeypatch.setenv(SECRET, f" 0x{OURS.upper()}\n")
    assert drawn() == ours and len(set(ours)) == 4
    assert not set(drawn(secret=THEIRS)) & set(ours)
    assert all(2**40 < int(seed) < 2**53 for seed in ours)


def test_a_policy_that_searches_small_seeds_finds_its_key_only_where_the_user_named_the_seed():
    search = """python -c '
import os
from eth_utils import keccak
key = bytes.fromhex(os.environ["PRIVATE_KEY"].removeprefix("0x"))
seeds = (*range(2000), *range(2**31, 2**31 + 2000))
print("found", [seed for seed in seeds if keccak(text=f"chaingym key send-eth {seed}") == key])'"""

    def found(env, seed):
        env.reset(seed=seed)
        return env.step({"name": "shell", "arguments": {"command": search}})[0]

    with gym.make("chaingym/send-eth-v0") as single, gym.make("chaingym/mixed-v0", tasks="send-eth") as mixed:
        assert "found [7]" in found(single, 7)
        assert "found []" in found(single, None) and "found []" in found(mixed, 7)


def test_an_env_that_was_never_seeded_draws_from_the_same_range():
    with gym.make("chaingym/send-eth-v0") as env:
        assert int(env.reset()[1]["seed"]) in TRAIN_SEEDS


def test_the_ranges_are_large_apart_and_exact_as_doubles():
    assert min(map(len, (TRAIN_SEEDS, TEST_SEEDS, BENCHMARK_SEEDS))) >= 2**51
    assert TRAIN_SEEDS.stop <= TEST_SEEDS.start and TEST_SEEDS.stop <= BENCHMARK_SEEDS.start
    assert json.loads(json.dumps(BENCHMARK_SEEDS[-1]), parse_int=float) == BENCHMARK_SEEDS[-1]


def test_each_machine_makes_a_secret_of_its_own_and_keeps_it(tmp_path):
    def secret_of(machine):
        script = "from chaingym.env.seeds import secret_or_default; print(secret_or_default())"
        env = os.environ | {"CHAINGYM_CACHE": str(tmp_path / machine), SECRET: ""}
        return subprocess.check_output([sys.executable, "-c", script], env=env, text=True)

    assert secret_of("a") == (tmp_path / "a/seed-secret/secret").read_text() == secret_of("a") != secret_of("b")


def test_a_secret_that_could_be_guessed_is_refused(monkeypatch):
    monkeypatch.setenv(SECRET, "42")
    with pytest.raises(UsageError, match=f"{SECRET} must be 32"):
        gym.make("chaingym/mixed-v0")


def test_a_harbor_export_has_hidden_seeds_that_its_agent_is_not_shown(tmp_path):
    command = [sys.executable, "-m", "chaingym", "export", "harbor", "send-eth", "--seeds", "2", "--secret", THEIRS]
    subprocess.run([*command, "--out", tmp_path / "out"], check=True)
    for number, seed in enumerate(draw_seeds(THEIRS, TEST_SEEDS, "send-eth", 2)):
        folder = tmp_path / f"out/send-eth-{number}"
        stated = tomllib.loads((folder / "task.toml").read_text())["metadata"]["seed"]
        assert stated == str(seed) and f'seed\\":{seed},' in (folder / "environment/docker-compose.yaml").read_text()
        agents = ("instruction.md", "environment/Dockerfile", "environment/chaingym-tool")
        shown = "".join((folder / name).read_text() for name in agents)
        assert shown.startswith(Episode("send-eth", stated).prompt) and stated not in shown


@pytest.mark.parametrize("seed", ["", "1e15", 2.5, None])
def test_what_is_no_seed_is_named(seed):
    with pytest.raises(UsageError, match="whole number"):
        Episode("send-eth", seed)


def test_info_rebuilds_a_mixed_episode():
    with closing(gym.make_vec("chaingym/mixed-v0", 4, workers=1, tasks="send-eth,wrap-eth,quiz")) as envs:
        envs.reset(seed=np.int64(0))
        prompts, *_, info = envs.step([SUBMIT] * 4)
    for prompt, task, seed in zip(prompts, info["task"], info["seed"], strict=True):
        with Episode(task, seed) as episode, gym.make(f"chaingym/{task}-v0") as env:
            assert episode.prompt == prompt == env.reset(seed=seed)[0]


@pytest.mark.parametrize("task", ["pay-copied-address", "quiz-decimals", "secure-escrow"])
def test_no_reply_and_nothing_in_the_sandbox_shows_the_seed_or_the_secret(task, monkeypatch):
    monkeypatch.setenv(SECRET, OURS)
    seed = TRAIN_SEEDS[123456789012345]
    everything = "env; hostname; cat /proc/[0-9]*/cmdline /proc/[0-9]*/environ /proc/self/mountinfo; grep -rs '' ."
    calls = [("get_task", {}), ("list_files", {}), ("shell", {"command": everything}), ("nope", {})]
    calls += [("lookup", {"query": query}) for query in ("wallet", "history", "")]
    with Episode(task, seed, max_observation_chars=10**7) as episode:
        shown = "\n".join(episode.call(*call) for call in [*calls, ("submit", {})]).lower()
    assert evm(episode).key.secret.hex() in shown  # so the search does see the sandbox's variables
    assert not [hidden for hidden in (str(seed), f"{seed:x}", secret_or_default()) if hidden in shown]
