"""Finds the entry points of a Cairo crate, and those of them that can change state."""

import re
from pathlib import PurePosixPath

from chaingym.tasks.code.content import Files
from chaingym.tasks.code.declarations import Function, effectful, functions

ROOT = "src/lib.cairo"
_NOT_CODE = re.compile(r"""//[^\n]*|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'""", re.DOTALL)
_FOR_TESTS = r"#\s*\[\s*cfg\s*\(\s*(?:test|target\s*:)\s*\)\s*\]"
_MODULE = re.compile(rf"({_FOR_TESTS}\s*)?(?:pub\s*(?:\(\w+\)\s*)?)?\bmod\s+(\w+)\s*;")
_EXPOSED = re.compile(r"#\s*\[[^]]*\b(?:embed_v0|external|l1_handler|embeddable|embeddable_as)\b")
# Starknet does not enforce `self: @ContractState`. These are the ways in which such a function can still write.
_EFFECTS = (
    r"write\w*|\w*unsafe_new_\w+_state|\w+_state_for_testing"
    r"|(?:storage_write|emit_event|call_contract|library_call|deploy|replace_class|send_message_to_l1)_syscall"
)
_DISPATCHER = re.compile(r"Dispatcher\s*\{")


def entry_points(files: Files) -> list[Function]:
    """Return the functions that a transaction or a message from L1 can call."""
    found = []
    for function in functions(_crate(files)):
        attributes = function.scope + function.modifiers
        if _EXPOSED.search(attributes) and not re.search(_FOR_TESTS, attributes):
            found.append(function)
    return found


def writers(files: Files) -> frozenset[str]:
    """Return the entry points that take `ref self`, or that reach a write or another contract without it."""
    reaching = effectful(_crate(files), _EFFECTS, lambda function: _DISPATCHER.search(function.body))
    return frozenset(
        function.name
        for function in entry_points(files)
        if function.name in reaching or re.search(r"\bref\s+self\b", function.signature)
    )


def _crate(files: Files) -> str:
    """The code of the root and of every file that is named as a module, without comments and strings."""
    texts: dict[str, str] = {}
    waiting = [ROOT] if ROOT in files else []
    while waiting:
        path = waiting.pop()
        if path in texts:
            continue
        texts[path] = _NOT_CODE.sub(" ", files[path].decode(errors="replace"))
        modules = {name for for_tests, name in _MODULE.findall(texts[path]) if not for_tests}
        waiting += [it for it in files if it.startswith("src/") and PurePosixPath(it).stem in modules]
    return ";\n".join(texts.values())
