"""What a goal sets the chain up with."""

from random import Random

from chaingym.authoring.tokens import Erc20, allow, balance_of, deal
from chaingym.networks.evm.abi import random_address
from chaingym.networks.evm.artifact import Artifact
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.journal import Receipt, State, merge
from chaingym.networks.evm.world import ETH, Contract, Token

GAS_MONEY = 10**18


class Stage:
    """Funds the wallet, and writes the past that the agent finds. `random` follows from the episode's seed."""

    def __init__(self, chain: Chain, wallet: str, random: Random) -> None:
        self.wallet = wallet
        self.random = random
        self.funded: dict[Token, int] = {}
        self.contracts: list[Contract] = []  # those that the goal deploys, and `lookup` should know
        self._chain = chain
        self.stages: dict[str, Stage] = {}  # that of each chain by name, if the goal has several
        self._pending: State = {}

    @property
    def chain(self) -> Chain:
        """The chain, with all funding so far on it."""
        self.flush()
        return self._chain

    def on(self, chain: str) -> "Stage":
        """Return the stage of "ethereum", or of one of the goal's `chains`."""
        return self.stages[chain]

    def market(self) -> Chain:
        """Return a copy of the chain for a goal to keep and read prices from. It may lack the latest funding."""
        return self._chain.at()

    def flush(self) -> None:
        """Put the funding and patches so far on the chain, in one block."""
        if self._pending:
            self._chain.patch(self._pending)
            self._pending = {}

    def fund(self, token: Token, amount: int, *, exactly: bool = False) -> None:
        """Give the wallet `amount`, and unless told otherwise some more, so that using all of it is wrong."""
        if not exactly:
            amount += amount * self.random.randrange(15, 200) // 100 + 1
        # Until a transaction has run, the wallet has only what it was given here.
        untouched = not any(block.receipt for block in self._chain.blocks)
        held = self.funded.get(token, 0) if untouched else balance_of(self.chain, token, self.wallet)
        self.funded[token] = self.funded.get(token, 0) + amount
        self.patch(deal(token, self.wallet, held + amount))

    def take(self, token: Token, amount: int) -> None:
        """Take `amount` from the wallet, as if it had been spent long ago."""
        self.patch(deal(token, self.wallet, balance_of(self.chain, token, self.wallet) - amount))

    def allow(self, token: Erc20, spender: str, amount: int, owner: str = "") -> None:
        """Set an allowance of the wallet, or of `owner`, for the setup's own use. `lookup` may not list it."""
        if token.allowance_slot is not None:
            self.patch(allow(token, owner or self.wallet, spender, amount))
        else:
            for step in (0, amount):  # Some tokens change an allowance only by way of zero.
                self.send(token.address, "approve(address,uint256)", spender, step, sender=owner)

    def patch(self, diff: State) -> None:
        """Change balances, code or storage directly. `deal` makes such a change for a token."""
        merge(self._pending, diff)

    def send(self, to: str | None, function: str | bytes, *args: object, value: int = 0, sender: str = "") -> Receipt:
        """Send a transaction from the wallet, or from any `sender`, who is given its gas and value."""
        if sender and sender != self.wallet:
            self.patch(deal(ETH, sender, self.chain.balance(sender) + value + GAS_MONEY))
        return self.chain.transact(sender or self.wallet, to, function, *args, value=value)

    def deploy(self, artifact: Artifact, *args: object, by: str = "") -> str:
        """Deploy a contract, and return its address. Each episode does so anew, so it exists on a fork too."""
        return self.send(None, artifact.init_code(*args), sender=by or self.account()).created[0]

    def register(
        self,
        name: str,
        address: str,
        artifact: Artifact,
        about: str,
        token: Token | None = None,
        stand_in: bool = False,
    ) -> None:
        """Show a contract in `lookup`, decode its events, and have the ledger count its tokens and approvals."""
        self.contracts.append(Contract(name, address, artifact.abi, about, stand_in, token))

    def account(self) -> str:
        """Return a new address for which nobody has a key."""
        return random_address(self.random)
