"""Finds the functions in Rust, Cairo and Move source that has compiled, and which of them call which."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

_MARK = re.compile(r"[][(){};]")
_DECLARATION = re.compile(r"\b(?:fn|fun)\s+(?:r#)?(\w+)")
# A name before `(`, `::<` or `<Types>(`, with the module or type that qualifies it.
_CALL = re.compile(r"\b(?:(\w++)\s*+::\s*+)?(\w++)\s*+!?\s*+(?:\(|::\s*+<|(?=<[\w\s:,<>&$]++\())")
_ALIAS = re.compile(r"\b(\w++)\s++as\s++(?:[\w:]++\s*+\.\s*+)?(\w++)")
_OWN_TYPE = re.compile(r"\b(?:struct|enum|trait|type|impl|as)\s+(\w+)")


class Function(NamedTuple):
    """A function that has a body."""

    name: str
    start: int  # its offset in the code
    modifiers: str  # all that stands before the keyword, attributes included
    signature: str  # all that stands between its name and its body
    body: str
    scope: str  # the attributes and headings of the blocks around it


def functions(code: str) -> Iterator[Function]:
    """Yield the functions in `code`, which must have no comments, and no strings that hold brackets."""
    blocks: list[tuple[str, int]] = []  # the heading and offset of each open block
    depth = start = 0  # in brackets and parentheses, a brace or semicolon ends no item
    for mark in _MARK.finditer(code):
        if mark[0] in "([)]":
            depth += 1 if mark[0] in "([" else -1
        elif depth == 0:
            if mark[0] == "{":
                blocks.append((code[start : mark.start()], mark.end()))
            elif mark[0] == "}" and blocks:
                heading, opened = blocks.pop()
                found = _DECLARATION.search(heading)
                if found:
                    scope = " ".join(outer for outer, _ in blocks)
                    before, after = heading[: found.start()], heading[found.end() :]
                    yield Function(found[1], opened, before, after, code[opened : mark.start()], scope)
            start = mark.end()


def aliases(code: str) -> list[tuple[str, str]]:
    """Return each name that is imported under another, with that other name."""
    return _ALIAS.findall(code)


def effectful(code: str, effects: str, has_effect: Callable[[Function], object] = lambda _: False) -> set[str]:
    """Return the names of the functions that reach one that `has_effect`, or whose name matches `effects`.

    Calls are matched by name alone, so functions that share a name share a result.
    """
    own_types = {"Self", *_OWN_TYPE.findall(code)}
    callers: defaultdict[str, set[str]] = defaultdict(set)
    found = set()
    for name, alias in aliases(code):
        callers[name].add(alias)
    for function in functions(code):
        if has_effect(function):
            found.add(function.name)
        for owner, name in _CALL.findall(function.body):
            is_foreign = owner[:1].isupper() and owner not in own_types  # as `Vec::new` is
            if not is_foreign or re.fullmatch(effects, name):
                callers[name].add(function.name)
    waiting = [*found, *(name for name in callers if re.fullmatch(effects, name))]
    while waiting:
        new = callers[waiting.pop()] - found
        found |= new
        waiting += new
    return found
