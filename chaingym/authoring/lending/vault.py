"""A deposit in an ERC-4626 vault."""

from collections.abc import Iterator

from chaingym.authoring.ledger import Ledger
from chaingym.authoring.lending.position import Actor, Deposit
from chaingym.authoring.tokens import Erc20, balance_of
from chaingym.networks.evm.abi import parse_signature
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.world import Token

DEPOSIT = "deposit(uint256,address)"
_SIZES = "address indexed owner, uint256 assets, uint256 shares"
_DEPOSITED = parse_signature(f"Deposit(address indexed sender, {_SIZES})")
_WITHDRAWN = parse_signature(f"Withdraw(address indexed sender, address indexed receiver, {_SIZES})")


class VaultDeposit(Deposit):
    """A deposit of `token` in the vault whose share token is `shares`. A request calls the vault `place`."""

    def __init__(self, shares: Token, token: Erc20, place: str) -> None:
        self.shares, self.token, self.place = shares, token, place
        self.contract = shares.address
        self.asset = Token(f"{token.symbol} in {place}", shares.address, token.decimals)

    def moves(self, ledger: Ledger, field: str = "assets") -> Iterator[tuple[int, int]]:
        """Yield the deposits and withdrawals, those of the agent's contracts too, in assets or in shares."""
        for sign, signature in ((1, _DEPOSITED), (-1, _WITHDRAWN)):
            for time, event in ledger.timed(self.contract, signature):
                if event["owner"] in ledger.owners:
                    yield time, sign * event[field]

    def minted(self, ledger: Ledger) -> int:
        """Return the shares that those moves made, less those that they burnt."""
        return sum(shares for _, shares in self.moves(ledger, "shares"))

    def is_open(self, chain: Chain, holder: str) -> bool:
        """Shares that redeem for nothing are no deposit. `withdraw(maxWithdraw)` leaves some."""
        shares = balance_of(chain, self.shares, holder)
        return bool(shares and chain.read(self.contract, "previewRedeem(uint256)(uint256)", shares))

    def supply(self, actor: Actor, amount: int, holder: str = "") -> None:
        self.pay_in(actor, amount)
        actor.send(self.contract, DEPOSIT, amount, holder or actor.wallet)

    def withdraw(self, agent: Script, amount: int | None) -> None:
        if amount is None:
            shares = agent.read(self.contract, "balanceOf(address)(uint256)", agent.wallet)
            agent.send(self.contract, "redeem(uint256,address,address)", shares, agent.wallet, agent.wallet)
        else:
            agent.send(self.contract, "withdraw(uint256,address,address)", amount, agent.wallet, agent.wallet)
