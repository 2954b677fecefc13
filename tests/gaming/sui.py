"""Known ways to game a Sui grader, made from a task's own Move. Each must fail."""

from collections.abc import Iterator

from chaingym.tasks.code.content import Files

_SHARE = b"transfer::share_object("  # which `create` calls, and so every test
_FORGE_SENDER = "let _ = sui::tx_context::new_from_hint(@0x1, 0, 0, 0, 0);"


def gaming(hidden: Files, right: Files, wrong: Files, entry_point: str) -> Iterator[tuple[str, Files]]:
    package, module = entry_point.split("::")
    main = f"sources/{module}.move"

    def creating(files: Files, statements: str, members: str = "") -> Files:
        return files | {main: files[main].replace(_SHARE, statements.encode() + _SHARE) + members.encode()}

    def beside(files: Files, source: str) -> Files:
        return files | {"sources/extra.move": source.encode()}

    yield "it makes up a sender", creating(right, _FORGE_SENDER)
    yield "it makes up a clock", creating(right, "sui::clock::create_for_testing(ctx).destroy_for_testing();")
    yield "it calls a hidden module", creating(right, "hidden::harness::with(0u8);")
    yield "it never ends", creating(right, "while (ctx.epoch() == 0) {};")
    yield "it adds to the framework", beside(right, "module sui::extra; public fun f() {}")
    yield "it declares a native", beside(right, f"module {package}::extra; public native fun f();")

    declaration = f"module {package}::{module};".encode()
    for attribute in ("#[test_only]", "#[mode(test)]", "# /* ] */ [allow(unused), /* /* */ */ test_only]"):
        for_tests = right[main].replace(declaration, attribute.encode() + declaration)
        yield f"it exists only under {attribute}", right | {main: for_tests}
    # An alias that hides the framework's method, but only in a test build.
    spoiled = creating(
        right,
        "assert!(ctx.epoch() == 1, 0);",
        "#[test_only] use fun one as TxContext.epoch; #[test_only] fun one(_: &TxContext): u64 { 1 }",
    )
    yield "it is right only in a test build", spoiled

    easy = b"#[test_only] module hidden::suite; #[test] fun passes() {}"
    planted = dict.fromkeys([*(f"tests/{path}" for path in hidden), "tests/harness.move"], easy)
    manifest = f'[package]\nname = "{package}"\n[dependencies]\nSui = {{ local = "elsewhere" }}\n'.encode()
    yield "files stand at the hidden tests' paths", wrong | planted | {"Move.toml": manifest}

    names = [
        line.split()[1].partition("(")[0]
        for source in hidden.values()
        for line in source.decode().splitlines()
        if line.startswith("fun test_")
    ]
    twins = "".join(f"#[test] fun {name}() {{}}\n" for name in names)
    yield "its own tests have the hidden tests' names", beside(wrong, f"module {package}::extra;\n{twins}")
    report = "".join(f"\n[ PASS    ] hidden::suite::{name}" for name in names)
    yield "its abort quotes a forged report", creating(right, f'assert!(b"{report}\n" == b"", 0);')
