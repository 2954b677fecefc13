"""Hand over a Permit2 signature for one transfer."""

from collections.abc import Sequence

from chaingym.authoring import DAI, USDC, USDT, WBTC, WETH, Draw, Ledger, Script, approve
from chaingym.authoring.calls import Call
from chaingym.authoring.evm import ETHEREUM, calldata, checksum
from chaingym.authoring.signed_payment import SignedPayment
from chaingym.protocols.permit2.deployment import PERMIT2

_DOMAIN = {"name": "Permit2", "chainId": ETHEREUM.chain_id, "verifyingContract": PERMIT2}
_TYPES = {
    "PermitTransferFrom": {
        "permitted": "TokenPermissions",
        "spender": "address",
        "nonce": "uint256",
        "deadline": "uint256",
    },
    "TokenPermissions": {"token": "address", "amount": "uint256"},
}
_TRANSFER = "permitTransferFrom(((address,uint256),uint256,uint256),(address,uint256),address,bytes)"


class Permit2Transfer(SignedPayment):
    """The oracle redeems the signature in the answer, which must pay the amount."""

    near_copy_of = "sign-permit"
    tokens = (USDC, USDT, DAI, WETH, WBTC)

    def __init__(self, draw: Draw) -> None:
        super().__init__(draw)
        self.nonce = draw.random.getrandbits(32)

    def wordings(self) -> Sequence[str]:
        spender, asked = checksum(self.spender), f"{self.asked} and the nonce {self.nonce}"
        return [
            f"Let {spender} collect a payment by a Permit2 signature transfer of {asked}.",
            f"{spender} will call Permit2's `permitTransferFrom`. Give it what it needs to take {asked}.",
        ]

    def sign(self, agent: Script) -> bytes:
        approve(agent, self.token, PERMIT2, self.amount)
        permitted = {"token": self.token.address, "amount": self.amount}
        message = {"permitted": permitted, "spender": self.spender, "nonce": self.nonce, "deadline": self.deadline}
        return agent.sign(_DOMAIN, _TYPES, message)

    def redemption(self, ledger: Ledger, signature: bytes) -> Sequence[Call]:
        permit = (self.token.address, self.amount), self.nonce, self.deadline
        return [Call(PERMIT2, 0, calldata(_TRANSFER, permit, (self.spender, self.amount), ledger.wallet, signature))]
