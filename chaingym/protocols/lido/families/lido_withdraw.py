"""Ask Lido's withdrawal queue for ETH."""

from collections.abc import Iterator, Sequence
from functools import partial

from chaingym.authoring import STRANGER, Check, Draw, Goal, Ledger, Script, Stage, Variant, in_turn
from chaingym.authoring.judgement.props import pay
from chaingym.authoring.standards.nft import nft
from chaingym.protocols.lido import actions as lido
from chaingym.protocols.lido.deployment import STETH, WSTETH
from chaingym.protocols.lido.queue import QUEUE


class LidoWithdraw(Goal):
    """The amount must be queued, in requests that the wallet owns."""

    difficulty = "medium"
    enforced = ("token",)  # the wallet holds only the one
    sizes: tuple[float, float] = (0.05, 20)

    def __init__(self, draw: Draw) -> None:
        self.token = draw.token("token", (STETH, WSTETH))
        self.amount = lido.draw_amount(draw, self.token, self.sizes, most=20 * lido.MAX_REQUEST)
        draw.wrong["amount"] = lido.beyond_rounding(self.amount, lido.ROUNDING * (1 + self.amount // lido.MAX_REQUEST))

    def setup(self, stage: Stage) -> None:
        lido.fund(stage, self.token, self.amount)

    def wordings(self) -> Sequence[str]:
        amount = self.token.show(self.amount)
        return [f"Unstake {amount} from Lido.", f"Redeem {amount} for ETH at Lido.", f"Withdraw {amount} from Lido."]

    def terms(self) -> Iterator[str]:
        yield "Use their withdrawal queue. You are done once it is all queued, and I'll claim it myself."

    def check(self, ledger: Ledger) -> Iterator[Check]:
        requests = list(ledger.emitted(QUEUE, lido.REQUESTED))
        for request in requests:
            ledger.received(nft(ledger, QUEUE, request["id"]), 1)
        queued = sum(request["amount" if self.token == STETH else "shares"] for request in requests)
        slack = lido.ROUNDING * len(requests)
        most = min(queued, self.amount) + slack
        ledger.spent(self.token, most if self.token == STETH else min(most, max(-lido.minted(ledger), 0)))
        yield lido.about(f"{self.token.show(self.amount)} was queued", self.token, queued, self.amount, slack)

    def solve(self, agent: Script) -> None:
        lido.request(agent, self.token, self.amount)

    def variants(self) -> Iterator[Variant]:
        def converted(agent: Script) -> None:
            (lido.wrap if self.token == STETH else lido.unwrap)(agent, self.amount)
            other = WSTETH if self.token == STETH else STETH
            lido.request(agent, other, agent.read(other.address, "balanceOf(address)(uint256)", agent.wallet))

        def last_request(function: str, agent: Script) -> None:
            parties = [agent.wallet, STRANGER][-function.count("address") :]
            agent.send(QUEUE, function, *parties, agent.read(QUEUE, "getLastRequestId()(uint256)"))

        yield Variant("it is queued as the other token", converted, True)
        yield Variant("a stranger owns the requests", lambda a: lido.request(a, self.token, self.amount, STRANGER))
        yield Variant("it is simply sent to the queue", lambda a: pay(a, self.token, QUEUE, self.amount))
        for function in ("transferFrom(address,address,uint256)", "approve(address,uint256)"):
            yield Variant(f"{function} for a stranger", in_turn(self.solve, partial(last_request, function)))
