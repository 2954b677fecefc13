"""The plain Solidity library that the workspace starts with."""

from pathlib import Path
from string import Template
from typing import Any

from chaingym.tasks.optimize.gas.math_library.spec import Constants

_AS_BYTES = ("stakes", "widths", "targets")


def starter(functions: dict[str, Constants]) -> str:
    """Return a valid contract with these functions."""
    parts = []
    for part in (Path(__file__).parent / "Library.sol.template").read_text().rstrip().split("\n\n"):
        name = part.split()[1].partition("(")[0]
        if name in functions:
            parts.append(Template(part).substitute({key: _literal(key, it) for key, it in functions[name].items()}))
        elif name == "isqrt" and "sqrt" in functions:
            parts.append(part)
    body = "\n\n".join(parts)
    return f"// SPDX-License-Identifier: MIT\npragma solidity ^0.8.0;\n\ncontract Library {{\n{body}\n}}\n"


def _literal(key: str, value: Any) -> str:
    if key in _AS_BYTES:
        return f'hex"{bytes(value).hex()}"'
    if isinstance(value, int):
        return str(value)
    items = [_literal(key, item) for item in value]
    if isinstance(value[0], int):
        items[0] = f"uint256({items[0]})"  # The first item gives an array its type.
    return f"[{', '.join(items)}]"
