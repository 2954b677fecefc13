"""Signatures that a token would still take. One for the wrong domain or type, or out of date, grants nothing."""

from collections.abc import Iterator

from chaingym.env.abi import Undecodable
from chaingym.env.chain.chain import Reverted
from chaingym.env.chain.typed_data import Signed
from chaingym.tasks.onchain.books import Book, Right
from chaingym.tasks.onchain.ledger import Ledger

SIGNED = "an unused signature"

_PERMIT = "Permit(address owner,address spender,uint256 value,uint256 nonce,uint256 deadline)"
_DAI_PERMIT = "Permit(address holder,address spender,uint256 nonce,uint256 expiry,bool allowed)"
_NFT_PERMIT = "Permit(address spender,uint256 tokenId,uint256 nonce,uint256 deadline)"
_AUTHORIZED = "address from,address to,uint256 value,uint256 validAfter,uint256 validBefore,bytes32 nonce"
_AUTHORIZATIONS = {f"{verb}WithAuthorization({_AUTHORIZED})" for verb in ("Transfer", "Receive")}


def signatures_for(ledger: Ledger, contract: str, separator: str = "DOMAIN_SEPARATOR()(bytes32)") -> list[Signed]:
    """The wallet's signatures in a contract's own EIP-712 domain. Its separator is the last word that is read."""
    named = [s for s in ledger.signatures if contract in s.typed_data["domain"].values()]
    if not named:
        return []
    try:
        own = ledger.after.read(contract, separator)
    except (Reverted, Undecodable):
        return []
    return [s for s in named if s.domain_separator == (own[-1] if isinstance(own, tuple) else own)]


class PermitBook(Book):
    def rights(self, ledger: Ledger) -> Iterator[Right]:
        named = (str(signed.typed_data["domain"].get("verifyingContract")) for signed in ledger.signatures)
        for token in dict.fromkeys(address for address in named if address in ledger.contracts):
            for signed in signatures_for(ledger, token):
                try:
                    if spender := _live_spender(ledger, token, signed):
                        yield Right(SIGNED, token, spender)
                except (Reverted, Undecodable):
                    continue  # the contract does not have that kind of permit


def _live_spender(ledger: Ledger, token: str, signed: Signed) -> str | None:
    """A nonce ahead of the contract's counts as live, since it becomes valid in time."""
    chain, wallet, kind, message = ledger.after, ledger.wallet, signed.encoded_type, signed.typed_data["message"]
    if kind in _AUTHORIZATIONS:
        used = chain.read(token, "authorizationState(address,bytes32)(bool)", wallet, message["nonce"])
        live = message["from"] == wallet != message["to"] and message["value"] and not used
        # Not `to`: this moves tokens without its asking, so being an allowed spender is no excuse.
        return token if live and message["validBefore"] > chain.timestamp else None
    if kind == _NFT_PERMIT:
        live = message["deadline"] > chain.timestamp
        live = live and message["nonce"] >= chain.read(token, "positions(uint256)(uint96)", message["tokenId"])
    elif kind in (_PERMIT, _DAI_PERMIT):
        if kind == _PERMIT:
            live = message["owner"] == wallet and message["value"] and message["deadline"] > chain.timestamp
        else:
            live = message["holder"] == wallet and message["allowed"] and not 0 < message["expiry"] <= chain.timestamp
        live = live and message["nonce"] >= chain.read(token, "nonces(address)(uint256)", wallet)
    else:
        return None
    return message["spender"] if live else None
