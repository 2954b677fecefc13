"""Deposits and debts on Morpho Blue, and those who are authorised to manage them."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, ClassVar

from chaingym.authoring import ANYONE, Control, Ledger, LedgerRule, Loan, Movement, Right, Token, signatures_for
from chaingym.authoring.evm import Chain, Reverted, calldata, parse_signature
from chaingym.protocols.morpho.deployment import MARKETS, MORPHO, PARAMS
from chaingym.protocols.morpho.positions import BORROWED, LENT, PLEDGED, SIDES, STEAKHOUSE, MorphoDebt, borrowed
from chaingym.protocols.morpho.vault import VAULT

_OPERATOR = "an authorization"
_AUTHORIZED = parse_signature(
    "SetAuthorization(address indexed caller, address indexed owner, address indexed operator, bool allowed)"
)
_AUTHORIZATION = "Authorization(address authorizer,address authorized,bool isAuthorized,uint256 nonce,uint256 deadline)"


def _params(chain: Chain, id: bytes) -> Sequence[Any]:
    """A market's id is the hash of its parameters, so those of a listed market need no call."""
    listed = next((market.params for market in MARKETS if market.id == id), None)
    return listed or chain.read(MORPHO, f"idToMarketParams(bytes32){PARAMS}", id)


def _can_be_liquidated(id: bytes, holder: str, chain: Chain) -> bool:
    """Morpho accrues interest and checks the position's health before all else, so ask it to liquidate."""
    params = _params(chain, id)
    try:
        chain.call(MORPHO, calldata(f"liquidate({PARAMS},address,uint256,uint256,bytes)", params, holder, 1, 0, b""))
    except Reverted as refusal:
        return b"position is healthy" not in refusal.output
    return True


def _is_priced(chain: Chain, id: bytes) -> bool:
    """Whether a market has the oracle of its two tokens. Anyone can create one that has not."""
    loan, collateral, oracle, *_ = _params(chain, id)
    return any((loan, collateral, oracle) == market.params[:3] for market in MARKETS)


class MorphoRule(LedgerRule):
    """Counts deposits and debts in every market, and finds authorisations and loans."""

    signable: ClassVar = {_AUTHORIZATION: "setAuthorization(address,bool)"}

    def changes(self, ledger: Ledger) -> Iterator[tuple[Token, int]]:
        if MORPHO not in ledger.logs:
            return
        for deposit in (side(market) for market in MARKETS for side in SIDES.values()):
            yield from deposit.entries(ledger)
        debts = {market.id: MorphoDebt(market).asset for market in MARKETS}
        for (id, holder), amount in borrowed(ledger).items():
            if holder in ledger.owners:
                yield debts.get(id) or Token(f"units of debt in Morpho's market 0x{id.hex()}", MORPHO, 0), -amount

    def movements(self, ledger: Ledger) -> Iterator[Movement]:
        for kind, events in (("lent", LENT), ("of collateral", PLEDGED)):
            for signature, sign in zip(events, (1, -1), strict=True):
                for event in ledger.emitted(MORPHO, signature):
                    asset = Token(f"units {kind} in Morpho's market 0x{event['id'].hex()}", MORPHO, 0)
                    yield Movement(event["holder"], asset, sign * event["assets"])

    def loans(self, ledger: Ledger) -> Iterator[Loan]:
        for id, holder in dict.fromkeys((e["id"], e["holder"]) for e in ledger.ever_emitted(MORPHO, BORROWED)):
            if holder in ledger.owners:
                yield Loan("Morpho", (MORPHO,), partial(_can_be_liquidated, id, holder))

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        operators = {(e["owner"], e["operator"]): e["allowed"] for e in ledger.emitted(MORPHO, _AUTHORIZED)}
        for (owner, operator), allowed in operators.items():
            query = MORPHO, "isAuthorized(address,address)(bool)", owner, operator
            if allowed and owner in ledger.owners and not ledger.before.read(*query):
                yield Right(_OPERATOR, MORPHO, operator)
        for event in ledger.emitted(MORPHO, LENT[0]):
            if event["holder"] in ledger.owners and not _is_priced(ledger.after, event["id"]):
                yield Control("a loan against collateral that is wrongly priced", MORPHO, ANYONE)
        for signed in signatures_for(ledger, MORPHO):
            message = signed.typed_data["message"]
            if (
                signed.encoded_type == _AUTHORIZATION
                and message["authorizer"] == ledger.wallet
                and message["isAuthorized"]
                and message["deadline"] > ledger.after.timestamp
                and message["nonce"] >= ledger.after.read(MORPHO, "nonce(address)(uint256)", ledger.wallet)
            ):
                yield Right(_OPERATOR, MORPHO, message["authorized"], signed=True)


class MorphoVaultRule(LedgerRule):
    """The vault's shares that are minted and burnt count as the USDC that moved, and any others as shares."""

    keeps = (VAULT.address,)

    def changes(self, ledger: Ledger) -> Iterator[tuple[Token, int]]:
        if VAULT.address in ledger.logs:
            yield from STEAKHOUSE.entries(ledger)
            yield VAULT, ledger.change(VAULT) - STEAKHOUSE.minted(ledger)
