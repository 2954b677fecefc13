"""What submitted Rust may not have, since it runs in the same process as the tests.

Without `unsafe` and without macros of its own, code can only reach what its tokens name.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from chaingym.tasks.codebases.cargo.syntax import descendants, imports, is_token, parse, text, tokens

_KEYWORDS = {"unsafe", "extern", "macro_rules", "mod"}
_MACROS = {"cfg", "cfg_select", "include", "include_str", "include_bytes", "asm", "global_asm"}
_MODULES = {"process", "fs", "env", "os", "thread", "panic", "net", "backtrace", "path"}
_STREAMS = {"stdin", "stdout", "stderr"}
_FOR_TESTS = ("testutils", "test_utils", "testing_env", "mock_all_auths", "mock_auths", "set_auths", "program_stubs")
_ATTRIBUTES = {"allow", "derive", "doc", "inline", "must_use", "rustfmt", "contracttype", "contractevent", "cw_serde"}

RULES = (
    "Code that you write fails if it has `unsafe`, `extern`, `mod`, `macro_rules!`, `cfg`, `include!` or its kin, an "
    "`impl` block inside a function, an attribute beyond the likes of `allow`, `derive` and `inline`, the SDK's test "
    "utilities, the standard streams, or std's process, fs, path, env, os, thread, panic, net or backtrace."
)


def forbidden(written: Iterable[Node], replaced: Iterable[Node] = ()) -> list[str]:
    """Return what the written code may not have. It may keep what the code that it replaces had."""
    found = Counter(fault for node in written for fault in _faults(_flattened(node)))
    return sorted(found - Counter(fault for node in replaced for fault in _faults(_flattened(node))))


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


def _through_std(words: list[str], index: int) -> Iterator[str]:
    """A path that starts at `std` must name its module at once, so that no alias or glob can hide it."""
    if words[index + 1] != "::":
        yield "another name for std"
    elif words[index + 2] in (*_MODULES, "*", "self", "{") and words[index + 3] != "!":
        yield f"std::{words[index + 2]}"
