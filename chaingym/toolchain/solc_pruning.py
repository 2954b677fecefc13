"""Leaves out the functions of forge-std that a compilation never names.

Every test imports all 750 KB of forge-std, and checking that takes solc longer than compiling the test. A function
whose name appears nowhere cannot be called or overridden, so the code that runs is the same without it.
"""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

# These patterns read only the pinned forge-std, whose members are all indented by four spaces.
_KEPT = r'"(?:[^"\\\n]|\\.)*"|// SPDX[^\n]*|/// @solidity[^\n]*'  # strings, and the comments that solc heeds
_KEPT_OR_COMMENT = re.compile(rf"({_KEPT})|//[^\n]*|/\*.*?\*/", re.DOTALL)
_FUNCTION = re.compile(r"^    function (\w+)\(([^;{]*)(?:;|\{\}|\{\n.*?^    \})", re.DOTALL | re.MULTILINE)
_IMPORT_OR_HEADING = re.compile(r"^(?:import|library) .*", re.MULTILINE)
_NAME = re.compile(r"[A-Za-z_$][\w$]*", re.ASCII)
_SPACES = b" " * 10 + b"\n" + b" " * 245  # a table that turns every byte but a newline into a space
# Their functions are all called `log` or the like, so the library must be named too.
_CONSOLES = {"console.sol": {"console", "console2"}, "safeconsole.sol": {"safeconsole"}}


class _Function(NamedTuple):
    file: str
    start: int
    end: int
    name: str
    mentions: frozenset[str]


class ForgeStd:
    """The files at the top of forge-std's `src`, and where their functions are."""

    def __init__(self, folder: Path) -> None:
        self.texts = {path.name: path.read_text(encoding="utf-8") for path in sorted(folder.glob("*.sol"))}
        self._bare = {file: _without_comments(text) for file, text in self.texts.items()}
        self._functions: list[_Function] = []
        self._always: set[str] = set()
        for file, text in self._bare.items():
            for found in _FUNCTION.finditer(text):
                self._functions.append(_Function(file, *found.span(), found[1], frozenset(_NAME.findall(found[0]))))
                if "public" in found[2].split():  # It is part of every test contract.
                    self._always.add(found[1])
            self._always.update(_NAME.findall(_IMPORT_OR_HEADING.sub("", _FUNCTION.sub("", text))))

    def pruned(self, others: Iterable[str]) -> dict[str, str]:
        """Return the files for a compilation whose other sources are `others`. Code keeps its place in its file."""
        names = set(self._always)
        for text in others:
            mentioned = set(_NAME.findall(text))
            if "interfaceId" in mentioned and mentioned & {"Vm", "VmSafe"}:  # Their ids depend on every function.
                return self.texts
            names |= mentioned
        unused = self._functions
        while used := [function for function in unused if _is_named(function, names)]:
            unused = [function for function in unused if not _is_named(function, names)]
            names.update(*(function.mentions for function in used))
        return {file: _without(text, [it for it in unused if it.file == file]) for file, text in self._bare.items()}


@cache
def forge_std(folder: Path) -> ForgeStd:
    """Read forge-std once in each process."""
    return ForgeStd(folder)


def _is_named(function: _Function, names: set[str]) -> bool:
    return function.name in names and (function.file not in _CONSOLES or not names.isdisjoint(_CONSOLES[function.file]))


def _without_comments(text: str) -> str:
    return _KEPT_OR_COMMENT.sub(lambda found: found[1] or _blank(found[0]), text)


def _blank(text: str) -> str:
    """Keep the number of lines and of bytes, which messages and source maps count."""
    return text.encode().translate(_SPACES).decode()


def _without(text: str, functions: list[_Function]) -> str:
    """Blank these functions out, and close the gap that they leave before the file's last brace."""
    parts, position = [], 0
    for function in functions:
        parts += [text[position : function.start], _blank(text[function.start : function.end])]
        position = function.end
    body, brace, rest = "".join([*parts, text[position:]]).rpartition("}")
    return body.rstrip() + brace + rest if functions else text
