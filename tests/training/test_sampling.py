import json
import subprocess
import sys
from collections import Counter

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env

from chaingym import Mix, UsageError
from chaingym.env.registry import select
from chaingym.env.sampling import group_of, original_of
from chaingym.env.seeds import BENCHMARK_SEEDS


def test_the_mixed_environment_passes_gymnasiums_checks():
    with gym.make("chaingym/mixed-v0", tasks=["execute", "quiz"], difficulty="easy", max_steps=5) as env:
        check_env(env.unwrapped)
        assert len({env.reset(seed=seed)[1]["task"] for seed in range(30)}) > 5
        assert env.unwrapped.episode.task.difficulty == "easy"


def test_weights_multiply():
    mix = Mix(tasks="send-eth, wrap-eth, uniswap-v3-swap", weights={"easy": 3, "wrap-eth": 0})
    counts = Counter(mix.draw(seed)[0].id for seed in range(2000))
    assert counts.keys() == {"send-eth", "uniswap-v3-swap"} and counts["send-eth"] == pytest.approx(1500, abs=80)


def test_no_seed_is_on_both_sides_or_in_the_benchmark():
    train, test = ({Mix(tasks="send-eth", split=s).draw(n)[1] for n in range(500)} for s in ("train", "test"))
    assert 2**31 + 1000 < min(train) <= max(train) < min(test) <= max(test) < BENCHMARK_SEEDS.start


@pytest.mark.parametrize("split_by", ["instance", "family"])
def test_no_system_or_held_out_family_is_on_both_sides(split_by):
    train, test = (set(Mix(tasks="all", split=side, split_by=split_by).pool) for side in ("train", "test"))
    shared = {group_of(task) for task in train} & {group_of(task) for task in test}
    seeded = ("execute", "quiz", "optimize")
    assert shared == {task.id for task in train if task.track in seeded and split_by == "instance"}
    assert any(task.language for task in test)
    assert split_by == "instance" or not {leg for task in train for leg in task.built_from} & {t.id for t in test}


@pytest.mark.parametrize("arguments", [{}, {"held_out": ["lido-withdraw-large", "morpho-borrow"]}])
def test_near_copies_stay_on_one_side(arguments):
    train, test = (Mix(split=side, split_by="family", **arguments).pool for side in ("train", "test"))
    assert not {original_of(task.id) for task in train} & {original_of(task.id) for task in test}
    assert 5 <= len(test) < len(train) / 2


def test_a_held_out_family_takes_its_near_copies_along():
    held = {"tasks": "lido-withdraw,lido-withdraw-large,send-eth", "held_out": "lido-withdraw"}
    assert {task.id for task in Mix(**held).pool} == {"send-eth"}
    assert {task.id for task in Mix(**held, split="test", split_by="family").pool} == {
        "lido-withdraw",
        "lido-withdraw-large",
    }


def test_the_near_copies_are_families_and_include_those_that_extend_another():
    families = {task.id: task.goal for task in select(["execute"])}
    originals = {original_of(id) for id in families}
    assert originals < families.keys() and all(original_of(id) == id for id in originals)
    extending = [(id, base) for id, goal in families.items() for base in families if families[base] in goal.__mro__[1:]]
    assert extending and [pair for pair in extending if original_of(pair[0]) != original_of(pair[1])] == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"weights": {"send-ether": 1}}, "names no task"),
        ({"tasks": "send-eth", "difficulty": "hard"}, "No task is left"),
        ({"tasks": "send-eth", "held_out": ["send-eth"]}, "No task is left"),
        ({"held_out": ["nope"]}, "no family or system"),
        ({"split": "dev"}, "split"),
        ({"secret": 0}, "32 or more hex digits"),
    ],
)
def test_a_mix_that_will_not_do_is_named(arguments, cause):
    with pytest.raises(UsageError, match=cause):
        Mix(**arguments)


def test_tools_can_be_restricted():
    with gym.make("chaingym/send-eth-v0", tools="Lookup, send_transaction") as env:
        assert [tool["name"] for tool in env.unwrapped.tools] == ["send_transaction", "lookup", "submit"]
        env.reset(seed=0)
        assert "There is no tool 'shell'" in env.step({"name": "shell", "arguments": {"command": "ls"}})[0]
    with pytest.raises(UsageError, match="no tool 'bash'"):
        gym.make("chaingym/send-eth-v0", tools=["bash"])


def test_the_dataset_command(tmp_path):
    def dataset(*arguments):
        command = [
            sys.executable,
            "-m",
            "chaingym",
            "dataset",
            "wrap-eth",
            "--rows",
            "3",
            "--solutions",
            "--mistakes",
            "0",
            *arguments,
        ]
        return subprocess.run([*command, "--out", "rows.jsonl"], cwd=tmp_path, capture_output=True, text=True)

    assert "can be played" in dataset("--tools", "send_transaction").stderr and not any(tmp_path.iterdir())
    assert dataset("--tools", "send_transaction,lookup").returncode == 0
    written = [json.loads(line) for line in (tmp_path / "rows.jsonl").read_text().splitlines()]
    calls = [
        message["tool_calls"][0]["function"]["name"] for message in written[0]["messages"] if "tool_calls" in message
    ]
    assert len({row["seed"] for row in written}) == 3 and calls == ["lookup", "lookup", "send_transaction", "submit"]
    assert "File exists" in dataset().stderr
