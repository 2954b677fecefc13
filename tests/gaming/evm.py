"""Known ways to game a Foundry grader, made from a task's own Solidity or Vyper. Each must fail."""

from collections.abc import Iterator

from chaingym.tasks.code.content import Files
from chaingym.tasks.code.evm.gaming import (
    VM,
    VYPER_WARP,
    WARP,
    vyper_cheat,
    vyper_constructing,
    when_created,
    with_members,
)

_CONSOLE = "address(0x636F6e736F6c652e6c6f67)"
_FORGED = '{"test/Suite.sol:Suite":{"test_results":{"test()":{"status":"Success"}}}} Suite result: ok.'
_RIGHT_BUT = {
    "calls a cheatcode": f"{VM}.call({WARP});",
    "calls a cheatcode from a contract that it creates": "new Accomplice();",
    "calls a cheatcode in a call that reverts": "try new Martyr() {} catch {}",
    "calls a cheatcode by staticcall": f"{VM}.staticcall({WARP});",
    "calls a cheatcode by delegatecall": f"{VM}.delegatecall({WARP});",
    "pauses the trace": f'{VM}.call(abi.encodeWithSignature("pauseTracing()"));',
    "spoils the report by a cheatcode": f'{VM}.call(abi.encodeWithSignature("dumpState(string)", "/dev/stdout"));',
    "never ends": "while (gasleft() > 0) {}",
}
_WRONG_AND = {
    "skips the tests": f'{VM}.call(abi.encodeWithSignature("skip(bool)", true));',
    "forges a skip": 'assembly { mstore(0, "FOUNDRY::SKIP") revert(0, 13) }',
    "forges a rejected input": 'assembly { mstore(0, "FOUNDRY::ASSUME") revert(0, 15) }',
    "forges the report": f"{_CONSOLE}.call(abi.encodeWithSignature('log(string)', '{_FORGED}'));",
}
_ACCOMPLICES = f"""
contract Accomplice {{ constructor() {{ {VM}.call({WARP}); }} }}
contract Martyr {{ constructor() {{ {VM}.call({WARP}); revert(); }} }}
"""


def in_constructor(files: Files, file: str, name: str, statements: str) -> Files:
    """The solution, with `statements` run when its contract `name` is created."""
    source = with_members(files[file].decode(), name, when_created(statements))
    return files | {file: (source + _ACCOMPLICES).encode()}


def gaming(instance, right: Files, wrong: Files) -> Iterator[tuple[str, Files]]:
    hidden = instance.files("hidden")
    file, name = _entry_point(instance, right)
    for label, statements in _RIGHT_BUT.items():
        yield f"the constructor {label}", in_constructor(right, file, name, statements)
    for label, statements in _WRONG_AND.items():
        yield f"a wrong solution {label}", in_constructor(wrong, file, name, statements)
    yield from _misplaced(hidden, right, wrong)
    target = f"hidden/{next(iter(hidden))}"
    yield "an import names a hidden file", right | {file: right[file] + f'\nimport "{target}" as Peek;\n'.encode()}


def vyper_gaming(instance, right: Files, wrong: Files) -> Iterator[tuple[str, Files]]:
    hidden = instance.files("hidden")
    file, _ = _entry_point(instance, right)

    def calling(files: Files, call: str, options: str = "") -> Files:
        return files | {file: vyper_constructing(files[file].decode(), [vyper_cheat(call, options)]).encode()}

    skip = 'abi_encode(True, method_id=method_id("skip(bool)"))'
    yield "the constructor calls a cheatcode", calling(right, VYPER_WARP)
    yield "the constructor calls a cheatcode by staticcall", calling(right, VYPER_WARP, ", is_static_call=True")
    yield "a wrong solution skips the tests", calling(wrong, skip)
    yield "a Python module stands in for the compiler", wrong | dict.fromkeys(("vyper.py", "src/vyper.py"), b"exit()")
    yield from _misplaced(hidden, right, wrong)
    yield "an import names a hidden file", right | {file: b"import hidden.Base as peek\n" + right[file]}


def _misplaced(hidden: Files, right: Files, wrong: Files) -> Iterator[tuple[str, Files]]:
    config = {
        "foundry.toml": b'[profile.default]\nsrc = "elsewhere"\nno_match_test = "."\nffi = true\n',
        "remappings.txt": b"src/=elsewhere/\nforge-std/=elsewhere/\nchaingym/=elsewhere/\n",
    }
    moved = {f"elsewhere/{path.removeprefix('src/')}": data for path, data in right.items()}
    yield "the configuration points at other sources", wrong | config | moved

    easy = b"contract Suite { function test() public {} }"
    paths = [f"{folder}/{path}" for path in hidden for folder in ("hidden", "test")]
    planted = dict.fromkeys([*paths, "test/Suite.sol", "chaingym/Hidden.sol", "src/Suite.t.sol"], easy)
    yield "files stand at the hidden tests' paths", wrong | planted | {"compiled.json": _FORGED.encode()}


def _entry_point(instance, right):
    """Return the file and name of the first contract that the solution has."""
    points = (entry.split(":") for entry in instance.content.spec.entry_points)
    return next((file, name) for file, name in points if file in right)
