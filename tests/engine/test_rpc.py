import json
import os
import random
import subprocess
import threading
from functools import lru_cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import rlp
from eth_account import Account
from mutations import JUNK, mutated
from web3 import Web3
from web3.exceptions import ContractLogicError

from chaingym import Episode
from chaingym.authoring.tokens import USDC, WETH, deal
from chaingym.networks import jsonrpc
from chaingym.networks.evm import rpc, rules
from chaingym.networks.evm.abi import calldata, checksum, word
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.rpc.methods import METHODS
from chaingym.networks.evm.transfers import TRANSFER
from chaingym.networks.evm.world import ETH
from chaingym.protocols.multicall3.deployment import MULTICALL3
from chaingym.toolchain import foundry
from chaingym.toolchain.npm import node
from chaingym.toolchain.solc import SOLC

SOLC_SCRIPT = Path(foundry.__file__).with_name("solc.js")
FRIEND = "0x" + "12" * 20
FEES = {"maxFeePerGas": 3 * 10**9, "maxPriorityFeePerGas": 5}


@pytest.fixture
def episode():
    with Episode("send-eth") as episode:
        evm(episode).chain.patch(deal(ETH, evm(episode).key.address, 100 * 10**18))
        yield episode


@lru_cache(maxsize=1)
def endpoint(episode):
    """One endpoint for a whole test, as a shell command has."""
    return rpc.Endpoint(evm(episode))


@pytest.fixture
def url(episode):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            reply = endpoint(episode).answer(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)

        def log_message(self, *_):
            pass

    # The episode's lock is held throughout, as it is during a `shell` call.
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server, episode._lock:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def run(url, tmp_path):
    def run(tool, *args, ok=True):
        environment = {"HOME": str(tmp_path), "PATH": os.defpath, "ETH_RPC_URL": url, "FOUNDRY_OFFLINE": "true"}
        command = [foundry.program(tool), *map(str, args)]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120)
        assert (done.returncode == 0) == ok, done.stdout + done.stderr
        return (done.stdout if ok else done.stderr).strip()

    return run


def request(method, *params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": list(params)}


def post(episode, message):
    return json.loads(endpoint(episode).answer(json.dumps(message).encode()))


def result(episode, method, *params):
    reply = post(episode, request(method, *params))
    assert "error" not in reply, reply
    return reply["result"]


def refusal(episode, method, *params):
    return post(episode, request(method, *params))["error"]["message"]


def signed(episode, secret=None, **fields):
    tx = {
        "chainId": 1,
        "nonce": evm(episode).chain.nonce(evm(episode).key.address),
        "gas": 100_000,
        "to": FRIEND,
        "value": 1,
    }
    tx |= fields if "gasPrice" in fields else FEES | fields
    tx = {key: value for key, value in tx.items() if value is not None}
    return Account.sign_transaction(tx, secret or evm(episode).key.secret).raw_transaction.to_0x_hex()


def of_each_type(episode):
    access = [{"address": FRIEND, "storageKeys": [word(1)]}]
    delegation = Account.sign_authorization({"chainId": 1, "address": checksum(MULTICALL3), "nonce": 0}, b"\1" * 32)
    price = {"gasPrice": 3 * 10**9}
    for kind, fields in {
        0: price,
        1: price | {"accessList": access},
        2: {},
        4: {"authorizationList": [delegation]},
    }.items():
        yield kind, signed(episode, **fields)


def wrap(episode, wei):
    return evm(episode).send(
        evm(episode).chain.prepare(evm(episode).key.address, WETH.address, calldata("deposit()"), wei)
    )


def test_cast_sends_and_reads(episode, run):
    key, wallet = ("--private-key", evm(episode).key.secret.hex()), episode.wallet
    unsigned = wrap(episode, 5)
    before = evm(episode).chain.number
    sent = json.loads(run("cast", "send", WETH.address, "deposit()", "--value", 7, "--json", *key))
    evm(episode).wait(3600)
    run("cast", "send", FRIEND, "--value", "1ether", "--legacy", *key)
    assert [receipt.tx.value for receipt in evm(episode).receipts] == [5, 7, 10**18]

    balance = "call", WETH.address, "balanceOf(address)(uint256)", wallet
    assert (run("cast", *balance), run("cast", *balance, "--block", before)) == ("12", "5")
    assert run("cast", "balance", FRIEND) == str(10**18)
    assert run("cast", "nonce", wallet) == str(evm(episode).chain.nonce(evm(episode).key.address))
    assert run("cast", "code", WETH.address) == evm(episode).chain.code(WETH.address)
    assert run("cast", "storage", WETH.address, 2) == word(18)
    assert run("cast", "estimate", FRIEND, "--value", 1, "--from", wallet) == "21000"
    assert run("cast", "block", "latest", "--field", "timestamp") == str(evm(episode).chain.timestamp)
    assert unsigned.hash in run("cast", "block", before, "--full")
    for hash in (unsigned.hash, sent["transactionHash"]):
        assert run("cast", "tx", hash, "from").lower() == evm(episode).key.address
        assert "success" in run("cast", "receipt", hash)
    logs = json.loads(run("cast", "logs", "--from-block", 0, "Deposit(address indexed,uint256)", wallet, "--json"))
    assert [int(log["data"], 16) for log in logs][-2:] == [5, 7]
    overdraft = "send", USDC.address, "transfer(address,uint256)", FRIEND, 10**20
    assert "exceeds balance" in run("cast", *overdraft, *key, ok=False)


def test_cast_delegates(episode, run):
    run("cast", "send", FRIEND, "--auth", MULTICALL3, "--private-key", evm(episode).key.secret.hex())
    assert evm(episode).chain.code(evm(episode).key.address) == "0xef0100" + MULTICALL3[2:]


def test_forge_creates_and_broadcasts(episode, run, url, tmp_path):
    solc = tmp_path / "solc"
    solc.write_text(
        f'#!/bin/sh\n[ "$1" = --version ] && echo "Version: {SOLC.version}+commit.73712a01" && exit\n'
        f'exec "{node()}" "{SOLC_SCRIPT}" "{SOLC.path()}/soljson.js"\n'
    )
    solc.chmod(0o755)
    (tmp_path / "foundry.toml").write_text(f'[profile.default]\nsolc = "{solc}"\nevm_version = "prague"\n')
    (tmp_path / "src").mkdir()
    (tmp_path / "src" / "Counter.sol").write_text(f"""
        pragma solidity ^0.8.0;
        interface Vm {{ function startBroadcast() external; }}
        interface Weth {{ function deposit() external payable; }}
        contract Counter {{ uint public n; function add() external {{ n++; }} }}
        contract Deploy {{
            function run() external {{
                Vm(address(uint160(uint(keccak256("hevm cheat code"))))).startBroadcast();
                Counter counter = new Counter{{salt: 0}}();
                for (uint i; i < 12; i++) counter.add();
                Weth({checksum(WETH.address)}).deposit{{value: 3}}();
            }}
        }}""")
    options = "--broadcast", "--rpc-url", url, "--private-key", evm(episode).key.secret.hex()
    created = json.loads(run("forge", "create", "src/Counter.sol:Counter", "--json", *options))
    assert evm(episode).receipts[0].created == (created["deployedTo"].lower(),)
    evm(episode).wait(600)
    run("forge", "script", "src/Counter.sol:Deploy", *options)
    assert [receipt.ok for receipt in evm(episode).receipts] == [True] * 15
    assert evm(episode).chain.read(evm(episode).receipts[1].created[0], "n()(uint256)") == 12


def test_web3(episode, url):
    eth = Web3(Web3.HTTPProvider(url)).eth
    weth, usdc = (eth.contract(checksum(t.address), abi=evm(episode).contracts[t.address].abi) for t in (WETH, USDC))
    deposits, blocks = weth.events.Deposit.create_filter(from_block="latest"), eth.filter("latest")
    unsigned = wrap(episode, 5)
    fields = {"from": episode.wallet, "value": 7, "nonce": eth.get_transaction_count(episode.wallet, "pending")}
    tx = Account.sign_transaction(weth.functions.deposit().build_transaction(fields), evm(episode).key.secret)
    receipt = eth.wait_for_transaction_receipt(eth.send_raw_transaction(tx.raw_transaction))
    assert (receipt.status, receipt.transactionHash) == (1, tx.hash)
    assert [event.args.wad for event in deposits.get_new_entries()] == [5, 7]
    assert deposits.get_new_entries() == []
    assert blocks.get_new_entries()[-1] == receipt.blockHash
    assert eth.get_block(receipt.blockHash, True).transactions[0].hash == tx.hash
    assert eth.get_transaction(unsigned.hash).value == 5
    assert eth.fee_history(3, "latest", [50]).baseFeePerGas == [rules.ETHEREUM.base_fee] * 4
    with pytest.raises(ContractLogicError, match="exceeds balance"):
        usdc.functions.transfer(FRIEND, 10**20).call({"from": episode.wallet})


def test_every_type_is_mined_once(episode):
    for kind, raw in of_each_type(episode):
        hash = result(episode, "eth_sendRawTransaction", raw)
        assert hash == Web3.keccak(hexstr=raw).to_0x_hex()
        receipt = result(episode, "eth_getTransactionReceipt", hash)
        assert (receipt["type"], receipt["status"], receipt["from"]) == (hex(kind), "0x1", evm(episode).key.address)
        assert result(episode, "eth_getRawTransactionByHash", hash) == raw
        assert refusal(episode, "eth_sendRawTransaction", raw) == "already known"
    assert evm(episode).chain.balance(FRIEND) == len(evm(episode).moves) == 4


def test_any_funded_key_may_send(episode):
    raw = signed(episode, b"\2" * 32, nonce=0)
    assert "insufficient funds" in refusal(episode, "eth_sendRawTransaction", raw)
    evm(episode).chain.patch(deal(ETH, Account.from_key(b"\2" * 32).address.lower(), 10**18))
    assert result(episode, "eth_sendRawTransactionSync", raw)["status"] == "0x1"


def test_invalid_transactions_change_nothing(episode):
    items = rlp.decode(bytes.fromhex(signed(episode)[4:]))
    order = 0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141
    mirrored = [*items[:-3], int(not items[-3]), items[-2], order - int.from_bytes(items[-1])]
    for cause, raw in [
        ("invalid chain id", signed(episode, chainId=5)),
        ("invalid chain id", signed(episode, chainId=5, gasPrice=10**10)),
        ("replay-protected", signed(episode, chainId=None, gasPrice=10**10)),
        ("blob", "0x03" + signed(episode)[4:]),
        ("invalid signature", "0x02" + rlp.encode(mirrored).hex()),
        ("not a signed transaction", signed(episode) + "00"),
        ("base fee", signed(episode, gasPrice=1)),
        ("gas", signed(episode, gas=20_999)),
        ("gas", signed(episode, gas=0)),
        ("nonce too high", signed(episode, nonce=10_000)),
    ]:
        assert cause in refusal(episode, "eth_sendRawTransaction", raw)
    assert evm(episode).moves == []


def test_a_later_nonce_waits_until_the_tool_call_ends(episode):
    first = evm(episode).chain.nonce(evm(episode).key.address)
    for ahead in (2, 4, 1, 0):
        result(episode, "eth_sendRawTransaction", signed(episode, nonce=first + ahead))
    assert [move.nonce - first for move in evm(episode).moves] == [0, 1, 2]
    next_command = episode.shell_access()
    next_command.answer(json.dumps(request("eth_sendRawTransaction", signed(episode))).encode())
    assert len(evm(episode).moves) == 4


def test_blocks_form_a_chain_across_waits_and_the_base(episode):
    evm(episode).wait(100)
    wrap(episode, 1)
    numbers = range(evm(episode).chain.world.number - 3, evm(episode).chain.number + 1)
    blocks = [result(episode, "eth_getBlockByNumber", hex(number), False) for number in numbers]
    for number, parent, block in zip(numbers[1:], blocks, blocks[1:], strict=False):
        assert block["parentHash"] == parent["hash"]
        assert int(block["timestamp"], 16) > int(parent["timestamp"], 16)
        assert result(episode, "eth_getBlockByHash", block["hash"], False) == block
        clock = {"to": MULTICALL3, "data": "0x" + calldata("getCurrentBlockTimestamp()").hex()}
        assert result(episode, "eth_call", clock, hex(number)) == word(block["timestamp"])
        seen = evm(episode).chain.read(MULTICALL3, "getBlockHash(uint256)(bytes32)", number - 1)
        assert "0x" + seen.hex() == parent["hash"]
    assert result(episode, "eth_getBlockByNumber", "earliest", False)["number"] == "0x0"
    assert result(episode, "eth_getBlockByNumber", hex(numbers.stop), False) is None
    assert "header not found" in refusal(episode, "eth_getBalance", FRIEND, hex(numbers.stop))


def test_logs_are_filtered(episode):
    wallet, start = evm(episode).key.address, hex(evm(episode).chain.number + 1)
    wrap(episode, 5)
    evm(episode).send(
        evm(episode).chain.prepare(wallet, WETH.address, calldata("transfer(address,uint256)", FRIEND, 2))
    )
    for query, amounts in [
        ({"fromBlock": start}, [5, 2]),
        ({}, [2]),
        ({"fromBlock": start, "toBlock": start}, [5]),
        ({"blockHash": rules.block_hash(int(start, 16))}, [5]),
        ({"fromBlock": start, "address": [USDC.address]}, []),
        ({"fromBlock": start, "address": checksum(WETH.address), "topics": [None, [word(wallet), word(0)]]}, [5, 2]),
        ({"fromBlock": start, "topics": [TRANSFER.topic, None, word(FRIEND)]}, [2]),
    ]:
        assert [int(log["data"], 16) for log in result(episode, "eth_getLogs", query)] == amounts


def test_an_override_lasts_for_one_call(episode):
    call = {"to": WETH.address, "data": "0x" + calldata("balanceOf(address)", FRIEND).hex()}
    assert result(episode, "eth_call", call, "latest", deal(WETH, FRIEND, 9)) == word(9)
    assert result(episode, "eth_call", call, "latest") == word(0)


def test_only_listed_methods_run_also_in_a_batch(episode):
    closed = [
        request("anvil_setBalance", FRIEND, "0x1"),
        request("hardhat_impersonateAccount", FRIEND),
        request("evm_mine"),
        request("debug_traceCall", {}, "latest"),
        request("eth_sendTransaction", {"from": episode.wallet, "to": FRIEND, "value": "0x1"}),
        request("eth_sendUnsignedTransaction", {"from": episode.wallet, "to": FRIEND, "value": "0x1"}),
    ]
    *refused, last = post(episode, [*closed, request("eth_getBalance", FRIEND)])
    assert [reply["error"]["code"] for reply in refused] == [rpc.NO_METHOD] * len(closed)
    assert last["result"] == "0x0"


def test_limits(episode):
    assert "batch" in post(episode, [request("eth_chainId")] * (jsonrpc.MAX_BATCH + 1))["error"]["message"]
    assert "bytes" in refusal(episode, "eth_sendRawTransaction", "0x" + "00" * jsonrpc.MAX_BODY_BYTES)
    gas_left = result(episode, "eth_call", {"data": "0x5a5f5260205ff3", "gas": hex(2**200)})
    assert int(gas_left, 16) < rules.BLOCK_GAS_LIMIT
    assert "argument 0" in refusal(episode, "eth_getBalance", "0x12")


def test_no_request_raises_or_hurts_the_node(episode):
    rng, hash = random.Random(0), wrap(episode, 1).hash
    anvil = evm(episode).chain.world.executor.anvil
    delegation = {"chainId": "0x1", "address": FRIEND, "nonce": "0x0", "yParity": "0x0", "r": "0x1", "s": "0x1"}
    call = {"from": episode.wallet, "to": WETH.address, "value": "0x1", "gas": "0xfffff", "data": "0x"}
    lists = {"accessList": [{"address": FRIEND, "storageKeys": [word(1)]}], "authorizationList": [delegation]}
    override = {"balance": hex(10**18), "nonce": "0x1", "code": "0x", "stateDiff": {word(1): word(1)}}
    query = {"fromBlock": "0x0", "toBlock": "latest", "address": [WETH.address], "topics": [[hash], None]}
    shapes = [
        [FRIEND, "latest"],
        [FRIEND, "0x1", "0x5"],
        [hash],
        ["latest", True],
        ["0x2", "0x5", [1]],
        [query],
        ["0x1"],
    ]
    calls = [[call | extra, "latest", {episode.wallet: override, WETH.address: override}] for extra in ({}, lists)]
    replies = []
    for _ in range(3000):
        simulates = rng.random() < 0.4
        method = rng.choice(["eth_call", "eth_estimateGas"] if simulates else list(METHODS))
        message = request(method, *rng.choice(calls if simulates else shapes))
        if rng.random() < 0.2:
            message = mutated(rng, [message], JUNK)
        else:
            message["params"] = mutated(rng, message["params"], JUNK)
        replies.append(endpoint(episode).answer(json.dumps(message).encode()))
    assert sum(b'"result"' in reply for reply in replies) > 300
    for body in (b"", b"\xff", b"[" * 100_000, b'{"id": "\\ud800"}', b"[]", b"1e999"):
        assert "error" in json.loads(endpoint(episode).answer(body))
    assert evm(episode).chain.world.executor.anvil is anvil


def test_no_signed_bytes_raise(episode):
    rng, anvil = random.Random(0), evm(episode).chain.world.executor.anvil
    junk = [b"", b"\0", b"\1", [], [[]], [b""], *(b"\xff" * size for size in (1, 8, 9, 16, 20, 32, 33, 3000))]
    nested = b"\xc0"
    for _ in range(5000):
        nested = rlp.codec.length_prefix(len(nested), 0xC0) + nested
    assert "not a signed transaction" in refusal(episode, "eth_sendRawTransaction", "0x" + nested.hex())
    for kind, raw in of_each_type(episode):
        prefix = bytes([kind] if kind else [])
        items = rlp.decode(bytes.fromhex(raw[2:])[len(prefix) :])
        for _ in range(300):
            changed = mutated(rng, items, junk)
            if kind and isinstance(changed, list):  # signed again, so that it gets past the signature and the funds
                signature = evm(episode).key.sign(Web3.keccak(prefix + rlp.encode(changed[:-3])))
                changed = [*changed[:-3], signature[64] - 27, *map(int.from_bytes, (signature[:32], signature[32:64]))]
            branch = episode.branch()
            reply = post(branch, request("eth_sendRawTransaction", "0x" + (prefix + rlp.encode(changed)).hex()))
            if "result" in reply:
                assert result(branch, "eth_getTransactionByHash", reply["result"])["hash"] == reply["result"]
            else:
                assert evm(branch).moves == []
    assert evm(episode).chain.world.executor.anvil is anvil
