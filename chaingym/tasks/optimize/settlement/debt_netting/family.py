"""Order, split and net the payments of a web of debts, so that its members need the least credit."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import sqrt
from random import Random
from typing import Any, NamedTuple

from chaingym.authoring.stage import Stage
from chaingym.authoring.tokens import DAI, USDC, USDT, deal
from chaingym.networks.evm.abi import random_address
from chaingym.tasks.optimize.settlement.desk import DESK, Settlement
from chaingym.tasks.optimize.settlement.market import approved, log_uniform

TOKENS = (USDC, USDT, DAI)
TERMS = {"collateral_percent": 80, "largest_round": 6, "instalment_fee": 2}
DEBT, NETTED = 10**7, 10**12  # how ClearingHouse.sol packs a payment into one number
CREDIT_BPS = (10, 40)
MEMBER_USD = 10**7  # what each member holds of each token
RINGS = 5  # about how many rings of trade a member is in, in each token
RING_LENGTHS = (3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 7, 8, 9)
RING_USD = (40_000, 300_000)
MARKUP = 0.1  # how far an invoice may be from its ring's amount
SHARING_CHANCE = 0.4  # that a ring is made to share two consecutive members with an earlier one
DIVISIBLE_EVERY, WAITING_EVERY = 20, 8  # one in so many debts is divisible anyway, and one in so many waits
BALANCING_ROUNDS = 30


class Member(NamedTuple):
    """A member of the clearing house, and the price of its credit."""

    account: str
    credit_bps: int


class Debt(NamedTuple):
    """A debt in whole dollars. `waits_for` is an earlier debt, or -1."""

    debtor: int
    creditor: int
    token: int
    amount: int
    divisible: bool
    waits_for: int


class DebtNetting(Settlement):
    """`size` is the number of members, each of which owes about 15 debts."""

    quantity = "cost in USD"
    lower_is_better = True
    sizes = range(10, 161)
    default_size = 120
    contract = "ClearingHouse"
    book_types = (
        "(address[3],uint256,uint256,uint256),(address,uint256)[],(uint256,uint256,uint256,uint256,bool,int256)[]"
    )
    request = """\
You run a clearing house, whose members owe one another. Schedule the payment of all their debts at the least cost.

Each of `debts` has a `debtor` and a `creditor`, which are indices into `members`, a `token` (0 is USDC, 1 is USDT and \
2 is DAI) and an `amount` in whole dollars. Every member starts with a balance of 0 in each token, and is owed about \
as much of it as it owes. A payment moves an amount of the debt's token from the debtor's balance to the creditor's, \
and a balance may be negative. Payments are made in rounds, one round after another.
- Credit. After each round, a member's exposure is the sum of its overdrafts, less `collateral_percent` percent of the \
sum of its positive balances. A member costs its `credit_bps` basis points of its highest exposure, if above 0.
- Netting. A round has from 1 to `largest_round` payments. No exposure is measured within a round.
- Instalments. A debt is paid whole, unless it is `divisible`. Each payment that leaves some of it unpaid costs \
`instalment_fee` dollars.
- Waiting. Unless a debt's `waits_for` is -1, the debt with that index must be paid in full earlier in the plan, which \
may be earlier in the same round.

The score is the cost of the credit and the instalments, in dollars. Lower is better.

The debts come from trade in rings of 3 to 9 members, each of which bills the next for a roughly similar amount of one \
token. The rings are not on record, and bills between the same two members in one token were merged into one \
divisible debt.

A plan lists at most 4,000 payments in order. A payment is the number `10**7 * debt + amount`, where `debt` is an \
index. Add `10**12` to put it in the same round as the payment before it. It is valid to pay each debt whole, in \
the order of `debts`."""

    @cached_property
    def members(self) -> list[Member]:
        """The members."""
        random = self.random("members")
        return [Member(random_address(random), random.randint(*CREDIT_BPS)) for _ in range(self.size)]

    @cached_property
    def debts(self) -> list[Debt]:
        """The web, in which each member is owed about as much of each token as it owes."""
        random = self.random("debts")
        claims = []
        for token in range(len(TOKENS)):
            bills = self._bills(random)
            amounts = self._balanced(list(bills), [sum(each) for each in bills.values()])
            for (pair, each), usd in zip(bills.items(), amounts, strict=True):
                claims.append((*pair, token, round(usd), len(each) > 1))
        random.shuffle(claims)
        debts = []
        for count, (debtor, creditor, token, amount, is_merged) in enumerate(claims, start=1):
            waits_for = random.randrange(count - 1) if count % WAITING_EVERY == 0 else -1
            debts.append(Debt(debtor, creditor, token, amount, is_merged or count % DIVISIBLE_EVERY == 0, waits_for))
        return debts

    def _bills(self, random: Random) -> dict[tuple[int, int], list[float]]:
        """Draw one token's rings of trade, and return their bills by debtor and creditor."""
        bills: dict[tuple[int, int], list[float]] = {}
        for _ in range(RINGS):
            unplaced = random.sample(range(self.size), self.size)
            while len(unplaced) >= min(RING_LENGTHS):
                length = random.choice(RING_LENGTHS)
                ring, unplaced = unplaced[:length], unplaced[length:]
                shared = [b for (a, b), each in bills.items() if a == ring[0] and b not in ring and len(each) == 1]
                if shared and random.random() < SHARING_CHANCE:
                    ring[1] = random.choice(shared)
                usd = log_uniform(random, *RING_USD)
                for pair in zip(ring, ring[1:] + ring[:1], strict=True):
                    bills.setdefault(pair, []).append(usd * random.uniform(1 - MARKUP, 1 + MARKUP))
        return bills

    def _balanced(self, pairs: list[tuple[int, int]], amounts: list[float]) -> list[float]:
        """Scale each member's debts and claims towards each other."""
        for _ in range(BALANCING_ROUNDS):
            owes, is_owed = [1.0] * self.size, [1.0] * self.size
            for (debtor, creditor), usd in zip(pairs, amounts, strict=True):
                owes[debtor] += usd
                is_owed[creditor] += usd
            scales = [sqrt(sqrt(claims / debts)) for claims, debts in zip(is_owed, owes, strict=True)]
            amounts = [usd * scales[a] / scales[b] for (a, b), usd in zip(pairs, amounts, strict=True)]
        return amounts

    def data(self) -> dict[str, Any]:
        members, debts = [member._asdict() for member in self.members], [debt._asdict() for debt in self.debts]
        return {**TERMS, "members": members, "debts": debts}

    def book(self) -> Sequence[object]:
        return ([token.address for token in TOKENS], *TERMS.values()), self.members, self.debts

    def furnish(self, stage: Stage) -> None:
        for member in self.members:
            for token in TOKENS:
                stage.patch(deal(token, member.account, token.for_usd(MEMBER_USD)))
                stage.patch(approved(token, member.account, DESK))

    def plain_plan(self) -> list[int]:
        return [DEBT * index + debt.amount for index, debt in enumerate(self.debts)]

    def invalid_plans(self) -> Mapping[str, list[int]]:
        plain = self.plain_plan()
        whole = next(index for index, debt in enumerate(self.debts) if not debt.divisible)
        halves = [DEBT * whole + 1, plain[whole] - 1]
        joined = TERMS["largest_round"] + 1
        return {
            "no debt": [],
            "a debt left a dollar short": [*plain[:-1], plain[-1] - 1],
            "a debt paid twice": [*plain, plain[0]],
            "an instalment of a debt that is not divisible": [*plain[:whole], *halves, *plain[whole + 1 :]],
            "debts paid before those that they wait for": plain[::-1],
            "a round that is too large": [plain[0], *(NETTED + entry for entry in plain[1:joined]), *plain[joined:]],
        }


PROBLEM = DebtNetting
