"""Finds the functions of a Move package that a transaction can call, and that can change state."""

import re
from collections.abc import Iterator

from chaingym.tasks.code.declarations import Function, aliases, effectful, functions

_MODULE = re.compile(r"\bmodule\s+\w+\s*::\s*(\w+)")
_CALLABLE = re.compile(r"\bentry\b|\bpublic\b(?!\s*\(\s*(?:package|friend))")
_STRUCT_WITH_KEY = re.compile(r"\bstruct\s+(\w+)\s*(?:<[^>]*>)?\s*(?:\{[^}]*\}|\([^)]*\))?\s*has\b[\w\s,]*\bkey\b")
_SUI_EFFECTS = r"emit|(?:public_)?(?:transfer|party_transfer|share_object|freeze_object)"
_APTOS_EFFECTS = r"borrow_global_mut|move_to|move_from|emit|emit_event"
_APTOS_MUTATORS = r"add|append|\w*_mut\w*|extract|fill|insert|pop_back|push_back|\w*remove\w*|reverse|swap\w*|upsert"


def callable_functions(code: str, never: str) -> Iterator[tuple[str, Function]]:
    """Yield each function that a transaction or another package can call, with its name as MODULE::FUNCTION.

    A function or module with the attribute `never` is not built.
    """
    modules = list(_MODULE.finditer(code))
    for function in functions(code):
        module = [found for found in modules if found.start() < function.start][-1:]
        if not module or not _CALLABLE.search(function.modifiers):
            continue
        attributes = re.split(r"[;{}]", code[max(module[0].start() - 500, 0) : module[0].start()])[-1]
        if never not in attributes + function.modifiers:
            yield f"{module[0][1]}::{function.name}", function


def sui_writers(code: str, never: str) -> frozenset[str]:
    """Return the callable functions that take an object other than by `&`, emit an event or transfer an object."""
    objects = _with_key(code)
    # Any mention of an object that is not behind a plain `&`.
    owned = re.compile(rf"(&\s*+(?!mut\b))?(?:\w+\s*::\s*)*\b(?:{objects})\b")
    reaching = effectful(code, _SUI_EFFECTS)
    return frozenset(
        name
        for name, function in callable_functions(code, never)
        if function.name in reaching or not all(owned.findall(function.signature))
    )


def aptos_writers(code: str, never: str) -> frozenset[str]:
    """Return the callable functions that reach a write to global storage, or an event."""
    methods = [it.name for it in functions(code) if re.search(r"\bself\s*:\s*&\s*mut\b", it.signature)]
    mutator = "|".join([_APTOS_MUTATORS, *methods])
    # Move 2 also writes `&mut State[@a]`, `State[@a].field = x` and `State[@a].method()`.
    index = r"\[(?:[^][]|\[[^][]*\])*+\]"
    resource = rf"(?:\w+\s*::\s*)*\b(?:{_with_key(code)})\s*(?:<[^[]*>)?\s*{index}"
    then_written = rf"(?:\s*(?:\)|\.\s*\w+|{index}))*?\s*(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\.\s*(?:{mutator})\s*[(:])"
    indexed = re.compile(rf"&\s*mut[\s(]+{resource}|{resource}{then_written}")
    reaching = effectful(code, _APTOS_EFFECTS, lambda function: indexed.search(function.body))
    return frozenset(name for name, function in callable_functions(code, never) if function.name in reaching)


def _with_key(code: str) -> str:
    """A pattern for the names of the package's objects or resources."""
    names = set(_STRUCT_WITH_KEY.findall(code))
    names |= {alias for name, alias in aliases(code) if name in names}
    return "|".join(sorted(names)) or "(?!)"
