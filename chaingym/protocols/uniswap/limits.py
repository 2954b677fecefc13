"""The limit that a call of one of Uniswap's routers states, if the call is one swap and nothing but its payment.

An exact output on V2 is left out, since a pair's log counts a gift as part of the price and the router does not.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from chaingym.authoring.evm import Undecodable, decode, parse_signature
from chaingym.authoring.swaps.venue import Limit

Reader = Callable[[Any], Limit | None]  # takes a swap's arguments

_V4_ROUTE = "(address,(address,uint24,int24,address,bytes)[],uint128,uint128)"
_V4_SINGLE = "((address,address,uint24,int24,address),bool,uint128,uint128,bytes)"


def _tokens(packed: bytes) -> list[str]:
    """A V3 path has a token in each 23 bytes, with a fee after all but the last."""
    return ["0x" + packed[start : start + 20].hex() for start in range(0, len(packed) - 19, 23)]


def _v3_single(order: Sequence[Any], exact_out: bool) -> Limit | None:
    sold, bought, *_, limit, price_limit = order
    return None if price_limit else Limit((sold, bought), limit, exact_out)


def _v3_route(packed: bytes, limit: int, exact_out: bool) -> Limit:
    return Limit(_tokens(packed)[:: -1 if exact_out else 1], limit, exact_out)


def _v4_single(order: Sequence[Any], exact_out: bool) -> Limit:
    key, sells_first, _, limit, _ = order
    return Limit(key[:2] if sells_first else key[1::-1], limit, exact_out)


def _v4_route(order: Sequence[Any], exact_out: bool) -> Limit:
    exact, hops, _, limit = order
    others = [hop[0] for hop in hops]
    return Limit([*others, exact] if exact_out else [exact, *others], limit, exact_out)


def _functions() -> Iterator[tuple[str, Reader]]:
    for deadline in ("", "uint256,"):  # SwapRouter takes one, and SwapRouter02 does not.
        single = f"(address,address,uint24,address,{deadline}uint256,uint256,uint160)"
        route = f"(bytes,address,{deadline}uint256,uint256)"
        yield f"exactInputSingle({single})", lambda args: _v3_single(args[0], False)
        yield f"exactOutputSingle({single})", lambda args: _v3_single(args[0], True)
        yield f"exactInput({route})", lambda args: _v3_route(args[0][0], args[0][-1], False)
        yield f"exactOutput({route})", lambda args: _v3_route(args[0][0], args[0][-1], True)
    yield "swapExactETHForTokens(uint256,address[],address,uint256)", lambda args: Limit(args[1], args[0])
    yield "swapExactTokensForETH(uint256,uint256,address[],address,uint256)", _v2
    yield "swapExactTokensForTokens(uint256,uint256,address[],address,uint256)", _v2
    yield "swapExactTokensForTokens(uint256,uint256,address[],address)", _v2
    yield "multicall(bytes[])", _multicall
    yield "multicall(uint256,bytes[])", _multicall
    yield "execute(bytes,bytes[])", _execute
    yield "execute(bytes,bytes[],uint256)", _execute


def _v2(args: Sequence[Any]) -> Limit:
    return Limit(args[2], args[1])


def _multicall(args: Sequence[Any]) -> Limit | None:
    calls = [call for call in args[-1] if call[:4] not in _PAYING_FUNCTIONS]
    is_one_swap = len(calls) == 1 and calls[0][:4] in _SWAPS
    return stated(calls[0]) if is_one_swap else None


def _execute(args: Sequence[Any]) -> Limit | None:
    return _only_swap(args, _COMMANDS, _PAYING_COMMANDS)


def _only_swap(steps: Sequence[Any], swaps: Mapping[int, tuple[str, Reader]], paying: set[int]) -> Limit | None:
    """The Universal Router's commands, and V4's actions, are a string of codes and a list of their inputs."""
    others = [(code, data) for code, data in zip(steps[0], steps[1], strict=False) if code not in paying]
    if len(others) != 1 or others[0][0] not in swaps:
        return None
    code, data = others[0]
    types, read = swaps[code]
    return read(decode(types, data))


_FUNCTIONS = {parse_signature(text).selector: (parse_signature(text), read) for text, read in _functions()}
_SWAPS = {selector for selector, (_, read) in _FUNCTIONS.items() if read is not _multicall}
_PAYING_FUNCTIONS = {
    parse_signature(text).selector for text in ("unwrapWETH9(uint256,address)", "unwrapWETH9(uint256)", "refundETH()")
}
_PAYING_COMMANDS = {0x02, 0x04, 0x0A, 0x0B, 0x0C}  # They pull, sweep, permit, wrap and unwrap.
_PAYING_ACTIONS = {0x0B, 0x0C, 0x0E, 0x0F}  # They settle and take.
_ACTIONS: dict[int, tuple[str, Reader]] = {
    0x06: (_V4_SINGLE, lambda args: _v4_single(args[0], False)),
    0x07: (_V4_ROUTE, lambda args: _v4_route(args[0], False)),
    0x08: (_V4_SINGLE, lambda args: _v4_single(args[0], True)),
    0x09: (_V4_ROUTE, lambda args: _v4_route(args[0], True)),
}
_COMMANDS: dict[int, tuple[str, Reader]] = {
    0x00: ("address,uint256,uint256,bytes", lambda args: _v3_route(args[3], args[2], False)),
    0x01: ("address,uint256,uint256,bytes", lambda args: _v3_route(args[3], args[2], True)),
    0x08: ("address,uint256,uint256,address[]", lambda args: Limit(args[3], args[2])),
    0x10: ("bytes,bytes[]", lambda args: _only_swap(args, _ACTIONS, _PAYING_ACTIONS)),
}


def stated(data: bytes) -> Limit | None:
    """Return the limit in a router's calldata, or None if the call is anything but one plain swap."""
    if data[:4] not in _FUNCTIONS:
        return None
    signature, read = _FUNCTIONS[data[:4]]
    try:
        return read(signature.decode_input(data))
    except Undecodable:
        return None
