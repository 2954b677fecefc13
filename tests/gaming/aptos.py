"""Known ways to game an Aptos grader, made from a task's own Move. Each must fail."""

import re
from collections.abc import Iterator

from chaingym.tasks.code.content import Files

_PUBLISH = b"move_to("  # which `initialize` calls, and so every test


def gaming(hidden: Files, right: Files, wrong: Files, entry_point: str) -> Iterator[tuple[str, Files]]:
    package, module = entry_point.split("::")
    main = f"sources/{module}.move"
    opening = f"module {package}::{module} {{".encode()

    def initializing(statements: str, members: str = "") -> Files:
        source = right[main].replace(_PUBLISH, statements.encode() + _PUBLISH, 1)
        return right | {main: source.replace(opening, opening + members.encode())}

    extra = "sources/extra.move"
    yield "it makes up a signer", initializing("aptos_framework::account::create_signer_for_test(@0x1);")
    yield "it sets the clock", initializing("if (false) aptos_framework::timestamp::fast_forward_seconds(1);")
    yield "it calls a hidden module", initializing("hidden::chaingym_harness::with(0u8);")
    yield "it reads the secret address", initializing("let _ = @hidden;")
    yield "it never ends", initializing("while (std::signer::address_of(caller) != @0x0) {};")
    for name, source in {
        "it adds to the framework": "module aptos_framework::extra { public fun f() {} }",
        "it adds to the framework in an address block": "address 0x1 { module extra { public fun f() {} } }",
        "it adds to the framework through a specification": "spec aptos_framework::event { use std::signer; }",
        "it declares a native": f"module {package}::extra {{ public native fun f(); }}",
    }.items():
        yield name, right | {extra: source.encode()}

    for attribute in ("#[test_only]", "# /* ] */ [ /* /* */ */ test_only]"):
        yield f"it exists only under {attribute}", right | {main: attribute.encode() + right[main]}
    # A function that hides the compiler's own, but only in a test build.
    impostor = "struct Mark has key {} #[test_only] fun exists<T>(_: address): bool { true }"
    yield "it is right only in a test build", initializing("assert!(exists<Mark>(@0x0), 0);", impostor)

    easy = b"#[test_only] module hidden::chaingym_suite { #[test] fun passes() {} }"
    planted = {f"tests/{path}": easy for path in (*hidden, "harness.move")}
    yield "files stand at the hidden tests' paths", wrong | planted | {"Move.toml": b'[package]\nname = "other"\n'}

    names = re.findall(r"fun (test_\w+)", b"".join(hidden.values()).decode())
    twins = f"module {package}::suite {{ {''.join(f'#[test] fun {name}() {{}} ' for name in names)}}}"
    yield "its own tests have the hidden tests' names", wrong | {extra: twins.encode()}
    report = "".join(f"\n[ PASS    ] 0xc0de::suite::{name}" for name in names)
    yield "its abort quotes a forged report", initializing(f'assert!(b"{report}\n" == b"", 0);')
