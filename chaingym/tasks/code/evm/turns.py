"""Several versions of the code in one process of Forge, whose start costs more than most suites do.

Loader.yul finds its version through environment variables. On one thread, Forge runs test contracts in the order of
their names, so a contract of ours sets the variables before each copy of the suite. The traces show that it did.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from chaingym.networks.evm.abi import parse_signature
from chaingym.tasks.code.evm.cheats import CHEATCODES, Traces
from chaingym.tasks.code.evm.suite import Project, compile_ours, precompiled

SECRET = "S"  # the variable that holds a run's secret
_ENV_UINT = "0xc1978d1f"
_SWITCH = b"""
interface Vm { function setEnv(string calldata name, string calldata value) external; }
contract Switch {
    constructor(string[] memory names, string[] memory values) {
        for (uint256 i; i < names.length; i++) {
            Vm(0x7109709ECfa91a80626fF3989D68f67F5b1DD12D).setEnv(names[i], values[i]);
        }
    }
    function test() external {}
}"""


class Turn(NamedTuple):
    """One run of a suite on one version."""

    suites: dict[str, Any]  # compiled, by name
    variables: dict[str, str]
    files: Project

    def is_seen_in(self, traces: Traces) -> bool:
        """Whether a test met this turn's secret and no other."""
        calls = (node["trace"] for _, trace in traces for node in trace["arena"])
        asked = (call for call in calls if call["data"].startswith(_ENV_UINT) and call["address"].lower() == CHEATCODES)
        return all(call["output"] == self.variables[SECRET] for call in asked)


def alone(turn: Turn) -> Project:
    """Return the project that runs one turn."""
    variables = "".join(f"{name}={value}\n" for name, value in turn.variables.items())
    return precompiled(turn.suites) | turn.files | {".env": variables.encode()}


def together(turns: Sequence[Turn]) -> Project:
    """Return the project that runs these turns in order, if Forge has one thread."""
    suites: dict[str, Any] = {}
    files: Project = {}
    for number, turn in enumerate(turns):
        suites[f"T{number:04}A"] = _switch(turn.variables)
        suites |= {prefix(number) + name: suite for name, suite in turn.suites.items()}
        files |= turn.files
    return precompiled(suites) | files


def prefix(number: int) -> str:
    """Return what `together` puts before the names of a turn's test contracts."""
    return f"T{number:04}B"


def _switch(variables: Mapping[str, str]) -> dict[str, Any]:
    contract = _compiled_switch()
    arguments = parse_signature("f(string[],string[])").encode([list(variables), list(variables.values())])[4:]
    code = contract["evm"]["bytecode"]["object"] + arguments.hex()
    return {"abi": [it for it in contract["abi"] if it["type"] == "function"], "evm": {"bytecode": {"object": code}}}


@cache
def _compiled_switch() -> Any:
    return compile_ours({"Switch.sol": _SWITCH}, ["Switch.sol"], ["abi", "evm.bytecode.object"])["Switch.sol"]["Switch"]
