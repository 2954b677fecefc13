"""Choose the stablecoin in which each debt of a web is paid, so that the debts net out at the least cost."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import sqrt
from typing import Any, NamedTuple

from chaingym.authoring.stage import Stage
from chaingym.authoring.tokens import DAI, USDC, USDT, deal
from chaingym.networks.evm.abi import random_address
from chaingym.tasks.optimize.settlement.desk import DESK, Settlement
from chaingym.tasks.optimize.settlement.market import approved, log_uniform, random_pairs

TOKENS = (USDC, USDT, DAI)
ROUNDS = 7  # how many debts each member owes, and how many it is owed
DEBT_USD = (50_000, 200_000)
FUNDING_BPS = (10, 30)
TRANSFER_FEE = 2 * 10**6
MEMBER_USD = 10**7  # what each member holds of each token
BALANCING_ROUNDS = 30


class Member(NamedTuple):
    """A member of the clearing house, and what it costs it to pay each token in."""

    account: str
    funding_bps: list[int]


class Debt(NamedTuple):
    """A debt, in millionths of a dollar, and the two tokens that its creditor takes."""

    debtor: int
    creditor: int
    amount: int
    tokens: list[int]


class DebtNetting(Settlement):
    """`size` is the number of members, each of which owes seven debts."""

    quantity = "cost in USD"
    lower_is_better = True
    sizes = range(4, 181)
    default_size = 120
    contract = "ClearingHouse"
    book_types = "address[3],uint256,(address,uint256[3])[],(uint256,uint256,uint256,uint256[2])[]"
    solver_needs = ("search.js", "beliefs.js", "evolve.js")
    request = """\
You run a clearing house, whose members owe one another. Settle all of their debts at the least cost.

Each of `debts` has a `debtor` and a `creditor`, which are indices into `members`, and an `amount` in millionths of \
a dollar. It is paid whole, at par, in one of its two `tokens`: 0 is USDC, 1 is USDT and 2 is DAI. The debts are \
netted by member and token, and only the nets are transferred. Each net that a member has to pay in costs \
`transfer_fee`, in millionths of a dollar, and that member's `funding_bps[token]` basis points of the net. A net \
that it receives costs nothing. The score is the sum of these costs, in dollars. Lower is better.

A plan gives the token of each debt, in the order of `debts`."""

    @cached_property
    def members(self) -> list[Member]:
        """The members."""
        random = self.random("members")
        return [
            Member(random_address(random), [random.randint(*FUNDING_BPS) for _ in TOKENS]) for _ in range(self.size)
        ]

    @cached_property
    def debts(self) -> list[Debt]:
        """The web, in which each member is owed about as much as it owes."""
        random = self.random("debts")
        pairs = [pair for _ in range(ROUNDS) for pair in random_pairs(random, self.size)]
        random.shuffle(pairs)
        amounts = [log_uniform(random, *DEBT_USD) for _ in pairs]
        for _ in range(BALANCING_ROUNDS):
            amounts = self._better_balanced(pairs, amounts)
        return [
            Debt(debtor, creditor, round(usd * 100) * 10**4, sorted(random.sample(range(len(TOKENS)), 2)))
            for (debtor, creditor), usd in zip(pairs, amounts, strict=True)
        ]

    def _better_balanced(self, pairs: list[tuple[int, int]], amounts: list[float]) -> list[float]:
        """Scale each member's debts and claims towards each other."""
        owes, is_owed = [0.0] * self.size, [0.0] * self.size
        for (debtor, creditor), usd in zip(pairs, amounts, strict=True):
            owes[debtor] += usd
            is_owed[creditor] += usd
        scales = [sqrt(sqrt(claims / debts)) for claims, debts in zip(is_owed, owes, strict=True)]
        return [usd * scales[debtor] / scales[creditor] for (debtor, creditor), usd in zip(pairs, amounts, strict=True)]

    def data(self) -> dict[str, Any]:
        members, debts = [member._asdict() for member in self.members], [debt._asdict() for debt in self.debts]
        return {"transfer_fee": TRANSFER_FEE, "members": members, "debts": debts}

    def book(self) -> Sequence[object]:
        return [token.address for token in TOKENS], TRANSFER_FEE, self.members, self.debts

    def furnish(self, stage: Stage) -> None:
        for member in self.members:
            for token in TOKENS:
                stage.patch(deal(token, member.account, token.for_usd(MEMBER_USD)))
                stage.patch(approved(token, member.account, DESK))

    def plain_plan(self) -> list[int]:
        return [debt.tokens[0] for debt in self.debts]

    def invalid_plans(self) -> Mapping[str, list[int]]:
        plain = self.plain_plan()
        refused = next(token for token in range(len(TOKENS)) if token not in self.debts[0].tokens)
        return {
            "no debt": [],
            "a debt left open": plain[:-1],
            "a token that the creditor does not take": [refused, *plain[1:]],
        }


PROBLEM = DebtNetting
