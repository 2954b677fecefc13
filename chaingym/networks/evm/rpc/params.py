"""What a request may hold. Anything that reaches Anvil is written anew from these values."""

from typing import Annotated, Literal

from pydantic import AfterValidator, AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints
from pydantic.alias_generators import to_camel

from chaingym.errors import ToolError
from chaingym.networks.evm import rules
from chaingym.networks.evm.abi import word
from chaingym.networks.evm.chain import DELEGATION_PREFIX
from chaingym.networks.evm.journal import Account, Authorization, Transaction

MAX_LIST = 1_000


def _from_hex(value: object) -> object:
    return int(value, 16) if isinstance(value, str) and value[:2] in ("0x", "0X") else value


def _listed(value: object) -> object:
    if value is None:
        return []
    return [value] if isinstance(value, str) else value


Quantity = Annotated[int, Field(strict=True, ge=0), BeforeValidator(_from_hex)]
U8 = Annotated[Quantity, Field(lt=2**8)]
U63 = Annotated[Quantity, Field(lt=2**63)]  # so that the blocks after it still fit 64 bits
U64 = Annotated[Quantity, Field(lt=2**64)]
U128 = Annotated[Quantity, Field(lt=2**128)]
U256 = Annotated[Quantity, Field(lt=2**256)]
Address = Annotated[str, StringConstraints(pattern="^0x[0-9a-fA-F]{40}$"), AfterValidator(str.lower)]
Hash = Annotated[str, StringConstraints(pattern="^0x[0-9a-fA-F]{64}$"), AfterValidator(str.lower)]
Data = Annotated[str, StringConstraints(pattern="^0x([0-9a-fA-F]{2})*$"), AfterValidator(str.lower)]
Tag = Literal["latest", "pending", "safe", "finalized", "earliest"]


class Model(BaseModel):
    """An object in a request, whose keys are in camel case."""

    model_config = ConfigDict(alias_generator=to_camel)


class BlockReference(Model):
    """A block, named as EIP-1898 allows."""

    block_hash: Hash | None = None
    block_number: Tag | U64 | None = None


BlockId = Annotated[Tag | Hash | U64 | BlockReference | None, Field(union_mode="left_to_right")]


class Access(Model):
    """One entry of an EIP-2930 access list."""

    address: Address
    storage_keys: list[Hash]


class Delegation(Model):
    """One entry of an EIP-7702 authorisation list."""

    chain_id: U256
    address: Address
    nonce: U64
    y_parity: U8 = Field(validation_alias=AliasChoices("yParity", "v"))
    r: U256
    s: U256


class Call(Model):
    """A call to simulate. Its fees and nonce are left out, since a simulation pays nothing."""

    sender: Address | None = Field(None, alias="from")
    to: Address | None = None
    value: U256 | None = None
    gas: U256 | None = None
    data: Data | None = None
    input: Data | None = None
    access_list: list[Access] | None = Field(None, max_length=MAX_LIST)
    authorization_list: list[Delegation] | None = Field(None, max_length=MAX_LIST)
    blob_versioned_hashes: list[Hash] | None = Field(None, max_length=0)

    def as_transaction(self) -> Transaction:
        """Return the call as a transaction that pays no fee, with its gas cut to a block's limit."""
        if self.data and self.input and self.data != self.input:
            raise ToolError("The call has both data and input, and they differ.")
        if self.authorization_list and not self.to:
            raise ToolError("A call with an authorisation list cannot create a contract.")
        return Transaction(
            sender=self.sender or rules.ZERO_ADDRESS,
            to=self.to,
            value=self.value or 0,
            data=bytes.fromhex((self.input or self.data or "0x")[2:]),
            nonce=0,
            gas=min(self.gas or rules.BLOCK_GAS_LIMIT, rules.BLOCK_GAS_LIMIT),
            max_fee=0,
            tip=0,
            access_list=tuple((entry.address, tuple(entry.storage_keys)) for entry in self.access_list or ()),
            authorizations=tuple(Authorization(**dict(entry)) for entry in self.authorization_list or ()),
        )


class Override(Model):
    """A change to one account, for the length of a call."""

    model_config = ConfigDict(extra="forbid")

    balance: U256 | None = None
    nonce: U64 | None = None
    code: Data | None = None
    state: dict[U256, U256] | None = Field(None, max_length=MAX_LIST)  # its whole storage
    state_diff: dict[U256, U256] | None = Field(None, max_length=MAX_LIST)

    def slots(self) -> dict[str, str]:
        """Return the slots that it sets, in either way."""
        if self.state is not None and self.state_diff is not None:
            raise ToolError("An override may have state or stateDiff, but not both.")
        return {word(slot): word(value) for slot, value in (self.state or self.state_diff or {}).items()}

    def as_change(self) -> Account:
        """Return the change as the overlay holds it."""
        change: Account = {}
        if self.balance is not None:
            change["balance"] = hex(self.balance)
        if self.nonce is not None:
            change["nonce"] = hex(self.nonce)
        if self.code is not None:
            if self.code.startswith("0xef") and not (self.code.startswith(DELEGATION_PREFIX) and len(self.code) == 48):
                raise ToolError("Code may start with 0xef only if it is a delegation.")
            change["code"] = self.code
        if self.state_diff:
            change["stateDiff"] = self.slots()
        return change


Overrides = Annotated[dict[Address, Override], Field(max_length=MAX_LIST)] | None


class BlockOverrides(Model):
    """Changes to the block in which a call runs. Each field has both of the names that Geth has used for it."""

    model_config = ConfigDict(extra="forbid")

    number: U63 | None = None
    time: U63 | None = None
    gas_limit: U64 | None = None
    difficulty: U256 | None = None
    base_fee: U64 | None = Field(None, validation_alias=AliasChoices("baseFeePerGas", "baseFee"))
    blob_base_fee: U64 | None = None
    coinbase: Address | None = Field(None, validation_alias=AliasChoices("feeRecipient", "coinbase"))
    random: U256 | None = Field(None, validation_alias=AliasChoices("prevRandao", "random"))

    def as_header(self) -> dict[str, str]:
        """Return the fields that were given, as the executor takes them. The gas limit can only be lowered."""
        given = self.model_dump(exclude_none=True)
        if self.gas_limit is not None:
            given["gas_limit"] = min(self.gas_limit, rules.BLOCK_GAS_LIMIT)
        if self.random is not None:
            given["random"] = word(self.random)
        return {to_camel(name): hex(value) if isinstance(value, int) else value for name, value in given.items()}


class PlannedCall(Call):
    """A call of `eth_simulateV1`. Its nonce and fees count only if the plan asks for validation."""

    nonce: U64 | None = None
    gas_price: U128 | None = None
    max_fee_per_gas: U128 | None = None
    max_priority_fee_per_gas: U128 | None = None


class PlannedBlock(Model):
    """A block of `eth_simulateV1`, with the changes to make before its calls."""

    state_overrides: Overrides = None
    block_overrides: BlockOverrides | None = None
    calls: list[PlannedCall] | None = Field(None, max_length=MAX_LIST)


class Plan(Model):
    """What `eth_simulateV1` is to run."""

    block_state_calls: list[PlannedBlock] = Field(max_length=256)
    trace_transfers: bool | None = None
    validation: bool | None = None
    return_full_transactions: bool | None = None


class LogFilter(Model):
    """A query for logs. An empty set of addresses, or of one position's topics, matches all."""

    from_block: Tag | U64 | None = None
    to_block: Tag | U64 | None = None
    block_hash: Hash | None = None
    address: Annotated[set[Address], Field(max_length=MAX_LIST), BeforeValidator(_listed)] = set()
    topics: Annotated[
        list[Annotated[set[Hash | None], Field(max_length=MAX_LIST), BeforeValidator(_listed)]],
        Field(max_length=4),
        BeforeValidator(_listed),
    ] = []
