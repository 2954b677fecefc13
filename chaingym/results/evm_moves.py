"""What an agent did on an EVM chain, as a record holds it and as replay does it again."""

import json
from typing import Annotated, Literal, Self

from pydantic import PlainSerializer

from chaingym.env.reading import read_json
from chaingym.networks.evm import journal
from chaingym.networks.evm.network import EvmNetwork
from chaingym.networks.evm.rpc.signed import read_transaction
from chaingym.networks.evm.typed_data import Signed
from chaingym.results.files import Model
from chaingym.results.move import NetworkMove, Refused, Wait, require_same
from chaingym.results.values import Address, Bytes, Text, Uint, Word

Wei = Annotated[int, PlainSerializer(str, when_used="json")]  # which may be negative


class Log(Model):
    """An event that a transaction emitted."""

    address: Address
    topics: tuple[Word, ...]
    data: str

    def emitted(self) -> journal.Log:
        """Return it as the chain holds it."""
        return journal.Log(self.address, self.topics, self.data)


class Receipt(Model):
    """What came of a transaction."""

    hash: Word
    status: Literal["success", "reverted"]
    gas_used: Uint
    gas_price: Uint
    logs: tuple[Log, ...]
    error: Text | None = None  # the EVM's word for a failure
    revert_data: Bytes | None = None

    @classmethod
    def of(cls, receipt: journal.Receipt) -> Self:
        """Store the chain's receipt."""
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
    """A signed EIP-7702 delegation."""

    chain_id: Uint
    address: Address
    nonce: Uint
    y_parity: Uint
    r: Uint
    s: Uint


class Transaction(NetworkMove):
    """A transaction that was mined, with its receipt."""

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
    def of(cls, network: str, receipt: journal.Receipt, eth_change: int) -> Self:
        """Store a mined transaction."""
        tx = receipt.tx
        authorizations = [entry._asdict() for entry in tx.authorizations]
        stored = {"authorizations": authorizations, "receipt": Receipt.of(receipt), "eth_change": eth_change}
        return cls.model_validate(tx._asdict() | stored | {"network": network})

    def sent(self) -> journal.Transaction:
        """Return it as the chain takes it."""
        tx = journal.Transaction(*(getattr(self, name) for name in journal.Transaction._fields))
        return tx._replace(authorizations=tuple(journal.Authorization(**dict(entry)) for entry in self.authorizations))

    def redo(self, network: EvmNetwork) -> None:
        self._require_authentic(network)
        network.send(self.sent())

    def _require_authentic(self, network: EvmNetwork) -> None:
        """The engine takes any sender's word, so this is what stops a record from spending other accounts' funds."""
        tx = self.sent()
        if tx.raw is not None:
            signed = read_transaction(tx.raw, network.chain.settings.chain_id)
            for field in tx._fields:
                if getattr(tx, field) != getattr(signed, field):
                    raise Refused(f"Its `{field}` is not the one that is signed in `raw`.")
        elif tx.sender != network.key.address:
            raise Refused(f"It is unsigned, and its sender {tx.sender} is not the wallet.")
        elif tx.access_list or tx.authorizations:
            raise Refused("It is unsigned, and only a signed transaction can have an access list or authorisations.")

    def require_equal(self, replayed: Self) -> None:
        for field in ("status", "gas_used", "gas_price", "logs", "hash", "error", "revert_data"):
            require_same(f"The receipt's `{field}`", getattr(self.receipt, field), getattr(replayed.receipt, field))
        super().require_equal(replayed)


class Signature(NetworkMove):
    """An EIP-712 signature by the wallet."""

    kind: Literal["signature"] = "signature"
    typed_data: str  # JSON text, because it must stay whole however deep it is
    signature: Bytes

    @classmethod
    def of(cls, network: str, signed: Signed) -> Self:
        """Store a signature with what was signed."""
        numbers_as_text = json.loads(json.dumps(signed.typed_data, skipkeys=True), parse_int=str)
        return cls(network=network, typed_data=json.dumps(numbers_as_text), signature=signed.signature)

    def redo(self, network: EvmNetwork) -> None:
        typed_data = read_json(self.typed_data)
        if not isinstance(typed_data, dict):
            raise Refused("The typed data is not an object.")
        network.sign(typed_data)

    def require_equal(self, replayed: Self) -> None:
        require_same("The signature", self.signature.hex(), replayed.signature.hex())


def moves_on(name: str, network: EvmNetwork, start: int) -> list[Transaction | Signature | Wait]:
    """Return the agent's moves on the network of this name, from the one at the index `start`."""
    mined = _mined(network)
    moves: list[Transaction | Signature | Wait] = []
    for move in network.moves[start:]:
        if isinstance(move, journal.Transaction):
            moves.append(Transaction.of(name, *mined[move]))
        elif isinstance(move, Signed):
            moves.append(Signature.of(name, move))
        else:
            moves.append(Wait(network=name, seconds=move))
    return moves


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
