"""Choosing tasks at `reset`, and the sampler that weighs them."""

import pickle
from collections import Counter
from contextlib import closing

import gymnasium as gym
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chaingym import Curriculum, Mix, UsageError

SUBMIT = {"name": "submit", "arguments": {}}
THREE = "send-eth,wrap-eth,uniswap-v3-swap"


def drawn(env, **options):
    return {env.reset(seed=seed, options=options)[1]["task"] for seed in range(12)}


def test_reset_chooses_the_tasks_of_that_episode_alone():
    with gym.make("chaingym/mixed-v0", tasks=THREE, difficulty="easy") as env:
        assert drawn(env, task="uniswap-v3-swap") == drawn(env, difficulty="Medium, hard") == {"uniswap-v3-swap"}
        assert drawn(env, tasks="send-token, quiz-decimals", network="ethereum") == {"send-token"}
        weights = {"send-eth": 0}
        assert drawn(env, weights=weights) == {"wrap-eth"}
        weights.update({"send-eth": 1, "wrap-eth": 0})
        assert drawn(env, weights=weights) == {"send-eth"}
        assert drawn(env) == {"send-eth", "wrap-eth"}


def test_a_language_narrows_a_mix_and_can_be_weighed():
    mix = Mix(tasks="execute,build")
    assert {task.language for task in mix.but(language="Cairo,vyper").pool} == {"cairo", "vyper"}
    languages = {task.language for task in mix.but(weights={"ethereum": 0, "solidity": 0}, network=None).pool}
    assert "cairo" in languages and "solidity" not in languages


def test_weights_at_reset_multiply_the_mixs_own_and_may_name_tasks_that_it_lacks():
    mix = Mix(tasks=THREE, weights={"send-eth": 4, "uniswap-v3-swap": 9})
    narrowed = mix.but(tasks="send-eth,wrap-eth", weights={"send-eth": 0.5, "aave-loop": 3})
    assert {task.id: weight for task, weight in narrowed.pool.items()} == {"send-eth": 2, "wrap-eth": 1}


def test_a_single_environment_takes_another_task_and_offers_its_tools():
    with gym.make("chaingym/send-eth-v0", bundle=True) as env, gym.make("chaingym/quiz-decimals-v0") as other:
        assert env.reset(seed=3, options={"task": "quiz-decimals"}) == other.reset(seed=3)
        assert env.unwrapped.tools == other.unwrapped.tools
        with pytest.raises(UsageError, match="mixed-v0"):
            env.reset(options={"difficulty": "easy"})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"task": "wrap-eth"}, "No task is left on the train side"),
        ({"tasks": "wrap-eth"}, "No task is left on the train side"),
        ({"split": "test"}, "Unknown options"),
        ({"task": ["send-eth"]}, "Several go in `tasks`"),
        ({"network": "mainnet"}, "have: ethereum"),
        ({"language": "cairo"}, "with the language 'cairo'"),
        ({"weights": {"send-ether": 1}}, "names no task"),
        ({"weights": {"send-eth": -1}}, "weights: send-eth"),
        ({"weights": {"send-eth": float("inf")}}, "finite"),
    ],
)
def test_a_choice_that_will_not_do_is_named_and_the_episode_goes_on(options, cause):
    with gym.make("chaingym/mixed-v0", tasks=THREE, held_out="wrap-eth") as env:
        env.reset(seed=0)
        with pytest.raises(UsageError, match=cause):
            env.reset(options=options)
        assert env.step({"name": "get_task"})[4]["ok"]


def test_a_vector_keeps_its_choices_until_they_are_changed_and_feeds_the_sampler():
    curriculum, tasks = Curriculum(), ["wrap-eth", "send-eth", "wrap-eth"]
    with closing(gym.make_vec("chaingym/mixed-v0", 3, workers=1, tasks=THREE)) as envs:
        assert list(envs.reset(seed=0, options={"task": tasks})[1]["task"]) == tasks
        assert list(envs.step([SUBMIT] * 3)[4]["task"]) == tasks
        with pytest.raises(UsageError, match="difficulty"):
            envs.set_options({"difficulty": "trivial"})
        envs.set_options({"weights": {"easy": 0}})
        info = envs.step([SUBMIT, {"name": "get_task"}, SUBMIT])[4]
    assert list(info["task"]) == ["uniswap-v3-swap", None, "uniswap-v3-swap"]
    curriculum.update(info)
    assert curriculum.pass_rates() == {"wrap-eth": 0}


def test_the_sampler_favours_a_task_that_is_passed_some_of_the_time():
    curriculum = Curriculum()
    for number in range(40):
        curriculum.record("send-eth", "pass")
        curriculum.record("wrap-eth", "pass" if number % 2 else "fail")
        curriculum.record("uniswap-v3-swap", "fail")
        curriculum.record("uniswap-v3-swap", "unscored")
    mix = Mix(tasks=THREE).but(weights=pickle.loads(pickle.dumps(curriculum)).weights())
    counts = Counter(mix.draw(index)[0].id for index in range(1000))
    assert counts["wrap-eth"] > 850 and min(counts["send-eth"], counts["uniswap-v3-swap"]) > 20


def test_the_sampler_reads_a_single_environments_steps():
    curriculum = Curriculum()
    with gym.make("chaingym/send-eth-v0") as env:
        _, info = env.reset(seed=0)
        payment = {"to": info["params"]["recipient"], "value": info["params"]["amount"] + " ether"}
        curriculum.update(info)
        curriculum.update(env.step({"name": "send_transaction", "arguments": payment})[4])
        assert curriculum.pass_rates() == {}
        curriculum.update(env.step(SUBMIT)[4])
    assert curriculum.pass_rates() == {"send-eth": 1}


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.booleans(), min_size=1, max_size=30))
def test_a_weight_is_never_zero_and_follows_only_the_window(outcomes):
    whole, mirrored_end = Curriculum(window=8), Curriculum(window=8)
    for passed in outcomes:
        whole.record("send-eth", "pass" if passed else "fail")
    for passed in outcomes[-8:]:
        mirrored_end.record("send-eth", "fail" if passed else "pass")
    assert 0 < whole.weights()["send-eth"] <= 1 and whole.weights() == pytest.approx(mirrored_end.weights())
