"""The calldata codec: `check` proves it, and its costs are those that the prompt states."""

from chaingym.env.episode import Episode
from chaingym.env.script import ToolScript
from chaingym.tasks import catalogue
from chaingym.tasks.check import check_task
from chaingym.tasks.optimize.gas.assembler import assemble, gas_of
from chaingym.tasks.optimize.gas.calldata_codec.spec import Codec
from chaingym.tasks.optimize.gas.evm import Contract

ECHO = ["CALLDATASIZE", 0, 0, "CALLDATACOPY", "CALLDATASIZE", 0, "RETURN"]


def test_a_batch_costs_its_bytes_and_only_the_decoders_gas():
    trial = Codec({}, assemble([1, "POP", *ECHO]))
    cost = trial.round_trip(Contract(assemble(ECHO), trial.gas_limit), [[1, 2, 3, 0, 0, 0, 0, 0]])
    copying_and_memory = 2 * 3 * 8
    assert cost == 3 * 64 + 253 * 16 + gas_of(ECHO) + copying_and_memory


def test_check_proves_the_smallest_size():
    assert check_task(catalogue()["optimize-calldata-codec"](), params={"size": 1}).problems == []


def test_the_reference_is_exact_on_every_story_and_stays_cheap():
    with Episode("optimize-calldata-codec", 0).rehearsal() as episode:
        episode.instance.solve(ToolScript(episode))
        assert episode.grade().quantity.value < 700
