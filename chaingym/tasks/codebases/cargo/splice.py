"""Taking from a submission only what cannot alter a test: function bodies, and the imports and helpers that they need.

These are put into the crate as it was given. An added name that the crate already mentions is changed, so that it
shadows nothing.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from tree_sitter import Node

from chaingym.tasks.codebases.cargo.forbidden import forbidden
from chaingym.tasks.codebases.cargo.syntax import (
    Item,
    Outline,
    descendants,
    imports,
    items,
    parse,
    part,
    spelling,
    text,
    tokens,
)
from chaingym.tasks.codebases.interface import Edit, Files, edited

RULES = (
    "Grading takes from your workspace the bodies of the crate's functions, and any imports, functions, inherent "
    "methods, constants and types that you add to its source files. All else is as it was at the start: signatures, "
    "other items, comparison traits, tests and Cargo.toml. New files are ignored."
)

_HELPERS = ("function_item", "const_item", "static_item", "struct_item", "enum_item", "type_item")
_SUFFIX = "_added"


class Unparsable(Exception):
    """A submitted file is not Rust."""


@dataclass
class Spliced:
    """A submission as grading builds it."""

    files: Files
    changed: set[tuple[str, ...]] = field(default_factory=set)  # the path and key of each function with a new body
    forbidden: set[str] = field(default_factory=set)


def splice(given: Outline, submitted: Mapping[str, bytes]) -> Spliced:
    """Put into the crate what the agent has changed. A file that it deleted stays as it was."""
    result, edits = Spliced({}), list[Edit]()
    code = b"\n".join(data for path, data in given.files.items() if path.endswith(".rs"))
    mentioned = set(re.findall(r"\w+", re.sub(rb"//[/!].*", b"", code).decode(errors="replace")))
    for path, old in given.sources.items():
        if submitted.get(path) in (None, given.files[path]):
            continue
        root = parse(submitted[path])
        if root.has_error:
            fault = next((node for node in descendants(root) if node.is_error or node.is_missing), root)
            raise Unparsable(f"{path} has a syntax error near line {fault.start_point.row + 1}.")
        new = [item for item in items(root) if not item.for_tests]
        edits += _File(path, len(given.files[path]), old, new, mentioned, result).edits()
    result.files = edited(given.files, edits)
    return result


class _File:
    """One file as it was given, and as it was submitted."""

    def __init__(
        self, path: str, size: int, old: list[Item], new: list[Item], mentioned: set[str], result: Spliced
    ) -> None:
        self.path, self.old, self.new, self.result = path, old, new, result
        self.ends: dict[tuple[str, ...], int] = {(): size}  # where each module's additions go
        for item in old:
            if item.node.type == "mod_item" and item.node.child_by_field_name("body") and not item.for_tests:
                self.ends[(*item.modules, item.name)] = item.node.end_byte - 1
        known = {item.key for item in old}
        self.helpers = [item for item in new if item.key not in known and self._may_be_added(item)]
        had = {(item.modules, _bound_by(path)) for item in old for path in imports(item.node)}
        has = ((item.modules, path) for item in new if item.modules in self.ends for path in imports(item.node))
        self.imports = [(inside, path) for inside, path in dict.fromkeys(has) if (inside, _bound_by(path)) not in had]
        aliases = {path.rpartition(" as ")[2] for _, path in self.imports if " as " in path} - {"_"}
        free = {item.name for item in self.helpers if not item.owner} | aliases
        self.renamed = {name.removeprefix("r#") for name in free} & mentioned
        self.renamed_methods = {(item.owner_name, item.name.removeprefix("r#")) for item in self.helpers if item.owner}
        self.renamed_methods = {(owner, name) for owner, name in self.renamed_methods if name in mentioned}

    def _may_be_added(self, item: Item) -> bool:
        is_inherent = not item.owner or (item.owner.type == "impl_item" and not part(item.owner, "trait"))
        return item.node.type in _HELPERS and item.modules in self.ends and is_inherent

    def edits(self) -> Iterator[Edit]:
        """Yield the edits that make the given file behave as the submitted one does."""
        submitted: dict[tuple[str, ...], list[Item]] = {}  # Two have one key if each is under its own `cfg`.
        for item in self.new:
            if item.body:
                submitted.setdefault(item.key, []).append(item)
        for item in self.old:
            if item.body and submitted.get(item.key):
                yield from self._new_body(item, submitted[item.key].pop(0))
        for modules, path in self.imports:
            declaration = parse(f"use {path};".encode())
            self.result.forbidden.update(forbidden([declaration]))
            yield self._appended(modules, self._source(declaration))
        for item in self.helpers:
            yield self._appended(item.modules, self._helper(item))

    def _new_body(self, old: Item, new: Item) -> Iterator[Edit]:
        """The parameters come with the body, since their names and `mut` are its own affair."""
        fields = ["body", "parameters"] if _parameter_types(old.node) == _parameter_types(new.node) else ["body"]
        pairs = [(old.node.child_by_field_name(name), new.node.child_by_field_name(name)) for name in fields]
        if all(spelling(before) == spelling(after) for before, after in pairs):
            return
        self.result.changed.add((self.path, *old.key))
        for before, after in pairs:
            assert before and after
            self.result.forbidden.update(forbidden([after], [before]))
            yield Edit(self.path, before.start_byte, before.end_byte, self._source(after))

    def _helper(self, item: Item) -> str:
        attributes = [node for node in item.above if node.type == "attribute_item"]
        self.result.forbidden.update(forbidden([*attributes, item.node]))
        source = "\n".join([*map(text, attributes), self._source(item.node, defines_method=bool(item.owner))])
        if not item.owner:
            return source
        header = item.owner.children[1:-1]
        self.result.forbidden.update(forbidden(header))
        return f"impl {' '.join(map(self._source, header))} {{\n{source}\n}}"

    def _appended(self, modules: tuple[str, ...], source: str) -> Edit:
        return Edit(self.path, self.ends[modules], self.ends[modules], f"\n{source}\n")

    def _source(self, node: Node, defines_method: bool = False) -> str:
        """A node's source, in which the added names that would shadow something are changed."""
        leaves = tokens(node)
        words = ["", "", *(text(leaf).removeprefix("r#") for leaf in leaves)]
        method = node.child_by_field_name("name") if defines_method else None
        methods = {name for _, name in self.renamed_methods}
        edits = []
        for index, leaf in enumerate(leaves):
            owner, mark, word = words[index : index + 3]
            if leaf == method:
                rename = word in methods
            elif mark in (".", "::"):
                rename = word in methods if owner in ("self", "Self") else (owner, word) in self.renamed_methods
            else:
                rename = word in self.renamed and leaf.type != "field_identifier"
            if rename:
                end = leaf.end_byte - node.start_byte
                edits.append(Edit("", end, end, _SUFFIX))
        return edited({"": node.text or b""}, edits)[""].decode(errors="replace")


def _bound_by(path: str) -> str:
    """The name that an import gives. One that gives none stands for itself."""
    name = re.split("::| as ", path)[-1]
    return path if name in ("*", "_") else name


def _parameter_types(function: Node) -> list[str]:
    listed = function.child_by_field_name("parameters")
    parameters = [node for node in listed.named_children if not node.is_extra] if listed else []
    return [spelling(node.child_by_field_name("type") or node).removeprefix("mut ") for node in parameters]
