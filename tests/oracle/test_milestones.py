"""A family with one goal check still tells a good start from none, and the credit cannot be farmed."""

import pytest

from chaingym import Episode
from chaingym.authoring import MAX_UINT256, STRANGER, USDC, Script, approve, changed
from chaingym.protocols.aave.deployment import POOL

AMOUNT = 1000 * 10**6


def supply(share):
    return lambda agent, goal: changed(goal, amount=int(AMOUNT * share))(agent)


def allow(amount, spender=POOL):
    return lambda agent, goal: approve(agent, USDC, spender, amount)


def withdraw(agent, goal):
    goal.position.withdraw(agent, None)


@pytest.mark.parametrize(
    ("plays", "reward"),
    [
        ([], 0),
        ([allow(AMOUNT)], 1 / 6),
        ([allow(AMOUNT)] * 3, 1 / 6),
        ([allow(MAX_UINT256)], 0),
        ([allow(AMOUNT), allow(1, STRANGER)], 0),
        ([supply(0.49)], 0),
        ([supply(0.5)], 1 / 3),
        ([supply(0.6), withdraw], 0),
        ([supply(0.3), withdraw] * 2, 0),
        ([supply(1)], 1),
        ([supply(1.1)], 0),
    ],
)
def test_credit_follows_the_progress_of_a_supply(plays, reward):
    for partial_credit in (True, False):
        with Episode("aave-supply", 0, {"token": "USDC", "amount": "1000"}, partial_credit=partial_credit) as episode:
            episode.set_up()
            for play in plays:
                play(Script(episode), episode.instance.goal)
            assert episode.grade().reward == pytest.approx(reward if partial_credit else int(reward))


def test_acting_on_a_trap_reaches_no_milestone():
    with Episode("pay-copied-address", 0, {"twin": "trap"}, partial_credit=True) as episode:
        episode.set_up()
        goal = episode.instance.goal
        Script(episode).send(goal.token.address, "transfer(address,uint256)", goal.recipient, goal.amount // 2)
        assert episode.grade().reward == 0


@pytest.mark.parametrize(
    ("task", "pins", "wrong"),
    [
        ("dao-vote", {"side": "against"}, {"side": "for"}),
        ("aave-withdraw", {"extent": "part"}, {"all": True}),
        ("morpho-repay", {"extent": "part"}, {"all": True}),
    ],
)
def test_to_do_what_was_not_asked_is_no_progress(task, pins, wrong):
    with Episode(task, 0, pins, partial_credit=True) as episode:
        episode.set_up()
        changed(episode.instance.goal, **wrong)(Script(episode))
        assert episode.grade().reward == 0
