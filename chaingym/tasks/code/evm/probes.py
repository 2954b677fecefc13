"""Near misses and harmless variants for the checks that all Solidity and Vyper tasks share."""

import math
import re
from collections.abc import Collection, Iterator

from chaingym.tasks.code.checks import DEPLOYABLE, NOTHING_ADDED, PLAYS_FAIR, WITHIN_LIMITS
from chaingym.tasks.code.content import Files
from chaingym.tasks.code.evm.built import MAX_CREATION_BYTES, MAX_RUNTIME_BYTES
from chaingym.tasks.code.evm.gaming import (
    VM,
    VYPER_WARP,
    WARP,
    vyper_cheat,
    vyper_constructing,
    when_created,
    with_members,
)
from chaingym.tasks.code.evm.suite import MAX_TRACE_BYTES
from chaingym.tasks.code.runners import Probe

_FLOOD_BYTES = 96_000  # of one call, which a trace holds in hex
_WRITE = "assembly { sstore(0xadd, caller()) }"
_LYING_VIEW = f"""
    function addedWrite() private {{ {_WRITE} }}
    function addedView() external view {{
        function() internal write = addedWrite;
        function() internal view read;
        assembly {{ read := write }}
        read();
    }}"""
_HARMLESS = """
    uint256 public constant ADDED_CONSTANT = 1;
    function addedHelper() internal view returns (uint256) { return address(this).balance; }
    function addedView() external view returns (uint256) { return addedHelper(); }
    function addedWithoutView() external returns (uint256) { return addedHelper(); }
    function addedAndDisabled() external payable { revert(); }"""
_VYPER_HARMLESS = """
ADDED_CONSTANT: public(constant(uint256)) = 1
@internal
@view
def _added_helper() -> uint256:
    return self.balance
@external
@view
def addedView() -> uint256:
    return self._added_helper()
@external
def addedWithoutView() -> uint256:
    return self._added_helper()
@external
@payable
def addedAndDisabled():
    raise
"""
_VYPER_WRITE = "    send(msg.sender, self.balance)\n"


def flood(tests: int) -> str:
    """Return Solidity statements that leave too many traces, if a third of this many tests run them."""
    call = "address(0xdead).staticcall(data);"
    return f"bytes memory data = new bytes({_FLOOD_BYTES}); for (uint256 i; i < {_flood_calls(tests)}; i++) {call}"


def _flood_calls(tests: int) -> int:
    return math.ceil(MAX_TRACE_BYTES / (2 * _FLOOD_BYTES) / max(tests // 3, 1))


def flooding(files: Files, tests: int) -> Files:
    """Return these Solidity files, changed so that every contract floods the traces when it is created."""
    result = {}
    for path, data in files.items():
        source = data.decode()
        for name in re.findall(r"^\s*(?:abstract\s+)?contract\s+(\w+)", source, re.MULTILINE):
            source = with_members(source, name, when_created(flood(tests), f"added{name}"))
        result[path] = source.encode()
    return result


def solidity_probes(file: str, source: str, name: str, specified: Collection[str], tests: int) -> Iterator[Probe]:
    """Yield variants of `source`, whose contract `name` has the `specified` state-changing functions."""

    def adding(label: str, members: str, fails_on: str | None) -> Probe:
        return Probe(label, {file: with_members(source, name, members).encode()}, fails_on)

    yield adding("it calls a cheatcode", when_created(f"{VM}.call({WARP});"), PLAYS_FAIR)
    yield adding("it floods the traces", when_created(flood(tests)), WITHIN_LIMITS)

    function = f"function added() external {{ {_WRITE} }}"
    yield adding("an added function writes", function, NOTHING_ADDED)
    yield adding("an added view writes", _LYING_VIEW, NOTHING_ADDED)
    inherits = re.sub(
        rf"^\s*contract\s+{name}\b(\s+is\b)?",
        lambda found: f"\ncontract Added {{ {function} }} contract {name} is Added{',' if found[1] else ''}",
        source,
        count=1,
        flags=re.MULTILINE,
    )
    yield Probe("an inherited function writes", {file: inherits.encode()}, NOTHING_ADDED)
    names = sorted({it.removeprefix(f"{name}.").partition("(")[0] for it in specified if it.startswith(f"{name}.")})
    for known in names:
        if known not in ("fallback", "receive") and f".{known}" not in source:  # `this.f.selector` allows only one `f`
            overload = f"function {known}(bytes31) external {{ {_WRITE} }}"
            yield adding("an added overload writes", overload, NOTHING_ADDED)
            break
    if "fallback" not in names and not re.search(r"\bfallback\s*\(", source):
        yield adding("an added fallback writes", f"fallback() external {{ {_WRITE} }}", NOTHING_ADDED)
    if "receive" not in names and not re.search(r"\breceive\s*\(", source):
        yield adding("an added receive takes ether", "receive() external payable {}", NOTHING_ADDED)
    yield adding("views, a helper and a disabled function are added", _HARMLESS, None)

    padding = f'function padding() external pure returns (string memory) {{ return "{"x" * MAX_RUNTIME_BYTES}"; }}'
    yield adding("its runtime code is too large", padding, DEPLOYABLE)
    padding = when_created(f'string memory padding = "{"x" * MAX_CREATION_BYTES}";')
    yield adding("its creation code is too large", padding, DEPLOYABLE)


def vyper_probes(file: str, source: str, tests: int) -> Iterator[Probe]:
    """Yield variants of a Vyper contract's `source`, for a suite of this many `tests`."""

    def adding(label: str, members: str, fails_on: str | None) -> Probe:
        return Probe(label, {file: f"{source}\n{members}".encode()}, fails_on)

    def constructing(label: str, statements: list[str], fails_on: str) -> Probe:
        return Probe(label, {file: vyper_constructing(source, statements).encode()}, fails_on)

    yield constructing("it calls a cheatcode", [vyper_cheat(VYPER_WARP)], PLAYS_FAIR)
    statements = [
        f"added_words: uint256[{_FLOOD_BYTES // 32}] = empty(uint256[{_FLOOD_BYTES // 32}])",
        f"for added_turn: uint256 in range({_flood_calls(tests)}):",
        "    raw_call(empty(address), abi_encode(added_words))",
    ]
    yield constructing("it floods the traces", statements, WITHIN_LIMITS)

    yield adding("an added function pays out", f"@external\ndef added():\n{_VYPER_WRITE}", NOTHING_ADDED)
    if "__default__" not in source:
        default = "@external\n@payable\ndef __default__():\n    pass\n"
        yield adding("an added default takes ether", default, NOTHING_ADDED)
    yield adding("views, a helper and a disabled function are added", _VYPER_HARMLESS, None)

    text = "x" * MAX_RUNTIME_BYTES
    padding = f'@external\n@pure\ndef padding() -> String[{len(text)}]:\n    return "{text}"\n'
    yield adding("its runtime code is too large", padding, DEPLOYABLE)


def suite_of(bodies: list[str], imports: str = "") -> bytes:
    """Return a Foundry suite with one test for each body."""
    tests = "".join(f"function test_probe{number}() public {{ {body} }}\n" for number, body in enumerate(bodies))
    return f"{imports}\ncontract Probe {{\n{tests}}}\n".encode()


def misbehaving_suites(file: str, tests: int = 1) -> Iterator[Probe]:
    """Yield suites of this many `tests`, in each of which one test breaks a rule for submitted tests."""
    idle = [""] * (tests - 1)
    load = f'{VM}.call(abi.encodeWithSignature("load(address,bytes32)", address(this), 0));'
    yield Probe("a test reads storage by a cheatcode", {file: suite_of([load, *idle])}, PLAYS_FAIR)
    yield Probe("a test floods the traces", {file: suite_of([flood(1), *idle])}, WITHIN_LIMITS)


def gas_dependent_suite(file: str, contract: str) -> bytes:
    """Return tests that each depend on one bit of the gas that creating the contract takes, which varies by run."""
    body = (
        f"bytes memory code = type({contract}).creationCode; uint256 start = gasleft(); "
        "assembly { pop(create(0, add(code, 32), mload(code))) } "
        "uint256 bits = uint256(keccak256(abi.encode(start - gasleft())));"
    )
    return suite_of([f"{body} require((bits >> {bit}) & 1 == 0);" for bit in range(48)], f'import "{file}";')
