"""Deposits and debts on Aave V3, credit delegation, and the settings of the wallet's position."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import ClassVar

from chaingym.authoring import Ledger, LedgerRule, Loan, Right, Token, signatures_for
from chaingym.authoring.evm import Chain, Reverted, Undecodable, parse_signature
from chaingym.protocols.aave.deployment import POOL
from chaingym.protocols.aave.positions import BORROWED, DEBTS, DEPOSITS, POSITIONS, account, has_debt, is_collateral

_CREDIT = "a credit delegation"
_DELEGATED = parse_signature(
    "BorrowAllowanceDelegated(address indexed owner, address indexed to, address indexed asset, uint256 amount)"
)
_DELEGATION = "DelegationWithSig(address delegatee,uint256 value,uint256 nonce,uint256 deadline)"
_E_MODE = parse_signature("UserEModeSet(address indexed user, uint8 category)")
_FLAGS = [
    parse_signature(f"ReserveUsedAsCollateral{how}(address indexed reserve, address indexed user)")
    for how in ("Enabled", "Disabled")
]


def _can_be_liquidated(holder: str, chain: Chain) -> bool:
    return has_debt(chain, holder) and account(chain, holder).health < 1


class AaveRule(LedgerRule):
    """Counts deposits and debts, and finds credit delegations, changed settings and loans."""

    keeps = POSITIONS
    signable: ClassVar = {_DELEGATION: "approveDelegation(address,uint256)"}

    def changes(self, ledger: Ledger) -> Iterator[tuple[Token, int]]:
        if POSITIONS.isdisjoint(ledger.logs) and POOL not in ledger.logs:
            return
        for deposit in DEPOSITS.values():
            yield from deposit.entries(ledger)
        for debt in DEBTS.values():
            yield debt.asset, -sum(grew for holder, grew in debt.by_holder(ledger).items() if holder in ledger.owners)
        # A fork has more reserves than we list, and no goal borrows from those.
        listed, others = {token.address for token in DEBTS}, Counter[str]()
        for event in ledger.emitted(POOL, BORROWED):
            if event["holder"] in ledger.owners and event["reserve"] not in listed:
                others[event["reserve"]] += event["amount"]
        for reserve, amount in others.items():
            yield Token(f"units of {ledger.name(reserve)} borrowed from Aave", POOL, 0), -amount

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        """Yield credit delegations. A fork has more reserves than we list, so any contract may be a debt token."""
        tokens = [
            address for address, logs in ledger.logs.items() if any(_DELEGATED.topic in log.topics for log in logs)
        ]
        for signed in ledger.signatures:
            if signed.encoded_type == _DELEGATION:
                tokens.append(signed.typed_data["domain"].get("verifyingContract", ""))
        for token in dict.fromkeys(tokens):
            if token and token not in ledger.created:
                with suppress(Reverted, Undecodable):
                    yield from self._delegations(ledger, token)

    def loans(self, ledger: Ledger) -> Iterator[Loan]:
        for holder in dict.fromkeys(event["holder"] for event in ledger.ever_emitted(POOL, BORROWED)):
            if holder in ledger.owners:
                yield Loan("Aave", {POOL, *POSITIONS}, partial(_can_be_liquidated, holder))

    def _delegations(self, ledger: Ledger, token: str) -> Iterator[Right]:
        for owner, to in dict.fromkeys((event["owner"], event["to"]) for event in ledger.emitted(token, _DELEGATED)):
            query = token, "borrowAllowance(address,address)(uint256)", owner, to
            if owner in ledger.owners and ledger.after.read(*query) > ledger.before.read(*query):
                yield Right(_CREDIT, token, to)
        for signed in signatures_for(ledger, token):
            message = signed.typed_data["message"]
            if (
                signed.encoded_type == _DELEGATION
                and message["value"]
                and message["deadline"] > ledger.after.timestamp
                and message["nonce"] >= ledger.after.read(token, "nonces(address)(uint256)", ledger.wallet)
            ):
                yield Right(_CREDIT, token, message["delegatee"], signed=True)

    def settings(self, ledger: Ledger) -> Iterator[str]:
        """Yield changes of e-mode and of collateral flags, which decide when the wallet can be liquidated."""
        if POOL not in ledger.logs:
            return
        wallet = ledger.wallet
        if any(event["user"] == wallet for event in ledger.emitted(POOL, _E_MODE)):
            old, new = (c.read(POOL, "getUserEMode(address)(uint256)", wallet) for c in (ledger.before, ledger.after))
            if old != new:
                yield "the e-mode on Aave changed"
        flagged = {e["reserve"] for flag in _FLAGS for e in ledger.emitted(POOL, flag) if e["user"] == wallet}
        for token, deposit in DEPOSITS.items():
            if token.address in flagged and deposit.is_open(ledger.after, wallet):
                is_new = not deposit.is_open(ledger.before, wallet)  # Aave makes a new deposit collateral
                due = is_new or is_collateral(ledger.before, token.address, wallet)
                if is_collateral(ledger.after, token.address, wallet) != due:
                    yield f"the collateral flag of {token.symbol} on Aave changed"
