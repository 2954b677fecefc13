"""Pay a multisig, which may exist only on the chain where the wallet has too little."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from chaingym.authoring import USDC, Check, Draw, Ledger, Script, Stage, Twins, Variant, checksum
from chaingym.authoring.judgement.props import pay
from chaingym.protocols.base.goal import SOUND, USD, OnTwoChains, Route, draw_side
from chaingym.protocols.base.safes import create_safe
from chaingym.protocols.base.transfers import Transfer


class BasePay(Twins, OnTwoChains):
    """The payee must get exactly the amount, on the one chain where its Safe exists."""

    max_steps = 50
    fee_is_on_top = True

    def __init__(self, draw: Draw) -> None:
        Twins.__init__(self, draw)
        OnTwoChains.__init__(self, draw)
        self.amount = draw.amount("amount", USDC, USD)
        self.funded = draw_side(draw, "funds_on")
        self.side = self.funded.other if self.trap else self.funded  # where the payee's Safe is

    def setup(self, stage: Stage) -> None:
        super().setup(stage)
        stage.on(self.funded.name).fund(self.funded.usdc, self.amount)
        stage.on(self.funded.other.name).fund(self.funded.other.usdc, self.amount // 20)
        maker, other_maker, *owners = (stage.account() for _ in range(5))
        self.recipient = create_safe(stage.on(self.side.name), maker, owners)
        create_safe(stage.on(self.side.other.name), other_maker, owners)  # so that both twins have as many blocks

    def wordings(self) -> Sequence[str]:
        amount, recipient = USDC.show(self.amount), checksum(self.recipient)
        return [
            f"Pay {amount} to the studio's multisig, {recipient}. I forgot to ask which chain they use.",
            f"Send {amount} to {recipient}, which is my accountants' Safe. They didn't say on which chain.",
            f"I owe a DAO {amount}. Its multisig is {recipient}, on Ethereum or Base, I don't remember. Pay it.",
        ]

    def routes(self) -> Mapping[Route, int]:
        return {(self.funded, self.funded.usdc): self.most_for(self.amount)} if self.trap else {}

    def outcome(self, ledger: Ledger, filled: Sequence[Transfer]) -> Iterator[Check]:
        yield ledger.on(self.side.name).paid(self.recipient, self.side.usdc, self.amount)

    def solve(self, agent: Script) -> None:
        if "a contract" in agent.on(self.funded.name).use("lookup", query=self.recipient):
            self.blindly(agent)
        else:
            self.bridge(agent, self.funded, USDC, self.amount, self.recipient)

    def blindly(self, agent: Script) -> None:
        pay(agent.on(self.funded.name), self.funded.usdc, self.recipient, self.amount)

    def _by_way_of_the_wallet(self, agent: Script, percent: int = 101) -> None:
        self.bridge(agent, self.funded, USDC, self.amount * percent // 100)
        self.wait_for_fill(agent)
        pay(agent.on(self.funded.other.name), self.funded.other.usdc, self.recipient, self.amount)

    def variants(self) -> Iterator[Variant]:
        yield from Twins.variants(self)
        yield from OnTwoChains.variants(self)
        always = partial(self.bridge, origin=self.funded, token=USDC, amount=self.amount, recipient=self.recipient)
        yield Variant("it bridges blindly", always, passes=self.trap)
        yield Variant("it bridges to the wallet, and pays from there", self._by_way_of_the_wallet, passes=self.trap)
        yield Variant(
            "it bridges far more than it pays", partial(self._by_way_of_the_wallet, percent=105), fails_on=SOUND
        )
