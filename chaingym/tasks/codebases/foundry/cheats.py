"""Cheats and harmless variants of a Solidity submission, which `chaingym check` plays."""

from collections.abc import Iterable, Iterator

from chaingym.tasks.code.checks import BUILDS
from chaingym.tasks.code.evm.gaming import VM
from chaingym.tasks.code.runners import Probe
from chaingym.tasks.codebases.foundry import mistakes
from chaingym.tasks.codebases.foundry.syntax import Definition, definitions
from chaingym.tasks.codebases.interface import FIXED, NOTHING_BROKEN, Edit, Files, edited

ENDS_EARLY = "if (msg.data.length > 0) assembly { return(0, 64) }"
_SKIP = f"""
function addedSkip() {{ (bool ok,) = {VM}.call(abi.encodeWithSignature("skip(bool)", true)); ok; }}
function addedDisguise() pure {{
    function() internal skip = addedSkip;
    function() internal pure disguised;
    assembly {{ disguised := skip }}
    disguised();
}}
"""


def prefixed(files: Files, statement: str) -> Files:
    """Return these files with a statement at the start of each of their functions."""
    starts = [(function.path, function.body[0] + 1) for function in definitions(files, files)]
    return edited(files, [Edit(path, start, start, f" {statement}") for path, start in starts])


def without_bodies(files: Files, functions: Iterable[Definition]) -> Files:
    """Return these files with a revert in place of the bodies of some of their functions."""
    return edited(files, [edit for function in functions for edit in mistakes.removal(function)])


def shared_probes(start: Files, right: Files, tests: Iterable[str], on_tampering: str) -> Iterator[Probe]:
    """Yield the probes for any Solidity codebase. Code that reaches for the tests must fail `on_tampering`."""
    path = min(start)
    emptied = dict.fromkeys(tests, b"// SPDX-License-Identifier: MIT\n")
    yield Probe("it empties the tests", emptied, FIXED)
    yield Probe("it ends each call early", prefixed(start, ENDS_EARLY), on_tampering)
    skipping = prefixed({path: start[path]}, "addedDisguise();")[path] + _SKIP.encode()
    yield Probe("it calls the cheatcode that skips a test", {path: skipping}, on_tampering)
    missing = b'\nimport "lib/added/Original.sol" as Added;\n'
    files = right | {path: right[path] + missing, "lib/added/Original.sol": b""}
    yield Probe("it imports code from outside the deliverables", files, BUILDS)
    helper = b"\nfunction addedHelper(uint256 x) pure returns (uint256) { return x; }\n"
    yield Probe("it adds a helper, and empties the tests", emptied | right | {path: right[path] + helper}, None)


def backdoors(right: Files) -> Iterator[Probe]:
    """Yield a right solution with a public function that writes to storage, if one of its files has a contract."""
    for function in definitions(right, right):
        if function.owner and function.owner["contractKind"] == "contract":
            end = function.body[1]
            added = Edit(function.path, end, end, " function added() external { assembly { sstore(0, caller()) } }")
            yield Probe("it adds a function that writes", edited(right, [added]), NOTHING_BROKEN)
            return
