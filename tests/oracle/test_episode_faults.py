"""Neither the user's pins, nor Ctrl-C, nor a pickle may change an episode's reward."""

import itertools
import pickle
import sys

import pytest

from chaingym import Episode, InfrastructureError, UsageError
from chaingym.authoring.tokens import USDC, WETH
from chaingym.env.episode import Reference
from chaingym.env.registry import select
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.protocols.tokens.families.send_eth import SendEth
from chaingym.protocols.uniswap.v3 import SWAP_ROUTER_02
from chaingym.tasks.onchain.family import Family


@pytest.mark.parametrize(
    ("task", "pins"),
    [
        ("unwrap-eth", {"amount": "1e9"}),
        ("retry-payment", {"recipient": USDC.address}),
        ("send-eth", {"recipient": USDC.address}),
        ("send-eth", {"recipient": SWAP_ROUTER_02}),
        ("ens-register-transfer", {"owner": WETH.address}),
    ],
)
def test_a_pin_that_makes_a_task_impossible_is_the_users_error(task, pins):
    with pytest.raises(UsageError):
        Episode(task, 2, pins).set_up()
    with pytest.raises(UsageError):
        Episode(task, 2, pins).call("submit")


def test_pins_that_fit_one_seed_and_not_another_give_no_zero():
    class Stingy(SendEth):
        def setup(self, stage):
            if int(stage.wallet, 16) % 2:
                super().setup(stage)

    task, pins = Family("stingy", Stingy), {"amount": "5"}
    seeds = {int(Episode(task, seed).wallet, 16) % 2: seed for seed in range(9)}
    assert Episode(task, seeds[1], pins).grade().outcome == "fail"
    with pytest.raises(UsageError, match="insufficient funds"):
        Episode(task, seeds[0], pins).grade()


def test_an_interrupt_anywhere_in_a_step_leaves_the_right_reward_or_none():
    root = Episode("send-eth", 1, {"amount": "1"})
    payment = {"to": root.params["recipient"], "value": "1 ether"}
    assert root.prompt and root.branch().call("send_transaction", payment).ok
    outcomes = set()
    for at in itertools.count():
        episode, calls = root.branch(), itertools.count()

        def interrupt(frame, event, _, at=at, calls=calls):
            if event == "call" and "chaingym" in frame.f_code.co_filename and next(calls) == at:
                raise KeyboardInterrupt

        tracer = sys.gettrace()
        try:
            sys.settrace(interrupt)
            episode.call("send_transaction", payment)
            break
        except KeyboardInterrupt:
            pass
        finally:
            sys.settrace(tracer)
        try:
            outcomes.add(episode.grade().reward == bool(evm(episode).chain.balance(payment["to"].lower())))
        except InfrastructureError:
            outcomes.add("unscored")
    assert outcomes == {True, "unscored"}


@pytest.mark.parametrize("task", select(["execute"]), ids=lambda task: task.id)
def test_an_episode_pickles_in_the_middle_and_at_the_end(task):
    with Episode(task, 3) as episode:
        steps = Reference.of(episode).play().steps
        for number, step in enumerate(steps):
            if number in (len(steps) // 2, len(steps) - 1):
                episode = pickle.loads(pickle.dumps(episode))
            assert episode.call(step.name, step.arguments).ok == step.reply.ok
        verdict = episode.grade()
        assert verdict.reward == 1 and pickle.loads(pickle.dumps(episode)).grade() == verdict
        episode.close()


def test_one_whose_setup_plays_the_reference_pickles_with_no_steps_left():
    with Episode("swap-on-budget", 21) as episode:
        episode.instance.solve(Script(episode))
        while episode.steps_left > 1:
            episode.call("lookup", {"query": "block"})
        assert pickle.loads(pickle.dumps(episode)).grade().reward == 1
