"""Writes the API page from the source: its signatures, its docstrings, and the comments on its attributes."""

import ast
import inspect
import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

PACKAGES = ("chaingym", "chaingym.authoring", "chaingym.authoring.evm")


class Definition(NamedTuple):
    """A statement that defines a name, with the lines of its file."""

    name: str
    node: ast.stmt
    lines: list[str]


def api() -> str:
    """Return the page's sections, one for each package. A name that both export is shown once."""
    parts: list[str] = []
    shown: set[str] = set()
    for package in map(import_module, PACKAGES):
        parts += _package(package, [name for name in package.__all__ if name not in shown])
        shown.update(package.__all__)
    return "\n\n".join(parts) + "\n"


def _package(package: ModuleType, names: list[str]) -> Iterator[str]:
    yield f"## {package.__name__}"
    yield inspect.getdoc(package) or ""
    found = [_find(package.__name__, name) for name in names if not inspect.ismodule(getattr(package, name))]
    classes = [each for each in found if isinstance(each.node, ast.ClassDef)]
    functions = [each for each in found if isinstance(each.node, ast.FunctionDef)]
    constants = [each for each in found if each not in classes + functions]
    for definition in classes:
        yield from _class(getattr(package, definition.name))
    for heading, group in (("Functions", functions), ("Constants", constants)):
        if group:
            yield f"### {heading} of {package.__name__}"
            yield "\n".join(map(_entry, group))


def _class(cls: type) -> Iterator[str]:
    """Yield a class's heading, its docstring and its members. Those of a base that has no section are among them."""
    yield f"### {cls.__name__}"
    node = _find(cls.__module__, cls.__name__).node
    assert isinstance(node, ast.ClassDef)
    if doc := ast.get_docstring(node):
        yield doc
    members: dict[str, Definition] = {}
    for base in cls.__mro__:
        if base is not cls and _is_exported(base):
            yield f"It has the members of [{base.__name__}](#{base.__name__.lower()}) too."
            break
        if base.__module__.startswith("chaingym"):
            for member in _members(_find(base.__module__, base.__name__), cls.__name__):
                members.setdefault(member.name, member)
    if members:
        yield "\n".join(map(_entry, members.values()))


def _is_exported(cls: type) -> bool:
    return any(cls.__name__ in import_module(name).__all__ for name in PACKAGES)


def _members(owner: Definition, constructor: str) -> Iterator[Definition]:
    """Yield a class's public attributes and methods, and the attributes on which its constructor comments."""
    assert isinstance(owner.node, ast.ClassDef)
    for node in owner.node.body:
        name = _name(node)
        if name == "__init__" and isinstance(node, ast.FunctionDef):
            yield Definition(constructor, node, owner.lines)
            for statement in node.body:
                attribute = Definition(_name(statement).removeprefix("self."), statement, owner.lines)
                if _name(statement).startswith("self.") and attribute.name[0] != "_" and _comment(attribute):
                    yield attribute
        elif name and not name.startswith("_") and name != "model_config":
            yield Definition(name, node, owner.lines)


def _entry(definition: Definition) -> str:
    """Return the list item of a function, a property, an attribute or a constant."""
    name, node, _ = definition
    text = _comment(definition)
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        text = ast.get_docstring(node) or ""
        decorators = [ast.unparse(decorator) for decorator in node.decorator_list]
        returns = ast.unparse(node.returns).strip("'") if node.returns else "None"
        if any(decorator.endswith("property") for decorator in decorators):
            name += f": {returns}"
        else:
            name += "(" + re.sub(r"^(self|cls)(, |$)", "", ast.unparse(node.args)) + ")"
            name += "" if returns == "None" else f" -> {returns}"
        if isinstance(node, ast.AsyncFunctionDef):
            name = f"await {name}"
        if "abstractmethod" in decorators:
            text += " A subclass must define it."
    elif isinstance(node, ast.AnnAssign):
        name += f": {ast.unparse(node.annotation)}"
    if isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(node.value, ast.Constant):
        name += f" = {node.value.value!r}"
    text = " ".join(text.split())
    return f"- `{name}`: {text}" if text else f"- `{name}`"


def _comment(definition: Definition) -> str:
    """Return the comment at the end of a statement's first line, or else the comment just above it."""
    index = definition.node.lineno - 1
    text = definition.lines[index].partition("  # ")[2]
    if not text:
        while definition.lines[index - 1].lstrip().startswith("# "):
            index -= 1
            text = definition.lines[index].strip().removeprefix("# ") + " " + text
    return "" if text.startswith(("noqa", "type:")) else text


def _find(module: str, name: str) -> Definition:
    """Return the definition of one of a module's names, following its imports."""
    tree, lines = _source(module)
    for node in tree.body:
        if _name(node) == name:
            return Definition(name, node, lines)
    for other in ast.walk(tree):
        if isinstance(other, ast.ImportFrom) and other.module and name in [alias.name for alias in other.names]:
            return _find(other.module, name)
    raise LookupError(f"{module} neither defines nor imports {name}.")


def _name(node: ast.stmt) -> str:
    if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
        return node.name
    if isinstance(node, ast.AnnAssign):
        return ast.unparse(node.target)
    return ast.unparse(node.targets[0]) if isinstance(node, ast.Assign) else ""


@cache
def _source(module: str) -> tuple[ast.Module, list[str]]:
    text = inspect.getsource(import_module(module))
    return ast.parse(text), text.splitlines()
