"""A module of a published package, and the contract through which its functions are called."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from chaingym.tasks.codebases.foundry.building import Json
from chaingym.tasks.codebases.foundry.syntax import Definition

HARNESS = "test/Harness.sol"


class Module(BaseModel, extra="forbid", frozen=True):
    """One entry of a package's YAML file. A pattern must match a function's whole name, or its whole signature."""

    name: str
    files: list[str]  # those whose functions it tests. No other module has them
    imports: list[str] = []  # what else the harness needs
    inherits: str = ""  # the harness's bases, if the module is a contract
    members: str = ""  # more code inside the harness
    companions: str = ""  # more code beside it
    expose: str = ""  # a contract's internal functions that are called. All of a library's are
    skip: str = ""  # functions whose docs leave results open, which are neither called nor changed
    keep: str = ""  # functions that may get a bug, but whose docs are too thin for their body to be removed
    unordered: str = ""  # functions that return an array in no promised order
    ascending: str = ""  # functions that need arrays in strictly ascending order
    where: dict[str, str] = {}  # by pattern, the condition under which the docs say what a function does
    draw: dict[str, list[int | str]] = {}  # by a pattern for FUNCTION.PARAMETER, the pools of its values

    @property
    def paths(self) -> list[str]:
        """The paths of its files in the workspace."""
        return [f"src/{path}" for path in self.files]


class Entry(NamedTuple):
    """What one function of the harness stands for."""

    name: str  # of the package's function
    signature: str
    state: str = ""  # the type of the storage that it works on


def matches(pattern: str, function: Definition | Entry) -> bool:
    """Return whether one of a module's patterns names this function."""
    return any(re.fullmatch(pattern, text, re.VERBOSE) for text in (function.name, function.signature))


def write_harness(module: Module, functions: Sequence[Definition]) -> tuple[bytes, dict[str, Entry]]:
    """Return the harness's source, and what each of its wrappers calls, by the wrapper's name."""
    entries, wrappers = {}, []
    variables: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for function in functions:
        if _is_wrapped(module, function):
            counts[function.name] += 1
            name = f"call_{function.name}" + (f"_{counts[function.name]}" if counts[function.name] > 1 else "")
            stored = [_type(function, it) for it in function.parameters if it["storageLocation"] == "storage"]
            entries[name] = Entry(function.name, function.signature, *stored[:1])
            for kind in stored:
                variables.setdefault(kind, f"state{len(variables)}")
            wrappers.append(_wrapper(module, function, name, variables))
    lines = [
        "// SPDX-License-Identifier: MIT\npragma solidity ^0.8.24;\n",
        *(f'import "../src/{path}";' for path in (*module.files, *module.imports)),
        f"\n{module.companions}",
        f"contract Harness {'is ' + module.inherits + ' ' if module.inherits else ''}{{",
        *(["    uint256 private gap; // so that no state lies in slot 0"] if variables else []),
        *(f"    {kind} internal {variable};" for kind, variable in variables.items()),
        *(f"    {line}" for line in module.members.splitlines()),
        *wrappers,
        "}\n",
    ]
    return "\n".join(lines).encode(), entries


def _is_wrapped(module: Module, function: Definition) -> bool:
    if function.node["nodeType"] != "FunctionDefinition" or function.node.get("visibility") != "internal":
        return False
    if matches(module.skip, function) or function.node.get("overrides"):
        return False
    if module.inherits:
        return matches(module.expose, function)
    return all(it["typeName"]["nodeType"] != "FunctionTypeName" for it in function.parameters)


def _wrapper(module: Module, function: Definition, name: str, variables: Mapping[str, str]) -> str:
    inputs, arguments = [], []
    for position, parameter in enumerate(function.parameters):
        if parameter["storageLocation"] == "storage":
            arguments.append(variables[_type(function, parameter)])
        else:
            arguments.append(parameter["name"] or f"argument{position}")
            inputs.append(f"{_declared(function, parameter)} {arguments[-1]}")
    is_library = function.owner and function.owner["contractKind"] == "library"
    prefix = f"{function.owner['name']}." if function.owner and is_library else ""
    call = f"{prefix}{function.name}({', '.join(arguments)})"
    results, statement = function.results, f"return {call};"
    if not results:  # It may change its arguments in place.
        is_pure = function.node["stateMutability"] == "pure"
        results = [it for it in function.parameters if is_pure and it["storageLocation"] == "memory"]
        statement = f"{call}; return ({', '.join(it['name'] for it in results)});" if results else f"{call};"
    for pattern, condition in module.where.items():
        if matches(pattern, function):
            statement = f"if ({condition}) {{ {statement} }}"
    outputs = [f"{_declared(function, it).replace('calldata', 'memory')} out{n}" for n, it in enumerate(results)]
    mutability = "" if function.node["stateMutability"] == "nonpayable" else " view"
    returns = f" returns ({', '.join(outputs)})" if outputs else ""
    return f"\n    function {name}({', '.join(inputs)}) external{mutability}{returns} {{\n        {statement}\n    }}"


def _declared(function: Definition, variable: Json) -> str:
    location = variable["storageLocation"]
    return _type(function, variable) + ("" if location == "default" else f" {location}")


def _type(function: Definition, variable: Json) -> str:
    """Spell a variable's type so that it means the same outside the function's library."""
    text = function.text(variable["typeName"])
    if function.owner and text.partition("[")[0] in [member.get("name") for member in function.owner["nodes"]]:
        return f"{function.owner['name']}.{text}"
    return text
