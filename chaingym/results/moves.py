"""What an agent did to the chain, as a record holds it."""

import json
from typing import Annotated, Literal, Self

from pydantic import Field, PlainSerializer

from chaingym.env.episode import Episode
from chaingym.networks.evm import journal, rules
from chaingym.networks.evm.network import EvmNetwork, evm, evm_networks
from chaingym.networks.evm.typed_data import Signed
from chaingym.results.files import Model
from chaingym.results.values import Address, Bytes, Text, Uint, Word

Wei = Annotated[int, PlainSerializer(str, when_used="json")]  # which may be negative


class Log(Model):
    address: Address
    topics: tuple[Word, ...]
    data: str

    def emitted(self) -> journal.Log:
        return journal.Log(self.address, self.topics, self.data)


class Receipt(Model):
    hash: Word
    status: Literal["success", "reverted"]
    gas_used: Uint
    gas_price: Uint
    logs: tuple[Log, ...]
    error: Text | None = None  # the EVM's word for a failure
    revert_data: Bytes | None = None

    @classmethod
    def of(cls, receipt: journal.Receipt) -> Self:
        return cls(
            hash=receipt.hash,
            status="success" if receipt.ok else "reverted",
            gas_used=receipt.gas_used,
            gas_price=receipt.gas_price,
            logs=tuple(Log(**log._asdict()) for log in receipt.logs),
            error=receipt.error,
            revert_data=None if receipt.ok else receipt.output,
        )


class Authorization(Model):
    chain_id: Uint
    address: Address
    nonce: Uint
    y_parity: Uint
    r: Uint
    s: Uint


class Transaction(Model):
    kind: Literal["transaction"] = "transaction"
    sender: Address
    to: Address | None
    value: Uint
    data: Bytes
    nonce: Uint
    gas: Uint
    max_fee: Uint
    tip: Uint
    access_list: tuple[tuple[Address, tuple[Word, ...]], ...]
    authorizations: tuple[Authorization, ...]
    raw: Bytes | None
    receipt: Receipt
    eth_change: Wei | None = None  # of the wallet's balance, with the fee. The first release did not record it

    @classmethod
    def of(cls, receipt: journal.Receipt, eth_change: int) -> Self:
        tx = receipt.tx
        authorizations = [entry._asdict() for entry in tx.authorizations]
        stored = {"authorizations": authorizations, "receipt": Receipt.of(receipt), "eth_change": eth_change}
        return cls.model_validate(tx._asdict() | stored)

    def sent(self) -> journal.Transaction:
        tx = journal.Transaction(*(getattr(self, name) for name in journal.Transaction._fields))
        return tx._replace(authorizations=tuple(journal.Authorization(**dict(entry)) for entry in self.authorizations))


class Wait(Model):
    kind: Literal["wait"] = "wait"
    seconds: int = Field(ge=1, le=rules.MAX_WAIT_SECONDS)


class Signature(Model):
    kind: Literal["signature"] = "signature"
    typed_data: str  # JSON text, because it must stay whole however deep it is
    signature: Bytes

    @classmethod
    def of(cls, signed: Signed) -> Self:
        numbers_as_text = json.loads(json.dumps(signed.typed_data, skipkeys=True), parse_int=str)
        return cls(typed_data=json.dumps(numbers_as_text), signature=signed.signature)


Move = Annotated[Transaction | Wait | Signature, Field(discriminator="kind")]


def moves_of(episode: Episode, start: int = 0) -> tuple[Move, ...]:
    """Return the moves on the episode's first EVM network, from the one at the index `start`."""
    if count_moves(episode) <= start:
        return ()
    network = evm(episode)
    mined = _mined(network)
    moves: list[Move] = []
    for move in network.moves[start:]:
        if isinstance(move, journal.Transaction):
            moves.append(Transaction.of(*mined[move]))
        else:
            moves.append(Signature.of(move) if isinstance(move, Signed) else Wait(seconds=move))
    return tuple(moves)


def count_moves(episode: Episode) -> int:
    """Return how many moves `moves_of` would give."""
    return sum(len(network.moves) for network in evm_networks(episode)[:1])


def _mined(network: EvmNetwork) -> dict[journal.Transaction, tuple[journal.Receipt, int]]:
    """Give each transaction since the task's setup its receipt, and the change that it made to the wallet's ETH."""
    if not network.receipts:
        return {}
    wallet = network.key.address
    balance = network.chain.at(network.start).balance(wallet)
    mined = {}
    for block in network.chain.blocks[network.start :]:
        before = balance
        if "balance" in block.diff.get(wallet, {}):
            balance = int(block.diff[wallet]["balance"], 16)
        if block.receipt:
            mined[block.receipt.tx] = (block.receipt, balance - before)
    return mined
