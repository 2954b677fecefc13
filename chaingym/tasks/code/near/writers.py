"""Tells which of a NEAR contract's exported methods can change state, from its Rust source."""

import re
from collections.abc import Iterable

from chaingym.tasks.code.content import Files
from chaingym.tasks.code.declarations import Function, effectful, functions

GENERATED = "contract_source_metadata"  # the view that near-sdk adds to every contract
_NOT_CODE = re.compile(r"""//[^\n]*|/\*.*?\*/|\bb?r(#*+)".*?"\1|"(?:\\.|[^"\\])*+"|'(?:\\.[^']*+|[^'\\])'""", re.DOTALL)
# A `&self` method can be called in a transaction too. These are the ways in which it can then write.
_EFFECTS = r"storage_write|storage_remove|state_write|state_read|promise_\w+"
_WRITABLE = re.compile(r"\bunsafe\b|\b(?:Promise|Vector|Lazy|LazyOption|(?:Lookup|Unordered|Iterable|Tree)\w+)\s*::")


def declared(files: Files) -> frozenset[str]:
    """Return the names of the `pub` methods in `#[near]` blocks."""
    methods = (it for it in functions(_code(files)) if re.search(r"#\[near", it.scope) and "pub" in it.modifiers)
    return frozenset(method.name for method in methods)


def writers(files: Files, exports: Iterable[str]) -> frozenset[str]:
    """Return the `exports` that the source does not show to be views."""
    code = _code(files)
    every = list(functions(code))
    views = {function.name for function in every} - {function.name for function in every if _is_call(function)}
    views -= effectful(code, _EFFECTS, lambda function: _WRITABLE.search(function.body))
    return frozenset(exports) - views - {GENERATED}


def _is_call(function: Function) -> bool:
    """Whether it is exported by hand, or is a method whose state or deposit the SDK keeps."""
    if re.search(r"\b(?:extern|no_mangle|export_name|init|payable)\b", function.modifiers):
        return True
    return bool(re.search(r"\bmut\s+self\b|\bself\s*:[^,)]*\bmut\b", function.signature))


def _code(files: Files) -> str:
    texts = (data.decode(errors="replace") for path, data in files.items() if path.endswith(".rs"))
    return ";\n".join(_NOT_CODE.sub(" ", text) for text in texts)
