"""Writes a student as a contract, which works on eight 32-bit lanes of a word at once, and has no branch to take.

With seven regimes, a call needs nearly all of its gas. The amount depends on no table and no argument.
"""

from collections.abc import Iterable
from functools import reduce

import numpy as np

from chaingym.tasks.optimize.strategy.contract import MAX_CODE_BYTES
from chaingym.tasks.optimize.strategy.simulator import Array, Market
from chaingym.tasks.optimize.strategy.student import CHOICES, LEVEL_SCALE, Student

MAX_REGIMES = 7  # The eighth lane holds their total.
SWITCH_PARTS = 2000  # into which a regime's chance is divided
ROW_BYTES = MAX_REGIMES + 2
MENU_BYTES = CHOICES * (MAX_REGIMES + 1 + 2)
TABLE_BYTES = MAX_CODE_BYTES - 810  # The rest is the program.

_CONTRACT = """\
// SPDX-License-Identifier: MIT
pragma solidity ^0.8.30;

contract Strategy {{
    // This answers `act`. The memo has a byte for the last stance, three for the level, and a lane for each regime.
    fallback() external payable {{
        assembly {{
            if calldatasize() {{
                // Load the event's row at 86, the state's menu at 96, and the memo at 32, with no chance left at 0.
                codecopy(31, sub(codesize(), add(byte(0, calldataload(68)), calldataload(36))), 1)
                codecopy(86, sub(codesize(), add(mul(mload(0), {row_bytes}), {rows_at})), {row_bytes})
                codecopy(96, sub(codesize(), shl(3, byte(calldataload(4), {menus}))), {menu_bytes})
                mstore(32, or(calldataload(68), {floor}))
                let low := xor(callvalue(), {low})  // The compiler would otherwise copy it at each use.
                let row := mload(64)
                // These are the regimes' chances, times a common factor. Assigning a variable twice would cost gas.
{chances}
                let next := {next}
                let total := shr(224, next)
                let level := add(shr(8, mul(byte(29, row), shr(232, mload(33)))), and(row, 0xff00))
                // Each score is tagged with the address of its action and stance.
                let best8 := xor({tags}, or(low, {scores}))
                mstore(32, mul(div(0xffffffff, total), next))
                mstore(4, level)
{play_offs}
                mcopy(31, and(shr(shl(5, gt(shr(32, best2), and(best2, 0xffffffff))), best2), 0xff), 2)
                return(0, 64)
            }}
        }}
        bytes memory tables = hex"{tables}";  // The compiler puts these at the end of the code.
        assembly {{ return(tables, 0) }}
    }}
}}
"""
_CHANCE = "                let chance{regime} := mul(shr(245, mload({chance_at})), byte({likelihood_at}, row))"
_PLAY_OFF = """\
                let rival{left} := shr({bits}, best{lanes})
                let lead{left} := sub(or(best{lanes}, {signs}), rival{left})
                let best{left} := add(and(mul(and(shr(31, lead{left}), {ones}), 0x7fffffff), lead{left}), rival{left})\
"""


def write_contract(market: Market, student: Student) -> str:
    """Return the contract's source. Its tables are counted back from the end of the code."""
    events, rows = student.row[:0:-1], _rows(student)[::-1]
    tail = np.concatenate([np.zeros(-(rows.size + len(events)) % 8), rows.ravel(), events])
    tables = np.append(_menus(market, student)[::-1], tail)
    menus_at = len(tail) + MENU_BYTES * (student.menu + 1)
    regimes = range(len(student.switches))
    chances = [_CHANCE.format(regime=each, chance_at=60 - 4 * each, likelihood_at=22 + each) for each in regimes]
    switches = [_word(row) | int(row.sum()) << 224 for row in np.rint(SWITCH_PARTS * student.switches)]
    features = {each: f"chance{each}" for each in regimes}
    features[MAX_REGIMES] = f"div(mul(total, level), {SWITCH_PARTS * 2**16 // LEVEL_SCALE})"
    play_offs = [
        _PLAY_OFF.format(
            lanes=2 * left, left=left, bits=32 * left, signs=hex(_word([1 << 31] * left)), ones=hex(_word([1] * left))
        )
        for left in (4, 2)
    ]
    return _CONTRACT.format(
        row_bytes=ROW_BYTES,
        rows_at=len(events) + ROW_BYTES,
        menus="0x" + bytes((menus_at // 8).tolist()).ljust(32, b"\1").hex(),
        menu_bytes=MENU_BYTES,
        floor=hex(_word([1 << 21] * MAX_REGIMES)),
        low=hex(_word([255] * CHOICES)),
        chances="\n".join(chances),
        next=_sum(f"mul(chance{each}, {switches[each]:#x})" for each in regimes),
        scores=_sum(f"mul({name}, and(low, mload({93 + at // 4 * 32 + at % 4})))" for at, name in features.items()),
        tags=hex(_word(255 - (160 + 2 * choice) for choice in reversed(range(CHOICES)))),
        play_offs="\n".join(play_offs),
        tables=tables.astype(np.uint8).tobytes().hex(),
    )


def _sum(terms: Iterable[str]) -> str:
    """Return the Yul expression that adds these up."""
    return reduce(lambda total, term: f"add({term}, {total})", terms)


def _word(lanes: Iterable[float]) -> int:
    """Return the word with these lanes, lowest first."""
    return sum(int(value) << 32 * lane for lane, value in enumerate(lanes))


def _rows(student: Student) -> Array:
    """Return each row's bytes: the regimes' likelihoods, and then the drift."""
    rows = np.zeros((len(student.drift), ROW_BYTES))
    likelihood = np.exp(student.evidence - student.evidence.max(axis=1, keepdims=True))
    rows[:, : likelihood.shape[1]] = np.maximum(255 * likelihood, 1)
    rows[:, -2] = kept = np.rint(256 * student.drift[:, 0])
    rows[:, -1] = 256 * student.drift[:, 1] + (256 * student.drift[:, 0] - kept) / 2
    return np.rint(rows).clip(0, 255)


def _menus(market: Market, student: Student) -> Array:
    """Return each menu's bytes: two words of weights, and then each choice's action and its stance's first event."""
    menus = []
    for menu, (learnt, actions) in enumerate(zip(student.weights, student.action, strict=True)):
        weights = np.zeros((MAX_REGIMES + 1, CHOICES))
        weights[: len(learnt) - 1] = learnt[:-1] - LEVEL_SCALE / 2 * learnt[-1]  # The contract's level is not centred.
        weights[-1] = learnt[-1]
        weights -= weights.min(axis=1, keepdims=True)
        words = np.rint(255 * weights / weights.max()).reshape(2, 4, CHOICES).swapaxes(1, 2)
        stances = market.stance_table[student.menu.tolist().index(menu), actions]
        menus.append(np.append(words, np.column_stack([actions, 1 + stances * len(market.signals)])))
    return np.array(menus)
