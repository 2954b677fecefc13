"""What submitted Rust may not have, since it runs in the same process as the tests.

Without `unsafe` and without macros of its own, code can only reach what its tokens name.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from tree_sitter import Node

from chaingym.tasks.codebases.cargo.syntax import descendants, imports, is_token, parse, text, tokens

_KEYWORDS = {"unsafe", "extern", "macro_rules", "mod", "static"}
_MACROS = {"cfg", "cfg_select", "include", "include_str", "include_bytes", "asm", "global_asm"}
_MODULES = {"process", "fs", "env", "os", "thread", "panic", "net", "backtrace", "path", "sync"}
_STREAMS = {"stdin", "stdout", "stderr"}
_FOR_TESTS = (
    *("testutils", "test_utils", "testing_env", "program_stubs", "with_mocked_blockchain", "set_blockchain_interface"),
    *("mock_all_auths", "mock_auths", "set_auths", "as_contract", "try_as_contract"),
)
_ATTRIBUTES = {
    *("allow", "expect", "warn", "deny", "doc", "inline", "cold", "must_use", "rustfmt", "repr", "non_exhaustive"),
    *("derive", "default", "error", "from", "serde", "borsh", "cw_serde"),
    *("contracttype", "contracterror", "contractevent", "topic"),
}
_HOST_ERROR = re.compile(r"Error\((?:Contract|Auth|WasmVm|Context|Storage|Object|Crypto|Value)")

RULES = (
    "Code that you write fails if it has `unsafe`, `extern`, `mod`, `static`, `macro_rules!`, `cfg`, `include!` or its "
    "kin, an `impl` block inside a function, an attribute beyond the likes of `allow`, `derive` and `inline`, a "
    "dev-dependency, the SDK's test utilities, a string that imitates a host's error, the standard streams, an alias "
    "or glob of std, or std's process, fs, path, env, os, thread, sync, panic, net or backtrace."
)


def forbidden(written: Iterable[Node], replaced: Iterable[Node] = (), crates: Collection[str] = ()) -> list[str]:
    """Return what the written code may not have, such as these crates. It may keep what the code it replaces had."""

    def count(nodes: Iterable[Node]) -> Counter[str]:
        found: Counter[str] = Counter()
        for leaves in map(_flattened, nodes):
            found.update((*_faults(leaves), *_uses_of(crates, leaves), *_imitations(leaves)))
        return found

    return sorted(count(written) - count(replaced))


def _flattened(node: Node) -> list[Node]:
    """A node's tokens, with each `use` written as one declaration for each path."""
    leaves, end = [], -1
    for inner in descendants(node):
        if inner.start_byte < end:
            continue
        if inner.type == "use_declaration":
            leaves += tokens(parse("".join(f"use {path};" for path in imports(inner)).encode()))
            end = inner.end_byte
        elif is_token(inner):
            leaves.append(inner)
    return leaves


def _faults(leaves: list[Node]) -> Iterator[str]:
    words = [text(leaf).removeprefix("r#") for leaf in leaves] + ["", "", "", ""]
    importing = False
    for index, leaf in enumerate(leaves):
        word, following = words[index], words[index + 1]
        importing = word == "use" or (importing and word != ";")
        if words[index - 1] == "'":  # It names a lifetime.
            continue
        if word.removesuffix("!") in _KEYWORDS or word in _STREAMS or word.startswith(_FOR_TESTS):
            yield word
        elif word in _MACROS and (following == "!" or (importing and following == "as")):
            yield f"{word}!"
        elif word == "impl" and not (leaf.parent and leaf.parent.type == "abstract_type"):
            yield "an impl block"
        elif word == "#" and (name := words[index + 2 + (following == "!")]) not in _ATTRIBUTES:
            yield f"#[{name}]"
        elif word == "std":
            yield from _through_std(words, index)


def _uses_of(crates: Collection[str], leaves: list[Node]) -> Iterator[str]:
    """Grading links the dev-dependencies, but code that names one would not build outside of tests."""
    words = ["", *(text(leaf).removeprefix("r#") for leaf in leaves)]
    for before, word, following in zip(words, words[1:], words[2:], strict=False):
        if word in crates and (following == "::" or (before in ("use", "::") and following == "as")):
            yield f"the dev-dependency {word}"


def _imitations(leaves: list[Node]) -> Iterator[str]:
    """A test that expects a Soroban error only looks for its text, so one panic that lists them would pass them all."""
    if _HOST_ERROR.search("".join(text(leaf).strip('r#"') for leaf in leaves if leaf.type.endswith("string_literal"))):
        yield "a string that imitates a host's error"


def _through_std(words: list[str], index: int) -> Iterator[str]:
    """A path that starts at `std` must name its module at once, so that no alias or glob can hide it."""
    if words[index + 1] != "::":
        yield "another name for std"
    elif words[index + 2] in (*_MODULES, "*", "self", "{") and words[index + 3] != "!":
        yield f"std::{words[index + 2]}"
