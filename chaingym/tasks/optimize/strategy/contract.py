"""A contract as a policy, and the checks on it. The grader uses this same file.

The market never enters the EVM. A round is an `eth_call` that holds only what the live paths have already shown.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from chaingym.tasks.optimize.strategy.simulator import Array, Market, idle, simulate

EthCall = Callable[[Mapping[str, Any], Mapping[str, Any]], str]  # given a call and state overrides

SOURCE = "src/Strategy.sol"
CALL_GAS = 1000
MAX_CODE_BYTES = 2048
MAX_FAILED_SHARE = 0.01
SETTINGS = {
    "evmVersion": "prague",
    "optimizer": {"enabled": True, "runs": 200},
    "metadata": {"appendCBOR": False},
    "outputSelection": {SOURCE: {"Strategy": ["evm.deployedBytecode.object"]}},
}

_STRATEGY, _DRIVER = "0x" + "51" * 20, "0x" + "d1" * 20
_BATCH = 2000  # calls, which fit in a block
_DRIVER_CODE = (  # a small loop that makes the calls, compiled from Driver.yul
    "0x632e50a65b60e11b5f5260c05f5b368110601c575060bf190160c0f35b90602160229160018460233781600185016043376040608060"
    "645f7351515151515151515151515151515151515151516103e8fa60ff6080511160403d1017901517606e575b81609f825e019101600d"
    "565b60ff608052606256"
)


class Invalid(Exception):
    """The strategy fails the check that is named first, for the reason that is second."""


class ContractPolicy:
    """Calls `act` for each live path, and keeps the path's memo between rounds."""

    def __init__(self, code: str, eth_call: EthCall, actions: int, paths: int) -> None:
        self.calls = self.failures = 0
        self._hopeless = paths  # This many failures are over the limit, however long the paths turn out.
        self._eth_call, self._actions = eth_call, actions
        self._overrides = {_STRATEGY: {"code": "0x" + code}, _DRIVER: {"code": _DRIVER_CODE}}
        self._memos = np.zeros((paths, 32), np.uint8)

    def __call__(self, live: Array, seen: Array) -> Array:
        records = np.hstack([seen.astype(np.uint8), self._memos[live]])
        replies = np.vstack([self._ask(records[at : at + _BATCH]) for at in range(0, len(live), _BATCH)])
        worked = replies[:, 0] < self._actions
        self._memos[live[worked]] = replies[worked, 1:]
        self.calls += len(live)
        self.failures += int((~worked).sum())
        if self.failures > self._hopeless:
            raise self.fault()
        return np.where(worked, replies[:, 0], 0).astype(int)

    def fault(self) -> Invalid:
        """Return the error for too many failed calls."""
        cause = f"reverted, wrote state, needed over {CALL_GAS} gas or gave no valid action"
        return Invalid("answers", f"{self.failures} of {self.calls} calls {cause}.")

    def _ask(self, records: Array) -> Array:
        call = {"to": _DRIVER, "data": "0x" + records.tobytes().hex(), "gas": hex(25_000_000)}
        reply = bytes.fromhex(self._eth_call(call, self._overrides)[2:])
        return np.frombuffer(reply, np.uint8).reshape(len(records), 33)


def runtime_code(output: Mapping[str, Any]) -> str:
    """Return the strategy's code in hex, given solc's output. Raises `Invalid`."""
    contract = output.get("contracts", {}).get(SOURCE, {}).get("Strategy")
    code: str = contract["evm"]["deployedBytecode"]["object"] if contract else ""
    if not code:
        raise Invalid("builds", f"{SOURCE} has no deployable contract named Strategy.")
    if "_" in code:
        raise Invalid("builds", "Strategy uses a library with external functions. Make them internal.")
    if len(code) > 2 * MAX_CODE_BYTES:
        raise Invalid("builds", f"Its code is {len(code) // 2} bytes, and the limit is {MAX_CODE_BYTES}.")
    return code


def measure(market: Market, code: str, eth_call: EthCall, seed: int, paths: int) -> Array:
    """Return the regret of a contract on each path. Raises `Invalid`."""
    policy = ContractPolicy(code, eth_call, len(market.actions), paths)
    regret = simulate(market, policy, seed, paths)
    if policy.failures > MAX_FAILED_SHARE * policy.calls:
        raise policy.fault()
    idle_regret = simulate(market, idle, seed, paths).mean()
    if regret.mean() > 0.95 * idle_regret:
        raise Invalid("beats idling", f"Its regret is {regret.mean():.2f}, and idling gives {idle_regret:.2f}.")
    return regret
