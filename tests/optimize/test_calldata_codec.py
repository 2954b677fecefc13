"""The calldata codec: `check` proves it, and its costs are those that the prompt states."""

from collections import Counter
from random import Random

import pytest

from chaingym.env.episode import Episode
from chaingym.env.script import ToolScript
from chaingym.tasks import catalogue
from chaingym.tasks.check import check_task
from chaingym.tasks.optimize.gas.assembler import assemble, gas_of
from chaingym.tasks.optimize.gas.calldata_codec.spec import ENCODER, MAX_CALLS, Codec
from chaingym.tasks.optimize.gas.calldata_codec.traffic import SELECTORS, Batch
from chaingym.tasks.optimize.gas.evm import Contract
from chaingym.tasks.optimize.gas.trial import DELIVERABLE

ECHO = ["CALLDATASIZE", 0, 0, "CALLDATACOPY", "CALLDATASIZE", 0, "RETURN"]


def test_a_batch_costs_its_bytes_and_only_the_decoders_gas():
    trial = Codec({}, assemble([1, "POP", *ECHO]))
    cost = trial.round_trip(Contract(assemble(ECHO), trial.gas_limit), [[1, 2, 3, 0, 0, 0, 0, 0]])
    copying_and_memory = 2 * 3 * 8
    assert cost == 3 * 64 + 253 * 16 + gas_of(ECHO) + copying_and_memory


def test_boundary_cases_have_each_user_a_dirty_token_for_each_function_and_long_stories():
    trial = catalogue()["optimize-calldata-codec"]().instance(0, {}).trial
    batches = trial.boundary_cases(Random(0))
    calls = [call for batch in batches for call in batch]
    assert max(map(len, batches)) == MAX_CALLS
    assert {(user, nonce) for user, nonce, _ in trial.problem["users"]} <= {(call[0], call[1]) for call in calls}

    words = {call[4] for call in calls}
    dirty = {call[3] for call in calls if call[4] >> 160 and call[4] % 2**160 in words}
    assert dirty >= set(SELECTORS.values())

    ladders = [Counter((call[0], call[4]) for call in batch if call[3] == SELECTORS["place"]) for batch in batches]
    assert max(rungs for ladder in ladders for rungs in ladder.values()) > 10


def test_check_proves_the_smallest_size():
    assert check_task(catalogue()["optimize-calldata-codec"](), params={"size": 1}).problems == []


@pytest.fixture(scope="module")
def solved():
    with Episode("optimize-calldata-codec", 0).rehearsal() as episode:
        episode.instance.solve(ToolScript(episode))
        yield episode


def test_the_reference_is_exact_on_every_story_and_stays_cheap(solved):
    assert solved.grade().quantity.value < 580


@pytest.mark.parametrize("length", [78, MAX_CALLS])
def test_the_reference_has_gas_and_stack_enough_for_the_worst_batches(solved, length):
    encoder, decoder = (bytes.fromhex(solved.workspace.read(name).decode()) for name in (ENCODER, DELIVERABLE))
    trial, random = Codec(solved.instance.trial.problem, encoder), Random(0)
    usual = [call for _ in range(5) for call in Batch(trial.problem, random).calls]
    orders = [call for call in usual if call[3] == SELECTORS["place"]]
    noise = [[random.getrandbits(256) for _ in range(8)] for _ in range(length)]
    taking_turns = [[index % 2, *random.choice(orders)[1:]] for index in range(length)]
    for calls in (noise, taking_turns, usual[:length]):
        assert trial.round_trip(Contract(decoder, trial.gas_limit), calls) < 25_000 * length
