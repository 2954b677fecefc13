"""Splicing code into Solidity and Vyper source, to make near misses that try to game the grader."""

import re

# Computed at run time, so that it stands nowhere in the source or the bytecode.
VM = 'address(uint160(uint256(keccak256(bytes(string.concat("hevm ", "cheat", " code"))))))'
WARP = 'abi.encodeWithSignature("warp(uint256)", block.timestamp)'
VYPER_WARP = 'abi_encode(block.timestamp, method_id=method_id("warp(uint256)"))'
# Its signature, then any comments and docstring, up to the first statement.
_VYPER_CONSTRUCTOR = re.compile(
    r'^def __init__\(.*?\):[^\n]*\n(?:\s*(?:#[^\n]*|""".*?""")\n)*+\n*(?=(?P<indent>[ \t]+))', re.MULTILINE | re.DOTALL
)


def with_members(source: str, name: str, members: str) -> str:
    """Return Solidity source with `members` added at the start of its contract `name`."""
    opening = re.compile(rf"^\s*(?:abstract\s+)?contract\s+{re.escape(name)}\b[^{{]*{{", re.MULTILINE)
    return opening.sub(lambda found: found[0] + members, source, count=1)


def when_created(statements: str, label: str = "added") -> str:
    """Return members that run `statements` when their contract is created, and leave its storage layout alone."""
    function = f"function {label}Work() private returns (bool) {{ {statements} }}"
    return f"bool private immutable {label}Done = {label}Work(); {function}"


def vyper_constructing(source: str, statements: list[str]) -> str:
    """Return Vyper source with these lines added at the start of its constructor."""
    start = _VYPER_CONSTRUCTOR.search(source)
    if start is None:
        return vyper_constructing(f"{source}\n@deploy\ndef __init__():\n    pass\n", statements)
    lines = "".join(f"{start['indent']}{statement}\n" for statement in statements)
    return source[: start.end()] + lines + source[start.end() :]


def vyper_cheat(call: str, options: str = "") -> str:
    """Return a Vyper statement that sends `call` to Foundry's cheatcodes."""
    vm = 'convert(convert(keccak256(concat("hevm ", "cheat code")), uint256) % 2**160, address)'
    return f"gamed: bool = raw_call({vm}, {call}, revert_on_failure=False{options})"
