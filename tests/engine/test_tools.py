import json

import gymnasium as gym
import pytest
from eth_account import Account
from eth_account.messages import encode_typed_data
from hypothesis import given, settings
from hypothesis import strategies as st
from probes import deploy
from usual_tools import TOOLS, usual_schemas

from chaingym import Episode
from chaingym.authoring.tokens import USDC, WETH
from chaingym.networks.evm.abi import calldata, checksum
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script, call_arguments
from chaingym.protocols.permit2.deployment import PERMIT2
from chaingym.protocols.uniswap.v3 import QUOTER_V2, SWAP_ROUTER_02

FRIEND = "0x" + "ab" * 20
TRANSFER = "transfer(address,uint256)"
SWAP = "exactInputSingle((address,address,uint24,address,uint256,uint256,uint160))"
FIELDS = ["tokenIn", "tokenOut", "fee", "recipient", "amountIn", "amountOutMinimum", "sqrtPriceLimitX96"]
ORDER = [WETH.address, USDC.address, 500, FRIEND, 10**18, 0, 0]


@pytest.fixture
def episode():
    with Episode("send-token", 0, {"token": "USDC", "amount": "100"}, max_steps=100) as episode:
        yield episode


def test_the_declared_tools_have_flat_schemas():
    names = "get_task send_transaction call_contract lookup sign_typed_data wait shell read_file write_file edit_file"
    assert list(TOOLS) == [*names.split(), "list_files", "submit"]
    for tool in usual_schemas():
        assert tool["description"]
        for schema in tool["parameters"]["properties"].values():
            assert schema["type"] != "object" and (schema["type"] != "array" or "items" in schema)


@pytest.mark.parametrize(
    "arguments",
    [
        {"function": TRANSFER, "args": [FRIEND, 1_000_000]},
        {"function": TRANSFER, "args": [checksum(FRIEND), "1e6"], "value": "0", "gas_limit": "", "data": "0x"},
        {"function": TRANSFER, "args": [FRIEND.upper(), "0xF4240"], "value": None},
        {"function": TRANSFER, "args": f'["{FRIEND}", "1_000_000"]'},
        {"function": TRANSFER, "args": f"({FRIEND}, 1000000)"},
        {"function": TRANSFER, "args": [[FRIEND, 1e6]]},
        {"function": "transfer", "args": {"to": FRIEND, "value": "1000000"}},
        {"function": "function transfer(address dst, uint wad) returns (bool)", "args": {"wad": 10**6, "dst": FRIEND}},
        {"data": calldata(TRANSFER, FRIEND, 10**6).hex().upper(), "function": "", "args": []},
    ],
)
@pytest.mark.parametrize("as_text", [False, True])
def test_each_spelling_sends_the_same_transfer(episode, arguments, as_text):
    arguments = arguments | {"to": f" {USDC.address} "}
    reply = episode.call("send_transaction", json.dumps(arguments) if as_text else arguments)
    receipt = episode.call("lookup", {"query": "last"})
    assert f"USDC.Transfer(from=wallet, to={checksum(FRIEND)}, value=1000000 (1 USDC))" in receipt
    assert "Wallet: -1 USDC" in reply and evm(episode).receipts[0].tx.data == calldata(TRANSFER, FRIEND, 10**6)


@pytest.mark.parametrize(
    "args",
    [
        [ORDER],
        ORDER,
        [f"({', '.join(map(str, ORDER))})"],
        f"({','.join(map(str, ORDER))})",
        [json.dumps(ORDER)],
        [dict(zip(FIELDS, ORDER, strict=True))],
        dict(zip(FIELDS, ORDER, strict=True)),
    ],
)
def test_each_spelling_of_a_tuple(args):
    with Episode("send-eth", params={"amount": "2"}) as episode:
        reply = episode.call(
            "send_transaction", {"to": SWAP_ROUTER_02, "function": SWAP, "args": args, "value": "1 eth"}
        )
        assert reply.ok and evm(episode).receipts[0].tx.data == calldata(SWAP, ORDER)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"to": FRIEND, "value": "1.5"}, "no unit"),
        ({"to": FRIEND, "value": 1.0000000000000002e17}, "lost digits"),
        ({"to": FRIEND, "amount": "1"}, "no argument 'amount'"),
        ({"to": FRIEND, "valu": "1"}, "Did you mean `value`"),
        ({"to": "0xAbabababababababababababababababababababab"[:42]}, "checksum"),
        ({"to": "USDC"}, "not an address"),
        ({"to": USDC.address, "data": "0x12", "function": "decimals()"}, "Both `function` and `data`"),
        ({"to": USDC.address, "data": "transfer(address,uint256)"}, "a signature goes in `function`"),
        ({"to": "0x" + "12" * 20, "function": "stake", "data": "0x12"}, "which `lookup` finds by name"),
        ({"to": USDC.address, "args": [1]}, "`args` needs `function`"),
        ({"to": USDC.address, "data": "0x123"}, "odd number"),
        ({"to": USDC.address, "function": TRANSFER, "args": [FRIEND]}, "takes 2 argument(s), but got 1"),
        ({"to": USDC.address, "function": TRANSFER, "args": [FRIEND, "1.5"]}, "argument 2 (value)"),
        ({"to": USDC.address, "function": "permit"}, "ambiguous"),
        ({"to": USDC.address, "function": "ownerOf"}, "name is not enough"),
        ({"to": FRIEND, "function": TRANSFER, "args": [FRIEND, 1]}, "no contract at"),
        ({"value": "1"}, "`to` is missing"),
        ({"to": FRIEND, "value": "1000 ether"}, "insufficient funds"),
        ({"to": FRIEND, "max_fee_per_gas": "1 gwei"}, "under the base fee"),
        ({"to": FRIEND, "data": "00" * 10**6}, "131072 bytes"),
        ({"to": USDC.address, "function": "f(uint8[])", "args": ["[" + "1," * 10**7 + "1]"]}, "too large"),
        (f'{{"to": "{FRIEND}", "value": "1", "value": "2"}}', "given twice"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_ambiguous_names_its_cause_and_changes_nothing(episode, arguments, cause):
    reply = episode.call("send_transaction", arguments)
    assert not reply.ok and cause in reply and not evm(episode).receipts and len(episode.steps) == 1


def test_reverts_are_failures_with_decoded_reasons(episode):
    probe = deploy(episode, "Probe")
    invalidate = "invalidateNonces(address,address,uint48)"
    for call, reason in [
        ((USDC.address, TRANSFER, [FRIEND, 10**30]), '"ERC20: transfer amount exceeds balance"'),
        ((PERMIT2, invalidate, [USDC.address, FRIEND, 0]), "InvalidNonce()"),
        ((probe, "overflow(uint8)", [1]), "Panic(0x11): arithmetic overflow"),
        ((WETH.address, "withdraw(uint256)", [1]), "no reason"),
        ((probe, "nest(uint256,uint256)", [0, 1]), "data 0x"),
    ]:
        for tool in ("send_transaction", "call_contract"):
            reply = episode.call(tool, call_arguments(*call))
            assert not reply.ok and reason in reply and "Success" not in reply


def test_reads_are_decoded_and_change_nothing(episode):
    def read(*call):
        return episode.call("call_contract", call_arguments(*call))

    assert read(USDC.address, "decimals()") == "uint8: 6"
    assert read(USDC.address, "symbol()(string)") == 'string: "USDC"'
    assert read(USDC.address, calldata("balanceOf(address)", FRIEND)) == "uint256: 0"
    assert read(USDC.address, TRANSFER, [FRIEND, 5]) == "bool: true"
    assert read(QUOTER_V2, "quoteExactInputSingle", [[*ORDER[:2], 10**18, 500, 0]]).startswith("amountOut: 2618")
    assert "is not (string)" in read(USDC.address, "decimals()(string)")
    assert "no contract" in read(FRIEND, "decimals()")
    assert not evm(episode).moves


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("usdc", checksum(USDC.address)),
        ("USDC token address", "6 decimals"),
        ("USDT", "stand-in"),
        ("Uniswap V3 router", checksum(SWAP_ROUTER_02)),
        ("uniswap v3 quoter", checksum(QUOTER_V2)),
        (SWAP_ROUTER_02, "exactInput exactInputSingle "),
        (f"{SWAP_ROUTER_02} abi", "exactInputSingle((address tokenIn, address tokenOut, uint24 fee"),
        (f"{SWAP_ROUTER_02}.refundETH", "refundETH() payable"),
        ("USDC", 'and more in "USDC abi"'),
        ("USDC functions", "isBlacklisted(address"),
        ("usdc.blacklist, nonces()", "nonces(address owner)"),
        ("AavePool.accountdata", "getUserAccountData(address user)"),
        ("AavePool.lend", "has no function 'lend'. Functions: "),
        ("AavePool supply", "supplyWithPermit(address asset"),
        ("MorphoOracle WETH/USDT.price", "price() view"),
        ("last", "has sent no transaction"),
        ("my balances", "USDC) at"),
        ("latest block", "base fee 2 gwei"),
        ("contracts", "Permit2"),
        ("zzz", "Nothing matches"),
    ],
)
def test_lookup(episode, query, expected):
    assert expected in episode.call("lookup", {"query": query})


def test_several_queries_get_the_answers_that_each_would_alone(episode):
    queries = ["WETH", "AavePool.supply", "zzz", "block"]
    reply = episode.call("lookup", {"query": "; ".join(queries)})
    assert not reply.ok and reply == "\n\n".join(episode.call("lookup", {"query": query}) for query in queries)
    long = episode.call("lookup", {"query": "AavePool abi; SwapRouter02 abi; USDC abi; WETH"})
    assert long.ok and "cut from" not in long and long.endswith('For more, look up "USDC abi; WETH".')
    assert "10 queries" in episode.call("lookup", {"query": "WETH;" * 11})


def test_one_call_makes_several_reads(episode):
    def read(more):
        return episode.call("call_contract", {"to": USDC.address, "function": "decimals", "more": more})

    more = ["symbol", f"{WETH.address} balanceOf(address)(uint256) {FRIEND}", {"to": WETH.address, "function": "name"}]
    expected = '[1] uint8: 6\n[2] string: "USDC"\n[3] uint256: 0\n[4] string: "Wrapped Ether"'
    assert read(more) == read(json.dumps(more)) == expected and len(episode.steps) == 2
    assert read([""]) == "uint8: 6" and "20 calls" in read(["symbol"] * 21)
    for bad in ("transfer(address, uint256)", "'", FRIEND, f"transfer {FRIEND} 1e30", {"more": ["name"]}, 5, [[]]):
        reply = read([bad, "symbol"])
        assert not reply.ok and reply.startswith("[1] uint8: 6\n[2] ") and reply.endswith('[3] string: "USDC"')


@pytest.mark.parametrize(
    ("task", "brief", "on_request"),
    [
        ("aave-supply", "aEth", "liquidityIndex="),
        ("dao-propose", "ProposalCreated(proposalId=", "description="),
        ("lido-withdraw", "to=wallet, tokenId=", "amountOfShares="),
    ],
)
def test_a_receipt_gives_what_came_in_and_new_ids_and_the_rest_on_request(task, brief, on_request):
    with Episode(task) as episode:
        episode.set_up()
        episode.instance.goal.solve(Script(episode))
        reply, full = episode.steps[-1].reply, episode.call("lookup", {"query": "my last transaction"})
        assert brief in reply and on_request not in reply
        assert on_request in full and evm(episode).receipts[-1].hash in full


def test_lookup_matches_from_the_start_of_a_word(episode):
    found = episode.call("lookup", {"query": "ens"})
    assert "ENSRegistry" in found and "Seaport" not in found
    assert "SwapRouter02" in episode.call("lookup", {"query": "router02"})


def test_lookup_shows_approvals_and_history():
    with Episode("revoke-approval", params={"token": "USDT", "spender": FRIEND}) as episode:
        assert f"USDT to {checksum(FRIEND)}" in episode.call("lookup", {"query": "wallet"})
        hash = episode.call("lookup", {"query": "history"}).splitlines()[1].split()[2]
        assert ".Approval(" in episode.call("lookup", {"query": hash})


@pytest.mark.parametrize("seconds", [7200, "7200", "2 hours", "120m", 7200.0])
def test_wait(episode, seconds):
    before = evm(episode).chain.timestamp
    assert episode.call("wait", {"seconds": seconds}).ok and evm(episode).chain.timestamp == before + 7200


def test_milliseconds_are_not_minutes(episode):
    assert "is not a time" in episode.call("wait", {"seconds": "500ms"})


MAIL = {
    "types": {
        "Mail": [{"name": "to", "type": "Person[]"}, {"name": "urgent", "type": "bool"}],
        "Person": [{"name": "wallet", "type": "address"}, {"name": "age", "type": "uint8"}],
    },
    "primaryType": "Mail",
    "domain": {"name": "Post", "version": "1", "chainId": 1},
    "message": {"to": [{"wallet": FRIEND, "age": 16}], "urgent": False},
}


def test_typed_data_is_signed_as_eth_account_signs_it(episode):
    expected = Account.sign_message(encode_typed_data(full_message=MAIL), evm(episode).key.secret).signature.to_0x_hex()
    sloppy = json.dumps(MAIL).replace("16", '"0x10"').replace("false", '"false"').replace('"1"', "1")
    for typed_data in (MAIL, sloppy):
        assert f"signature: {expected}\n" in episode.call("sign_typed_data", {"typed_data": typed_data})
    assert "has the fields" in episode.call("sign_typed_data", {"typed_data": MAIL | {"message": {"to": []}}})


pieces = [FRIEND, USDC.address, TRANSFER, "f((uint8,string)[2],bytes)", "[(", "1e18", "\ud800", "uint256", "Mail", "\0"]
keys = st.sampled_from([*MAIL, "name", "type", "to", "Mail", "EIP712Domain", "\ud800"])
junk = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text()
    | st.sampled_from([*pieces, b"x"])
    | st.just(5000).map(lambda n: 10**n),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys | st.integers(), inner, max_size=3),
    max_leaves=6,
)
plausible = {
    "to": st.just(USDC.address),
    "function": st.sampled_from(pieces[2:4]),
    "typed_data": st.builds(lambda key, value: MAIL | {key: value}, st.sampled_from(list(MAIL)), junk),
}


@st.composite
def actions(draw):
    tool = draw(st.sampled_from([tool for tool in TOOLS.values() if tool.name != "shell"]))
    optional = {name: plausible[name] | junk if name in plausible else junk for name in tool.args}
    return {"name": tool.name, "arguments": draw(st.fixed_dictionaries({}, optional=optional))}


@settings(derandomize=True, deadline=None, max_examples=1500, database=None)
@given(st.tuples(actions() | actions() | junk).map(lambda held: lambda: held[0]))
def test_no_action_raises(action):
    with gym.make("chaingym/send-eth-v0") as env:
        env.reset(seed=0)
        observation, reward, *_ = env.step(action())
        assert observation.encode() and reward == 0.0
