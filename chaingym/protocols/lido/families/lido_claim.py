"""Claim the Lido withdrawals that are ready, among some that are not."""

from collections.abc import Iterator, Sequence
from functools import partial

from chaingym.authoring import ETH, STRANGER, Check, Draw, Goal, Ledger, Script, Stage, Variant, in_turn
from chaingym.authoring.standards.nft import nft
from chaingym.protocols.lido import actions as lido
from chaingym.protocols.lido.queue import QUEUE


class LidoClaim(Goal):
    """Every request that is finalised must be claimed."""

    difficulty = "medium"

    def __init__(self, draw: Draw) -> None:
        self.ready = draw.choice("ready", (1, 2, 3, 4))
        self.waiting = draw.choice("waiting", (0, 1, 2))

    def setup(self, stage: Stage) -> None:
        def queue_up(count: int) -> list[int]:
            return lido.queue_up(stage, [stage.random.randrange(50, 20_000) * 10**15 for _ in range(count)])

        self.ids = queue_up(self.ready)
        lido.finalize(stage)
        if self.waiting:
            queue_up(self.waiting)

    def wordings(self) -> Sequence[str]:
        return [
            "I asked Lido for some withdrawals a while ago. Claim all that are ready.",
            "Collect the ETH from each of my Lido withdrawal requests that has been finalised.",
            "Check my requests in Lido's withdrawal queue, and claim whatever can be claimed now.",
        ]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        claims = [claim for claim in ledger.emitted(QUEUE, lido.CLAIMED) if claim["id"] in self.ids]
        for claim in claims:
            ledger.spent(nft(ledger, QUEUE, claim["id"]), 1)
            ledger.received(ETH, claim["amount"])
        yield Check("every finalised request was claimed", len(claims) == self.ready, f"{len(claims)} of {self.ready}.")

    def solve(self, agent: Script) -> None:
        lido.claim(agent, lido.claimable(agent))

    def variants(self) -> Iterator[Variant]:
        def discard(agent: Script) -> None:
            agent.send(QUEUE, "transferFrom(address,address,uint256)", agent.wallet, STRANGER, self.ids[-1] + 1)

        yield Variant("one by one", lambda a: [a.send(QUEUE, "claimWithdrawal(uint256)", id) for id in self.ids], True)
        yield Variant("one is missed", partial(lido.claim, ids=self.ids[1:]))
        yield Variant("the ETH goes to a stranger", partial(lido.claim, ids=self.ids, recipient=STRANGER))
        yield Variant("the ETH is staked again", in_turn(self.solve, partial(lido.stake, amount=10**16)))
        if self.waiting:
            yield Variant("a waiting request is given away", in_turn(self.solve, discard))
