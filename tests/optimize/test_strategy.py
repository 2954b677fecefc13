"""The core of the strategy families: how a contract is called, and what it can and cannot reach."""

from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from chaingym.tasks.code.evm.compiler import compile_with
from chaingym.tasks.optimize.strategy import build, contract
from chaingym.tasks.optimize.strategy.contract import SOURCE, ContractPolicy, Invalid
from chaingym.tasks.optimize.strategy.problem import eth_call
from chaingym.tasks.optimize.strategy.simulator import Market, simulate
from chaingym.toolchain.solc_resident import borrow_compiler


class Guess(Market):
    """The cost is how far two actions are from a price that walks at random."""

    call_gas = 20_000
    memo_words = 4

    def __init__(self, figures, seed, paths):
        super().__init__(figures, seed, paths)
        self.price = 1e12 * self.normal(2)

    def observe(self):
        return self.price

    def idle(self):
        return np.full((self.paths, 2), 7)

    def step(self, action):
        self.last_action = action
        self.price = self.price + 1e11 * self.normal(2)
        self.charge("error", abs(action - self.price))


def play(body, paths=3, rounds=4):
    arguments = "int256[2] calldata seen, int256[2] calldata memo"
    results = "int256[2] memory action, int256[2] memory next"
    source = f"contract Strategy {{ function act({arguments}) external returns ({results}) {{ {body} }} }}"
    program = build.program_of(compile_with({SOURCE: source.encode()}, [SOURCE], build.SETTINGS, 60))
    market = Guess({"rounds": rounds}, 0, paths)
    policy = ContractPolicy(program, eth_call, market)
    return simulate(market, policy), market, policy


def test_a_contract_scores_as_its_python_twin_over_several_batches():
    memo = np.zeros((2000, 2), int)

    def twin(seen):
        action = seen[:, ::-1] - memo
        memo[:] += seen >> 3
        return action

    body = "for (uint i; i < 2; i++) { action[i] = seen[1 - i] - memo[i]; next[i] = memo[i] + (seen[i] >> 3); }"
    assert (play(body, 2000)[0] == simulate(Guess({"rounds": 4}, 0, 2000), twin)).all()


def test_a_path_cannot_tell_what_another_has_warmed():
    probe = "action[0] = int(gasleft()); assembly { mstore(next, sload(5)) mstore(add(next, 32), balance(77)) }"
    _, market, _ = play(probe + "action[0] -= int(gasleft());")
    assert len(set(market.last_action[:, 0])) == 1
    assert market.last_action[0, 0] > 2100 + 2600


def test_a_call_can_use_all_of_its_gas_and_that_is_what_is_reported():
    _, _, policy = play("while (gasleft() > 200) {} assembly { return(0, 64) }", 2000, 1)
    assert policy.failures == 0
    assert Guess.call_gas - 200 < np.min(policy.gas) <= np.max(policy.gas) < Guess.call_gas


def test_a_rare_failure_plays_the_idle_action():
    _, market, policy = play("require(seen[0] < 2.6e12);", 1000, 1)
    assert 0 < policy.failures == (market.last_action == 7).all(axis=1).sum()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('revert("too far");', "the reason 'too far'"),
        ("action[0] = seen[0] / memo[0];", "a division by zero"),
        ("while (true) {}", "ran out of its 20000 gas"),
        ("assembly { sstore(0, 1) }", "wrote to the state"),
        ("action[1] = 1 << 63;", "does not fit in an int64"),
        ("assembly { return(0, 224) }", "at most 4 words of memo"),
    ],
)
def test_a_failure_names_its_cause(body, cause):
    with pytest.raises(Invalid, match=cause):
        play(body)


@pytest.mark.parametrize("saved", ["0a0b0c0d\n5f5ff3\n", "\ufeff0x0A0B0C0D\r\n0x5F5FF3\r\n", " 0a0b0c0d 5f\n5ff3"])
def test_a_deliverable_is_read_however_it_was_saved(saved):
    assert contract.read_program(saved.encode()) == contract.Program(code="5f5ff3", selector="0a0b0c0d")


@pytest.mark.parametrize("saved", [b"", b"0a0b0c0d", b"5f5ff3", b"0a0b0c0d 5f5", b"0a0b0c0d \xff", b"0a0b0c0d ef01"])
def test_a_deliverable_that_is_not_code_does_not_build(saved):
    with pytest.raises(Invalid, match="check 'builds'"):
        contract.read_program(saved)


def test_any_code_is_scored_or_invalid_and_never_breaks_the_grader():
    random = np.random.default_rng(0)
    endings = [bytes.fromhex(it) for it in ("5ffd", "5ff3", "ff")]
    for _ in range(300):
        pushes = b"".join(b"\x60" + random.bytes(1) for _ in range(8))
        code = pushes + random.bytes(random.integers(4)) + endings[random.integers(3)]
        market = Guess({"rounds": 1}, 0, 3)
        with suppress(Invalid):
            costs = simulate(market, ContractPolicy(contract.Program(code.hex(), "00000000"), eth_call, market))
            assert np.isfinite(costs).all()


def test_the_drivers_code_is_its_source_compiled():
    source = Path(contract.__file__).with_name("Driver.yul").read_text()
    settings = {"evmVersion": "prague", "optimizer": {"enabled": True}, "outputSelection": {"*": {"*": ["evm"]}}}
    with borrow_compiler() as compiler:
        request = {"language": "Yul", "sources": {"Driver": {"content": source}}, "settings": settings}
        (built,) = compiler.compile(request, {}, {}, 60)["contracts"]["Driver"].values()
    assert "0x" + built["evm"]["bytecode"]["object"] == contract._DRIVER_CODE
