"""An instance that a fork cannot support is left out and named in every view, and is never the agent's failure."""

import json
import math
import os
import sys
from contextlib import closing

import anyio
import gymnasium as gym
import httpx2
import pytest
from flaky_node import FlakyNode, forget_forks
from mcp import Client, StdioServerParameters

from chaingym import Episode, InfrastructureError, Mix, Options, UsageError
from chaingym.authoring.tokens import USDT
from chaingym.baselines import demonstrations
from chaingym.env.options import FORK_URL
from chaingym.errors import Unsupported
from chaingym.harness_adapters.trl import UNSCORED, dataset_rows, environment_factory
from chaingym.networks.evm.abi import mapping_slot, word
from chaingym.networks.evm.fork.upstream import RETRY_SECONDS
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.protocols.aave.positions import DEPOSITS
from chaingym.protocols.uniswap import v2 as uniswap_v2
from chaingym.tasks.world import world
from chaingym.tool_server.http import HttpServer
from views.support import CHAINGYM, chaingym, records, web

SUBMIT = {"name": "submit", "arguments": {}}
MISSING = ("Morpho", "wstETH", "SpokePool", "Quoter", "PoolManager", "Seaport")


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    """It lacks some contracts, Aave has no USDT to lend, and Uniswap V2's pairs are empty."""
    with closing(FlakyNode(tmp_path_factory.mktemp("node"))) as node:
        for contract in world().contracts.values():
            if contract.name.endswith(MISSING):
                node.anvil.request("anvil_setCode", contract.address, "0x")
        for a, b in uniswap_v2.PAIRS:
            node.anvil.request("anvil_setStorageAt", uniswap_v2.pair_address(a.address, b.address), word(8), word(0))
        slot = mapping_slot(USDT.balance_slot, DEPOSITS[USDT].asset.address)
        node.anvil.request("anvil_setStorageAt", USDT.address, slot, word(0))
        yield node
        forget_forks(node.url)


@pytest.mark.parametrize(
    "task",
    [
        *("morpho-supply", "morpho-borrow", "lido-wrap", "across-bridge-eth", "seaport-buy"),
        *("uniswap-v2-swap", "uniswap-v3-swap", "uniswap-v4-swap", "swap-on-budget", "timed-swap"),
    ],
)
def test_every_way_into_an_episode_names_it(node, task):
    for use in (lambda e: e.prompt, lambda e: e.call("lookup", {"query": "wallet"}), Episode.grade):
        with Episode(task, 1, fork_url=node.url) as episode:
            with pytest.raises(Unsupported, match=f"{task}, seed 1, cannot be played on this fork: ."):
                use(episode)
            assert episode.verdict is None


def test_only_the_instance_that_lacks_liquidity_is_left_out(node):
    with pytest.raises(Unsupported, match="cannot lend"):
        Episode("aave-borrow", 0, {"token": "USDT"}, fork_url=node.url).grade()
    with Episode("aave-borrow", 0, {"token": "USDC"}, fork_url=node.url) as episode:
        assert episode.branch().grade().outcome == "fail"
        episode.instance.solve(Script(episode))
        assert episode.grade().outcome == "pass"


def test_an_agent_cannot_get_itself_left_out(node):
    with Episode("aave-supply", 0, {"token": "USDC"}, fork_url=node.url, max_steps=1, tools="wait") as episode:
        episode.call("no_such_tool")
        assert episode.grade().outcome == "fail"


def test_gymnasium_draws_another_or_refuses_the_seed(node, caplog):
    with gym.make("chaingym/mixed-v0", tasks="morpho-supply,send-eth", fork_url=node.url) as env:
        drawn = [env.reset(seed=seed)[1] for seed in range(12)]
        assert {info["task"] for info in drawn} == {"send-eth"} and "Left out: morpho-supply, seed" in caplog.text
        assert [env.reset(seed=seed)[1] for seed in range(12)] == drawn
    with (
        gym.make("chaingym/morpho-supply-v0", fork_url=node.url) as env,
        pytest.raises(Unsupported, match="fork lacks"),
    ):
        env.reset(seed=0)


def test_a_vector_env_masks_it_and_goes_on(node):
    tokens = [Episode("aave-borrow", seed).params["token"] for seed in range(40)]
    with closing(gym.make_vec("chaingym/aave-borrow-v0", num_envs=2, workers=1, fork_url=node.url)) as envs:
        envs.reset(seed=[tokens.index("USDT"), tokens.index("USDC")])
        _, rewards, _, _, info = envs.step([SUBMIT] * 2)
        assert math.isnan(rewards[0]) and list(info["final_info"]["outcome"]) == ["unscored", "fail"]
        assert "cannot lend" in info["final_info"]["cause"][0]
        assert list(envs.step([SUBMIT] * 2)[1]) == [0, 0]


def test_mcp_says_so_and_records_nothing(node, tmp_path):
    async def play():
        args = [*CHAINGYM[1:], "serve", "morpho-supply", "--out", str(tmp_path)]
        server = StdioServerParameters(command=sys.executable, args=args, env=os.environ | {FORK_URL: node.url})
        async with Client(server) as client:
            return [await client.call_tool(name, {}) for name in ("get_task", "submit")]

    for result in anyio.run(play):
        assert result.is_error and "left out and not scored" in result.content[0].text
    with HttpServer(tmp_path, options=Options(fork_url=node.url)) as server:
        reply = httpx2.post(f"{server.url}/episodes", json={"task": "morpho-supply"}, **web(server.admin_token))
        assert reply.status_code == 400 and "cannot be played on this fork" in reply.text
    assert list(tmp_path.glob("episodes/*")) == []


def test_a_run_names_what_it_left_out_and_plays_the_rest(node, tmp_path):
    run = ["run", "morpho-supply", "uniswap-v2-swap", "send-eth", "--agent", "noop", "-j", 2, "--out", tmp_path]
    result = chaingym(*run, env=os.environ | {FORK_URL: node.url})
    assert result.returncode == 0, result.stderr
    assert "morpho-supply (seed 0), uniswap-v2-swap (seed 0)" in result.stdout and "fork lacks" in result.stderr
    assert [record.task for record in records(tmp_path)] == ["send-eth"]
    card = json.loads((tmp_path / "card.json").read_text())
    assert (card["total"]["total"], card["left_out"]) == (1, [["morpho-supply", 0], ["uniswap-v2-swap", 0]])
    assert chaingym("replay", tmp_path, env=os.environ | {FORK_URL: node.url}).returncode == 0


def test_a_run_with_nothing_left_has_no_score(node, tmp_path):
    result = chaingym("run", "morpho-supply", "--agent", "noop", "--out", tmp_path, "--fork-url", node.url)
    assert result.returncode == 2 and "%" not in result.stdout
    assert "Left out: morpho-supply, seed 0" in result.stderr and "None of these tasks can be played" in result.stderr


@pytest.mark.parametrize("flags", [[], ["--solutions"]])
def test_a_dataset_names_what_it_left_out_and_has_all_its_rows(node, tmp_path, flags):
    out = tmp_path / "rows.jsonl"
    command = ["dataset", "morpho-supply", "send-eth", "--rows", 8, "--out", out, *flags]
    result = chaingym(*command, env=os.environ | {FORK_URL: node.url})
    assert result.returncode == 0 and "Left out: morpho-supply, seed" in result.stderr, result.stderr
    assert [json.loads(line)["task"] for line in out.read_text().splitlines()] == ["send-eth"] * 8


def test_a_mix_with_nothing_left_gives_no_rows(node, monkeypatch):
    monkeypatch.setattr(demonstrations, "PATIENCE", 3)
    with pytest.raises(UsageError, match=r"None of 3 drawn instances could be played.*fork lacks"):
        dataset_rows(Mix(tasks="morpho-supply"), 1, fork_url=node.url)


def test_trl_masks_a_row_that_names_it_and_plays_the_next(node, caplog):
    environment = environment_factory(fork_url=node.url)()
    assert environment.reset(task="morpho-supply", seed=1) is None
    assert "Left out: morpho-supply, seed 1" in caplog.text
    assert anyio.run(environment.submit) == UNSCORED and environment.get_reward() is None
    assert environment.reset(task="send-eth", seed=1)
    assert environment.get_reward() == 0


def test_an_outage_leaves_nothing_out(node, monkeypatch):
    forget_forks()
    monkeypatch.setenv(RETRY_SECONDS, "0.05")
    assert evm(Episode("send-eth", 5, fork_url=node.url)).world.forked
    episode = Episode("safe-pay", 5, fork_url=node.url)
    monkeypatch.setattr(node, "fault", "503")
    with pytest.raises(InfrastructureError, match="fork's node failed"):
        episode.grade()
    with pytest.raises(InfrastructureError, match="fork's node failed"):
        dataset_rows(Mix(tasks="safe-pay"), 1, fork_url=node.url)
