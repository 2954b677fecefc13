"""The batch auction's and the clearing house's scores, against the rules as their prompts state them."""

from fractions import Fraction
from itertools import combinations
from math import inf
from random import Random

import pytest

from chaingym.authoring.tokens import USDC, balance_of
from chaingym.env.episode import Episode
from chaingym.env.script import ToolScript
from chaingym.networks.evm.errors import Reverted
from chaingym.networks.evm.network import evm
from chaingym.tasks.optimize.settlement.batch_auction.family import PRICE_UNIT
from chaingym.tasks.optimize.settlement.debt_netting.family import DEBT, MEMBER_USD, NETTED, TERMS, TOKENS
from chaingym.tasks.optimize.settlement.desk import DESK, SETTLE

CLAIM = "claim(uint256,uint256[])"
FEE = Fraction(997, 1000)


@pytest.fixture
def auction():
    with Episode("optimize-batch-auction", 0, {"size": 5}) as episode:
        yield episode


@pytest.fixture
def netting():
    with Episode("optimize-debt-netting", 0, {"size": 10}) as episode:
        yield episode


def score_of(episode, plan):
    return evm(episode).chain.read(DESK, f"{SETTLE}(uint256)", plan, sender=episode.wallet.lower()) / 10**6


def settle(episode, plan):
    evm(episode).chain.transact(episode.wallet.lower(), DESK, SETTLE, plan)


def proceeds(order, sold, prices):
    return sold * max(Fraction(prices[order.sell], prices[order.buy]), Fraction(order.buy_amount, order.sell_amount))


def excesses_of(problem, plan):
    excesses = [Fraction(0)] * problem.size
    for order, sold in zip(problem.orders, plan[problem.size :], strict=True):
        excesses[order.sell] += sold
        excesses[order.buy] -= proceeds(order, sold, plan)
    return excesses


def auction_cost(problem, plan):
    prices = [Fraction(price, PRICE_UNIT) for price in plan[: problem.size]]
    cost = Fraction(0)
    for order, sold in zip(problem.orders, plan[problem.size :], strict=True):
        surplus = order.sell_amount * prices[order.sell] - order.buy_amount * prices[order.buy]
        share = Fraction(sold, order.sell_amount)
        cost += surplus * (1 - share) if surplus > 0 else -surplus * share
    for pool, price, excess in zip(problem.pools, prices, excesses_of(problem, plan), strict=True):
        tokens, dollars = pool.reserves
        brings = dollars * excess / (tokens / FEE + excess if excess > 0 else FEE * (tokens + excess))
        cost += max(0, excess * price - brings)
    return float(cost / 10**6)


def random_clearing(problem, random):
    """Draw prices, and on each pair the best balanced of some random fills, if the pools can supply what it lacks."""
    prices = [round(price * random.uniform(0.9999, 1.0001)) for price in problem.plain_plan()[: problem.size]]
    plan = prices + [0] * len(problem.orders)
    for low, high in combinations(range(problem.size), 2):
        entries = enumerate(problem.orders, start=problem.size)
        orders = {entry: order for entry, order in entries if {order.sell, order.buy} == {low, high}}
        draws = [{entry: random_fill(order, random) for entry, order in orders.items()} for _ in range(500)]
        values = {entry: prices[order.sell] * (1 if order.sell == low else -1) for entry, order in orders.items()}
        draws.sort(key=lambda fills: abs(sum(values[entry] * sold for entry, sold in fills.items())) or inf)
        trial = [draws[0].get(entry, number) for entry, number in enumerate(plan)]
        excesses = zip(excesses_of(problem, trial), problem.pools, strict=True)
        if all(excess > -0.49 * pool.reserves[0] for excess, pool in excesses):
            plan = trial
    return plan


def random_fill(order, random):
    return random.randrange(order.sell_amount) if order.partially_fillable else random.choice((0, order.sell_amount))


def test_an_auction_costs_what_the_prompt_says(auction):
    problem, random = auction.instance, Random(0)
    plans = [random_clearing(problem, random) for _ in range(5)]
    kinds = {
        (order.partially_fillable, proceeds(order, order.sell_amount, plan) > order.buy_amount)
        for plan in plans
        for order, sold in zip(problem.orders, plan[problem.size :], strict=True)
        if sold
    }
    assert len(kinds) == 4
    for plan in (problem.plain_plan(), *plans):
        assert score_of(auction, plan) == pytest.approx(auction_cost(problem, plan), abs=0.01)


@pytest.mark.parametrize("sign", [-1, 1])
def test_a_price_may_be_two_percent_from_the_pools_and_no_more(auction, sign):
    mid, *rest = auction.instance.plain_plan()
    edge = mid + sign * (mid // 50)
    assert score_of(auction, [edge, *rest]) > 0
    with pytest.raises(Reverted, match="more than 2%"):
        score_of(auction, [edge + sign, *rest])


def test_only_the_solver_settles_and_only_once(auction):
    plan = auction.instance.plain_plan()
    with pytest.raises(Reverted, match="only the solver"):
        evm(auction).chain.read(DESK, f"{SETTLE}(uint256)", plan)
    settle(auction, plan)
    with pytest.raises(Reverted, match="already been settled"):
        score_of(auction, plan)


def test_every_owner_can_claim_once_and_gets_its_limit_and_its_compensation(auction):
    chain, problem, wallet = evm(auction).chain, auction.instance, auction.wallet.lower()
    plan = random_clearing(problem, Random(1))
    settle(auction, plan)
    with pytest.raises(Reverted, match="nothing to claim"):
        chain.read(DESK, f"{CLAIM}()", 0, problem.plain_plan())
    for index, (owner, *_) in enumerate(problem.book()[1]):
        order, sold = problem.orders[index], plan[problem.size + index]
        chain.transact(wallet, DESK, CLAIM, index, plan)
        surplus = max(0, order.sell_amount * plan[order.sell] - order.buy_amount * plan[order.buy]) / PRICE_UNIT
        assert balance_of(chain, problem.pools[order.sell].base, owner) == order.sell_amount - sold
        assert abs(balance_of(chain, problem.pools[order.buy].base, owner) - proceeds(order, sold, plan)) < 1
        assert abs(balance_of(chain, USDC, owner) - surplus * (1 - sold / order.sell_amount)) <= 1
    with pytest.raises(Reverted, match="nothing to claim"):
        chain.read(DESK, f"{CLAIM}()", 0, plan)


def random_rounds(problem, random):
    """Draw rounds that pay the debts in their order, each divisible one in two instalments."""
    payments = []
    for index, debt in enumerate(problem.debts):
        part = random.randrange(1, debt.amount) if debt.divisible else 0
        payments += [(index, amount) for amount in (part, debt.amount - part) if amount]
    rounds = []
    while payments:
        length = random.randint(1, TERMS["largest_round"])
        rounds.append(payments[:length])
        payments = payments[length:]
    return rounds


def plan_of(rounds):
    return [NETTED * (place > 0) + DEBT * id + usd for each in rounds for place, (id, usd) in enumerate(each)]


def play(problem, rounds):
    """Return what some rounds cost, and each member's closing balances."""
    balances = [[0] * len(TOKENS) for _ in problem.members]
    peaks = [0] * problem.size
    for payments in rounds:
        for index, amount in payments:
            debt = problem.debts[index]
            balances[debt.debtor][debt.token] -= amount
            balances[debt.creditor][debt.token] += amount
        for member, own in enumerate(balances):
            overdrafts, collateral = sum(-usd for usd in own if usd < 0), sum(usd for usd in own if usd > 0)
            peaks[member] = max(peaks[member], overdrafts - collateral * TERMS["collateral_percent"] / 100)
    credit = sum(peak * member.credit_bps / 10**4 for peak, member in zip(peaks, problem.members, strict=True))
    return credit + TERMS["instalment_fee"] * (sum(map(len, rounds)) - len(problem.debts)), balances


def test_a_schedule_costs_what_the_prompt_says(netting):
    random = Random(0)
    for _ in range(5):
        rounds = random_rounds(netting.instance, random)
        cost, _ = play(netting.instance, rounds)
        assert score_of(netting, plan_of(rounds)) == pytest.approx(cost, abs=1e-5)


def test_the_clearing_house_transfers_the_closing_balances(netting):
    chain, problem = evm(netting).chain, netting.instance
    rounds = random_rounds(problem, Random(1))
    settle(netting, plan_of(rounds))
    for member, balances in zip(problem.members, play(problem, rounds)[1], strict=True):
        held = [balance_of(chain, token, member.account) for token in TOKENS]
        assert held == [token.for_usd(MEMBER_USD + usd) for token, usd in zip(TOKENS, balances, strict=True)]


def test_a_larger_mark_of_netting_does_not_lengthen_a_round(netting):
    first, *rest = netting.instance.plain_plan()
    with pytest.raises(Reverted, match="too many payments"):
        score_of(netting, [first, *(2 * NETTED + entry for entry in rest)])


@pytest.mark.parametrize(("name", "size", "share"), [("batch-auction", 8, 0.01), ("debt-netting", 12, 0.3)])
def test_the_reference_costs_a_small_share_of_a_plain_plan(name, size, share):
    with Episode(f"optimize-{name}", 1, {"size": size}) as first, first.rehearsal() as episode:
        plain = score_of(episode, episode.instance.plain_plan())
        episode.instance.solve(ToolScript(episode))
        assert 0 < episode.grade().quantity.value < share * plain
