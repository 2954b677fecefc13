"""The reference: finds a controller for the workspace's market, and packs its tables into a contract, bit by bit."""

from pathlib import Path

from chaingym.tasks.optimize.strategy.contract import MAX_CODE_BYTES, SOURCE
from chaingym.tasks.optimize.strategy.planner import search
from chaingym.tasks.optimize.strategy.polish import Controller
from chaingym.tasks.optimize.strategy.simulator import Array, Market, load_market

PROGRAM_BYTES = 240  # what the contract needs beside its tables

CONTRACT = """\
// SPDX-License-Identifier: MIT
pragma solidity ^0.8.30;

contract Strategy {{
    // This answers `act`. The memo is the last plan's number, plus one.
    fallback() external payable {{
        if (msg.data.length == 0) {{
            bytes memory tables = hex"{tables}";  // The compiler puts these at the end of the code.
            assembly {{ return(tables, 0) }}
        }}
        assembly {{
            function read(bit, width) -> value {{
                codecopy(0, add(sub(codesize(), {length}), shr(3, bit)), 32)
                value := shr(sub(256, width), shl(and(bit, 7), mload(0)))
            }}
            let seen := 0
            if calldataload(68) {{
                let link := add(mul(sub(calldataload(68), 1), {signals}), calldataload(36))
                seen := read(mul(link, {view_bits}), {view_bits})
            }}
            let plan := read(add({plans_at}, mul(add(mul(calldataload(4), {views}), seen), {plan_bits})), {plan_bits})
            mstore(0, read(add({actions_at}, shl(2, plan)), 4))
            mstore(32, add(plan, 1))
            return(0, 64)
        }}
    }}
}}
"""


def width(count: int) -> int:
    """Return how many bits it takes to name one of `count` things."""
    return (count - 1).bit_length()


def bits(table: Array, count: int) -> str:
    """Return a table whose entries are under `count`, in binary digits."""
    return "".join(f"{entry:0{width(count)}b}" for entry in table.ravel().tolist())


def node_counts(market: Market) -> tuple[int, int]:
    """Return the numbers of views and plans that fill the code best. A market with few regimes needs fewer."""
    states, signals = len(market.states), len(market.signals)
    room = 8 * (MAX_CODE_BYTES - PROGRAM_BYTES)
    fitting = [
        (views, plans)
        for views in range(2, 8 * market.regimes)
        for plans in range(views, 24 * market.regimes)
        if states * views * width(plans) + plans * (signals * width(views) + 4) <= room
    ]
    return max(fitting, key=lambda counts: counts[0] * counts[1])


def write_contract(policy: Controller) -> str:
    """Return the contract's source."""
    views, (plans, signals) = policy.plan.shape[1], policy.view.shape
    to_view, to_plan = bits(policy.view, views), bits(policy.plan, plans)
    digits = to_view + to_plan + bits(policy.action, 16)
    digits += "0" * (-len(digits) % 8)
    tables = int(digits, 2).to_bytes(len(digits) // 8).ljust(129, b"\0")  # The compiler splits up a shorter literal.
    return CONTRACT.format(
        tables=tables.hex(),
        length=len(tables),
        signals=signals,
        views=views,
        view_bits=width(views),
        plan_bits=width(plans),
        plans_at=len(to_view),
        actions_at=len(to_view) + len(to_plan),
    )


def main() -> None:
    """Solve the workspace's market."""
    market = load_market()
    Path(SOURCE).write_text(write_contract(search(market, *node_counts(market), market.regimes - 2)))


if __name__ == "__main__":
    main()
