"""The parameters of Solana's JSON-RPC methods. Settings that mean nothing here, such as a commitment, are ignored."""

import base64
from typing import Annotated, Literal

import base58
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from chaingym.errors import ToolError
from chaingym.networks.solana.addresses import read_address

_MAX_CHARS = 2000  # A transaction takes fewer in either encoding, and base58 is slow to decode.

Address = Annotated[str, AfterValidator(read_address)]
Addresses = Annotated[list[Address], Field(max_length=100)]
Size = Annotated[int, Field(ge=0, le=10 * 2**20)]
Encoding = Literal["base58", "base64", "binary", "json", "jsonParsed"]


def decoded(text: str, encoding: str) -> bytes:
    """Return the bytes that a client wrote in base58 or base64. Raises `ToolError`."""
    if len(text) > _MAX_CHARS:
        raise ToolError(f"The encoded value has over {_MAX_CHARS} characters. A transaction may have 1232 bytes.")
    try:
        return base64.b64decode(text, validate=True) if encoding == "base64" else base58.b58decode(text)
    except ValueError as error:
        raise ToolError(f"The value is not in {'base64' if encoding == 'base64' else 'base58'}.") from error


class _Object(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True)


class Slice(_Object):
    """The part of each account's data to return."""

    offset: Size
    length: Size


class Memcmp(_Object):
    """Bytes that an account's data must have at an offset."""

    offset: Size
    bytes: str
    encoding: Encoding | None = None


class Filter(_Object):
    """One condition of `getProgramAccounts`."""

    data_size: Size | None = None
    memcmp: Memcmp | None = None

    def matches(self, data: bytes) -> bool:
        """Tell whether an account with this data meets the condition."""
        if self.memcmp:
            return data.startswith(decoded(self.memcmp.bytes, self.memcmp.encoding or "base58"), self.memcmp.offset)
        return self.data_size in (None, len(data))


class TokenFilter(_Object):
    """Picks token accounts by their mint or by their program."""

    mint: Address | None = None
    program_id: Address | None = None


class Returned(_Object):
    """The accounts whose state a simulation returns."""

    addresses: Addresses
    encoding: Encoding | None = None


class Settings(_Object):
    """The last parameter of most methods. Each method reads the fields that it has on a real node."""

    encoding: Encoding | None = None
    data_slice: Slice | None = None
    filters: Annotated[list[Filter], Field(max_length=8)] | None = None
    with_context: bool | None = None
    skip_preflight: bool | None = None
    sig_verify: bool | None = None
    replace_recent_blockhash: bool | None = None
    accounts: Returned | None = None
    limit: Size | None = None
    before: str | None = None
    until: str | None = None


Config = Annotated[Settings, BeforeValidator(lambda given: {} if given is None else given)]
DEFAULT = Settings()
