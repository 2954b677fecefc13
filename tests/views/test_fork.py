"""Forks, against a second Anvil behind a proxy that fails on demand."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from contextlib import closing, suppress
from itertools import product

import gymnasium as gym
import httpx2
import psutil
import pytest
from flaky_node import FAULTS, PRUNED, FlakyNode, forget_forks

from chaingym import Episode, InfrastructureError, Options, UsageError
from chaingym.authoring.tokens import USDC, WETH
from chaingym.env.options import FORK_URL
from chaingym.env.registry import select
from chaingym.errors import Unsupported
from chaingym.networks.evm import rules
from chaingym.networks.evm.fork.link import Link
from chaingym.networks.evm.fork.upstream import RETRY_SECONDS
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.rpc import Endpoint
from chaingym.networks.evm.script import Script
from chaingym.protocols.uniswap.v3 import QUOTER_V2
from views.support import CHAINGYM, chaingym, records, until


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with closing(FlakyNode(tmp_path_factory.mktemp("node"))) as server:
        yield server


@pytest.fixture
def node(server):
    server.reset()
    yield server
    forget_forks(server.url)


def solved(task, seed=1, **settings):
    with Episode(task, seed, **settings) as episode:
        episode.instance.solve(Script(episode))
        assert episode.grade().outcome == "pass", (task, episode.grade())
        return episode


def test_every_reference_passes_through_a_flaky_node_which_gets_each_read_once(node):
    node.fault_rate = 0.03
    for task in select(["execute"]):
        if task.network != "ethereum":
            with pytest.raises(Unsupported, match=r"several chains|a Solana task"):
                solved(task.id, fork_url=node.url)
            continue
        episode = solved(task.id, fork_url=node.url)
        assert evm(episode).chain.world.forked
    assert node.faults and len(set(node.answered)) == len(node.answered)
    reads = {"eth_getBalance", "eth_getTransactionCount", "eth_getCode", "eth_getStorageAt", "eth_getBlockByNumber"}
    assert {method for method, *_ in node.answered} == reads


def test_an_outage_is_unscored_wherever_it_strikes(node, monkeypatch):
    monkeypatch.setenv(RETRY_SECONDS, "0.05")
    start = Episode("send-token", 0, {"token": "USDC"}, fork_url=node.url)
    start.set_up()
    accounts = (f"0x{number:040x}" for number in range(10**6, 10**7))

    def endpoint(method, params):
        return lambda e, who: Endpoint(evm(e)).answer(
            json.dumps({"id": 1, "method": method, "params": params(who)}).encode()
        )

    def transfer(who):
        return {"to": USDC.address, "function": "transfer(address,uint256)", "args": [who, "1"]}

    def raw_transfer(who):
        return [{"from": start.wallet, "to": USDC.address, "data": f"0xa9059cbb{who[2:]:0>64}{1:064x}"}]

    acts = [
        lambda episode, who: episode.call("send_transaction", transfer(who)),
        lambda episode, who: episode.call("send_transaction", {"to": who, "value": "1"}),
        lambda episode, who: episode.call("call_contract", transfer(who)),
        lambda episode, who: episode.call("lookup", {"query": who}),
        lambda episode, who: evm(episode).chain.storage(WETH.address, int(who, 16)),
        lambda episode, who: evm(episode).chain.altered({who: {"stateDiff": {}}}).call(WETH.address, b""),
        endpoint("eth_estimateGas", raw_transfer),
        endpoint("eth_call", raw_transfer),
        endpoint("eth_getBalance", lambda who: [who]),
        endpoint("eth_getCode", lambda who: [who]),
    ]
    for act in acts:  # so that only what is particular to an account is left to fetch
        act(start.branch(), next(accounts))
    for node.fault in (*FAULTS, "401", "pruned"):
        for act in acts:
            with pytest.raises(InfrastructureError, match="fork's node failed") as caught:
                act(start.branch(), next(accounts))
            assert node.key not in repr(caught.value) + repr(caught.value.__cause__)
    with pytest.raises(InfrastructureError, match="archive node"):
        acts[0](start, who := next(accounts))
    node.fault = None
    with pytest.raises(InfrastructureError):
        start.grade()
    assert Episode("send-token", 0, {"token": "USDC"}, fork_url=node.url).call("send_transaction", transfer(who)).ok


@pytest.mark.parametrize("client", PRUNED)
def test_a_pruned_node_is_named_and_not_asked_again(node, client):
    link = Episode("send-eth", fork_url=node.url).networks["ethereum"].world.executor.link
    node.fault = client
    with pytest.raises(InfrastructureError, match="archive node"):
        link.request("eth_getBalance", WETH.address)
    assert node.faults == 1


def test_a_warm_cache_needs_no_node_whatever_ran_before(node):
    for task, seed in product(["swap-on-budget", "uniswap-v3-multi-hop", "uniswap-v3-swap"], range(3)):
        solved(task, seed, fork_url=node.url)
    node.answered.clear()
    forget_forks()  # as in a new process
    for seed in range(3):
        solved("uniswap-v3-swap", seed, fork_url=node.url)
    assert node.answered == []


def test_an_outage_in_the_shell_or_the_oracle_is_unscored(node, monkeypatch):
    monkeypatch.setenv(RETRY_SECONDS, "0.05")
    monkeypatch.setenv(FORK_URL, node.url)
    episode = Episode("send-eth").rehearsal()  # which is not tried first, so that the oracle has something to fetch
    episode.set_up()
    assert node.key not in episode.call("shell", {"command": "grep -a key /proc/*/environ /proc/*/cmdline"})
    node.fault = "429"
    with pytest.raises(InfrastructureError, match="limits our rate"), episode.branch() as branch:
        branch.call("shell", {"command": f"cast balance 0x{'12' * 20}"})
    with pytest.raises(InfrastructureError, match="limits our rate"):
        episode.grade()
    episode.close()


def test_a_revert_cannot_pass_for_an_outage_and_a_lost_proxy_is_replaced(node):
    episode = Episode("send-token", 0, {"token": "USDC"}, fork_url=node.url)
    text = f"[fork {'0' * 32}: failed to get storage]".encode()
    reason = bytes.fromhex(f"08c379a0{32:064x}{len(text):064x}") + text.ljust(64, b"\0")
    code = f"60{len(reason):02x}600a5f3960{len(reason):02x}5ffd{reason.hex()}"
    request = {"id": 1, "method": "eth_call", "params": [{"data": "0x" + code}]}
    assert text in Endpoint(evm(episode)).answer(json.dumps(request).encode())
    link = evm(episode).chain.world.executor.link
    assert link.lost(f"failed to get account for {WETH.address}: error decoding response body")  # cut off in mid-reply
    link.child.close()
    episode.instance.solve(Script(episode))
    assert episode.grade().outcome == "pass"


def test_lookup_lists_what_the_fork_has(node):
    code = node.anvil.request("eth_getCode", QUOTER_V2, "latest")
    node.anvil.request("anvil_setCode", QUOTER_V2, "0x")
    try:
        with Episode("send-eth", fork_url=node.url) as episode:
            assert QUOTER_V2 not in evm(episode).contracts and "stand-in" not in episode.call(
                "lookup", {"query": "USDT"}
            )
    finally:
        node.anvil.request("anvil_setCode", QUOTER_V2, code)
    address = evm(episode).chain.world.executor.link.address()
    for method in ("eth_sendRawTransaction", "anvil_setBalance", "eth_call"):
        reply = httpx2.post(address, json={"id": 1, "method": method, "params": ["0x"]}, trust_env=False)
        assert reply.json()["error"]["code"] == -32601
    assert httpx2.post(address.rpartition("/")[0], json={}, trust_env=False).status_code == 404


def test_the_url_is_in_no_pickle_and_one_needs_it_again(node, monkeypatch):
    env = gym.make("chaingym/wrap-eth-v0", fork_url=node.url)
    env.reset(seed=0)
    episode = solved("uniswap-v3-swap", fork_url=node.url)
    saved = pickle.dumps(episode)
    shown = repr(env.spec) + repr(episode.options) + episode.options.model_dump_json()
    assert node.key.encode() not in saved + pickle.dumps(env.spec) + shown.encode()
    forget_forks()
    with pytest.raises(UsageError, match=FORK_URL):
        pickle.loads(saved)
    monkeypatch.setenv(FORK_URL, node.url)
    assert pickle.loads(saved).grade().reference_gas == episode.cost().gas
    assert pickle.loads(pickle.dumps(Episode("wrap-eth", options=Options()))).options.fork_block is None


def test_a_run_is_replayed_and_a_warm_cache_outlasts_the_node(node, tmp_path):
    run = ["run", "uniswap-v3-swap", "--agent", "reference", "--fork-url", node.url, "--out"]
    results = [chaingym(*run, tmp_path / "cold"), chaingym("replay", tmp_path / "cold", f"--fork-url={node.url}")]
    node.fault, impatient = "hang-up", os.environ | {RETRY_SECONDS: "0.05"}
    results.append(chaingym(*run, tmp_path / "warm", env=impatient))
    results.append(chaingym(*run, tmp_path / "down", "--seeds", 2, env=impatient))
    results.append(chaingym("replay", tmp_path / "cold"))
    assert [result.returncode for result in results] == [0, 0, 0, 1, 1], "".join(result.stderr for result in results)
    assert FORK_URL in results[-1].stderr
    assert [record.verdict.outcome for record in records(tmp_path / "down")] == ["pass", "unscored"]
    assert records(tmp_path / "warm")[0].options.fork_block == rules.BASE_BLOCK
    files = [path for folder in (tmp_path, Link(node.url, rules.BASE_BLOCK).folder) for path in folder.rglob("*")]
    written = [bytes(path) + path.read_bytes() for path in files if path.is_file()]
    assert not any(node.key.encode() in data for data in written)
    assert not any(node.key in result.stdout + result.stderr for result in results)


def childrens_command_lines(parent):
    words = []
    for process in parent.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            words += process.cmdline()
    return " ".join(words)


def test_processes_share_one_proxy_and_no_childs_command_line_has_the_url(node, tmp_path):
    command = [
        *CHAINGYM,
        "serve",
        "revoke-approval",
        "--http",
        "--port",
        "0",
        "--fork-url",
        node.url,
        "--out",
        tmp_path,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            server = psutil.Process(process.pid)
            until(lambda: "anvil" in childrens_command_lines(server))
            assert node.key not in childrens_command_lines(server)
            episode = Episode("send-eth", 1, fork_url=node.url)
            assert evm(episode).chain.world.executor.link.child is None
        finally:
            process.kill()
    link = evm(episode).chain.world.executor.link
    episode.instance.solve(Script(episode))
    assert episode.grade().outcome == "pass" and link.address()


def test_a_node_or_url_that_will_not_do_is_named(node):
    for url in (f"wss://127.0.0.1/{node.key}", node.key, f"http://[{node.key}", f"http://127.0.0.1:{node.key}"):
        with pytest.raises(UsageError, match="must start with http") as caught:
            gym.make("chaingym/wrap-eth-v0", fork_url=url)
        assert node.key not in str(caught.value)
    code = f"import chaingym; chaingym.Episode('wrap-eth', fork_block={rules.BASE_BLOCK + 5}).prompt"
    result = subprocess.run([sys.executable, "-c", code], env=os.environ | {FORK_URL: node.url}, capture_output=True)
    shutil.rmtree(Link(node.url, rules.BASE_BLOCK + 5).folder)
    assert b"has no block" in result.stderr and node.key.encode() not in result.stderr
    node.chain_id = "0x2105"
    for words in (["show", "wrap-eth", "--fork-url", node.key], ["list", f"--fork-url={node.url}"]):
        refused = chaingym(*words)
        assert refused.returncode == 2 and node.key not in refused.stderr
    assert "chain 8453" in chaingym("show", "wrap-eth", "--fork-url", node.url).stderr
