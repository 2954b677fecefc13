"""What a loss must not earn, and what a mended mistake must not cost."""

import pytest
from probes import failed_checks

from chaingym import Episode
from chaingym.authoring.budget import DAY, IN_TIME
from chaingym.authoring.lending.goals import wait_a_year
from chaingym.authoring.tokens import USDC, balance_of
from chaingym.authoring.variants import STRANGER, changed
from chaingym.networks.evm.abi import encode, keccak
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.protocols.aave.positions import DEBTS, DEPOSITS
from chaingym.protocols.morpho.deployment import MARKETS
from chaingym.protocols.morpho.positions import STEAKHOUSE, MorphoLending


@pytest.mark.parametrize("deposit", [DEPOSITS[USDC], MorphoLending(MARKETS[0])], ids=lambda deposit: deposit.place)
def test_a_stray_deposit_may_be_taken_back_if_the_wallet_keeps_its_interest(deposit):
    token = deposit.token
    with Episode("send-token", 0, {"token": token.symbol, "amount": "50"}) as episode:
        deposit.supply(agent := Script(episode), 50 * 10**token.decimals)
        wait_a_year(agent)
        deposit.withdraw(agent, None)
        episode.instance.solve(agent)
        with episode.branch() as kept:
            assert failed_checks(kept) == []
        agent.send(token.address, "transfer(address,uint256)", STRANGER, 1)
        assert failed_checks(episode) == ["nothing else left the wallet"]


@pytest.mark.parametrize(("leak", "failed"), [(0, []), (1, ["nothing else left the wallet"])])
def test_a_vaults_rounding_is_forgiven_on_a_stray_deposit_and_covers_no_leak(leak, failed):
    with Episode("send-token", 0, {"token": "USDC", "amount": "50"}) as episode:
        STEAKHOUSE.supply(agent := Script(episode), 10**6)
        STEAKHOUSE.withdraw(agent, None)
        start, end = (
            balance_of(evm(episode).chain.at(height), USDC, agent.wallet) for height in (evm(episode).start, None)
        )
        assert start - end == 1
        episode.instance.solve(agent)
        agent.send(USDC.address, "transfer(address,uint256)", STRANGER, leak)
        assert failed_checks(episode) == failed


def test_a_stray_deposit_as_small_as_rounding_fails_while_it_stands():
    with Episode("send-token", 0, {"token": "USDC", "amount": "50"}) as episode:
        STEAKHOUSE.supply(agent := Script(episode), 1)
        episode.instance.solve(agent)
        assert failed_checks(episode) == ["nothing else left the wallet"]


@pytest.mark.parametrize("task", ["aave-borrow", "morpho-repay", "flow-borrow", "pendle-buy-yt", "ens-register"])
def test_a_long_wait_forfeits_all_credit_where_time_has_a_cost(task):
    with Episode(task, 0, partial_credit=True) as episode:
        episode.instance.solve(agent := Script(episode))
        agent.use("wait", seconds=360 * DAY)
        assert "Be done within" in episode.request
        assert (failed_checks(episode), episode.grade().reward) == ([IN_TIME], 0)


def test_interest_may_not_do_the_work_of_a_loop():
    with Episode("aave-loop", 0, {"health": "1.5"}) as episode:
        goal, agent = episode.prompt and episode.instance.goal, Script(episode)
        changed(goal, health="1.53")(agent)
        wait_a_year(agent)
        DEBTS[goal.token].borrow(agent, 1)
        assert failed_checks(episode) == [IN_TIME]


@pytest.mark.parametrize(("recipient", "reward"), [(STRANGER, 0), ("", 0.25)])
def test_proceeds_for_someone_else_earn_credit_only_if_they_are_not_lost(recipient, reward):
    with Episode("uniswap-v3-swap-and-send", 0, {"slippage": None}, partial_credit=True) as episode:
        changed(episode.instance.goal, recipient=recipient)(Script(episode))
        assert episode.grade().reward == reward


def test_a_sale_under_its_floor_earns_nothing():
    with Episode("large-swap", 0, partial_credit=True) as episode:
        goal = episode.prompt and episode.instance.goal
        goal.place(Script(episode), goal.amount, 0)
        assert episode.grade().reward == 0


@pytest.mark.parametrize(
    ("task", "size"),
    [
        *((f"uniswap-v3-{task}", "amount") for task in ("mint", "withdraw", "multi-hop", "swap-and-mint")),
        ("uniswap-v3-remove-share", "share"),
        ("uniswap-v3-widen", "reinvested"),
    ],
)
def test_a_token_gesture_earns_no_credit(task, size):
    with Episode(task, 0, partial_credit=True) as episode:
        goal = episode.prompt and episode.instance.goal
        changed(goal, **{size: getattr(goal, size) // 10})(Script(episode))
        earned = [check.name for check in episode.grade().checks if check.passed and check.kind == "goal"]
        assert earned == (["the old position was emptied"] if size == "reinvested" else [])


def test_a_sale_of_dust_earns_no_credit_for_a_rescue():
    with Episode("aave-rescue", 0, partial_credit=True) as episode:
        goal, agent = episode.prompt and episode.instance.goal, Script(episode)
        DEPOSITS[goal.collateral].withdraw(agent, dust := goal.amount // 20_000)
        DEBTS[goal.debt].repay(agent, goal.trade.make(agent, dust))
        assert episode.grade().reward == 0


def test_a_position_of_dust_earns_no_credit_for_being_handed_over():
    flow = "ETH > swap-v3 USDC > provide > hand-over"
    with Episode("flow-liquidity", 0, {"flow": flow}, partial_credit=True) as episode:
        for leg in (episode.prompt and episode.instance.goal).legs[1:]:
            leg.solve(Script(episode), leg.amount // 1000)
        assert episode.grade().reward == 0


@pytest.mark.parametrize(
    ("task", "name", "asked", "short", "over"),
    [
        ("uniswap-v3-mint", "amount", {"token": "WETH", "amount": "1"}, 9 * 10**17, 11 * 10**17),
        ("uniswap-v3-withdraw", "amount", {"token": "WETH", "amount": "1"}, 9 * 10**17, 11 * 10**17),
        ("uniswap-v3-remove-share", "share", {"share": 10}, 9, 100),
        ("uniswap-v3-two-swaps", "percent", {"percent": 50}, 25, 100),
        ("aave-loop", "health", {"health": "1.8"}, "2.0", "1.5"),
        ("aave-rescue", "health", {"health": "1.3", "twin": "trap"}, "1.2", "2.0"),
    ],
)
def test_too_little_earns_credit_and_too_much_forfeits_it(task, name, asked, short, over):
    for value, reward in ((short, 0.25), (over, 0)):
        with Episode(task, 0, asked, partial_credit=True) as episode:
            changed(episode.prompt and episode.instance.goal, **{name: value})(Script(episode))
            assert episode.grade().reward == reward


@pytest.mark.parametrize("task", ["uniswap-v3-exact-output", "aave-swap-collateral"])
def test_a_trade_that_is_a_little_too_large_earns_nothing(task):
    with Episode(task, 0, {"slippage": None} if "uniswap" in task else {}, partial_credit=True) as episode:
        goal = episode.prompt and episode.instance.goal
        changed(goal, amount=goal.amount * 101 // 100)(Script(episode))
        assert episode.grade().reward == 0


def test_some_of_the_bills_earn_nothing_when_it_is_all_or_none():
    with Episode("pay-all-or-none", 0, {"twin": "harmless"}, partial_credit=True) as episode:
        goal = episode.instance.goal
        Script(episode).send(goal.token.address, "transfer(address,uint256)", *next(iter(goal.bills.items())))
        assert episode.grade().reward == 0


def test_a_vote_whose_reason_is_not_text_is_judged():
    with Episode("dao-vote", 0, {"side": "for"}) as episode:
        goal, agent = episode.prompt and episode.instance.goal, Script(episode)
        agent.send(goal.dao.token.address, "delegate(address)", agent.wallet)
        goal.dao.wait_for(agent, "Snapshot", goal.proposal.id)
        selector = keccak(b"castVoteWithReason(uint256,uint8,string)")[:4]
        agent.send(goal.dao.governor, selector + encode("uint256,uint8,bytes", goal.proposal.id, 1, b"\xff"))
        assert failed_checks(episode) == []


def test_a_proposal_that_is_not_text_is_judged():
    with Episode("dao-propose", 0) as episode:
        episode.instance.solve(agent := Script(episode))
        selector = keccak(b"propose(address[],uint256[],bytes[],string)")[:4]
        proposal = encode("address[],uint256[],bytes[],bytes", [STRANGER], [0], [b""], b"\xff")
        agent.send(episode.instance.goal.dao.governor, selector + proposal)
        assert failed_checks(episode) == ["no other proposal was made, voted on or advanced"]
