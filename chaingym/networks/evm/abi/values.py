"""Arguments checked against their ABI types. Tuples and arrays come as JSON or in Cast's spelling."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from chaingym.env.reading import quote, read_json, read_text
from chaingym.errors import ToolError
from chaingym.networks.evm.abi.scalars import read_address, read_bool, read_bytes, read_integer
from chaingym.networks.evm.abi.types import Param

_PIECE = re.compile(r"""\s*"(?:[^"\\]|\\.)*+"|\s*'[^']*+'|[^,()\[\]{}]++|.""", re.DOTALL)


def read_arguments(params: Sequence[Param], args: object, function: str) -> list[Any]:
    """Read a function's arguments. A level of nesting too many or too few is mended where only one reading fits."""
    if isinstance(args, list | tuple) and len(args) == len(params):
        return _each(params, args, "argument")
    args = _unspell(args) if isinstance(args, str) and params else args
    if args is None or args == "" or (isinstance(args, str) and not _unspell(args)):
        args = []
    lone_tuple = len(params) == 1 and params[0].kind == "tuple"
    if isinstance(args, Mapping):
        args = [args] if lone_tuple and params[0].name not in args else _by_name(params, args)
    elif not isinstance(args, list | tuple) or (lone_tuple and len(args) == len(params[0].items) > 1):
        args = [args]
    elif len(args) == 1 != len(params) and isinstance(args[0], list | tuple):
        args = args[0]
    if len(args) != len(params):
        raise ToolError(f"{function} takes {len(params)} argument(s), but got {len(args)}.")
    return _each(params, args, "argument")


def read_value(param: Param, value: object) -> Any:
    """Read one value of this type. Raises `ToolError`."""
    kind, size = param.kind, param.size or 0
    if kind == "address":
        return read_address(value)
    if kind in ("uint", "int"):
        number = read_integer(value)
        lowest = 0 if kind == "uint" else -(1 << size - 1)
        if not lowest <= number < lowest + (1 << size):
            raise ToolError(f"{quote(value)} does not fit {param.type}.")
        return number
    if kind == "bytes":
        data = read_bytes(value)
        if size and len(data) != size:
            raise ToolError(f"{quote(value)} has {len(data)} bytes, and {param.type} needs exactly {size}.")
        return data
    if kind == "bool":
        return read_bool(value)
    return read_text(value) if kind == "string" else _read_compound(param, value)


def _read_compound(param: Param, value: object) -> list[Any]:
    value = _unspell(value) if isinstance(value, str) else value
    if param.kind == "tuple" and isinstance(value, Mapping):
        value = _by_name(param.items, value)
    if not isinstance(value, list | tuple):
        raise ToolError(f"{quote(value)} is not a list, which {param.type} needs.")
    items = param.items if param.kind == "tuple" else param.items * (param.size or len(value))
    if len(value) != len(items):
        raise ToolError(f"{param.type} has {len(items)} items, but got {len(value)}.")
    return _each(items, value, "item")


def _each(params: Sequence[Param], values: Sequence[object], noun: str) -> list[Any]:
    result: list[Any] = []
    try:
        for param, value in zip(params, values, strict=True):
            result.append(read_value(param, value))
    except ToolError as error:
        raise ToolError(f"{noun} {len(result) + 1} ({param.name or param.type}): {error}") from None
    return result


def _by_name(params: Sequence[Param], values: Mapping[Any, object]) -> list[object]:
    names = [param.name for param in params]
    if "" in names:
        raise ToolError("The signature does not name these fields, so give their values as a list, in order.")
    if set(values) != set(names):
        raise ToolError(f"The fields are {', '.join(names) or 'none'}, but got {quote(list(values))}.")
    return [values[name] for name in names]


def _unspell(text: str) -> object:
    """Read one level of `[a, b]`, `(a, b)` or a JSON object. Other text is returned as it is."""
    spelt = text.strip()
    if spelt[:1] == "{":
        return read_json(spelt)
    if spelt[:1] + spelt[-1:] not in ("[]", "()"):
        return text
    try:
        return read_json(spelt)
    except ToolError:
        return [_unquote(item.strip()) for item in _split(spelt[1:-1])]


def _split(text: str) -> list[str]:
    items: list[list[str]] = [[]]
    depth = 0
    for piece in _PIECE.findall(text):
        depth += (piece in "([{") - (piece in ")]}")
        if depth < 0:
            break
        if piece == "," and not depth:
            items.append([])
        else:
            items[-1].append(piece)
    if depth:
        raise ToolError(f"The brackets in {quote(text)} do not match.")
    return ["".join(item) for item in items] if text.strip() else []


def _unquote(item: str) -> object:
    if len(item) > 1 and item[0] == item[-1] == "'":
        return item[1:-1]
    return read_json(item) if item.startswith('"') else item
