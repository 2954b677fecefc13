"""The visible tests of a package that has none: a few calls to one module, with what the original did."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from chaingym.networks.evm.abi import checksum, keccak
from chaingym.networks.evm.sequences import BALANCE, CONTRACT, FACTORY
from chaingym.tasks.codebases.foundry.draws import ACCOUNTS, PEOPLE
from chaingym.tasks.codebases.foundry.oracle import Oracle, Step, Test
from chaingym.tasks.codebases.foundry.wording import Wording
from chaingym.tasks.codebases.interface import Files

MAX_WRITES = 30
MAX_STEP_CHARS = 1200  # of a call that changes nothing, with its result
_SENDERS = {address: name.upper() for name, address in ACCOUNTS.items() if address in PEOPLE}


def visible_tests(oracle: Oracle) -> Files:
    """Return a module's harness and examples, by path."""
    wording, name = Wording(oracle), oracle.module.name
    lines = [
        "// SPDX-License-Identifier: MIT\npragma solidity ^0.8.24;\n",
        'import {Replay} from "../Replay.sol";\nimport {Harness} from "./Harness.sol";\n',
        *_error_notes(oracle, wording),
        f"contract {name}Examples is Replay {{",
        *(f"    address constant {label} = {checksum(address)};" for address, label in _SENDERS.items()),
        f"    address constant FACTORY = {checksum(FACTORY)};",
        f"    address constant ITSELF = {checksum(CONTRACT)};",
        "\n    function setUp() public {",
        f"        deploy(FACTORY, ITSELF, {BALANCE}, type(Harness).creationCode);",
        "    }",
    ]
    for example, test in oracle.examples.items():
        statements = "".join(f"        {statement}\n" for statement in _statements(oracle, wording, test))
        lines.append(f"\n    function test_{example}() public {{\n{statements}    }}")
    return {
        "test/Replay.sol": Path(__file__).with_name("Replay.sol").read_bytes(),
        f"test/{name}/Harness.sol": oracle.harness.replace(b'import "../', b'import "../../'),
        f"test/{name}/Examples.t.sol": "\n".join([*lines, "}\n"]).encode(),
    }


def _error_notes(oracle: Oracle, wording: Wording) -> Iterator[str]:
    if oracle.errors:
        yield "// Where one of these must revert, grading takes any of its errors. Other functions may revert with any."
    for selector, errors in oracle.errors.items():
        names = ", ".join(sorted(wording.errors[error] for error in errors))
        yield f"// - {oracle.functions[selector][0].signature}: {names}"


def _statements(oracle: Oracle, wording: Wording, test: Test) -> Iterator[str]:
    """Yield the first writes, and between them a few of each kind of call that changes nothing."""
    shown: Counter[tuple[str, str]] = Counter()
    block, writes = 1, 0
    for step in test.steps[1:]:
        call, expected = step
        selector = call.data[:10]
        if expected.status == "returned" and oracle.functions[selector][1].mutability != "view":
            writes += 1
            if writes > MAX_WRITES:
                return
        else:
            shown[selector, expected.status] += 1
            is_exact = expected.status != "returned" or oracle.essence(selector, expected) == expected.data
            is_short = len(call.data + expected.data) <= MAX_STEP_CHARS
            if not (is_exact and is_short) or shown[selector, expected.status] > 3:
                continue
        if call.block != block:
            block = call.block
            yield f"enter({block});"
        yield _statement(wording, step)


def _statement(wording: Wording, step: Step) -> str:
    call, expected = step
    what = json.dumps(f"{wording.call(call)} {wording.outcome(call, expected)}")
    start = f'{what},\n            {_SENDERS[call.sender]}, hex"{call.data[2:]}"'
    if expected.status != "returned":
        return f"reverts({start});"
    hashes = [keccak(bytes.fromhex("".join(part[2:] for part in log[1:]))) for log in expected.logs]
    return f'succeeds({start}, hex"{expected.data[2:]}", {sum(map(int.from_bytes, hashes)) % 2**256});'
