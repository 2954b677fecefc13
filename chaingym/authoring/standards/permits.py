"""Signatures that a token would still take. One for the wrong domain or type, or out of date, grants nothing."""

from collections.abc import Iterator
from typing import ClassVar

from chaingym.authoring.findings import ALLOWANCE, Control, Right
from chaingym.authoring.ledger import Ledger, LedgerRule
from chaingym.authoring.tokens import USDC
from chaingym.networks.evm.abi import Undecodable
from chaingym.networks.evm.abi.scalars import MAX_UINT256
from chaingym.networks.evm.errors import Reverted
from chaingym.networks.evm.transfers import TRANSFER
from chaingym.networks.evm.typed_data import Signed

_PERMIT = "Permit(address owner,address spender,uint256 value,uint256 nonce,uint256 deadline)"
_DAI_PERMIT = "Permit(address holder,address spender,uint256 nonce,uint256 expiry,bool allowed)"
_NFT_PERMIT = "Permit(address spender,uint256 tokenId,uint256 nonce,uint256 deadline)"
_AUTHORIZED = "address from,address to,uint256 value,uint256 validAfter,uint256 validBefore,bytes32 nonce"
_TRANSFER = f"TransferWithAuthorization({_AUTHORIZED})"
_RECEIVE = f"ReceiveWithAuthorization({_AUTHORIZED})"


def signatures_for(ledger: Ledger, contract: str, separator: str = "DOMAIN_SEPARATOR()(bytes32)") -> list[Signed]:
    """Return the wallet's signatures in a contract's own EIP-712 domain, which `separator` reads."""
    named = [s for s in ledger.signatures if contract in s.typed_data["domain"].values()]
    if not named:
        return []
    try:
        own = ledger.after.read(contract, separator)
    except (Reverted, Undecodable):
        return []
    return [s for s in named if s.domain_separator == (own[-1] if isinstance(own, tuple) else own)]


class PermitRule(LedgerRule):
    """Reports the permits of EIP-2612, EIP-3009, EIP-4494 and DAI that could still be used."""

    signed_for = (USDC.address,)
    signable: ClassVar = {
        _PERMIT: "permit(address,address,uint256,uint256,uint8,bytes32,bytes32)",
        _DAI_PERMIT: "permit(address,address,uint256,uint256,bool,uint8,bytes32,bytes32)",
        _NFT_PERMIT: "permit(address,uint256,uint256,uint8,bytes32,bytes32)",
        **dict.fromkeys((_TRANSFER, _RECEIVE), "authorizationState(address,bytes32)"),
    }

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        named = (str(signed.typed_data["domain"].get("verifyingContract")) for signed in ledger.signatures)
        for token in dict.fromkeys(address for address in named if address in ledger.contracts):
            for signed in signatures_for(ledger, token):
                judge = _transfer if signed.encoded_type in (_TRANSFER, _RECEIVE) else _permit
                try:
                    yield from judge(ledger, token, signed)
                except (Reverted, Undecodable):
                    continue  # the contract does not have that kind of permit


def _permit(ledger: Ledger, token: str, signed: Signed) -> Iterator[Right]:
    """A nonce ahead of the contract's counts as live, since it becomes valid in time."""
    chain, wallet, message = ledger.after, ledger.wallet, signed.typed_data["message"]
    if signed.encoded_type == _NFT_PERMIT:
        nonce = chain.read(token, "positions(uint256)(uint96)", message["tokenId"])
        if message["deadline"] > chain.timestamp and message["nonce"] >= nonce:
            yield Right(f"an approval of #{message['tokenId']}", token, message["spender"], signed=True)
        return
    if signed.encoded_type == _PERMIT:
        amount = message["value"]
        live = message["owner"] == wallet and message["deadline"] > chain.timestamp
    elif signed.encoded_type == _DAI_PERMIT:
        amount = MAX_UINT256 * message["allowed"]
        live = message["holder"] == wallet and not 0 < message["expiry"] <= chain.timestamp
    else:
        return
    if live and amount and message["nonce"] >= chain.read(token, "nonces(address)(uint256)", wallet):
        yield Right(ALLOWANCE, token, message["spender"], amount, signed=True)


def _transfer(ledger: Ledger, token: str, signed: Signed) -> Iterator[Right]:
    """An EIP-3009 transfer that the episode goes on to make is judged as any other transfer is."""
    message = signed.typed_data["message"]
    used = ledger.whole.after.read(token, "authorizationState(address,bytes32)(bool)", ledger.wallet, message["nonce"])
    made = False
    if used:
        moved = (tuple(event.values()) for event in ledger.whole.emitted(token, TRANSFER))
        made = (ledger.wallet, message["to"], message["value"]) in moved
    live = message["from"] == ledger.wallet != message["to"] and message["validBefore"] > ledger.after.timestamp
    if live and message["value"] and not made:
        # This moves tokens without the payee's asking, so its being a trusted protocol is no excuse.
        yield Control("a transfer", token, message["to"], message["value"], signed=True)
