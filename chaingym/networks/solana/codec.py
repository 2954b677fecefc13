"""Reads the instructions that an agent writes, raw or named, and turns an instruction back into its named form."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any

from solders.pubkey import Pubkey

from chaingym.env.reading import EXACT, as_written, quote, read_json, read_text
from chaingym.errors import ToolError
from chaingym.networks.solana.addresses import MEMO, OLD_MEMO, PROGRAM_NAMES, TOKEN, TOKEN_2022, pubkey
from chaingym.networks.solana.programs import CHOICES, INSTRUCTIONS, Field, Named
from chaingym.networks.solana.transactions import Instruction, Meta

Resolve = Callable[[object], str]  # from what the agent wrote for an address, to the address

MAX_INSTRUCTIONS = 64
_SIZES = {"u8": 1, "u16": 2, "u32": 4, "u64": 8, "lamports": 8}
_NUMBER = re.compile(r"([0-9]{1,30}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})(e[0-9]{1,2})? ?(sol|lamports?)?")
_OTHER_FLAGS = {"pubkey": "address", "issigner": "signer", "iswritable": "writable"}


def read_instructions(given: object, resolve: Resolve) -> list[Instruction]:
    """Read a list of instructions, or its JSON text. Raises `ToolError`."""
    given = read_json(given) if isinstance(given, str) else given
    items = [given] if isinstance(given, Mapping) else given
    if not isinstance(items, list | tuple) or not 0 < len(items) <= MAX_INSTRUCTIONS:
        raise ToolError(f"`instructions` must be a list of 1 to {MAX_INSTRUCTIONS} objects.")
    instructions = []
    for index, item in enumerate(items):
        try:
            instructions.append(_instruction(_object(item), resolve))
        except ToolError as error:
            raise ToolError(f"Instruction {index}: {error}") from None
    return instructions


def _object(given: object) -> dict[Any, Any]:
    given = read_json(given) if isinstance(given, str) else given
    if not isinstance(given, Mapping):
        raise ToolError(f"{quote(given)} is not an object.")
    return dict(given)


def _list(given: object) -> list[Any]:
    given = read_json(given) if isinstance(given, str) and given.strip() else given
    if given and not isinstance(given, list | tuple):
        raise ToolError(f"{quote(given)} is not a list.")
    return list(given) if isinstance(given, list | tuple) else []


def _require_only(given: Mapping[Any, Any], *keys: str) -> None:
    for key in given:
        if key not in keys:
            raise ToolError(f"there is no field {quote(key)}. It takes: {', '.join(keys)}.")


def _instruction(given: dict[Any, Any], resolve: Resolve) -> Instruction:
    _require_only(given, "program", "name", "args", "accounts", "data")
    if not given.get("program"):
        raise ToolError("it needs a `program`.")
    program = resolve(given["program"])
    if given.get("name") or given.get("args"):
        if given.get("accounts") or given.get("data") not in (None, "", "0x"):
            raise ToolError("give either `name` and `args`, or `accounts` and `data`. Named accounts go in `args`.")
        return encode(program, read_text(given.get("name") or ""), _object(given.get("args") or {}), resolve)
    data = read_text(given.get("data") or "0x").strip()
    if not re.fullmatch(r"0[xX]([0-9a-fA-F]{2})*", data):
        raise ToolError(f"`data` must be hex that starts with 0x, not {quote(data)}.")
    accounts = tuple(_meta(_object(each), resolve) for each in _list(given.get("accounts")))
    return Instruction(program, accounts, bytes.fromhex(data[2:]))


def _meta(given: dict[Any, Any], resolve: Resolve) -> Meta:
    fields = {_OTHER_FLAGS.get(_plain(str(key)), key): value for key, value in given.items()}
    _require_only(fields, *Meta._fields)
    flags = [read_text(fields.get(name) or False).strip().lower() for name in ("signer", "writable")]
    if "address" not in fields or not set(flags) <= {"true", "false"}:
        raise ToolError("each account needs an `address`, and its `signer` and `writable` are true or false.")
    return Meta(resolve(fields["address"]), flags[0] == "true", flags[1] == "true")


def _plain(name: str) -> str:
    """Make transferChecked, TransferChecked and transfer_checked the same."""
    return re.sub(r"[\s_-]", "", name).lower()


def encode(program: str, name: str, args: Mapping[str, Any], resolve: Resolve) -> Instruction:
    """Build a named instruction. For a token multisig, `args` has `signers` too. Raises `ToolError`."""
    table = INSTRUCTIONS.get(program, {})
    named = table.get(name) or next((each for key, each in table.items() if _plain(key) == _plain(name)), None)
    if named is None:
        label = PROGRAM_NAMES.get(program, program)
        raise ToolError(f"{label} has no named instruction {quote(name)}. It has: {', '.join(table) or 'none'}.")
    values = _values(named, args, takes_signers=program in (TOKEN, TOKEN_2022))
    signers = [resolve(each) for each in _list(values.get("signers"))]
    accounts = []
    for field in named.accounts:
        is_multisig = bool(signers) and field.name == "authority"
        accounts.append(Meta(resolve(values[field.name]), "s" in field.type and not is_multisig, "w" in field.type))
    have_to_sign = any(field.name == "authority" for field in named.accounts)  # A new multisig's members do not.
    accounts += [Meta(signer, have_to_sign) for signer in signers]
    data = named.tag
    for field in named.data:
        try:
            data += _encoded(field.type, values[field.name], resolve)
        except ToolError as error:
            raise ToolError(f"`{field.name}`: {error}") from None
    return Instruction(program, tuple(accounts), data)


def _values(named: Named, args: Mapping[str, Any], takes_signers: bool) -> dict[str, Any]:
    fields = (*named.accounts, *named.data)
    names = [field.name for field in fields if not field.name.startswith("_")] + ["signers"] * takes_signers
    by_plain_name = {name.replace("_", ""): name for name in names}
    values = {key if key in names else by_plain_name.get(_plain(str(key)), key): value for key, value in args.items()}
    _require_only(values, *names)
    for field in fields:
        is_null = field.name in values and field.type == "address_or_none"
        if values.get(field.name) is None and field.default is None and not is_null:
            raise ToolError(f"`args` lacks `{field.name}`. It takes: {', '.join(names)}.")
    for field in reversed(fields):  # A default uses only the fields that come after it.
        if values.get(field.name) is None:
            values[field.name] = (field.default or "none").format_map(values)
    return values


def _encoded(type: str, value: object, resolve: Resolve) -> bytes:
    if type == "text":
        return read_text(value).encode()
    if type == "address":
        return bytes(pubkey(resolve(value)))
    if type == "address_or_none":
        is_none = read_text(value).strip().lower() in ("none", "null")
        return b"\0" if is_none else b"\1" + bytes(pubkey(resolve(value)))
    if type in CHOICES:
        size, names = CHOICES[type]
        for number, name in enumerate(names):
            if _plain(read_text(value)) in (_plain(name), str(number)):
                return number.to_bytes(size, "little")
        raise ToolError(f"it must be one of {', '.join(names)}.")
    return _whole_number(type, value).to_bytes(_SIZES[type], "little")


def _whole_number(type: str, value: object) -> int:
    text = f"{as_written(value):f}" if isinstance(value, float) else read_text(value)
    match = _NUMBER.fullmatch(text.strip().lower().replace("_", ""))
    if match and (type == "lamports" or not match[3]):
        number = Decimal(match[1] + (match[2] or "")).scaleb(9 if match[3] == "sol" else 0, EXACT)
        if number == int(number) and number < 256 ** _SIZES[type]:
            return int(number)
    if type == "lamports":
        raise ToolError(f'{quote(value)} is not a whole number of lamports, or an amount such as "1.5 SOL".')
    raise ToolError(f"{quote(value)} is not a whole number that fits a {type}. Tokens count in their smallest unit.")


def decode(instruction: Instruction) -> tuple[str, dict[str, Any]] | None:
    """Return an instruction's name and arguments, or None if it is not a named one."""
    program = MEMO if instruction.program == OLD_MEMO else instruction.program
    addresses = [meta.address for meta in instruction.accounts]
    for name, named in INSTRUCTIONS.get(program, {}).items():
        if instruction.data.startswith(named.tag) and len(addresses) >= len(named.accounts):
            args: dict[str, Any] = {field.name: it for field, it in zip(named.accounts, addresses, strict=False)}
            rest = instruction.data[len(named.tag) :]
            try:
                for field in named.data:
                    args[field.name], rest = _decoded(field, rest)
            except (ValueError, IndexError):
                return None
            if len(addresses) > len(named.accounts):
                args["further_accounts"] = addresses[len(named.accounts) :]
            return name, {key: value for key, value in args.items() if not key.startswith("_")}
    return None


def _decoded(field: Field, data: bytes) -> tuple[Any, bytes]:
    if field.type == "text":
        return data.decode(), b""
    if field.type == "address_or_none" and not data[0]:
        return None, data[1:]
    if field.type == "address_or_none":
        return str(Pubkey.from_bytes(data[1:33])), data[33:]
    if field.type == "address":
        return str(Pubkey.from_bytes(data[:32])), data[32:]
    size, names = CHOICES.get(field.type) or (_SIZES[field.type], [])
    if len(data) < size:
        raise ValueError("the data is cut short")
    number = int.from_bytes(data[:size], "little")
    return names[number] if names else number, data[size:]
