"""The same conversation through `Chat`, `AsyncChat` and `VectorChat`."""

import asyncio
import json
import os
import signal
from contextlib import closing

import gymnasium as gym
import numpy as np
import pytest

from chaingym import AsyncChat, Chat, Episode, UsageError, VectorChat

BROKEN = {"role": "assistant", "content": '<tool_call>{"name": "lookup", "arguments": {"query": </tool_call>'}


def message(*calls):
    functions = [{"name": name, "arguments": json.dumps(arguments)} for name, arguments in calls]
    return {"tool_calls": [{"id": f"c{n}", "function": function} for n, function in enumerate(functions)]}


def conversations():
    params = Episode("send-eth", 1).params
    pay = ("send_transaction", {"to": params["recipient"], "value": params["amount"] + " ether"})
    return [
        [BROKEN, message(("lookup", {"query": "wallet"}), pay), "Paid."],
        [message(pay, ("submit", {}), pay)],  # The call after `submit` must not reach a slot's next episode.
        [BROKEN] * 4,
        ["<think>I could write a <tool_call>.</think>No."],
    ]


def through_chat(turns):
    with Chat(gym.make("chaingym/send-eth-v0", max_steps=4)) as env:
        opening, _ = env.reset(seed=1)
        return opening, env.tools, [env.step(turn) for turn in turns]


@pytest.fixture(scope="module")
def vector():
    with closing(VectorChat(gym.make_vec("chaingym/send-eth-v0", 2, workers=1, max_steps=4))) as envs:
        yield envs


def test_an_unparsed_call_is_an_error_that_costs_a_step():
    recovers, _, repeats, thinks = (through_chat(turns)[2] for turns in conversations())
    (error,), reward, terminated, _, info = recovers[0]
    assert error["role"] == "user" and "could not be parsed" in error["content"]
    assert (reward, terminated, info["ok"], recovers[-1][1]) == (0, False, False, 1)
    assert [result[2] for result in repeats] == [False, False, False, True] and thinks[0][2]


@pytest.mark.parametrize("turns", conversations())
def test_an_async_chat_equals_a_chat(turns):
    async def play():
        async with await AsyncChat.open("send-eth", 1, max_steps=4) as chat:
            async with await chat.branch() as untouched:
                assert (await untouched.end())[:3] == ([], 0, True)
            return chat.opening, chat.tools, [await chat.step(turn) for turn in turns]

    assert asyncio.run(play()) == through_chat(turns)


@pytest.mark.parametrize("turns", conversations())
def test_a_slot_of_a_vector_chat_equals_a_chat(vector, turns):
    opening, tools, results = through_chat(turns)
    assert vector.reset(seed=1)[0][0] == opening and vector.tools[0] == tools
    for turn, (replies, reward, ended, _, _) in zip(turns, results, strict=True):
        observations, rewards, terminated, _, info = vector.step([turn, message(("get_task", {}))])
        assert (rewards[0], terminated[0]) == (reward, ended)
        assert (info["final_obs"][0] if ended else observations[0]) == replies
        assert observations in vector.observation_space
    assert observations[0][-1] == {"role": "user", "content": info["request"][0]}
    history = vector.step([message(("lookup", {"query": "history"}))] * 2)[0][0]
    assert Episode("send-eth", 1).params["recipient"] not in history[0]["content"]


def test_a_vector_chat_survives_a_partial_reset_a_message_that_does_not_pickle_and_a_lost_worker(vector):
    vector.reset(seed=1)
    replies = vector.step([BROKEN, {"tool_calls": [lambda: 0]}])[0]
    assert replies[1][0]["content"].startswith("Error")
    observations, _ = vector.reset(options={"reset_mask": np.array([False, True]), "task": "quiz-decimals"})
    assert observations[0] == replies[0] and [each["role"] for each in observations[1]] == ["user"]
    os.kill(vector.unwrapped.workers[0].child.process.pid, signal.SIGKILL)
    observations, rewards, _, _, info = vector.step([BROKEN] * 2)
    assert np.isnan(rewards).all() and list(info["final_obs"]) == [[], []] and observations[0][0]["role"] == "system"


def test_each_wrapper_names_the_other(vector):
    with pytest.raises(UsageError, match="VectorChat"):
        Chat(vector.env)
    with closing(gym.make_vec("chaingym/send-eth-v0", 1, "sync")) as envs, pytest.raises(UsageError, match="wrappers"):
        VectorChat(envs)
    with closing(gym.make_vec("chaingym/send-eth-v0", 1, "sync", wrappers=[Chat])) as envs:
        envs.reset(seed=1)
        assert "could not be parsed" in envs.step([BROKEN])[0][0][0]["content"]
