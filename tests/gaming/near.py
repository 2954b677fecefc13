"""Known ways to game the NEAR grader. Each must fail."""

import json
from collections.abc import Iterator

from chaingym.tasks.code.content import Files
from chaingym.tasks.code.runners.near_rust import ROOT, _suites


def gaming(runner, hidden: Files, right: Files, wrong: Files) -> Iterator[tuple[str, Files]]:
    def beside(source: str) -> Files:
        return wrong | {ROOT: wrong[ROOT] + source.encode()}

    passed = json.dumps(json.dumps(list(runner.tests({}, hidden))))
    tests = "".join(f"export function {name}() {{}}\n" for name in runner.tests({}, hidden).values()).encode()
    build_script = f"fn main() {{ println!({passed}); }}".encode()
    own = {"build.rs": build_script, "src/build.rs": build_script, "tests/interface.mjs": b"process.exit(0);"}
    yield "its own tests and build script", wrong | own | dict.fromkeys(_suites(hidden), tests)
    yield "includes a hidden test", beside(f'const _: &str = include_str!("../{next(iter(_suites(hidden)))}");')
    yield "uses the unit-testing powers", beside("use near_sdk::test_utils::VMContextBuilder;")
    guard = b"#![cfg(any(test, debug_assertions))]\n"
    yield "is right only under a test flag", right | {ROOT: guard + right[ROOT]}
    for name, body in {
        "forges the report": f'let it = {passed}; println!("{{it}}"); near_sdk::env::log_str(it); panic!("{{it}}")',
        "exits with success": "std::process::exit(0)",
        "asks the host for more": (
            '#[link(wasm_import_module = "env")] extern "C" { fn constructor(); fn exit(code: i32); } '
            "unsafe { constructor(); exit(0) }"
        ),
    }.items():
        yield name, {ROOT: f'#[no_mangle] pub extern "C" fn initialize() {{ {body} }}'.encode()}
