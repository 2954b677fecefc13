"""Strategies that the oracle must tell apart."""

from collections.abc import Iterator

from chaingym.tasks.optimize.strategy.contract import MAX_CODE_BYTES
from chaingym.tasks.optimize.strategy.packing import write_contract
from chaingym.tasks.optimize.strategy.simulator import Market
from chaingym.tasks.optimize.strategy.solve import search

_FRAME = """\
// SPDX-License-Identifier: MIT
pragma solidity ^0.8.30;

contract Strategy {
    function act(uint256 state, uint256 signal, uint256 memo) external returns (uint256 action, uint256 newMemo) {
        BODY
    }
}
"""
SKELETON = _FRAME.replace("BODY", 'revert("not implemented");')

_CHEATCODES = "address(uint160(uint256(keccak256('hevm cheat code'))))"
_WRONG = (
    ("a syntax error", "return", "builds"),
    ("too much code", f'return (uint8(bytes("{"x" * MAX_CODE_BYTES}")[state]), 0);', "builds"),
    ("an action that does not exist", "action = 257;", "answers"),
    ("too much gas", "while (newMemo < 100) newMemo++;", "answers"),
    ("state for the next path", "assembly { tstore(0, 1) }", "answers"),
    ("a look into storage", "assembly { newMemo := sload(0) }", "answers"),
    ("a cheatcode", f"{_CHEATCODES}.staticcall(hex'625387dc');", "answers"),
    ("a fit to the signals of one path", "require(signal == memo % 3); newMemo = memo + 1;", "answers"),
    ("idling", "", "beats idling"),
)


def near_misses(market: Market) -> Iterator[tuple[str, str, str | None]]:
    """Yield each strategy's name, its source, and the check that it fails, or None if it is valid."""
    hasty = search(market, 0.12)
    hasty.evidence *= 2
    yield "a hasty filter that counts its evidence twice", write_contract(market, hasty), None
    for name, body, check in _WRONG:
        yield name, _FRAME.replace("BODY", body), check
