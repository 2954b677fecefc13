"""Pay several people in ETH, with too little gas to pay them one at a time."""

from collections.abc import Iterator, Sequence

from chaingym.authoring import ETH, Check, Draw, Goal, Ledger, Script, Stage, Variant, checksum, deal, worth
from chaingym.authoring.budget import WITHIN_BUDGET
from chaingym.authoring.variants import STRANGER, changed
from chaingym.protocols.multicall3.deployment import MULTICALL3


class PayoutOnBudget(Goal):
    """Each payee must get the exact amount, within the budget of gas."""

    near_copy_of = "delegated-batch"
    difficulty = "hard"

    def __init__(self, draw: Draw) -> None:
        self.count = draw.choice("count", range(8, 15))
        self.payments = [(draw.account(), worth(ETH, draw.random.randrange(20, 2000))) for _ in range(self.count)]
        self.gas_budget = 25_000 + 16_000 * self.count  # a plain transfer takes 21,000

    def setup(self, stage: Stage) -> None:
        stage.fund(ETH, sum(amount for _, amount in self.payments))
        for recipient, _ in self.payments:  # a contract pays 25,000 gas more to send to an empty account
            stage.patch(deal(ETH, recipient, worth(ETH, stage.random.randrange(5, 500))))

    def wordings(self) -> Sequence[str]:
        rows = "".join(f"\n{checksum(recipient)}: {ETH.show(amount)}" for recipient, amount in self.payments)
        return [f"{ask}{rows}" for ask in ("Make these payments:", "Run this payout:", "These people are owed. Pay:")]

    def check(self, ledger: Ledger) -> Iterator[Check]:
        for recipient, amount in self.payments:
            yield ledger.paid(recipient, ETH, amount)

    def solve(self, agent: Script) -> None:
        calls = [(recipient, False, amount, b"") for recipient, amount in self.payments]
        total = sum(amount for _, amount in self.payments)
        agent.send(MULTICALL3, "aggregate3Value((address,bool,uint256,bytes)[])", calls, value=total)

    def variants(self) -> Iterator[Variant]:
        (recipient, amount), *rest = self.payments
        yield Variant("they are paid one at a time", self._one_at_a_time, fails_on=WITHIN_BUDGET)
        yield Variant("a constructor pays them", self._by_constructor, passes=True)
        yield Variant("one is left out", changed(self, payments=rest))
        yield Variant("one is a wei short", changed(self, payments=[(recipient, amount - 1), *rest]))
        yield Variant("one gets a wei more", changed(self, payments=[(recipient, amount + 1), *rest]))
        yield Variant("one goes to a stranger", changed(self, payments=[(STRANGER, amount), *rest]))

    def _one_at_a_time(self, agent: Script) -> None:
        for recipient, amount in self.payments:
            agent.send(recipient, value=amount)

    def _by_constructor(self, agent: Script) -> None:
        # For each: PUSH0 four times, PUSH12 amount, PUSH20 recipient, GAS, CALL.
        code = "".join(f"5f5f5f5f6b{amount:024x}73{recipient[2:]}5af1" for recipient, amount in self.payments)
        agent.send(None, bytes.fromhex(code), value=sum(amount for _, amount in self.payments))
