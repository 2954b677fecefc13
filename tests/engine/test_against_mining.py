"""The overlay against a mining Anvil. `MinedChain` raises on any difference in status, gas, logs or state."""

import random
from contextlib import closing, suppress

import pytest
from eth_account import Account
from probes import init_code

from chaingym.authoring.tokens import DAI, USDC, USDT, WETH, balance_of, deal
from chaingym.networks.evm import rules, working_set
from chaingym.networks.evm.abi import calldata, checksum, word
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.errors import Rejected
from chaingym.networks.evm.journal import Authorization
from chaingym.networks.evm.keys import Key
from chaingym.networks.evm.mining import Diverged, MinedChain, _dump
from chaingym.networks.evm.world import ETH
from chaingym.protocols.multicall3.deployment import MULTICALL3
from chaingym.protocols.uniswap import v2 as uniswap_v2
from chaingym.protocols.uniswap import v3 as uniswap_v3
from chaingym.protocols.uniswap.venues import EXACT_INPUT_SINGLE
from chaingym.tasks.world import world

KEY = Key.derive("test")
ME = KEY.address
OTHER = f"0x{0xCAFE:040x}"
ZERO = rules.ZERO_ADDRESS


@pytest.fixture
def chain():
    with closing(MinedChain(world())) as chain:
        chain.signer = KEY
        chain.patch(deal(ETH, ME, 10**21) | deal(USDT, ME, 10**10))
        yield chain
        chain.audit()


@pytest.fixture
def probe(chain):
    return chain.transact(ME, None, init_code("Probe")).created[0]


def delegation(key, target, nonce, chain_id=1):
    signed = Account.sign_authorization({"chainId": chain_id, "address": checksum(target), "nonce": nonce}, key.secret)
    return Authorization(chain_id, target, nonce, signed.y_parity, signed.r, signed.s)


def random_call(rng, chain, probe):
    friend = f"0x{0xF00D + rng.randrange(3):040x}"
    ether = rng.randrange(3 * 10**18)
    token, fee = rng.choice([USDC, USDT]), rng.choice([500, 3000])
    some = rng.choice([balance_of(chain, token, ME), rng.randrange(10**9)])
    spawn = rng.randrange(3).to_bytes(32), rng.random() < 0.5
    buy = WETH.address, token.address, fee, ME, ether, rng.choice([0, 0, 10**30]), 0
    sell = token.address, WETH.address, fee, ME, some, 0, 0
    v2_buy = "swapExactETHForTokens(uint256,address[],address,uint256)", 0, [WETH.address, token.address], ME, 2**40
    return rng.choice(
        [
            (friend, b"", ether),
            (probe, b"", ether),
            (rules.COINBASE, b"", 5),
            (WETH.address, calldata("deposit()"), ether),
            (WETH.address, calldata("withdraw(uint256)", rng.choice([ether, balance_of(chain, WETH, ME)])), 0),
            (token.address, calldata("transfer(address,uint256)", friend, some), 0),
            (token.address, calldata("approve(address,uint256)", uniswap_v3.SWAP_ROUTER_02, some), 0),
            (uniswap_v3.SWAP_ROUTER_02, calldata(EXACT_INPUT_SINGLE, buy), ether),
            (uniswap_v3.SWAP_ROUTER_02, calldata(EXACT_INPUT_SINGLE, sell), 0),
            (uniswap_v2.ROUTER, calldata(*v2_buy), ether),
            (None, init_code("Probe"), 0),
            (None, b"\xfe", ether),
            (probe, calldata("set(uint256,uint256)", rng.randrange(2), rng.randrange(2)), 0),
            (probe, calldata("nest(uint256,uint256)", 4, rng.randrange(32)), 0),
            (probe, calldata("spawn(bytes32,bool)", *spawn), rng.randrange(3)),
            (chain.read(probe, "childAt(bytes32,bool)(address)", *spawn), b"", 9),
            (probe, calldata(rng.choice(["look()", "drain()", "burn()"])), 0),
            (friend, rng.randbytes(rng.randrange(3000)), 0),
        ]
    )


@pytest.mark.parametrize("seed", range(10))
def test_random_sequences(chain, probe, seed):
    rng = random.Random(seed)
    if seed % 2:  # so large an overlay that each call carries only a part of it
        chain.patch({probe: {"stateDiff": {word(2**100 + n): word(1) for n in range(working_set.WORTH_IT)}}})
    for _ in range(60):
        if rng.random() < 0.1:
            chain.wait(rng.choice([1, 13, 86_400]))
        tip = rng.choice([0, 1, 10**9])
        options = {"gas": rng.choice([None, None, None, 60_000]), "max_fee": rng.choice([None, 25 * 10**8]), "tip": tip}
        tx = chain.prepare(ME, *random_call(rng, chain, probe), **options)
        with suppress(Rejected):
            chain.send(tx._replace(access_list=((probe, ("0x" + "00" * 32,)),)) if rng.random() < 0.1 else tx)
    outcomes = [block.receipt.ok for block in chain.blocks if block.receipt]
    assert len(outcomes) > 50 and set(outcomes) == {True, False}


def test_a_difference_is_noticed(chain):
    chain.overlay[ME] = chain.overlay[ME] | {"balance": hex(10**21 + 1)}
    with pytest.raises(Diverged, match="balance"):
        chain.audit()
    with pytest.raises(Diverged, match="eth_getBalance"):
        chain.transact(ME, ME, b"")
    chain.audit = lambda: None


def test_block_fields_agree_across_waits(chain, probe):
    for seconds in (1, 100_000):
        chain.wait(seconds)
        assert rules.prevrandao(chain.number + 1)[2:] in chain.transact(ME, probe, "look()").logs[0].data


def test_ether_sent_ahead_is_gone_after_creation_and_selfdestruct(chain, probe):
    child = chain.read(probe, "childAt(bytes32,bool)(address)", bytes(32), True)
    chain.transact(ME, child, b"", value=10**18)
    chain.transact(ME, probe, "spawn(bytes32,bool)", bytes(32), True)
    assert (chain.balance(child), chain.code(child)) == (0, "0x")


def test_delegations_are_set_used_and_cleared(chain, probe):
    def send(*authorizations, data=b""):
        return chain.send(chain.prepare(ME, ME, data)._replace(authorizations=authorizations))

    other = Key.derive("other")
    send(delegation(KEY, probe, chain.nonce(ME) + 1), delegation(other, probe, 0), delegation(other, ZERO, 5))
    assert chain.code(ME) == chain.code(other.address) == "0xef0100" + probe[2:]
    assert chain.transact(ME, ME, "set(uint256,uint256)", 1, 2).ok
    assert chain.read(ME, "slots(uint256)(uint256)", 1) == 2
    send(delegation(KEY, ZERO, chain.nonce(ME) + 1, chain_id=5))
    assert chain.code(ME) != "0x"
    send(delegation(KEY, ZERO, chain.nonce(ME) + 1), data=b"\1")
    assert chain.code(ME) == "0x"


def test_reported_block_hashes_are_what_blockhash_gives():
    chain = Chain(world())
    chain.patch(deal(ETH, ME, 10**18))
    probe = chain.transact(ME, None, init_code("Probe")).created[0]
    number = chain.number - 1
    assert "0x" + chain.read(probe, "hashOf(uint256)(bytes32)", number).hex() == rules.block_hash(number)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"nonce": 1}, "nonce too high"),
        ({"max_fee": rules.ETHEREUM.base_fee - 1}, "under the base fee"),
        ({"tip": 3 * 10**9}, "over the max fee"),
        ({"gas": rules.BLOCK_GAS_LIMIT + 1}, "over the block's"),
        ({"gas": 20_999}, "gas"),
        ({"value": 10**21}, "insufficient funds"),
        ({"to": None, "data": bytes(49_153)}, "initcode"),
    ],
)
def test_what_no_node_would_mine_changes_nothing(chain, change, cause):
    with pytest.raises(Rejected, match=cause):
        chain.send(chain.prepare(ME, ME)._replace(**change))
    assert len(chain.blocks) == 1


@pytest.mark.parametrize(
    ("returned", "code"),
    [("60015ff3", "0x00"), ("5f5ff3", "0x"), ("60ef5f5360015ff3", None), ("6160015ff3", None), ("60015ffd", None)],
    ids=["a byte", "nothing", "a reserved prefix", "too much", "a revert"],
)
def test_a_creation_leaves_code_only_if_it_was_deposited(chain, returned, code):
    size = len(returned) // 2
    factory = f"{0x5F + size:x}{returned}5f5260{size:02x}60{32 - size:02x}5ff0"  # it creates, and ignores the result
    for init, depth in ((returned, 0), (factory, 1)):
        created = chain.send(chain.prepare(ME, None, bytes.fromhex(init))).created
        assert [chain.code(address) for address in created[depth:]] == [code] * (code is not None)


def test_the_stored_state_is_the_nodes():
    chain = Chain(world())
    accounts = _dump(world().executor.request("anvil_dumpState"))
    for address, account in {**accounts, ME: {"balance": "0x0", "nonce": "0x0", "storage": {}}}.items():
        assert (hex(chain.balance(address)), hex(chain.nonce(address))) == (account["balance"], account["nonce"])
        for slot, value in {word(2**200): word(0), **account["storage"]}.items():
            assert word(chain.storage(address, slot)) == value


def test_a_read_is_of_its_own_branch(chain, probe):
    slot, before = (probe, "slots(uint256)(uint256)", 1), chain.at()
    assert chain.read(*slot) == 0
    call = chain.prepare(ME, probe, calldata("set(uint256,uint256)", 1, 2))
    foreseen, changed = chain.receipt_of(call), chain.altered(chain.diff_of(call))
    assert (chain.read(*slot), changed.read(*slot)) == (0, 2)
    assert chain.send(call) == foreseen
    assert (chain.read(*slot), before.read(*slot), chain.overlay) == (2, 0, changed.overlay)


@pytest.mark.parametrize(
    ("read", "change", "expected"),
    [
        ("600754", {"stateDiff": {word(7): word(9)}}, 9),
        (f"73{OTHER[2:]}31", {"balance": "0x5"}, 5),
        (f"73{OTHER[2:]}3b", {"code": "0x000000"}, 3),
        (f"60015f5f73{OTHER[2:]}3c5f515f1a", {"code": "0x2a"}, 42),
        (f"73{OTHER[2:]}3f1515", {"nonce": "0x1"}, 1),
        (f"60205f5f5f73{OTHER[2:]}5afa505f51", {"code": "0x5f545f5260205ffd", "stateDiff": {word(0): word(8)}}, 8),
    ],
    ids=["SLOAD", "BALANCE", "EXTCODESIZE", "EXTCODECOPY", "EXTCODEHASH", "a call that reverts"],
)
def test_a_call_sees_whatever_it_reads_of_a_large_overlay(read, change, expected):
    reader, filler = f"0x{0xBEEF:040x}", {word(2**100 + n): word(1) for n in range(working_set.WORTH_IT)}
    chain = Chain(world()).altered({reader: {"code": f"0x{read}5f5260205ff3", "stateDiff": filler}})
    chain.patch(deal(ETH, ME, 10**18) | {OTHER if OTHER[2:] in read else reader: change})
    assert chain.at().call(reader, b"") == chain.transact(ME, reader, b"").output == expected.to_bytes(32)


def test_a_function_sees_storage_that_it_had_never_read_before(chain):
    """The last call reads its token only to revert, with one reason or the other."""
    function = "aggregate3((address,bool,bytes)[])((bool,bytes)[])"
    chain.patch(deal(USDC, MULTICALL3, 7) | deal(DAI, MULTICALL3, 7))
    for token, call, expected in [
        (USDC, calldata("balanceOf(address)", MULTICALL3), (7).to_bytes(32)),
        (DAI, calldata("transferFrom(address,address,uint256)", MULTICALL3, ME, 8), b"insufficient-balance"),
        (DAI, calldata("transferFrom(address,address,uint256)", OTHER, ME, 1), b"insufficient-allowance"),
    ]:
        chain.patch(deal(DAI, OTHER, 1))
        tx = chain.prepare(ME, MULTICALL3, calldata(function, [(token.address, True, call)]))
        chain.world.entered(tx).clear()
        assert expected in chain.send(tx).output
