import pickle
import subprocess
import sys

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env

import chaingym
from chaingym import Episode, UsageError
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script

FRIEND = "0x" + "12" * 20
SUBMIT = {"name": "submit", "arguments": {}}


def payment(info):
    arguments = {"to": info["params"]["recipient"], "value": info["params"]["amount"] + " ether"}
    return {"name": "send_transaction", "arguments": arguments}


def test_importing_starts_nothing_and_loads_no_client():
    code = "import chaingym, psutil, sys; print({'mcp', 'web3'} & set(sys.modules), psutil.Process().children())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set() []\n"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("task", chaingym.task_ids())
def test_gymnasium_accepts_every_task(task):
    with gym.make(f"chaingym/{task}-v0") as env:
        check_env(env.unwrapped)


def test_the_reward_comes_once_at_the_end():
    with gym.make("chaingym/send-eth-v0") as env:
        prompt, info = env.reset(seed=7, options={"params": {"amount": "1.5"}})
        assert "1.5 ETH" in prompt and info["wallet"] in prompt and info["params"]["amount"] == "1.5"
        assert env.step(payment(info))[1:4] == (0.0, False, False)
        _, *rest, info = env.step(SUBMIT)
        assert rest == [1.0, True, False] and info["outcome"] == "pass" and all(c["passed"] for c in info["checks"])
        observation, reward, terminated, *_ = env.step(SUBMIT)
        assert "is over" in observation and (reward, terminated) == (0.0, True)


def test_the_last_step_runs_the_oracle_and_a_malformed_action_costs_one():
    with gym.make("chaingym/send-eth-v0", max_steps=2, max_observation_chars=120) as env:
        _, info = env.reset(seed=1)
        assert env.step("{not json")[1:3] == (0.0, False)
        observation, *rest, _ = env.step(payment(info))
        assert rest == [1.0, True, False] and len(observation) == 120 and observation.endswith("Result: pass.")


def test_unseeded_resets_differ_and_follow_from_the_last_seed():
    with gym.make("chaingym/send-token-v0") as env:
        runs = [[env.reset(seed=5)[0], env.reset()[0], env.reset()[0]] for _ in range(2)]
    assert runs[0] == runs[1] and len(set(runs[0])) == 3


def test_a_branch_is_independent():
    with Episode("send-eth", 2) as episode:
        episode.call("write_file", {"path": "note.txt", "content": "before"})
        with episode.branch() as branch:
            branch.instance.solve(Script(branch))
            branch.call("write_file", {"path": "note.txt", "content": "after"})
            assert branch.grade().outcome == "pass"
        assert "before" in episode.call("read_file", {"path": "note.txt"})
        assert episode.grade().outcome == "fail"


def test_a_pickle_goes_on_in_another_process():
    with Episode("uniswap-v3-swap", 4, {"slippage": "0.5"}) as episode:
        episode.instance.solve(Script(episode))
        episode.call("write_file", {"path": "note.txt", "content": "kept"})
        code = (
            "import pickle, sys; e = pickle.load(sys.stdin.buffer);"
            "print(e.call('lookup', {'query': 'wallet'}), e.call('read_file', {'path': 'note.txt'}), e.steps_left,"
            "e.grade().reward)"
        )
        there = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(episode)).decode()
        here = episode.call("lookup", {"query": "wallet"}), episode.call("read_file", {"path": "note.txt"})
        assert there == f"{here[0]} {here[1]} {episode.steps_left} 1.0\n"


def test_a_pickle_from_another_world_is_refused():
    with Episode("send-eth") as episode:
        ours = evm(episode).chain.world.hash.encode()
        with pytest.raises(UsageError, match="played in world"):
            pickle.loads(pickle.dumps(episode).replace(ours, b"f" * len(ours)))


def test_a_parameter_that_the_setup_refuses_is_the_users_error_at_first_use_too():
    with pytest.raises(UsageError, match="too large"):
        Episode("uniswap-v3-swap", 0, {"token_in": "ETH", "amount": "1e9"}).call("lookup", {"query": "wallet"})


def test_the_gas_term_counts_only_on_a_pass():
    def reward(solve, waste):
        with Episode("send-eth", gas_weight=0.2) as episode:
            for play in [episode.instance.solve] * solve + [lambda agent: agent.send(agent.wallet)] * waste:
                play(Script(episode))
            return episode.grade().reward

    assert [reward(1, 0), reward(1, 1), reward(0, 0), reward(0, 1)] == [1.0, pytest.approx(0.9), 0.0, 0.0]


@pytest.mark.parametrize(
    ("task", "params", "cause"),
    [
        ("send-ether", {}, "Did you mean send-eth"),
        ("send-eth", {"ammount": "1"}, "no parameter 'ammount'"),
        ("send-eth", {"amount": "1,5"}, "plain decimal"),
        ("send-eth", {"amount": "-1"}, "plain decimal"),
        ("send-eth", {"amount": 0}, "over 0"),
        ("send-eth", {"recipient": "0x12"}, "not an address"),
        ("send-token", {"token": "USDC", "amount": "0.0000001"}, "only 6 decimals"),
        ("send-token", {"token": "NOPE"}, "must be one of"),
        ("uniswap-v3-swap", {"token_in": "ETH", "token_out": "WETH"}, "must be one of"),
        ("uniswap-v3-swap", {"token_in": "ETH", "amount": "1e9"}, "too large"),
        ("uniswap-v2-swap", {"token_in": "ETH", "token_out": "USDC", "amount": "1e-15"}, "too small"),
        ("uniswap-v3-swap", {"slippage": "50"}, "percentage"),
    ],
)
def test_parameters_that_will_not_do_are_named(task, params, cause):
    with pytest.raises(UsageError, match=cause):
        Episode(task, 0, params).set_up()


@pytest.mark.parametrize(
    ("task", "params", "expected"),
    [
        ("send-eth", {"amount": 1.5, "recipient": FRIEND.upper()}, {"amount": "1.5", "recipient": FRIEND}),
        ("send-eth", {"amount": " 1_000_000.50 eth"}, {"amount": "1000000.5"}),
        ("send-token", {"token": "usdt", "amount": "0.000001"}, {"token": "USDT", "amount": "0.000001"}),
        ("unwrap-eth", {"amount": "123456.123456789012345678"}, {"amount": "123456.123456789012345678"}),
        ("uniswap-v3-swap", {"token_out": "ETH", "slippage": "0.50%"}, {"token_out": "ETH", "slippage": "0.5"}),
        ("uniswap-v3-swap", {"token_in": "ETH", "amount": 1000, "slippage": 10}, {"slippage": "10"}),
        ("uniswap-v2-swap", {"token_in": "ETH", "amount": 1000, "slippage": None}, {"slippage": None}),
        ("uniswap-v2-swap", {"token_in": "USDC", "amount": "0.5", "slippage": 0}, {"slippage": "0"}),
    ],
)
def test_the_wallet_is_funded_to_fit_what_is_pinned(task, params, expected):
    with Episode(task, 1, params) as episode:
        assert expected.items() <= episode.params.items()
        episode.instance.solve(Script(episode))
        assert episode.grade().outcome == "pass"
