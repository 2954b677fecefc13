"""EIP-712 signatures, kept with what was signed so that an oracle can tell which rights they grant."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from chaingym.env.reading import quote, read_text
from chaingym.env.sizes import size
from chaingym.errors import ToolError
from chaingym.networks.evm.abi import keccak, parse_signature
from chaingym.networks.evm.abi.values import read_value
from chaingym.networks.evm.keys import Key

MAX_VALUES = 2_000
MAX_FIELDS = 200  # of all types together, since each struct that is hashed spells out those that it uses
MAX_CHARS = 2**18

_DOMAIN = {
    "name": "string",
    "version": "string",
    "chainId": "uint256",
    "verifyingContract": "address",
    "salt": "bytes32",
}

_NAME = re.compile(r"[^\s,()\[\]]+")
_ELEMENTARY = re.compile(r"(u?int|bytes)[0-9]*|address|bool|string")

Types = dict[str, list[dict[str, str]]]


class Signed(NamedTuple):
    """An EIP-712 signature, with what was signed."""

    typed_data: dict[str, Any]  # `types`, `primaryType`, `domain` and `message`, with every value in its one plain form
    domain_separator: bytes
    encoded_type: str  # such as "Permit(address owner,...)"
    digest: bytes
    signature: bytes


def sign_typed_data(key: Key, given: Mapping[str, Any]) -> Signed:
    """Sign typed data in the form of `eth_signTypedData_v4`. Raises `ToolError` if it is malformed or too large."""
    from eth_account._utils.encode_typed_data.encoding_and_hashing import encode_type, get_primary_type, hash_struct

    if size(given, MAX_CHARS) > MAX_CHARS:
        raise ToolError(f"Typed data may have {MAX_CHARS} characters.")
    if unknown := set(given) - {"types", "primaryType", "domain", "message"}:
        raise ToolError(f"Typed data has types, primaryType, domain and message, but not {quote(unknown.pop())}.")
    try:
        types = {
            read_text(name): [{"name": read_text(field["name"]), "type": read_text(field["type"])} for field in fields]
            for name, fields in given["types"].items()
        }
        if sum(len(fields) or 1 for fields in types.values()) > MAX_FIELDS:
            raise ToolError(f"The types may have {MAX_FIELDS} fields in all.")
        _check_names(types)
        structs = {name: fields for name, fields in types.items() if name != "EIP712Domain"}
        primary = given.get("primaryType") or get_primary_type(structs)
        if primary not in structs:
            raise ToolError(f"The primaryType {quote(primary)} is not among the types.")
        implied = [{"name": name, "type": kind} for name, kind in _DOMAIN.items() if name in given["domain"]]
        types.setdefault("EIP712Domain", implied)
        budget = iter(range(MAX_VALUES))
        domain = _read("EIP712Domain", given["domain"], types, budget)
        message = _read(primary, given["message"], types, budget)
        separator = hash_struct("EIP712Domain", types, domain)
        digest = keccak(b"\x19\x01" + separator + hash_struct(primary, types, message))
        encoded_type = encode_type(primary, types)
    except KeyError as error:
        raise ToolError(f"The typed data lacks {error}.") from error
    except (TypeError, ValueError, AttributeError, RecursionError) as error:
        raise ToolError(f"The typed data is malformed: {str(error)[:300]}.") from error
    typed_data = {"types": types, "primaryType": primary, "domain": domain, "message": message}
    return Signed(typed_data, separator, encoded_type, digest, key.sign(digest))


def _check_names(types: Types) -> None:
    """Oracles know a message's shape by its encoded type, so no other shape may be spelt the same."""
    for struct, fields in types.items():
        if _ELEMENTARY.fullmatch(struct):
            raise ToolError(f"{quote(struct)} is an ABI type, so it cannot name a struct.")
        for name in (struct, *(field["name"] for field in fields)):
            if not _NAME.fullmatch(name):
                raise ToolError(f"{quote(name)} cannot name a struct or a field.")


def _read(kind: str, value: Any, types: Types, budget: Any) -> Any:
    """Values are read as a function's arguments are, since eth-account would guess at what it does not know."""
    if next(budget, None) is None:
        raise ToolError(f"Typed data may have {MAX_VALUES} values.")
    if kind.endswith("]"):
        if not isinstance(value, list | tuple):
            raise ToolError(f"{quote(value)} is not a list, which {quote(kind)} needs.")
        return [_read(kind[: kind.rindex("[")], item, types, budget) for item in value]
    if kind in types:
        fields = {field["name"]: field["type"] for field in types[kind]}
        if not isinstance(value, Mapping) or set(value) != set(fields):
            raise ToolError(f"{kind} has the fields {', '.join(fields)}, but got {quote(value)}.")
        return {name: _read(inner, value[name], types, budget) for name, inner in fields.items()}
    params = parse_signature(f"f({kind})").inputs if kind.isalnum() and len(kind) < 10 else ()
    if not params or params[0].type != kind:
        raise ToolError(f"The type {quote(kind)} is neither defined nor a full ABI type such as uint256.")
    plain = read_value(params[0], value)
    return "0x" + plain.hex() if isinstance(plain, bytes) else plain
