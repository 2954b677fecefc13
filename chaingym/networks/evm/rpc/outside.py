"""The endpoint for an agent outside the sandbox. No `shell` call stands around its requests, so it takes the steps."""

import threading
from functools import cache
from typing import Any

import orjson

from chaingym.env.network import Stepper
from chaingym.env.tools.tool import Failure
from chaingym.errors import InfrastructureError, UsageError
from chaingym.networks.evm import rules
from chaingym.networks.evm.journal import Transaction
from chaingym.networks.evm.network import EvmNetwork
from chaingym.networks.evm.rpc import INVALID_PARAMS, NO_METHOD, REFUSED, Endpoint, error_reply, result_reply
from chaingym.networks.evm.rpc.methods import SENDING
from chaingym.networks.evm.tools import transactions

TOOL_PREFIX = "chaingym_"
UNSCORED = -32603
POLLS = 3  # how often a client must ask for the block number to be taken as waiting for confirmations
CONFIRMATIONS = 12  # how many empty blocks it then gets

_STARTS_WAITING = {*SENDING, "eth_getTransactionReceipt"}
_WHILE_WAITING = {"eth_blockNumber", "eth_getTransactionByHash", "eth_getBlockByNumber", "eth_getFilterChanges"}


class OutsideEndpoint(Endpoint):
    """Has the shell's methods, and `chaingym_TOOL` for each tool but `shell`. Every change that it makes is a step."""

    def __init__(self, network: EvmNetwork, stepper: Stepper) -> None:
        super().__init__(network)
        self._stepper = stepper
        self._counting = threading.Lock()
        self._polls: int | None = None  # how often it has asked for the block number, if it may be waiting

    def _dispatch(self, id: Any, method: str, params: Any) -> bytes:
        try:
            if self._is_waiting(method):
                self._confirm()
            if method.startswith(TOOL_PREFIX):
                return self._use_tool(id, method.removeprefix(TOOL_PREFIX), params)
            if method in SENDING:
                return self._send(id, method, params)
            return self._read(id, method, params)
        except (InfrastructureError, UsageError) as error:
            return error_reply(id, UNSCORED, f"The episode cannot be scored, through no fault of yours: {error}")

    def _read(self, id: Any, method: str, params: Any) -> bytes:
        """A read is free. But an agent that our fault has left without an answer must not be given a reward."""
        try:
            return super()._dispatch(id, method, params)
        except InfrastructureError as error:
            fault = error

        def fail() -> str:
            raise fault

        self._stepper.spend(method, {"params": params}, fail)
        raise fault

    def _send(self, id: Any, method: str, params: Any) -> bytes:
        dispatch, replies = super()._dispatch, []

        def send() -> str:
            replies.append(dispatch(id, method, params))
            reply = orjson.loads(replies[0])
            if "error" in reply:
                return Failure(f"Error: {reply['error']['message']}")
            return orjson.dumps(reply["result"]).decode()

        step = self._stepper.spend(method, {"params": params}, send)
        return replies[0] if replies else error_reply(id, REFUSED, str(step))

    def _use_tool(self, id: Any, name: str, params: Any) -> bytes:
        if name.strip().lower() == "shell":
            return error_reply(id, NO_METHOD, "The shell is not offered here.")
        if isinstance(params, list):
            if len(params) > 1:
                return error_reply(id, INVALID_PARAMS, 'A tool takes one object, such as [{"seconds": 60}].')
            params = params[0] if params else None
        reply = self._stepper.call(name, params)
        return result_reply(id, str(reply)) if reply.ok else error_reply(id, REFUSED, str(reply))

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
