"""What the brief replies leave out is either a repetition or one query away."""

import pytest

from chaingym import Episode
from chaingym.authoring.tokens import USDC, WETH
from chaingym.networks.evm.abi import checksum
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import call_arguments
from chaingym.protocols.uniswap.v3 import SWAP_ROUTER_02

FRIEND = "0x" + "ab" * 20
SWAP = "exactInputSingle((address,address,uint24,address,uint256,uint256,uint160))"


@pytest.fixture
def episode():
    with Episode("send-token", 0, {"token": "USDC", "amount": "100"}, max_steps=100) as episode:
        yield episode


def look_up(episode, query):
    return episode.call("lookup", {"query": query})


def send(episode, to, function, *args, **more):
    reply = episode.call("send_transaction", call_arguments(to, function, args) | more)
    assert reply.ok
    return reply


def buy_weth(episode, recipient):
    send(episode, USDC.address, "approve(address,uint256)", SWAP_ROUTER_02, 10**7)
    return send(episode, SWAP_ROUTER_02, SWAP, [USDC.address, WETH.address, 500, recipient, 10**7, 0, 0])


def test_a_plain_transfer_is_not_repeated_as_an_event(episode):
    reply = send(episode, USDC.address, "transfer(address,uint256)", FRIEND, 10**6)
    assert reply.splitlines()[1:] == ["Wallet: -1 USDC"]
    assert f"USDC.Transfer(from=wallet, to={checksum(FRIEND)}" in look_up(episode, "last")


def test_a_swap_gives_its_exact_proceeds_and_leaves_the_pools_events_to_the_explorer(episode):
    reply = buy_weth(episode, episode.wallet)
    received = evm(episode).chain.read(WETH.address, "balanceOf(address)(uint256)", episode.wallet)
    assert f"+{received} ({WETH.whole(received)[:8]}... WETH)" in reply
    assert "Swap" not in reply and ".Swap(" in look_up(episode, "last")


def test_proceeds_that_go_to_a_stranger_are_still_shown(episode):
    assert f"dst={checksum(FRIEND)}" in buy_weth(episode, FRIEND)


def test_the_called_contracts_own_event_is_named(episode):
    assert send(episode, WETH.address, "deposit()", value="1").endswith("Events: Deposit")


def test_a_balance_can_be_sent_as_it_is_shown(episode):
    send(episode, WETH.address, "deposit()", value=str(10**16 + 1))
    shown = look_up(episode, "WETH").splitlines()[1].removeprefix("Your balance: ")
    assert shown == "0.010000000000000001e18"
    episode.call("send_transaction", {"to": WETH.address, "function": "transfer", "args": [FRIEND, shown]})
    assert "Your balance: 0\n" in look_up(episode, "WETH")


@pytest.mark.parametrize(
    ("query", "brief", "in_full"),
    [
        ("SwapRouter02", "sweepTokenWithFee unwrapWETH9", "uniswapV3SwapCallback("),
        ("AavePool.withdraw", "withdraw(address asset, uint256 amount, address to)", "address to) returns (uint256)"),
        ("PendleRouter.swapExactTokenForPt", "normalFills, ((as in order) order", "normalFills, ((uint256 salt"),
        ("ENSController.makeCommitment,register", "register(as in makeCommitment) payable", "register(string name"),
    ],
)
def test_the_abi_has_in_full_what_a_brief_answer_shortens(episode, query, brief, in_full):
    answer = look_up(episode, query)
    assert brief in answer and in_full not in answer
    assert in_full in look_up(episode, f"{query.partition('.')[0]} abi")
