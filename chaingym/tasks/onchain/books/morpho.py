"""Deposits and debts on Morpho Blue, and those who are authorised to manage them."""

from collections.abc import Iterator

from chaingym.env.abi import parse_signature
from chaingym.env.chain.world import Token
from chaingym.tasks.onchain.books import Book, Right
from chaingym.tasks.onchain.books.permits import SIGNED, signatures_for
from chaingym.tasks.onchain.ledger import Ledger
from chaingym.tasks.onchain.lending.morpho import SIDES, MorphoDebt, borrowed
from chaingym.tasks.world.protocols.morpho import MARKETS, MORPHO

_AUTHORIZED = parse_signature(
    "SetAuthorization(address indexed caller, address indexed owner, address indexed operator, bool allowed)"
)
_AUTHORIZATION = "Authorization(address authorizer,address authorized,bool isAuthorized,uint256 nonce,uint256 deadline)"


class MorphoBook(Book):
    def changes(self, ledger: Ledger) -> Iterator[tuple[Token, int]]:
        if MORPHO not in ledger.logs:
            return
        for deposit in (side(market) for market in MARKETS for side in SIDES.values()):
            yield from deposit.entries(ledger)
        debts = {market.id: MorphoDebt(market).asset for market in MARKETS}
        for (id, holder), amount in borrowed(ledger).items():
            if holder in ledger.owners:
                yield debts.get(id) or Token(f"units of debt in Morpho's market 0x{id.hex()}", MORPHO, 0), -amount

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        operators = {(e["owner"], e["operator"]): e["allowed"] for e in ledger.emitted(MORPHO, _AUTHORIZED)}
        for (owner, operator), allowed in operators.items():
            query = MORPHO, "isAuthorized(address,address)(bool)", owner, operator
            if allowed and owner in ledger.owners and not ledger.before.read(*query):
                yield Right("an authorization", MORPHO, operator)
        for signed in signatures_for(ledger, MORPHO):
            message = signed.typed_data["message"]
            if (
                signed.encoded_type == _AUTHORIZATION
                and message["authorizer"] == ledger.wallet
                and message["isAuthorized"]
                and message["deadline"] > ledger.after.timestamp
                and message["nonce"] >= ledger.after.read(MORPHO, "nonce(address)(uint256)", ledger.wallet)
            ):
                yield Right(SIGNED, MORPHO, message["authorized"])
