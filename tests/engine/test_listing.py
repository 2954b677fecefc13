"""A task lists the tools that it has a use for, and the others still work."""

import anyio
import gymnasium as gym
import pytest
from mcp import Client

from chaingym import Episode
from chaingym.env.options import DEFAULTS
from chaingym.env.registry import load_task, summaries
from chaingym.protocols.tokens.families.send_eth import SendEth
from chaingym.results.attempt import Attempt
from chaingym.results.config import AgentConfig
from chaingym.tasks.onchain.family import Family
from chaingym.tool_server.server import build_server
from chaingym.tool_server.session import Session

RARE = {"sign_typed_data", "wait"}
WAIT = {"name": "wait", "arguments": {"seconds": 5}}


def names(schemas):
    return {schema["name"] for schema in schemas}


def test_only_signing_and_waiting_are_ever_left_out():
    for summary in summaries(["execute"]):
        task = load_task(summary.id)
        assert task.offered(DEFAULTS).keys() - task.listed(DEFAULTS).keys() <= RARE


@pytest.mark.parametrize(
    ("task", "rare"),
    [
        ("send-eth", set()),
        ("solana-send-sol", set()),
        ("claim-airdrop", {"sign_typed_data"}),
        ("large-swap", {"wait"}),
        ("dao-vote", RARE),
    ],
)
def test_the_list_is_the_familys_whatever_is_drawn(task, rare):
    assert all(RARE.intersection(Episode(task, seed).listed) == rare for seed in range(8))


def test_a_tool_that_the_options_name_is_listed():
    assert list(Episode("send-eth", tools="wait").listed) == ["wait", "submit"]


def test_an_outside_family_lists_all_unless_it_says_otherwise():
    class Silent(SendEth):
        pass

    class Waiting(SendEth):
        rare_tools = ("wait",)

    assert (Family("a", Silent).unlisted, Family("b", Waiting).unlisted) == ((), ("sign_typed_data",))


def test_a_mix_lists_each_episodes_own_and_takes_the_others():
    with gym.make("chaingym/mixed-v0", tasks="send-eth,ens-register") as env:
        assert "wait" in names(env.unwrapped.tools)
        for task in ("send-eth", "ens-register"):
            env.reset(seed=0, options={"task": task})
            assert ("wait" in names(env.unwrapped.tools)) == (task == "ens-register")
            assert env.step(WAIT)[4]["ok"]


def test_an_mcp_client_can_call_what_is_not_listed(tmp_path):
    session = Session(Attempt(Episode("send-eth"), AgentConfig(name="mcp"), tmp_path))

    async def play():
        async with Client(build_server(lambda _: session)) as client:
            assert RARE.isdisjoint(tool.name for tool in (await client.list_tools()).tools)
            assert not (await client.call_tool(**WAIT)).is_error

    anyio.run(play)


@pytest.mark.parametrize(("task", "is_listed"), [("optimize-basket-exit", True), ("send-eth", False)])
def test_the_timeout_is_listed_where_commands_may_run_long(task, is_listed):
    assert ("timeout" in Episode(task).listed["shell"].schema()["properties"]) == is_listed
