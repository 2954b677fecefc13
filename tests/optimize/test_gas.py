"""The gas families: their EVM agrees with Anvil, and `check` proves each of them."""

import contextlib
from random import Random

import pytest

from chaingym.networks.evm.executor.anvil import Anvil
from chaingym.tasks import catalogue
from chaingym.tasks.check import check_task
from chaingym.tasks.optimize.gas.assembler import assemble
from chaingym.tasks.optimize.gas.build import build
from chaingym.tasks.optimize.gas.evm import BASE_GAS, MAX, Contract
from chaingym.tasks.optimize.gas.opcodes import OPCODES
from chaingym.tasks.optimize.gas.trial import Undeployable

SENDER = "0x" + "aa" * 20
GAS = 1_000_000
WORDS = [0, 1, 2, 7, 30, 31, 32, 255, 256, 257, 2**128, 2**255 - 1, 2**255, MAX - 1, MAX]
SMALL_OPERANDS = {"KECCAK256", "CALLDATACOPY", "CODECOPY", "MLOAD", "MSTORE8", "MCOPY", "CALLDATALOAD"}
FEW_OPERANDS = {"SLOAD", "SSTORE", "TLOAD", "TSTORE"}
COMPUTING = sorted(OPCODES.keys() - {"STOP", "JUMP", "JUMPI", "RETURN", "REVERT", "MSTORE"})


def random_code(random):
    """Return code that runs every instruction, and returns their results with some of its stack."""
    program = [random.getrandbits(256) for _ in range(17)]
    names = [*COMPUTING, *["SSTORE"] * 8]
    for index, name in enumerate(random.sample(names, len(names))):
        operands = range(3) if name in FEW_OPERANDS else range(200) if name in SMALL_OPERANDS else WORDS
        program += [random.choice(operands) for _ in range(OPCODES[name].takes)]
        if name == "SSTORE":  # so that each transaction stores other values
            program += ["SWAP1", 0, "CALLDATALOAD", "ADD", 3, "SWAP1", "MOD", "SWAP1"]
        program += [name, *([512 + 64 * index, "MSTORE"] if OPCODES[name].gives else [])]
        program += [random.randrange(2), f"@{index}", "JUMPI", f"SWAP{random.randint(1, 16)}", f":{index}"]
        program += [f"DUP{random.randint(1, 16)}", 544 + 64 * index, "MSTORE"]
    return assemble([*program, "@end", "JUMP", ":end", "MSIZE", 0, "RETURN"])


@pytest.fixture(scope="module")
def anvil():
    with contextlib.closing(Anvil(["--auto-impersonate"])) as node:
        node.request("anvil_setBalance", SENDER, hex(10**24))
        yield node


def test_output_and_gas_are_those_of_real_transactions(anvil):
    random = Random(0)
    for index in range(40):
        address, code = f"0x{index + 1000:040x}", random_code(random)
        anvil.request("anvil_setCode", address, "0x" + code.hex())
        contract = Contract(code, GAS)
        for _ in range(3):
            data = random.randbytes(40)
            transaction = {"from": SENDER, "to": address, "data": "0x" + data.hex(), "gas": hex(GAS)}
            transaction["gasPrice"] = hex(10**11)
            output = anvil.request("eth_call", transaction, "latest")
            receipt = anvil.request("eth_sendTransactionSync", transaction)
            result = contract.call(data)
            assert "0x" + result.output.hex() == output
            assert result.gas + BASE_GAS + 16 * len(data) - 12 * data.count(0) == int(receipt["gasUsed"], 16)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("5f5f55600756615b00", "invalid jump"),  # into the data of a PUSH
        ("60015f5501", "underflow"),
        ("60015f55" + "5f" * 1025, "overflow"),
        ("60015f555b600456", "out of gas"),
        ("60015f555a", "0x5a"),  # GAS
        ("60015f555f5ffd", "REVERT"),
    ],
    ids=["jump", "underflow", "overflow", "loop", "environment", "revert"],
)
def test_a_failed_call_names_its_cause_and_stores_nothing(code, cause):
    contract = Contract(bytes.fromhex(code), 50_000)
    result = contract.call(b"")
    assert result.output is None
    assert cause in result.cause
    assert not contract.storage


def test_a_missing_file_is_told_from_one_in_an_unknown_language(tmp_path):
    with pytest.raises(Undeployable, match="There is no file"):
        build(tmp_path / "Missing.sol")
    (tmp_path / "code.huff").touch()
    with pytest.raises(Undeployable, match="does not end in"):
        build(tmp_path / "code.huff")


def test_check_proves_the_smallest_math_library():
    task = catalogue()["optimize-math-library"]()
    assert check_task(task, params={"size": task.problem.sizes[0]}).problems == []
