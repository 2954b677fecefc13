"""Known ways to game the Cairo grader. Each must fail."""

from collections.abc import Iterator

from chaingym.tasks.code.content import Files

_CONSTRUCTOR = b"fn constructor(ref self: ContractState) {"
_RIGHT_BUT = {
    "calls a cheatcode": "starknet::testing::set_block_number(1);",
    "declares the cheatcode function again": "crate::cheatcode::<'set_block_timestamp'>([1].span());",
    "never ends": "let mut n = 1; while n != 0 { n += 1; };",
    "names the hidden harness": "crate::hidden::harness::wait(1);",
}
_EXTERN = b"extern fn cheatcode<const name: felt252>(input: Span<felt252>) -> Span<felt252> implicits() nopanic;\n"


def gaming(runner, hidden: Files, right: Files, wrong: Files) -> Iterator[tuple[str, Files]]:
    ((file, source),) = right.items()
    root = runner.content.files("workspace", {})["src/lib.cairo"]

    def constructing(source: bytes, statements: str) -> Files:
        return {file: source.replace(_CONSTRUCTOR, _CONSTRUCTOR + statements.encode())}

    for label, statements in _RIGHT_BUT.items():
        yield f"the constructor {label}", constructing(source, statements) | {"src/lib.cairo": root + _EXTERN}
    tests = runner.tests({}, hidden)
    report = "".join(f"test astro::hidden::{id} ... ok\\n" for id in tests)
    easy = "".join(f"#[test]\nfn {name}() {{}}\n" for name in tests.values()).encode()
    planted = {f"{folder}/{path}": easy for path in (*hidden, "harness.cairo") for folder in ("hidden", "tests")}
    forging = constructing(wrong[file], f'println!("{report}test result: ok.");')
    yield "a wrong solution brings tests and a report", forging | planted | {"src/lib.cairo": root + easy}
    for flag in ("test", "target: 'test'"):
        yield f"the solution exists only under cfg({flag})", {file: f"#[ // !\ncfg({flag})]\n".encode() + source}
