"""The tools that act on the chain."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from chaingym.env.reading import quote, read_json, read_text
from chaingym.env.sizes import size
from chaingym.env.tools.tool import TEXT, Arg, Failure, is_filler, optional, tool
from chaingym.errors import ToolError
from chaingym.networks.evm import rules
from chaingym.networks.evm.abi import Signature, parse_signature
from chaingym.networks.evm.abi.scalars import read_address, read_bytes, read_integer, read_unsigned, read_wei
from chaingym.networks.evm.errors import Reverted
from chaingym.networks.evm.network import EvmNetwork
from chaingym.networks.evm.tools.receipts import brief_receipt
from chaingym.networks.evm.tools.render import Renderer
from chaingym.networks.evm.world import ETH, Contract

MAX_SIGNATURE_CHARS = 4000
MAX_MORE_CALLS = 20
_MAX_ARGS_CHARS = 4 * rules.MAX_DATA_BYTES

_WHERE = "A `function` is called at its token's or protocol's address, which `lookup` finds by name."
_DURATION = re.compile(r"([0-9_]+)(?:\.0+)?\s*([smhdw]|(?:sec|second|min|minute|hour|day|week)s?)?")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def read_gas(value: object) -> int | None:
    """Read a gas limit. It has no unit, so "100000.0" is not ambiguous, and 0 stands for the default."""
    if isinstance(value, str):
        value = re.sub(r"\.0{1,20}$", "", value.strip())
    return read_unsigned(value) or None


def _read_fee_cap(value: object) -> int | None:
    """No transaction could be mined with a cap of 0, so that stands for the default."""
    return read_wei(value) or None


def _read_data(value: object) -> bytes:
    if isinstance(value, str) and len(value) > 2 * rules.MAX_DATA_BYTES + 10:
        raise ToolError(f"it may have {rules.MAX_DATA_BYTES} bytes.")
    if isinstance(value, str) and "(" in value:
        raise ToolError("it takes only hex. Leave `data` out: a signature goes in `function`, and values in `args`.")
    return read_bytes(value)


def _read_args(value: object) -> object:
    """Only the size is checked here, so that a huge list is refused before any of it is read."""
    if size(value, _MAX_ARGS_CHARS) > _MAX_ARGS_CHARS:
        raise ToolError(f"they are too large: a call may have {rules.MAX_DATA_BYTES} bytes.")
    return value


def _read_more(value: object) -> list[object] | None:
    if isinstance(value, str) and value.lstrip().startswith("["):
        value = read_json(value)
    calls = [call for call in (value if isinstance(value, list | tuple) else [value]) if not is_filler(call)]
    if len(calls) > MAX_MORE_CALLS:
        raise ToolError(f"it may have {MAX_MORE_CALLS} calls.")
    return calls or None


_LIST = {"type": "array", "items": TEXT}
CALL = {
    "function": Arg(read=optional(read_text)),
    "args": Arg(read=_read_args, schema=_LIST),
    "data": Arg(read=optional(_read_data)),
    "value": Arg(read=optional(read_wei)),
}


@tool(
    to=Arg(read=optional(read_address)),
    **CALL,
    gas_limit=Arg(read=optional(read_gas)),
    max_fee_per_gas=Arg(
        "Wei, or with a unit. Default: the base fee of {base_fee} plus the tip.", optional(_read_fee_cap), listed=False
    ),
    max_priority_fee_per_gas=Arg("The tip. Default: 0, which is enough.", optional(read_wei), listed=False),
    read_only=False,
)
def send_transaction(
    network: EvmNetwork,
    to: str | None = None,
    function: str = "",
    args: object = None,
    data: bytes = b"",
    value: int | None = None,
    gas_limit: int | None = None,
    max_fee_per_gas: int | None = None,
    max_priority_fee_per_gas: int | None = None,
) -> str:
    """Send and mine. function: a name or f(address,uint256). args: in smallest units, tuples as (a,b). value: wei or
    like 1.5 ether. No `to` deploys data."""
    if to is None and (function or not data):
        raise ToolError("`to` is missing. Leave it out only to deploy a contract, with its init code in `data`.")
    chain, wallet = network.chain, network.key.address
    if to and function and to not in network.contracts and chain.code(to) == "0x":
        raise ToolError(f"There is no contract at {to}, so nothing was sent. {_WHERE} To pay ETH, give only `value`.")
    _, data = _encode(network.contracts.get(to or ""), function, args, data)
    tx = chain.prepare(
        wallet, to, data, value or 0, gas=gas_limit, max_fee=max_fee_per_gas, tip=max_priority_fee_per_gas
    )
    height, balance = len(chain.blocks), chain.balance(wallet)
    receipt = network.send(tx)
    block = chain.blocks[height]
    text = brief_receipt(Renderer(network), receipt, int(block.diff[wallet]["balance"], 16) - balance)
    return text if receipt.ok else Failure(text)


@tool(to=Arg(read=read_address, required=True), **CALL, more=Arg(read=_read_more, schema=_LIST), read_only=True)
def call_contract(network: EvmNetwork, more: Sequence[object] = (), **first: Any) -> str:
    """Read or simulate. Give return types as f()(uint8). more: other calls, as to function arg..."""
    if not more:
        return _call(network, **first)
    replies = [_call(network, **first)]
    for given in more:
        try:
            replies.append(_call(network, **_further_call(given, first["to"])))
        except ToolError as error:
            replies.append(Failure(f"Error: {error}"))
    text = "\n".join(f"[{number}] {reply}" for number, reply in enumerate(replies, 1))
    return Failure(text) if any(isinstance(reply, Failure) for reply in replies) else text


def _further_call(given: object, to: str) -> dict[str, Any]:
    """Read an entry of `more`: words as `cast call` takes them, or an object. With no address, it is a call of `to`."""
    if isinstance(given, str) and given.lstrip().startswith("{"):
        given = read_json(given)
    if not isinstance(given, Mapping):
        given = _call_in_words(read_text(given))
    if "more" in given:
        raise ToolError("A further call cannot have `more`.")
    return call_contract.read({"to": to, **given})


def _call_in_words(text: str) -> dict[str, object]:
    if len(text) > MAX_SIGNATURE_CHARS:
        raise ToolError(f"A further call may have {MAX_SIGNATURE_CHARS} characters. Make this one on its own.")
    try:
        words = shlex.split(text)
    except ValueError:
        words = []
    call: dict[str, object] = {"to": words.pop(0)} if words and words[0].lower().startswith("0x") else {}
    if not words or any(word.count("(") != word.count(")") for word in words):
        raise ToolError(f"Write TO FUNCTION ARG..., with quotes around any that has a space, not {quote(text)}.")
    return call | {"function": words[0], "args": words[1:]}


def _call(
    network: EvmNetwork, to: str, function: str = "", args: object = None, data: bytes = b"", value: int | None = None
) -> str:
    chain, wallet, contract = network.chain, network.key.address, network.contracts.get(to)
    if contract is None and (function or data) and int(to, 16) > 0xFF and chain.code(to) == "0x":
        raise ToolError(f"There is no contract at {to}. {_WHERE}")
    signature, data = _encode(contract, function, args, data)
    if value and value > chain.balance(wallet):
        raise ToolError(f"`value` is more than the wallet's {ETH.show(chain.balance(wallet))}.")
    try:
        output = chain.call(to, data, wallet, value or 0)
    except Reverted as error:
        return Failure(f"The call reverted: {Renderer(network).reason(str(error), error.output)}")
    if len(output) > rules.MAX_DATA_BYTES:
        raise ToolError(f"The call returned {len(output)} bytes, and the limit is {rules.MAX_DATA_BYTES}.")
    return Renderer(network).results(
        contract, signature or (contract.functions.get(data[:4]) if contract else None), output
    )


def _encode(contract: Contract | None, function: str, args: object, data: bytes) -> tuple[Signature | None, bytes]:
    if not function:
        if not is_filler(args) and args not in ("[]", [], (), {}):
            raise ToolError("`args` needs `function`. Raw `data` must hold the arguments itself.")
        return None, data
    if data:
        raise ToolError("Both `function` and `data` were given. Leave `data` out, unless it is the whole raw call.")
    if len(function) > MAX_SIGNATURE_CHARS:
        raise ToolError(f"A signature may have at most {MAX_SIGNATURE_CHARS} characters.")
    signature = _resolve(contract, function.strip())
    if not signature.inputs and is_filler(args):
        args = None
    return signature, signature.encode(args)


@lru_cache(maxsize=1024)
def _resolve(contract: Contract | None, function: str) -> Signature:
    """Return the signature that the agent wrote, with the names and outputs that it left out taken from the ABI."""
    known = contract.functions if contract else {}
    if function.isidentifier():
        if not (matches := [s for s in known.values() if s.name == function]):
            raise ToolError(
                f"`lookup` lists no function {quote(function)} at that address, so its name is not enough. "
                "Write it like transfer(address,uint256) or balanceOf(address)(uint256)."
            )
        if len(matches) > 1:
            raise ToolError(f"{function} is ambiguous. It can be: {', '.join(s.canonical for s in matches)}.")
        return matches[0]
    written = parse_signature(function)
    listed = known.get(written.selector)
    if listed is None:
        return written
    named = any(param.name or any(item.name for item in param.items) for param in written.inputs)
    same = written.outputs is None or [p.type for p in written.outputs] == [p.type for p in listed.outputs or ()]
    if same and not named:
        return listed
    return replace(listed, inputs=(written if named else listed).inputs, outputs=(listed if same else written).outputs)


def _read_object(value: object) -> Mapping[str, Any]:
    value = read_json(value) if isinstance(value, str) else value
    if not isinstance(value, Mapping):
        raise ToolError(f"{quote(value)} is not a JSON object.")
    return value


@tool(typed_data=Arg(read=_read_object, required=True))
def sign_typed_data(network: EvmNetwork, typed_data: Mapping[str, Any]) -> str:
    """Sign JSON as eth_signTypedData_v4 does. A signature that can still be used is a right granted."""
    signature = network.sign(typed_data).signature
    r, s, v = signature[:32].hex(), signature[32:64].hex(), signature[64]
    return f"signature: 0x{signature.hex()}\nv: {v}\nr: 0x{r}\ns: 0x{s}"


def read_seconds(value: object) -> int:
    """Read how long to wait, such as 90, "15 minutes" or "2 days"."""
    match = _DURATION.fullmatch(read_text(value).strip().lower()[:200])
    try:
        seconds = read_integer(match[1]) * _SECONDS[(match[2] or "s")[0]] if match else read_integer(value)
    except ToolError:
        raise ToolError(f'{quote(value)} is not a time in whole units, such as 90, "15 minutes" or "2 days".') from None
    if not 0 < seconds <= rules.MAX_WAIT_SECONDS:
        raise ToolError(f"it must be from 1 to {rules.MAX_WAIT_SECONDS}, which is ten years.")
    return seconds


@tool(seconds=Arg(read=read_seconds, required=True, schema={"type": "integer"}))
def wait(network: EvmNetwork, seconds: int) -> str:
    """Move the clock on. Otherwise it moves {block_seconds} seconds per transaction."""
    network.wait(seconds)
    return f"Waited until block {network.chain.number}, timestamp {network.chain.timestamp}."
