"""The EVM's endpoint for an agent outside the sandbox, which also lets a client wait for confirmations."""

import threading
from functools import cache
from typing import Any

from chaingym.env.network import Stepper
from chaingym.networks.evm import rules
from chaingym.networks.evm.journal import Transaction
from chaingym.networks.evm.network import EvmNetwork
from chaingym.networks.evm.rpc import Endpoint
from chaingym.networks.evm.rpc.methods import SENDING
from chaingym.networks.evm.tools import transactions
from chaingym.networks.stepping import SteppingEndpoint

POLLS = 3  # how often a client must ask for the block number to be taken as waiting for confirmations
CONFIRMATIONS = 12  # how many empty blocks it then gets

_STARTS_WAITING = {*SENDING, "eth_getTransactionReceipt"}
_WHILE_WAITING = {"eth_blockNumber", "eth_getTransactionByHash", "eth_getBlockByNumber", "eth_getFilterChanges"}


class OutsideEndpoint(SteppingEndpoint):
    """Has the shell's methods, and `chaingym_TOOL` for each tool but `shell`. Every change that it makes is a step."""

    def __init__(self, network: EvmNetwork, stepper: Stepper) -> None:
        super().__init__(Endpoint(network), SENDING, stepper)
        self._network = network
        self._counting = threading.Lock()
        self._polls: int | None = None  # how often it has asked for the block number, if it may be waiting

    def _before(self, method: str) -> None:
        if self._is_waiting(method):
            self._confirm()

    def _is_waiting(self, method: str) -> bool:
        """Tell whether the client has done nothing but poll since it sent a transaction or asked for a receipt.

        So a client that only watches blocks cannot move the chain between its own quote and its swap.
        """
        with self._counting:
            if method in _STARTS_WAITING:
                self._polls = self._polls or 0
            elif method not in _WHILE_WAITING:
                self._polls = None
            if method != "eth_blockNumber" or self._polls is None:
                return False
            self._polls += 1
            if self._polls < POLLS:
                return False
            self._polls = None
        moves = self._network.moves
        return bool(moves) and isinstance(moves[-1], Transaction)  # so it is once for each, however long it polls

    def _confirm(self) -> None:
        seconds = CONFIRMATIONS * self._network.chain.settings.block_seconds
        self._stepper.spend("wait", {"seconds": seconds}, lambda: transactions.wait.run(self._network, seconds))


@cache
def excuse_old_blocks() -> None:
    """Let this process's web3.py resolve ENS names on our chains, whose clocks are not the wall's.

    It refuses a node whose last block is two days old. Any block that is not ours is still judged so.
    """
    from web3.middleware import stalecheck

    is_recent = stalecheck._is_fresh

    def is_fresh(block: Any, allowable_delay: int) -> bool:
        is_ours = block and block.get("miner", "").lower() == rules.COINBASE
        return is_ours or is_recent(block, allowable_delay)

    stalecheck._is_fresh = is_fresh
