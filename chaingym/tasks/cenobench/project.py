"""An ordinary Foundry project, whose tests import the code that they test and may use Forge's fuzzer."""

import re
import tomllib
from collections.abc import Callable, Collection, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any

from pydantic import AliasChoices, BaseModel, Field, ValidationError

from chaingym.env.options import explain
from chaingym.env.sandbox.foundry import REMAPPINGS
from chaingym.networks.evm.abi import keccak
from chaingym.tasks.cenobench.eval import Eval
from chaingym.tasks.code.content import Files
from chaingym.tasks.code.evm.cheats import Traces
from chaingym.tasks.code.evm.compiler import Contracts, compile_with
from chaingym.tasks.code.evm.suite import RUN_BY_FORGE, SUITE, precompiled, run_forge
from chaingym.tasks.code.runners import Run
from chaingym.tasks.code.spec import Budget
from chaingym.toolchain.solc import SOLC

_GAS = 2**30  # Forge's default
_CODE = ("object", "linkReferences")
_OUTPUTS = ["abi", "evm.methodIdentifiers", *(f"evm.{c}.{f}" for c in ("bytecode", "deployedBytecode") for f in _CODE)]


class _Fuzz(BaseModel):
    runs: int = 256


class _Invariant(_Fuzz):
    depth: int = 500
    fail_on_revert: bool = False


class _Profile(BaseModel):
    """What grading takes from the fixture's foundry.toml."""

    solc: str = Field(default=SOLC.version, validation_alias=AliasChoices("solc", "solc_version"))
    optimizer: bool = False
    optimizer_runs: int = 200
    via_ir: bool = False
    remappings: list[str] = []
    fuzz: _Fuzz = _Fuzz()
    invariant: _Invariant = _Invariant()


class Project:
    """Compiles and tests files with the settings of an eval's foundry.toml."""

    def __init__(self, eval: Eval) -> None:
        self.exec = eval.spec.exec
        try:
            config = tomllib.loads(eval.workspace["foundry.toml"].decode())
            self.profile = _Profile.model_validate(config | config.get("profile", {}).get("default", {}))
        except (tomllib.TOMLDecodeError, ValidationError) as error:
            cause = explain(error) if isinstance(error, ValidationError) else error
            raise eval.fault("fixture", f"workspace/foundry.toml: {cause}") from error
        self.remappings = [*REMAPPINGS, *eval.workspace["remappings.txt"].decode().split(), *self.profile.remappings]

    def repinned(self, source: bytes) -> bytes:
        """Return the source with a pragma that pins foundry.toml's compiler changed to pin ours."""
        pin = rb"\bpragma\s+solidity\s*=?\s*" + re.escape(self.profile.solc.encode()) + rb"\s*;"
        return re.sub(pin, f"pragma solidity {SOLC.version};".encode(), source)

    def matching(self, paths: Collection[str]) -> list[str]:
        """Return the Solidity files that the eval's `exec.match` selects."""
        pattern = (self.exec.match or "*").removeprefix("./")
        return [path for path in paths if path.endswith(".sol") and any(fnmatchcase(path, p) for p in _each(pattern))]

    def compile(self, files: Files, roots: Collection[str], other_optimizer: bool = False) -> Contracts:
        """Compile `roots` and what they import. `other_optimizer` makes different bytecode from the same source."""
        contracts: Contracts = self._solc(files, roots, {"*": {"*": _OUTPUTS}}, other_optimizer).get("contracts", {})
        return contracts

    def trees(self, files: Files, roots: Collection[str]) -> list[Any]:
        """Return the syntax tree of each root."""
        sources = self._solc(files, roots, {root: {"": ["ast"]} for root in roots}, False).get("sources", {})
        return [sources[root]["ast"] for root in roots]

    def _solc(self, files: Files, roots: Collection[str], selection: object, other: bool) -> Mapping[str, Any]:
        profile = self.profile
        runs = (1 if profile.optimizer_runs > 1000 else 10**6) if other else profile.optimizer_runs
        settings = {
            "outputSelection": selection,
            "optimizer": {"enabled": profile.optimizer or other, "runs": runs},
            "viaIR": profile.via_ir,
            "remappings": self.remappings,
        }
        return compile_with(files, roots, settings, self.exec.timeout) if roots else {}

    def run(
        self, contracts: Contracts, wanted: Collection[str], police: Callable[[Traces], str], assumes: bool = True
    ) -> Run:
        """Run the tests that have these ids, and no others, in a sandbox that holds no source.

        Any contract can discard a fuzz input, by reverting as `assume` does. That fails unless the suite `assumes`.
        """
        places = [(path, name) for path, in_file in contracts.items() for name in in_file]
        names = [name for _, name in places]
        unique = {(p, name): name if names.count(name) == 1 else f"{name}_{i}" for i, (p, name) in enumerate(places)}
        artifacts = {}
        ids: dict[str, str] = {}  # by Forge's name for the test
        for (path, name), alias in unique.items():
            contract = contracts[path][name]
            if not contract["evm"]["bytecode"]["object"]:
                continue
            mine = {s: id for s in contract["evm"]["methodIdentifiers"] if (id := f"{path}:{name}.{s}") in wanted}
            ids |= {f"{alias}.{signature}": id for signature, id in mine.items()}
            kept = {signature.partition("(")[0] for signature in mine}
            # Forge runs what the ABI lists.
            abi = [f for f in contract["abi"] if not f.get("name", "").startswith(RUN_BY_FORGE) or f["name"] in kept]
            code = {kind: _relinked(contract["evm"][kind], unique) for kind in ("bytecode", "deployedBytecode")}
            artifacts[alias] = {"abi": abi, "evm": code}
        fuzz, invariant = self.profile.fuzz, self.profile.invariant
        fuzzing = (
            f"runs = {fuzz.runs}\nmax_test_rejects = {65_536 if assumes else 1}\n"
            f"[invariant]\nruns = {invariant.runs}\n"
            f"depth = {invariant.depth}\n"
            f"fail_on_revert = {str(invariant.fail_on_revert).lower()}\nshrink_run_limit = 0\n"
        )
        budget = Budget(test_seconds=self.exec.timeout, gas=_GAS)
        run = run_forge(precompiled(artifacts), precompiled({}), budget, police, fuzzing)
        return Run(frozenset(ids[id] for id in run.passed if id in ids), "", run.overrun, run.violation)


def tests_in(contracts: Contracts, roots: Collection[str]) -> frozenset[str]:
    """Return the ids of the tests that Forge would run in these files."""
    return frozenset(
        f"{path}:{name}.{signature}"
        for path in roots
        for name, contract in contracts.get(path, {}).items()
        if contract["evm"]["bytecode"]["object"]
        and not any(entry["type"] == "constructor" and entry["inputs"] for entry in contract["abi"])
        for signature in contract["evm"]["methodIdentifiers"]
        if signature.startswith(RUN_BY_FORGE)
    )


def _relinked(code: Mapping[str, Any], unique: Mapping[tuple[str, str], str]) -> dict[str, Any]:
    """Forge is shown every contract in one file, so that is where a library's placeholder must point."""
    text, libraries = code["object"], {}
    for path, in_file in code["linkReferences"].items():
        for name, places in in_file.items():
            alias, start = unique[path, name], 2 * places[0]["start"]
            text = text.replace(text[start : start + 40], f"__${keccak(f'{SUITE}:{alias}'.encode()).hex()[:34]}$__")
            libraries[alias] = places
    return {"object": text, "linkReferences": {SUITE: libraries} if libraries else {}}


def _each(pattern: str) -> Iterator[str]:
    """The patterns that one with {a,b} stands for."""
    head, _, rest = pattern.partition("{")
    choices, closed, tail = rest.partition("}")
    if not closed:
        yield pattern
        return
    for choice in choices.split(","):
        yield from _each(head + choice + tail)
