"""Taking from a submission only what cannot alter a test: function bodies, and the imports and helpers that they need.

These are put into the crate as it was given. An added name that the crate already mentions could shadow something. So
either the name is changed, or it is marked as deprecated, which makes the compiler tell each place that uses it.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from posixpath import normpath
from typing import Any, NamedTuple

from tree_sitter import Node

from chaingym.tasks.codebases.cargo.forbidden import forbidden
from chaingym.tasks.codebases.cargo.syntax import (
    Item,
    Outline,
    depth,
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

MAX_ADDED = 500  # imports and helpers in a file. The compiler takes minutes to refuse thousands that clash.
RULES = (
    "Grading takes from your workspace the bodies of the crate's functions, and any imports, functions, inherent "
    f"methods, constants and types that you add to its source files, up to {MAX_ADDED} in each. All else is as "
    "it was at the start: signatures, other items, comparisons that have no fault, tests and Cargo.toml. New files, "
    "traits and impls of traits are ignored."
)

_HELPERS = ("function_item", "const_item", "static_item", "struct_item", "enum_item", "type_item")
MAX_DEPTH = 200  # of a syntax tree, some of whose walks are recursive
_SUFFIX = "_added"
_MARK = "/*submitted*/"  # stands on both sides of submitted code
_NOTE = "a submitted helper"


class Unparsable(Exception):
    """A submitted file is not Rust, is nested too deeply, or adds too much."""


@dataclass
class Spliced:
    """A submission as grading builds it."""

    files: Files
    changed: set[tuple[str, ...]] = field(default_factory=set)  # the path and key of each function with a new body
    forbidden: set[str] = field(default_factory=set)
    may_shadow: bool = False  # whether a helper has a name that the crate mentions


class Terms(NamedTuple):
    """What a submission may do, and how its helpers are kept from shadowing anything."""

    may_change: Callable[[str, Item], bool]  # whether a function of the file at a path may get a new body
    dev_dependencies: Collection[str]
    renames: bool


def shadows(files: Files, warning: Mapping[str, Any]) -> bool:
    """Return whether a warning of the compiler's shows that code which was not submitted uses a helper."""
    places = ((span["file_name"], span["byte_start"]) for span in warning["spans"] if span["is_primary"])
    marks = (files.get(normpath(path), b"").count(_MARK.encode(), 0, offset) for path, offset in places)
    return _NOTE in warning["message"] and any(count % 2 == 0 for count in marks)


def splice(given: Outline, submitted: Mapping[str, bytes], terms: Terms) -> Spliced:
    """Put into the crate what the agent has changed. A file that it deleted stays as it was."""
    result, edits = Spliced({}), list[Edit]()
    code = b"\n".join(data for path, data in given.files.items() if path.endswith(".rs"))
    mentioned = set(re.findall(r"\w+", re.sub(rb"//[/!].*", b"", code).decode(errors="replace")))
    for path, old in given.sources.items():
        if submitted.get(path) in (None, given.files[path]):
            continue
        root = parse(submitted[path])
        if depth(root) > MAX_DEPTH:
            raise Unparsable(f"{path} is nested more than {MAX_DEPTH} levels deep.")
        if root.has_error:
            fault = next((node for node in descendants(root) if node.is_error or node.is_missing), root)
            raise Unparsable(f"{path} has a syntax error near line {fault.start_point.row + 1}.")
        new = [item for item in items(root) if not item.for_tests]
        edits += _File(path, len(given.files[path]), old, new, mentioned, terms, result).edits()
    result.files = edited(given.files, edits)
    return result


class _File:
    """One file as it was given, and as it was submitted."""

    def __init__(
        self, path: str, size: int, old: list[Item], new: list[Item], mentioned: set[str], terms: Terms, result: Spliced
    ) -> None:
        self.path, self.old, self.new, self.terms, self.result = path, old, new, terms, result
        self.ends: dict[tuple[str, ...], int] = {(): size}  # where each module's additions go
        for item in old:
            if item.node.type == "mod_item" and item.node.child_by_field_name("body") and not item.for_tests:
                self.ends[(*item.modules, item.name)] = item.node.end_byte - 1
        known = {item.key for item in old}
        self.helpers = [item for item in new if item.key not in known and self._may_be_added(item)]
        had = {(item.modules, _bound_by(path)) for item in old for path in imports(item.node)}
        has = ((item.modules, path) for item in new if item.modules in self.ends for path in imports(item.node))
        self.imports = [(inside, path) for inside, path in dict.fromkeys(has) if (inside, _bound_by(path)) not in had]
        if len(self.helpers) + len(self.imports) > MAX_ADDED:
            raise Unparsable(f"{path} adds more than {MAX_ADDED} imports and helpers.")
        aliases = {path.rpartition(" as ")[2] for _, path in self.imports if " as " in path} - {"_"}
        shadowing = [(each.owner_name, each.name.removeprefix("r#")) for each in self.helpers]
        shadowing = [(owner, name) for owner, name in shadowing if name in mentioned]
        result.may_shadow |= bool(shadowing)
        changed = shadowing if terms.renames else []
        self.renamed = {name.removeprefix("r#") for name in aliases} & mentioned
        self.renamed |= {name for owner, name in changed if not owner}
        self.renamed_methods = {(owner, name) for owner, name in changed if owner}
        self.method_names = {name for _, name in self.renamed_methods}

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
                new = submitted[item.key].pop(0)
                if self.terms.may_change(self.path, item):
                    yield from self._new_body(item, new)
        for modules, path in self.imports:
            declaration = parse(f"use {path};".encode())
            self._screen([declaration])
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
            self._screen([after], [before])
            source = self._source(after)
            marked = f"{source[0]}{_MARK}{source[1:-1]} {_MARK}{source[-1]}"  # within its brackets
            yield Edit(self.path, before.start_byte, before.end_byte, marked)

    def _screen(self, written: list[Node], replaced: Collection[Node] = ()) -> None:
        self.result.forbidden.update(forbidden(written, replaced, self.terms.dev_dependencies))

    def _helper(self, item: Item) -> str:
        attributes = [node for node in item.above if node.type == "attribute_item"]
        self._screen([*attributes, item.node])
        lines = [f'#[deprecated(note = "{_NOTE}")]', *(_unmarked(text(node)) for node in attributes)]
        source = "\n".join([*lines, self._source(item.node, defines_method=bool(item.owner))])
        if not item.owner:
            return source
        header = [node for node in item.owner.children[1:-1] if not node.is_extra]
        self._screen(header)
        return f"impl {' '.join(map(self._source, header))} {{\n{source}\n}}"

    def _appended(self, modules: tuple[str, ...], source: str) -> Edit:
        return Edit(self.path, self.ends[modules], self.ends[modules], f"\n{_MARK}\n{source}\n{_MARK}\n")

    def _source(self, node: Node, defines_method: bool = False) -> str:
        """A node's source, in which the added names that would shadow something are changed."""
        leaves = tokens(node)
        words = ["", "", *(text(leaf).removeprefix("r#") for leaf in leaves)]
        method = node.child_by_field_name("name") if defines_method else None
        methods = self.method_names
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
        return _unmarked(edited({"": node.text or b""}, edits)[""].decode(errors="replace"))


def _unmarked(source: str) -> str:
    return re.sub(r"(?<=/\*)submitted(?=\*/)", " submitted ", source)


def _bound_by(path: str) -> str:
    """The name that an import gives. One that gives none stands for itself."""
    name = re.split("::| as ", path)[-1]
    return path if name in ("*", "_") else name


def _parameter_types(function: Node) -> list[str]:
    listed = function.child_by_field_name("parameters")
    parameters = [node for node in listed.named_children if not node.is_extra] if listed else []
    return [spelling(node.child_by_field_name("type") or node).removeprefix("mut ") for node in parameters]
