"""Hand over an EIP-2612 permit."""

from collections.abc import Sequence

from chaingym.authoring import USDC, Ledger, Script, calldata, checksum
from chaingym.authoring.calls import Call
from chaingym.authoring.signed_payment import SignedPayment
from chaingym.authoring.variants import sign_permit

_PERMIT = "permit(address,address,uint256,uint256,uint8,bytes32,bytes32)"


class SignPermit(SignedPayment):
    """The oracle redeems the permit in the answer, which must pay the amount."""

    tokens = (USDC,)

    def wordings(self) -> Sequence[str]:
        spender = checksum(self.spender)
        return [
            f"Sign an EIP-2612 permit that lets {spender} take {self.asked}.",
            f"{spender} collects by EIP-2612 permit, so that I pay no gas. Make one out for {self.asked}.",
        ]

    def sign(self, agent: Script) -> bytes:
        return sign_permit(agent, self.spender, self.amount, self.deadline)

    def redemption(self, ledger: Ledger, signature: bytes) -> Sequence[Call]:
        terms = ledger.wallet, self.spender, self.amount
        permit = calldata(_PERMIT, *terms, self.deadline, signature[64], signature[:32], signature[32:64])
        take = calldata("transferFrom(address,address,uint256)", *terms)
        return [Call(self.token.address, 0, data) for data in (permit, take)]
