"""The chat wrapper, vector environments and asyncio."""

import asyncio
import json
import os
import signal
from contextlib import closing

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from gymnasium.wrappers.vector import DictInfoToList, RecordEpisodeStatistics
from probes import init_code

from chaingym import AsyncEpisode, Chat, Episode, InfrastructureError, UsageError
from chaingym.env.vector.info import batch_infos
from chaingym.env.vector.slots import Slots, Start
from chaingym.networks.evm.abi import calldata
from chaingym.networks.evm.network import evm
from chaingym.tasks.world import world

SUBMIT = {"name": "submit", "arguments": {}}
IDLE = {"name": "get_task", "arguments": {}}


def payment(params):
    return {"name": "send_transaction", "arguments": {"to": params["recipient"], "value": params["amount"] + " ether"}}


def payments(info):
    """The right action for each slot of a vector environment."""
    columns = info["params"]
    pairs = zip(columns["recipient"], columns["amount"], strict=True)
    return [payment({"recipient": recipient, "amount": amount}) for recipient, amount in pairs]


def message(*actions):
    functions = [action | {"arguments": json.dumps(action["arguments"])} for action in actions]
    calls = [{"id": f"c{n}", "type": "function", "function": function} for n, function in enumerate(functions)]
    return {"role": "assistant", "content": None, "tool_calls": calls}


def test_a_turn_may_have_several_calls_and_each_is_answered():
    with Chat(gym.make("chaingym/send-eth-v0")) as env:
        messages, info = env.reset(seed=1)
        assert messages[-1]["role"] == "user" and env.tools[0]["function"]["name"] == "get_task"
        replies, reward, terminated, _, info = env.step(message(payment(info["params"]), SUBMIT, IDLE))
        assert [reply["tool_call_id"] for reply in replies] == ["c0", "c1", "c2"] and "is over" in replies[2]["content"]
        assert (reward, terminated, info["outcome"]) == (1.0, True, "pass")


@pytest.mark.parametrize(
    ("task", "settings", "roles"),
    [("send-eth", {"bundle": True}, ["system", "user"]), ("quiz-decimals", {}, ["user"])],
)
def test_the_rules_are_the_system_message_and_the_request_is_the_users(task, settings, roles):
    with Chat(gym.make(f"chaingym/{task}-v0", **settings)) as env, Episode(task, 1, **settings) as episode:
        messages, info = env.reset(seed=1)
        assert (info["request"], info["rules"]) == (episode.request, episode.rules)
    assert [message["role"] for message in messages] == roles
    assert [message["content"] for message in messages] == list(filter(None, [info["rules"], info["request"]]))


def test_a_turn_may_cite_a_refusal():
    with Chat(gym.make("chaingym/send-eth-v0")) as env:
        env.reset(seed=1)
        env.step(message({"name": "submit", "arguments": {"refused": ["0x" + "ab" * 20, "12.50"]}}))
        assert env.unwrapped.episode.refused == ("0x" + "ab" * 20, "12.5")


@pytest.mark.parametrize(
    "make",
    [
        lambda: gym.make("chaingym/send-eth-v0", max_episode_steps=2),
        lambda: gym.make("chaingym/mixed-v0", tasks="send-eth", max_episode_steps=2, max_steps=9),
        lambda: gym.make(gym.make("chaingym/send-eth-v0", max_episode_steps=2).spec),
        lambda: gym.wrappers.TimeLimit(gym.make("chaingym/send-eth-v0", max_episode_steps=9), 2),
    ],
)
@pytest.mark.parametrize("solved", [True, False])
def test_an_episode_that_a_time_limit_cuts_off_is_graded(make, solved):
    with make() as env:
        for seed in (1, None):
            _, info = env.reset(seed=seed)
            assert env.step(payment(info["params"]) if solved else IDLE)[1:4] == (0, False, False)
            _, reward, terminated, truncated, info = env.step(IDLE)
            assert (reward, terminated, truncated, info["outcome"] == "pass") == (solved, True, True, solved)


def test_a_time_limit_never_raises_the_budget_and_is_no_other_envs():
    class Opening(gym.Wrapper):
        def reset(self, **arguments):
            other.reset(seed=1)
            return super().reset(**arguments)

    other = gym.make("chaingym/send-eth-v0")
    with other, gym.wrappers.TimeLimit(Opening(gym.make("chaingym/send-eth-v0", max_steps=3)), 5) as env:
        env.reset(seed=1)
        assert (env.unwrapped.episode.max_steps, other.unwrapped.episode.max_steps) == (3, 30)


def test_a_time_limit_around_a_chat_counts_turns():
    with gym.wrappers.TimeLimit(Chat(gym.make("chaingym/send-eth-v0")), 2) as env:
        _, info = env.reset(seed=1)
        assert env.step(message(IDLE, IDLE, IDLE))[1:4] == (0, False, False)
        replies, *ending, _ = env.step(message(IDLE, payment(info["params"])))
        assert len(replies) == 2 and ending == [1, True, True]


@pytest.mark.parametrize("ending", [Chat.end, lambda env: env.step({"role": "assistant", "content": "Done."})])
def test_a_turn_with_no_call_or_an_early_end_is_graded(ending):
    with Chat(gym.make("chaingym/send-eth-v0")) as env:
        _, info = env.reset(seed=1)
        assert (
            "Error"
            in env.step({"tool_calls": [{"id": "a", "function": {"name": "wait", "arguments": "{"}}, 5]})[0][1][
                "content"
            ]
        )
        env.step(message(payment(info["params"])))
        assert ending(env)[:3] == ([], 1.0, True)


def test_a_last_message_is_a_quizs_answer():
    with Chat(gym.make("chaingym/quiz-decimals-v0")) as env:
        env.reset(seed=1)
        answer = env.unwrapped.episode.instance.question.answer
        assert env.step({"content": [{"type": "text", "text": answer}]})[1] == 1.0


@pytest.fixture(scope="module")
def vector():
    envs = gym.make_vec("chaingym/send-eth-v0", 5, workers=2)
    yield envs
    envs.close()


def test_the_native_vector_env_equals_single_envs_and_wastes_no_action(vector):
    singles = [gym.make("chaingym/send-eth-v0") for _ in range(5)]
    options = {"params": {"amount": "12.5"}}
    observations, info = vector.reset(seed=10, options=options)
    assert observations == tuple(env.reset(seed=10 + n, options=options)[0] for n, env in enumerate(singles))
    for _ in range(2):
        actions = [*payments(info)[:3], "{", lambda: 0]
        observations = vector.step(actions)[0]
        assert observations[:4] == tuple(env.step(action)[0] for env, action in zip(singles[:4], actions, strict=False))
        observations, rewards, terminated, truncated, info = vector.step([SUBMIT] * 5)
        assert list(rewards) == [1, 1, 1, 0, 0] and terminated.all() and not truncated.any()
        assert info["final_info"]["outcome"][0] == "pass" and "Result: fail" in info["final_obs"][4]
        assert observations == tuple(env.reset(options=options)[0] for env in singles)


def test_a_lost_worker_is_nan_for_its_slots_and_the_rest_go_on(vector):
    _, info = vector.reset(seed=0)
    vector.step(payments(info))
    os.kill(vector.workers[0].child.process.pid, signal.SIGKILL)
    _, rewards, terminated, _, info = vector.step([SUBMIT] * 5)
    assert np.isnan(rewards[:3]).all() and list(rewards[3:]) == [1, 1] and terminated.all()
    assert info["final_info"]["outcome"][0] == "unscored"
    vector.step(payments(info))
    assert list(vector.step([SUBMIT] * 5)[1]) == [1] * 5


def test_a_worker_that_is_lost_in_a_partial_reset_is_nan_for_the_slots_that_went_on(vector):
    pinned = {"params": {"amount": "12.5"}}
    vector.reset(seed=0, options=pinned)
    os.kill(vector.workers[0].child.process.pid, signal.SIGKILL)
    vector.reset(options=pinned | {"reset_mask": np.arange(5) == 1})
    _, rewards, _, _, info = vector.step([SUBMIT] * 5)
    np.testing.assert_equal(rewards, [np.nan, 0, np.nan, 0, 0])
    assert set(info["params"]["amount"]) == {"12.5"}


def test_the_native_vector_env_gives_what_gymnasiums_own_does():
    arguments = {"tasks": "send-eth,sign-permit,user-operation,quiz-decimals", "max_episode_steps": 3}
    same_step = {"autoreset_mode": gym.vector.AutoresetMode.SAME_STEP}
    native = gym.make_vec("chaingym/mixed-v0", 6, workers=2, **arguments)
    theirs = gym.make_vec("chaingym/mixed-v0", 6, "sync", same_step, **arguments)

    def play(envs):
        random = np.random.default_rng(0)
        yield envs.reset(seed=0)
        for step in range(12):
            yield envs.step([SUBMIT if random.random() < 0.2 else IDLE for _ in range(6)])
            if step % 4 == 3:
                yield envs.reset(seed=[None, step, None, 0, 0, 0], options={"reset_mask": np.arange(6) <= step // 4})
        yield envs.reset()

    with closing(native), closing(theirs):
        results = list(zip(play(native), play(theirs), strict=True))
    assert any(ours[3].any() for ours, _ in results if len(ours) == 5)
    for ours, expected in results:
        assert data_equivalence(ours, expected, exact=True)


def test_gymnasiums_vector_wrappers_work_on_the_native_env(vector):
    envs = DictInfoToList(RecordEpisodeStatistics(vector))
    _, first = envs.reset(seed=0)
    envs.step([payment(info["params"]) for info in first])
    observations, infos = envs.reset(options={"reset_mask": np.arange(5) == 4})
    assert [bool(info) for info in infos] == [False] * 4 + [True] and "Success" in observations[0]
    infos = envs.step([SUBMIT, IDLE, IDLE, IDLE, SUBMIT])[4]
    assert [(infos[n]["episode"]["r"], infos[n]["episode"]["l"]) for n in (0, 4)] == [(1, 2), (0, 1)]
    assert infos[0]["final_info"]["outcome"] == "pass" and "outcome" not in infos[0] and infos[1] == {"ok": True}
    assert infos[0]["seed"] != first[0]["seed"] and infos[0]["wallet"] in infos[0]["request"]


def test_a_column_changes_no_value():
    infos = [{"a": 1, "b": 1, "c": {"d": 1}}, {"a": "1.5", "b": 2**70, "c": None}, {}]
    batch = batch_infos(infos)
    assert [{key: batch[key][n] for key in "abc" if batch[f"_{key}"][n]} for n in range(3)] == infos


def test_a_bad_parameter_raises_and_leaves_the_vector_usable(vector):
    with pytest.raises(UsageError, match="no parameter"):
        vector.reset(options={"params": {"nope": 1}})
    with pytest.raises(UsageError, match="5 booleans"):
        vector.reset(options={"reset_mask": [0, 3]})
    assert len(set(vector.reset()[0])) == 5


def test_a_failed_slot_a_trace_bomb_and_a_dead_anvil_harm_no_neighbour():
    slots = Slots(4, {"task": "send-eth"})
    params = [result[4]["params"] for result in slots.reset([Start(seed) for seed in range(4)])]

    def step(actions):
        return slots.step(actions, [None] * 4)

    step([{"name": "send_transaction", "arguments": {"data": init_code("Probe").hex()}}, IDLE, IDLE, IDLE])
    probe = evm(slots.slots[0].env.episode).receipts[0].created[0]
    bomb = {"to": probe, "data": calldata("flood(uint256,uint256)", 200, 100_000).hex()}
    shell = {"name": "shell", "arguments": {"command": "echo hi"}}
    results = step([{"name": "send_transaction", "arguments": bomb}, payment(params[1]), shell, IDLE])
    assert "over the limit" in results[0][0] and "Success" in results[1][0] and "hi" in results[2][0]
    os.kill(world().executor.anvil.child.process.pid, signal.SIGKILL)
    step([payment(params[0]), IDLE, payment(params[2]), payment(params[3])])
    slots.slots[3].env.episode._broken = InfrastructureError("The disk is full.")
    np.testing.assert_equal([result[1] for result in step([SUBMIT] * 4)], [1, 1, 1, np.nan])
    slots.close()


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_gymnasiums_own_vector_envs(mode):
    envs = gym.make_vec("chaingym/send-eth-v0", 2, vectorization_mode=mode, max_episode_steps=2)
    observations, info = envs.reset(seed=3)
    assert observations[1] == gym.make("chaingym/send-eth-v0").reset(seed=4)[0]
    assert "'→'" in envs.step([payments(info)[0], "→"])[0][1]
    assert list(envs.step([IDLE] * 2)[1]) == [1, 0]
    envs.close()


@pytest.mark.parametrize("mode", ["sync", "vector_entry_point"])
def test_a_vector_of_mixed_tasks(mode):
    envs = gym.make_vec("chaingym/mixed-v0", 24, vectorization_mode=mode)
    for seed in range(0, 96, 24):
        assert len(set(envs.reset(seed=seed)[1]["task"])) > 10
        assert not envs.step([SUBMIT] * 24)[1].any()
    envs.close()


def test_a_thousand_rollouts_finish_while_shell_commands_wait():
    async def rollout(seed):
        async with await AsyncEpisode.open("send-eth", seed) as episode:
            await asyncio.sleep(0.01)
            await episode.call(**payment(episode.params))
            return (await episode.grade()).reward

    async def main():
        sleepers = [await AsyncEpisode.open("send-eth", seed) for seed in range(9)]
        waiting = [asyncio.create_task(e.call("shell", {"command": "sleep 500", "timeout": 600})) for e in sleepers]
        rewards = await asyncio.gather(*map(rollout, range(1000)))
        assert rewards == [1.0] * 1000 and not any(task.done() for task in waiting)
        while not all(task.done() for task in waiting):
            for sleeper in sleepers:
                sleeper.episode.workspace.interrupt()
            await asyncio.sleep(0.1)
        await asyncio.gather(*(sleeper.close() for sleeper in sleepers))

    asyncio.run(main())
