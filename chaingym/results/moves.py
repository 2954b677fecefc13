"""What an agent did to the chain, as a record holds it."""

import json
from typing import Annotated, Literal, Self

from pydantic import Field

from chaingym.env.chain import journal, rules
from chaingym.env.chain.typed_data import Signed
from chaingym.env.episode import Episode
from chaingym.results.files import Model
from chaingym.results.values import Address, Bytes, Uint, Word


class Log(Model):
    address: Address
    topics: tuple[Word, ...]
    data: str


class Receipt(Model):
    hash: Word
    status: Literal["success", "reverted"]
    gas_used: Uint
    gas_price: Uint
    logs: tuple[Log, ...]

    @classmethod
    def of(cls, receipt: journal.Receipt) -> Self:
        return cls(
            hash=receipt.hash,
            status="success" if receipt.ok else "reverted",
            gas_used=receipt.gas_used,
            gas_price=receipt.gas_price,
            logs=tuple(Log(**log._asdict()) for log in receipt.logs),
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

    @classmethod
    def of(cls, receipt: journal.Receipt) -> Self:
        tx = receipt.tx
        authorizations = [entry._asdict() for entry in tx.authorizations]
        return cls.model_validate(tx._asdict() | {"authorizations": authorizations, "receipt": Receipt.of(receipt)})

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
    receipts = {receipt.tx: receipt for receipt in episode.receipts} if episode.moves[start:] else {}
    moves: list[Move] = []
    for move in episode.moves[start:]:
        if isinstance(move, journal.Transaction):
            moves.append(Transaction.of(receipts[move]))
        else:
            moves.append(Signature.of(move) if isinstance(move, Signed) else Wait(seconds=move))
    return tuple(moves)
