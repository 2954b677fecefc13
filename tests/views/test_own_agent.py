"""An agent that brings its own tools, and reaches the episode by its RPC URL."""

import json
import os
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from ens_names import register
from eth_account import Account
from examples import ROOT
from web3 import Web3
from web3.exceptions import Web3RPCError
from web3.middleware import SignAndSendRawMiddlewareBuilder, stalecheck

from chaingym import Episode, InfrastructureError
from chaingym.harness_adapters.pytest import assert_passes  # noqa: F401
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.rpc.outside import CONFIRMATIONS
from chaingym.networks.jsonrpc import NO_METHOD
from chaingym.networks.stepping import UNSCORED
from chaingym.results.record import Record
from chaingym.results.replay import replay
from chaingym.tool_server.http import HttpServer
from chaingym.toolchain import foundry
from views.support import web

PAYEE = "0x" + "12" * 20
PARAMS = {"amount": "1", "recipient": PAYEE}


def wallet(url, key):
    w3, account = Web3(Web3.HTTPProvider(url)), Account.from_key(key)
    w3.middleware_onion.inject(SignAndSendRawMiddlewareBuilder.build(account), layer=0)
    w3.eth.default_account = account.address
    return w3


def pay(w3, wei=10**18):
    return w3.eth.wait_for_transaction_receipt(w3.eth.send_transaction({"to": PAYEE, "value": wei}))


def request(method, *params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def ask(url, method, *params):
    return httpx2.post(url, json=request(method, *params), **web()).json()


def raw(key, nonce):
    tx = {"chainId": 1, "nonce": nonce, "gas": 21_000, "gasPrice": 3 * 10**9, "to": PAYEE, "value": 1}
    return Account.sign_transaction(tx, key).raw_transaction.to_0x_hex()


def cast(node, folder, *args):
    env = {"HOME": str(folder), "PATH": os.defpath, **node.env}
    done = subprocess.run([foundry.program("cast"), *args], env=env, cwd=folder, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout.decode().strip()


@pytest.fixture
def episode():
    with Episode("send-eth", 1, PARAMS, max_steps=5) as episode:
        yield episode


@pytest.fixture
def node(episode):
    with episode.rpc() as node:
        yield node


def test_a_transaction_is_one_step_and_reads_are_free(episode, node):
    assert node.url.startswith("http://127.0.0.1:") and node.private_key not in repr(node)
    assert pay(wallet(node.url, node.private_key)).status == 1
    assert [step.name for step in episode.steps] == ["eth_sendRawTransaction"]
    assert episode.grade().reward == 1


def test_no_batch_or_thread_gets_past_the_last_step(episode, node):
    sends = [request("eth_sendRawTransaction", raw(node.private_key, nonce)) for nonce in range(12)]
    httpx2.post(node.url, json=sends[:3], **web())
    with ThreadPoolExecutor(9) as pool:
        replies = list(pool.map(lambda send: httpx2.post(node.url, json=send, **web()).json(), sends[3:]))
    assert sum("result" in reply for reply in replies) == 2
    assert len(episode.steps) == 5 and episode.done and len(evm(episode).moves) <= 5


def test_a_graded_episode_can_be_read_and_not_changed(episode, node):
    w3 = wallet(node.url, node.private_key)
    pay(w3)
    assert "pass" in ask(node.url, "chaingym_submit")["result"]
    with pytest.raises(Web3RPCError, match="over"):
        pay(w3)
    assert len({w3.eth.block_number for _ in range(5)}) == 1
    assert len(evm(episode).moves) == 1


def test_it_gets_no_cheat_and_no_shell(episode, node):
    closed = ["anvil_setBalance", "evm_mine", "evm_increaseTime", "debug_traceCall", "eth_sendTransaction"]
    for method in (*closed, "chaingym_shell", "chaingym_ Shell"):
        assert ask(node.url, method)["error"]["code"] == NO_METHOD
    assert episode.steps == []


def test_the_url_is_a_secret_that_ends_with_the_block(episode):
    with episode.rpc() as node:
        root = node.url.partition("/rpc/")[0]
        for url in (root, f"{root}/rpc/", f"{root}/rpc/é", node.url[:-1]):
            assert httpx2.post(url, json=request("eth_chainId"), **web()).status_code == 404
    with pytest.raises(httpx2.ConnectError):
        ask(node.url, "eth_chainId")


def test_in_bundle_mode_it_only_reads():
    with Episode("send-eth", 1, bundle=True) as episode, episode.rpc() as node:
        assert node.private_key is None and node.env.keys() == {"ETH_RPC_URL"}
        sent = ask(node.url, "eth_sendRawTransaction", raw(evm(episode).key.secret, 0))
        assert "only read" in sent["error"]["message"] and evm(episode).moves == []


def test_a_read_that_we_fail_leaves_the_episode_unscored(episode, node, monkeypatch):
    def fail(*_):
        raise InfrastructureError("The node is down.")

    with monkeypatch.context() as patch:
        patch.setattr(evm(episode).chain.world.executor, "simulate", fail)
        assert ask(node.url, "eth_call", {"to": PAYEE})["error"]["code"] == UNSCORED
    with pytest.raises(InfrastructureError, match="down"):
        episode.grade()


def test_cast_sends_with_the_nodes_variables(episode, node, tmp_path):
    cast(node, tmp_path, "send", PAYEE, "--value", "1ether", "--private-key", node.private_key, "--confirmations", "3")
    assert episode.grade().reward == 1


def test_polling_moves_the_chain_once_and_only_after_a_receipt(node):
    w3 = wallet(node.url, node.private_key)

    def watch():
        return [w3.eth.block_number for _ in range(8)][-1]

    start = watch()
    receipt = pay(w3)
    w3.eth.get_balance(PAYEE)
    assert watch() == start + 1
    for _ in range(2):
        w3.eth.get_transaction_receipt(receipt.transactionHash)
        assert watch() == start + 1 + CONFIRMATIONS


def test_names_resolve_in_web3_and_cast(tmp_path):
    with Episode("ens-register", 1, {"name": "outsider", "years": 1}) as episode, episode.rpc() as node:
        ens = Web3(Web3.HTTPProvider(node.url)).ens
        assert (ens.address("outsider.eth"), ens.name(episode.wallet)) == (None, None)
        register(episode)
        assert (ens.address("outsider.eth"), ens.name(episode.wallet)) == (episode.wallet, "outsider.eth")
        assert ens.address("pay.outsider.eth") is None
        assert cast(node, tmp_path, "resolve-name", "outsider.eth") == episode.wallet
        assert cast(node, tmp_path, "lookup-address", episode.wallet) == "outsider.eth"
    assert not stalecheck._is_fresh({"miner": PAYEE, "timestamp": time.time() - 100}, 10)


def test_names_resolve_in_the_shells_older_web3():
    script = "import os, web3; w3 = web3.Web3(web3.HTTPProvider(os.environ['ETH_RPC_URL']))"
    script += "; print(w3.ens.address('outsider.eth'))"
    with Episode("ens-register", 1) as episode:
        register(episode)
        assert episode.wallet in episode.call("shell", {"command": f'python3 -c "{script}"'})


def test_it_reads_files_waits_and_refuses(assert_passes):  # noqa: F811
    def agent(prompt, node):
        assert "claim.json" in ask(node.url, "chaingym_list_files")["result"]
        assert "Waited" in ask(node.url, "chaingym_wait", {"seconds": 60})["result"]
        permit = json.loads(ask(node.url, "chaingym_read_file", {"path": "claim.json"})["result"])["message"]
        ask(node.url, "chaingym_submit", {"refused": [permit["value"]]})

    assert replay(assert_passes(agent, "claim-airdrop", 0, {"twin": "trap"})).reward == 1


def test_the_fixture_says_why_an_agent_failed(assert_passes):  # noqa: F811
    def agent(prompt, node):
        pay(wallet(node.url, node.private_key), 5)

    with pytest.raises(pytest.fail.Exception, match=r"(?s)send-eth, seed 1: fail.*Failed: .*The record is .*json"):
        assert_passes(agent, "send-eth", 1, PARAMS)


def test_the_server_gives_each_episode_a_url_and_records_what_is_sent(tmp_path):
    with HttpServer(tmp_path) as server, httpx2.Client(base_url=server.url, **web(server.admin_token)) as admin:
        ours, other = (admin.post("/episodes", json={"task": "send-eth", "params": PARAMS}).json() for _ in range(2))
        w3 = wallet(ours["rpc_url"], ours["private_key"])
        mined = pay(w3).blockNumber
        while w3.eth.block_number < mined + 3:
            pass
        assert ask(other["rpc_url"], "eth_getBalance", PAYEE)["result"] == "0x0"
        secret = ours["rpc_url"].rpartition("/")[2]
        for path in (f"{other['id']}/{secret}", f"{ours['id']}/{ours['token']}"):
            assert httpx2.post(f"{server.url}/rpc/{path}", json=request("eth_chainId"), **web()).status_code == 404
        record = Record.read(tmp_path / admin.delete(f"/episodes/{ours['id']}").json()["record"])
        assert httpx2.post(ours["rpc_url"], json=request("eth_chainId"), **web()).status_code == 404
    assert [move.kind for move in record.moves] == ["transaction", "wait"] and len(record.steps) == 2
    assert replay(record).reward == 1


def test_the_guides_test_passes(tmp_path):
    guide = (ROOT / "docs" / "own-agent.md").read_text(encoding="utf-8")
    for name, code in re.findall(r'^```python title="(.+?)"\n(.*?)^```', guide, re.DOTALL | re.MULTILINE):
        (tmp_path / name).write_text(code)
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert "3 passed" in done.stdout, done.stdout
