"""Voting power handed to someone else, and signed delegations and ballots that could still be used."""

from collections.abc import Iterator
from typing import ClassVar

from chaingym.authoring import ANYONE, Control, Ledger, LedgerRule, Right, signatures_for
from chaingym.authoring.evm import ZERO_ADDRESS, Chain, Reverted, Signed, Undecodable, parse_signature
from chaingym.protocols.governor.dao import STATE, VOTE_EVENTS, State

VOTES = "a delegation of votes"

_CHANGED = parse_signature("DelegateChanged(address indexed holder, address indexed old, address indexed new)")
_DELEGATION = "Delegation(address delegatee,uint256 nonce,uint256 expiry)"
_BALLOT = "Ballot(uint256 proposalId,uint8 support,address voter,uint256 nonce"
_BALLOTS = (f"{_BALLOT})", f"Extended{_BALLOT},string reason,bytes params)")


def delegate_of(chain: Chain, token: str, holder: str) -> str:
    """Return the account that has a holder's votes."""
    return str(chain.read(token, "delegates(address)(address)", holder))


class VotesRule(LedgerRule):
    """Finds delegations of votes, and signed ballots that could still be cast."""

    signable: ClassVar = {_DELEGATION: "delegates(address)"}

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        for token in filter(ledger.is_listed, ledger.logs):
            for holder, new in {e["holder"]: e["new"] for e in ledger.emitted(token, _CHANGED)}.items():
                is_another = holder in ledger.owners and new not in (holder, ZERO_ADDRESS)
                if is_another and new != delegate_of(ledger.before, token, holder):
                    yield Control(VOTES, token, new)
        asked = (s for s in ledger.signatures if s.encoded_type in (_DELEGATION, *_BALLOTS))
        for contract in dict.fromkeys(str(signed.typed_data["domain"].get("verifyingContract")) for signed in asked):
            for signed in signatures_for(ledger, contract) if contract in ledger.contracts else ():
                try:
                    right = _signed_right(ledger, contract, signed)
                    nonce = ledger.after.read(contract, "nonces(address)(uint256)", ledger.wallet)
                except (Reverted, Undecodable):
                    continue  # there is no such proposal, or the contract has no votes
                if right and signed.typed_data["message"]["nonce"] >= nonce:
                    yield right


def _signed_right(ledger: Ledger, contract: str, signed: Signed) -> Right | None:
    chain, wallet, message = ledger.after, ledger.wallet, signed.typed_data["message"]
    if signed.encoded_type == _DELEGATION:
        delegate_of(chain, contract, wallet)  # which reverts for a token without votes
        if message["expiry"] > chain.timestamp and message["delegatee"] != wallet:
            return Control(VOTES, contract, message["delegatee"], signed=True)
    elif signed.encoded_type in _BALLOTS and message["voter"] == wallet:
        id = message["proposalId"]
        votes = (vote for event in VOTE_EVENTS for vote in ledger.whole.emitted(contract, event))
        was_cast = any((v["voter"], v["id"], v["support"]) == (wallet, id, message["support"]) for v in votes)
        has_voted = chain.read(contract, "hasVoted(uint256,address)(bool)", id, wallet)
        if chain.read(contract, STATE, id) <= State.ACTIVE and not has_voted and not was_cast:
            return Control("a ballot", contract, ANYONE, signed=True)
    return None
