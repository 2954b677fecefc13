"""The standard episode as it is run without chaingym: on a mining Anvil that is reverted to a snapshot each time."""

import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache

from eth_account import Account
from web3 import HTTPProvider, Web3

from chaingym.authoring.tokens import USDC, WETH
from chaingym.networks.evm import rules
from chaingym.networks.evm.abi import calldata, checksum
from chaingym.networks.evm.executor.anvil import Anvil, chain_flags
from chaingym.networks.evm.journal import Transaction
from chaingym.networks.evm.keys import Key
from chaingym.networks.evm.mining import sign
from chaingym.protocols.uniswap.v3 import QUOTER, SWAP_ROUTER_02
from chaingym.protocols.uniswap.venues import EXACT_INPUT_SINGLE
from chaingym.tasks.world import world
from chaingym.toolchain import foundry
from chaingym.toolchain.process import running

KEY = Key.derive("benchmark")
ONE = 10**18

Step = tuple[str, str, Sequence[object], int]  # to, function, args, value


QUOTE: Step = (
    QUOTER,
    "quoteExactInputSingle(address,address,uint24,uint256,uint160)(uint256)",
    [WETH.address, USDC.address, 500, ONE, 0],
    0,
)
PREPARATIONS: list[Step] = [
    (WETH.address, "deposit()", [], ONE),
    (WETH.address, "approve(address,uint256)", [SWAP_ROUTER_02, ONE], 0),
]


def swap_step(wallet: str, quote: int) -> Step:
    """The swap, with a minimum of 0.5% under its quote."""
    order = WETH.address, USDC.address, 500, wallet, ONE, quote * 995 // 1000, 0
    return SWAP_ROUTER_02, EXACT_INPUT_SINGLE, [order], 0


@cache
def _transactions(quote: int) -> list[Transaction]:
    return [
        Transaction(KEY.address, to, value, calldata(function, *args), nonce, 500_000, rules.ETHEREUM.base_fee, 0)
        for nonce, (to, function, args, value) in enumerate([*PREPARATIONS, swap_step(KEY.address, quote)])
    ]


_QUOTE = {"to": checksum(QUOTER), "data": "0x" + calldata(QUOTE[1], *QUOTE[2]).hex()}
_BALANCE = {"to": checksum(USDC.address), "data": "0x" + calldata("balanceOf(address)", KEY.address).hex()}


@contextmanager
def tuned_anvil(presigned: bool = False) -> Iterator[tuple[Callable[[], None], int]]:
    """One episode, and Anvil's process id. No agent's transactions can be `presigned`, so that only gives a bound."""
    account = Account.from_key(KEY.secret)

    @cache
    def unsigned(quote: int) -> list[dict]:
        return [
            {"chainId": 1, "nonce": tx.nonce, "to": checksum(tx.to), "value": tx.value, "data": tx.data, "gas": tx.gas}
            | {"maxFeePerGas": tx.max_fee, "maxPriorityFeePerGas": tx.tip}
            for tx in _transactions(quote)
        ]

    def sign_all(quote: int) -> list[str]:
        return [account.sign_transaction(tx).raw_transaction.to_0x_hex() for tx in unsigned(quote)]

    signed = cache(sign_all) if presigned else sign_all
    with closing(Anvil([*world().executor.args(), "--prune-history"])) as anvil:
        anvil.request("anvil_setBalance", KEY.address, hex(10 * ONE))

        def episode() -> None:
            snapshot = anvil.request("evm_snapshot")
            for raw in signed(int(anvil.request("eth_call", _QUOTE, "latest"), 16)):
                assert anvil.request("eth_sendRawTransactionSync", raw)["status"] == "0x1"
            assert int(anvil.request("eth_call", _BALANCE, "latest"), 16) > 0
            anvil.request("evm_revert", snapshot)

        yield episode, anvil.child.process.pid


@contextmanager
def web3_anvil() -> Iterator[Callable[[], None]]:
    """One episode through web3.py over HTTP, with its default polling for receipts."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with running(
        [foundry.program("anvil"), "-q", f"--port={port}", *chain_flags(rules.ETHEREUM), *world().executor.args()]
    ):
        w3 = Web3(HTTPProvider(f"http://127.0.0.1:{port}"))
        for _ in range(10_000):
            if w3.is_connected():
                break
        w3.manager.request_blocking("anvil_setBalance", [KEY.address, hex(10 * ONE)])

        def episode() -> None:
            snapshot = w3.manager.request_blocking("evm_snapshot", [])
            for tx in _transactions(int.from_bytes(w3.eth.call(_QUOTE))):
                assert w3.eth.wait_for_transaction_receipt(w3.eth.send_raw_transaction(sign(tx, KEY)))["status"] == 1
            assert int.from_bytes(w3.eth.call(_BALANCE)) > 0
            w3.manager.request_blocking("evm_revert", [snapshot])

        yield episode
