"""Overrides, access lists and `eth_simulateV1` answer as mining would, and change nothing."""

import json
import random

import pytest
from mutations import JUNK, mutated

from chaingym import Episode
from chaingym.authoring.tokens import USDC, WETH, deal
from chaingym.networks.evm import rpc, rules
from chaingym.networks.evm.abi import calldata, word
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.rpc.simulation import ETHER, MAX_CALLS
from chaingym.networks.evm.world import ETH
from chaingym.protocols.multicall3.deployment import MULTICALL3

FRIEND = "0x" + "12" * 20


@pytest.fixture
def network():
    with Episode("send-eth") as episode:
        network = evm(episode)
        network.chain.patch(deal(ETH, network.key.address, 100 * 10**18))
        blocks, overlay = list(network.chain.blocks), json.dumps(network.chain.overlay)
        yield network
        assert (network.chain.blocks, json.dumps(network.chain.overlay), network.moves) == (blocks, overlay, [])


def ask(network, method, *params):
    request = {"id": 1, "method": method, "params": params}
    reply = json.loads(rpc.Endpoint(network).answer(json.dumps(request).encode()))
    return reply["result"] if "result" in reply else reply["error"]["message"]


def call(network, to, function, *args, value=0):
    return {"from": network.key.address, "to": to, "data": "0x" + calldata(function, *args).hex(), "value": hex(value)}


def simulate(network, *blocks, **options):
    return ask(network, "eth_simulateV1", {"blockStateCalls": blocks, **options}, "latest")


def mine(chain, given, **fields):
    tx = chain.prepare(given["from"], given["to"], bytes.fromhex(given["data"][2:]), int(given["value"], 16))
    return chain.send(tx._replace(**fields))


def test_state_replaces_all_storage_and_state_diff_only_its_slots(network):
    decimals = call(network, WETH.address, "decimals()")
    for kind, slot, expected in [("stateDiff", 9, 18), ("state", 9, 0), ("state", 2, 7)]:
        overrides = {WETH.address: {kind: {word(slot): word(7)}}}
        assert ask(network, "eth_call", decimals, "latest", overrides) == word(expected)
    assert "not both" in ask(network, "eth_call", decimals, "latest", {WETH.address: {"state": {}, "stateDiff": {}}})


def test_storage_that_was_replaced_stays_so_in_later_blocks(network):
    reads = [
        call(network, WETH.address, "decimals()"),
        call(network, WETH.address, "balanceOf(address)", network.wallet),
    ]
    first = {
        "stateOverrides": {WETH.address: {"state": {}}},
        "calls": [call(network, WETH.address, "deposit()", value=5)],
    }
    _, second = simulate(network, first, {"calls": reads})
    assert [result["returnData"] for result in second["calls"]] == [word(0), word(5)]


@pytest.mark.parametrize(
    ("field", "value", "getter"),
    [
        ("time", hex(2 * 10**9), "getCurrentBlockTimestamp()"),
        ("number", hex(10**8), "getBlockNumber()"),
        ("feeRecipient", FRIEND, "getCurrentBlockCoinbase()"),
        ("prevRandao", word(5), "getCurrentBlockDifficulty()"),
    ],
)
def test_a_block_override_reaches_the_call(network, field, value, getter):
    read = call(network, MULTICALL3, getter)
    assert ask(network, "eth_call", read, "latest", None, {field: value}) == word(value)
    (block,) = simulate(network, {"blockOverrides": {field: value}, "calls": [read]})
    assert block["calls"][0]["returnData"] == word(value)


def test_simulated_calls_give_what_mining_them_does(network):
    calls = [
        call(network, WETH.address, "deposit()", value=9),
        call(network, WETH.address, "transfer(address,uint256)", FRIEND, 4),
        call(network, USDC.address, "transfer(address,uint256)", FRIEND, 10**20),
        call(network, WETH.address, "withdraw(uint256)", 5),
    ]
    blocks = simulate(network, {"calls": calls[:3]}, {"calls": calls[3:]}, returnFullTransactions=True)
    results, branch = [result for block in blocks for result in block["calls"]], network.chain.at()
    for given, result in zip(calls, results, strict=True):
        receipt = mine(branch, given)
        assert (result["status"], result["gasUsed"]) == (hex(receipt.ok), hex(receipt.gas_used))
        assert result["returnData"] == "0x" + receipt.output.hex()
        assert [log["data"] for log in result["logs"]] == [log.data for log in receipt.logs]
    assert [result.get("error", {}).get("code") for result in results] == [None, None, 3, None]
    assert [int(block["timestamp"], 16) - network.chain.timestamp for block in blocks] == [12, 24]
    assert [tx["nonce"] for tx in blocks[0]["transactions"]] == ["0x0", "0x1", "0x2"]


def test_a_creation_returns_what_its_init_code_does(network):
    (block,) = simulate(network, {"calls": [{"data": "0x60075f5260205ff3"}] * 2})
    assert [result["returnData"] for result in block["calls"]] == [word(7)] * 2


def test_transfers_of_ether_stand_among_the_logs(network):
    calls = [call(network, WETH.address, "deposit()", value=9), call(network, WETH.address, "withdraw(uint256)", 5)]
    (block,) = simulate(network, {"calls": calls}, traceTransfers=True)
    logs = [log for result in block["calls"] for log in result["logs"]]
    assert [(log["address"], log["data"]) for log in logs] == [
        (address, word(amount)) for amount in (9, 5) for address in (ETHER, WETH.address)
    ]
    assert [log["logIndex"] for log in logs] == ["0x0", "0x1", "0x2", "0x3"]


def test_validation_charges_fees_and_checks_nonces(network):
    balance = call(network, MULTICALL3, "getEthBalance(address)", network.wallet)
    paying = balance | {"maxFeePerGas": hex(rules.ETHEREUM.base_fee), "gas": hex(50_000)}
    assert "base fee" in simulate(network, {"calls": [balance]}, validation=True)
    assert "nonce" in simulate(network, {"calls": [paying | {"nonce": "0x5"}]}, validation=True)
    assert "funds" in simulate(network, {"calls": [paying | {"from": FRIEND}]}, validation=True)
    (block,) = simulate(network, {"calls": [paying]}, validation=True)
    assert block["calls"][0]["returnData"] == word(100 * 10**18 - 50_000 * rules.ETHEREUM.base_fee)


def test_an_access_list_has_all_that_the_call_reads(network):
    read = call(network, USDC.address, "balanceOf(address)", FRIEND)
    through = call(network, MULTICALL3, "aggregate((address,bytes)[])", [(USDC.address, read["data"])])
    answer = ask(network, "eth_createAccessList", through)
    entries = tuple((entry["address"], tuple(entry["storageKeys"])) for entry in answer["accessList"])
    assert dict(entries)[USDC.address] and not {MULTICALL3, network.key.address} & dict(entries).keys()
    listed, plain = mine(network.chain.at(), through, access_list=entries), mine(network.chain.at(), through)
    assert int(answer["gasUsed"], 16) == listed.gas_used
    # EIP-2930 makes each listed account and slot that is then read 100 gas cheaper.
    assert plain.gas_used - listed.gas_used == 100 * sum(1 + len(slots) for _, slots in entries)
    overdraft = call(network, USDC.address, "transfer(address,uint256)", FRIEND, 10**20)
    assert "revert" in ask(network, "eth_createAccessList", overdraft)["error"]


def test_limits(network):
    assert str(MAX_CALLS) in simulate(network, {"calls": [{"to": FRIEND}] * (MAX_CALLS + 1)})
    assert "gas together" in simulate(network, {"calls": [{"data": "0xfe"}] * 2})
    assert "higher number" in simulate(network, {"blockOverrides": {"number": "0x1"}})


def test_no_simulation_raises_or_hurts_the_node(network):
    rng, anvil = random.Random(0), network.chain.world.executor.anvil
    paid = {"nonce": "0x0", "gas": "0xfffff", "maxFeePerGas": hex(10**10), "maxPriorityFeePerGas": "0x1"}
    deposit = call(network, WETH.address, "deposit()", value=1) | paid
    accounts = {WETH.address: {"state": {word(1): word(1)}}, network.wallet: {"nonce": "0x0", "balance": hex(10**20)}}
    header = dict.fromkeys(["number", "time", "gasLimit", "baseFeePerGas", "blobBaseFee", "difficulty"], hex(2**31))
    block = {"stateOverrides": accounts, "blockOverrides": header, "calls": [deposit]}
    answered = 0
    for _ in range(1200):
        changed = mutated(rng, block, JUNK)
        if not isinstance(changed, dict) or not isinstance(changed.get("calls"), list):
            continue
        parts = [*changed["calls"][:1], "latest", changed.get("stateOverrides"), changed.get("blockOverrides")]
        plan = {"blockStateCalls": [changed, {}], "validation": rng.random() < 0.5, "traceTransfers": True}
        ask(network, rng.choice(["eth_call", "eth_estimateGas"]), *parts)
        ask(network, "eth_createAccessList", *parts[:3])
        answered += isinstance(ask(network, "eth_simulateV1", plan), list)
    assert answered > 100
    assert network.chain.world.executor.anvil is anvil
