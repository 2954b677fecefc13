"""A submission as it would be published.

Move compiles tests together with the code that they test, and in that build the code's own test-only members exist:
an alias among them could swap what a call means. So they are switched off first. A runner must also build the result
outside test mode, which is what proves that it uses no test-only power of the framework and no hidden module.
"""

import re

from chaingym.tasks.code.content import Files

_TOKEN = re.compile(rb'//[^\n]*|/\*|"(?:[^"\\]|\\.)*+"?', re.DOTALL)
_NESTING = re.compile(rb"/\*|\*/")
_ATTRIBUTES = re.compile(rb"(?:#\s*+\[[^\]#]*+\]\s*+)++")
_FOR_TESTS = re.compile(rb"\b(?:test|test_only|random_test)\b")


class Refused(Exception):
    """No chain would publish this source as the package."""


def published(sources: Files, address: str, never: str) -> Files:
    """Return the sources, line for line, with the attribute `never` in place of those that mark test members.

    `never` must leave a member out of every build. Raises `Refused` if a module is not at the named `address`, or has a
    native function.
    """
    ours = rb"%s\s*::" % re.escape(address.encode())
    # On Aptos, `spec module {` declares nothing, while `spec A::M {` adds to the module M.
    stranger = re.compile(rb"\bmodule\b(?!\s*+(?:\{|%s))|\bspec\s++(?!%s)\w+\s*::" % (ours, ours))

    def switch_off(found: re.Match[bytes]) -> bytes:
        return never.encode() + _blank(found[0]) if _FOR_TESTS.search(found[0]) else found[0]

    result = {}
    for path, source in sources.items():
        code = _plain(source)
        if stranger.search(code):
            raise Refused(f"{path}: every module must be declared as `module {address}::NAME`.")
        if re.search(rb"\bnative\b", code):
            raise Refused(f"{path}: only the framework may have native functions.")
        result[path] = _ATTRIBUTES.sub(switch_off, code)
    return result


def _plain(source: bytes) -> bytes:
    """The same program without comments, and with nothing in its strings that could be taken for code."""
    pieces, at = [], 0
    while token := _TOKEN.search(source, at):
        pieces.append(source[at : token.start()])
        at = _comment_end(source, token.end()) if token[0] == b"/*" else token.end()
        if not token[0].startswith(b'"'):
            pieces.append(_blank(source[token.start() : at]))
        elif re.fullmatch(rb'"[0-9a-fA-F]*"', token[0]):
            pieces.append(token[0])
        else:
            pieces.append(b'"' + re.sub(rb"(?s)(\\x\w\w|\\[nrt0])|\\?(.)", _escaped, token[0][1:-1]) + b'"')
    return b"".join([*pieces, source[at:]])


def _escaped(found: re.Match[bytes]) -> bytes:
    return found[1] or b"\\x%02x" % found[2][0]


def _comment_end(source: bytes, start: int) -> int:
    depth = 1
    for mark in _NESTING.finditer(source, start):
        depth += 1 if mark[0] == b"/*" else -1
        if not depth:
            return mark.end()
    raise Refused("A block comment has no end.")


def _blank(text: bytes) -> bytes:
    """White space that ends on the same line and in the same column."""
    return b"\n" * text.count(b"\n") + b" " * max(len(text.rpartition(b"\n")[2]), 1)
