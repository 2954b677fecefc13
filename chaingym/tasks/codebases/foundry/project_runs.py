"""Building and running a Foundry project's own tests.

A library's internal functions run inside the test contract, so no trace tells whose code called a cheatcode. Instead,
a test passes only if it calls the same cheatcodes, in the same order, as it does on the original.
"""

import hashlib
from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from chaingym.tasks.code.evm.cheats import CHEATCODES
from chaingym.tasks.code.evm.compiler import BuildError
from chaingym.tasks.code.evm.suite import GRADING_SEED, forge_results, precompiled
from chaingym.tasks.code.runners import Run
from chaingym.tasks.code.spec import Budget
from chaingym.tasks.codebases.foundry.building import CODE, OWN_SECONDS, Json, build
from chaingym.tasks.codebases.foundry.syntax import trees, walk
from chaingym.tasks.codebases.interface import Files

BUDGET = Budget(test_seconds=120)
_HALTS = {"YulIdentifier": ("return", "stop", "selfdestruct"), "Identifier": ("selfdestruct",)}
_RAW_WRITES = ("sstore", "tstore", "delegatecall", "callcode")


class Suite(NamedTuple):
    """A compiled test contract."""

    path: str
    abi: list[Json]
    code: str


class Ended(NamedTuple):
    """How one test ended."""

    passed: bool
    reason: str
    cheats: str  # a digest of the cheatcodes that it called


def compile_tests(files: Files, roots: Collection[str], remappings: list[str], seconds: float = OWN_SECONDS) -> Json:
    """Compile these files, and return solc's output with the code of their own contracts."""
    selection = {root: {"*": CODE} for root in roots}
    return build(files, roots, {"remappings": remappings, "outputSelection": selection}, seconds)


def suites_in(output: Json) -> dict[str, Suite]:
    """Return the contracts that have tests, by name."""
    suites: dict[str, Suite] = {}
    for path, contracts in output.get("contracts", {}).items():
        for name, contract in contracts.items():
            code = contract["evm"]["bytecode"]["object"]
            if code and any(map(_is_test, contract["abi"])):
                if name in suites:
                    raise BuildError(f"Two test contracts are named {name}. Rename one of them.")
                if "__$" in code:
                    raise BuildError(f"{name} needs a library with public or external functions, which is not linked.")
                suites[name] = Suite(path, contract["abi"], code)
    return suites


def _is_test(entry: Json) -> bool:
    """Fuzz and invariant tests are left out, since Forge keeps the trace of only one of their runs."""
    return entry["type"] == "function" and entry["name"].startswith("test") and not entry["inputs"]


def run_tests(
    suites: Mapping[str, Suite], only: Collection[str] | None = None, seed: int = GRADING_SEED
) -> dict[str, Ended] | Run:
    """Run the tests, or `only` some. Return how each CONTRACT.TEST ended, or a run that says why none counts."""
    contracts = {}
    for name, suite in suites.items():
        tests = [it for it in suite.abi if _is_test(it) and (only is None or f"{name}.{it['name']}" in only)]
        setup = [it for it in suite.abi if it["type"] == "function" and it["name"] == "setUp"]
        if tests:
            contracts[name] = {"abi": setup + tests, "evm": {"bytecode": {"object": suite.code}}}
    results = forge_results(precompiled(contracts), precompiled({}), BUDGET, seed=seed)
    if isinstance(results, Run):
        return results
    return {name.removesuffix("()"): _ended(result) for name, result in results.items()}


def _ended(result: Json) -> Ended:
    calls = [node["trace"] for _, trace in result["traces"] for node in trace["arena"]]
    selectors = "".join(call["data"][:10] for call in calls if call["address"].lower() == CHEATCODES)
    digest = hashlib.sha256(selectors.encode()).hexdigest()[:16]
    return Ended(result["status"] == "Success", result["reason"] or "", digest)


def escapes(files: Files) -> Counter[str]:
    """Count the means by which code that runs inside a test could end it early, or write to its storage.

    Each means of writing counts once, since a right answer may need it more often than the original did.
    """
    found: Counter[str] = Counter()
    for node in walk(list(trees(files, files).values())):
        name = node.get("memberName") or (node["name"] if node["nodeType"] == "YulIdentifier" else "")
        if node["nodeType"] == "FunctionTypeName":
            found["a variable of a function type"] += 1
        elif node.get("name") in _HALTS.get(node["nodeType"], ()):
            found[f"the instruction {node['name']}"] += 1
        elif name in _RAW_WRITES:
            found[f"the instruction {name}"] = 1
        elif node["nodeType"] == "YulAssignment" and any(it["name"].endswith(".slot") for it in node["variableNames"]):
            found["an assignment to a pointer's slot"] = 1
    return found
