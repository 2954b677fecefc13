"""The modules, functions and tests of a crate, as tree-sitter reads them."""

import posixpath
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import tree_sitter_rust
from tree_sitter import Language, Node, Parser

from chaingym.tasks.codebases.interface import Edit, Files, edited

_RUST = Language(tree_sitter_rust.language())
_COMMENTS = ("line_comment", "block_comment")
_LITERALS = ("string_literal", "raw_string_literal", "char_literal")
_FOR_TESTS = re.compile(r"#!?\[cfg\((?:(?:all|any)\((?:[^()]*,)?)?test[,)]")
_TEST = re.compile(r"#\[(?:\w+::)*(?:test|rstest|test_case|quickcheck)[\](]")
_PATH = re.compile(r'#\[path="(.*)"]')
_COMPARISONS = re.compile(r"(?:\w+::)*(?:PartialEq|PartialOrd|Ord)\b")


def parse(source: bytes) -> Node:
    """Return the root of a file's syntax tree."""
    return Parser(_RUST).parse(source).root_node


def depth(root: Node) -> int:
    """Return how many levels a syntax tree has."""
    levels, level = 0, [root]
    while level:
        levels += 1
        level = [child for node in level for child in node.named_children]
    return levels


def text(node: Node | None) -> str:
    """Return a node's source, or "" if there is no node."""
    return (node.text or b"").decode(errors="replace") if node else ""


def part(node: Node, name: str) -> str:
    """Return the source of one of a node's fields."""
    return text(node.child_by_field_name(name))


def descendants(node: Node) -> Iterator[Node]:
    """Yield a node and all under it in the order of the source, but no comment and no part of a literal."""
    pending = [node]
    while pending:
        node = pending.pop()
        if node.type not in _COMMENTS:
            yield node
            if node.type not in _LITERALS:
                pending += reversed(node.children)


def is_token(node: Node) -> bool:
    """Return whether a node is a single token."""
    return not node.child_count or node.type in _LITERALS


def tokens(node: Node) -> list[Node]:
    """Return the tokens under a node."""
    return list(filter(is_token, descendants(node)))


def spelling(node: Node | None) -> str:
    """Return a node's source without comments or white space, so that its formatting makes no difference."""
    return " ".join(map(text, tokens(node))) if node else ""


def imports(node: Node) -> Iterator[str]:
    """Yield each path that a `use` declaration imports, with its alias. Any other node has none."""
    if node.type == "use_declaration":
        yield from _paths(node.child_by_field_name("argument"), "")


def _paths(node: Node | None, prefix: str) -> Iterator[str]:
    if not node or node.is_extra:
        return
    if node.type == "scoped_use_list":
        yield from _paths(node.child_by_field_name("list"), f"{prefix}{_compact(node.child_by_field_name('path'))}::")
    elif node.type == "use_list":
        for child in node.named_children:
            yield from _paths(child, prefix)
    elif node.type == "use_as_clause":
        path = prefix + _compact(node.child_by_field_name("path"))
        yield f"{path.removesuffix('::self')} as {part(node, 'alias')}"
    else:
        yield (prefix + _compact(node)).removesuffix("::self")


def _compact(path: Node | None) -> str:
    return "".join(map(text, tokens(path))) if path else ""


class Item(NamedTuple):
    """A declaration, with the attributes and comments above it."""

    node: Node
    above: tuple[Node, ...]
    modules: tuple[str, ...]  # the inline modules around it
    owner: Node | None  # the `impl` or `trait` that it is in
    for_tests: bool

    @property
    def name(self) -> str:
        """The name that it declares."""
        return part(self.node, "name")

    @property
    def start(self) -> int:
        """Where its first attribute or comment starts."""
        return (*self.above, self.node)[0].start_byte

    @property
    def attributes(self) -> list[str]:
        """Its attributes, without white space."""
        return ["".join(text(node).split()) for node in self.above if node.type == "attribute_item"]

    @property
    def docs(self) -> str:
        """Its doc comment."""
        return " ".join(part(node, "doc") for node in self.above if node.type in _COMMENTS)

    @property
    def owner_name(self) -> str:
        """The type or trait that it belongs to, without generic arguments."""
        if not self.owner:
            return ""
        return (part(self.owner, "type") or part(self.owner, "name")).partition("<")[0]

    @property
    def key(self) -> tuple[str, ...]:
        """What identifies it in another version of the same file."""
        owner = [self.owner.child_by_field_name(name) for name in ("trait", "type", "name")] if self.owner else []
        conditions = [attribute for attribute in self.attributes if attribute.startswith("#[cfg(")]
        return *self.modules, *map(spelling, owner), *conditions, self.name

    @property
    def body(self) -> Node | None:
        """The body, if it is a function that is under test. Assertions rely on comparisons, so those are not."""
        if self.node.type != "function_item" or self.for_tests:
            return None
        if self.owner and _COMPARISONS.match(part(self.owner, "trait")):
            return None
        return self.node.child_by_field_name("body")

    @property
    def compares(self) -> bool:
        """Whether it is a method like `almost_eq`, which says yes or no about two values of its type."""
        is_predicate = bool(self.owner) and part(self.node, "return_type") == "bool"
        other = rf"self\s*,.*:\s*&?(?:Self|{re.escape(self.owner_name)})\b"
        return is_predicate and bool(re.search(other, part(self.node, "parameters"), re.DOTALL))


def items(root: Node, for_tests: bool = False) -> list[Item]:
    """Return every declaration in a file that is outside of any function."""
    return list(_items(root, (), None, for_tests))


@lru_cache(maxsize=512)
def _read(source: bytes, for_tests: bool) -> tuple[bool, list[Item]]:
    """Return whether a file of the crate parses, and its declarations. Most are the same in every instance."""
    root = parse(source)
    return not root.has_error, items(root, for_tests)


def _items(block: Node, modules: tuple[str, ...], owner: Node | None, for_tests: bool) -> Iterator[Item]:
    above: list[Node] = []
    for node in block.named_children:
        if node.type == "inner_attribute_item":
            for_tests |= bool(_FOR_TESTS.match("".join(text(node).split())))
            above = []
        elif node.type in (*_COMMENTS, "attribute_item"):
            if not node.child_by_field_name("inner"):
                above.append(node)
        else:
            item = Item(node, tuple(above), modules, owner, for_tests)
            above = []
            if any(_FOR_TESTS.match(attribute) or _TEST.match(attribute) for attribute in item.attributes):
                item = item._replace(for_tests=True)
            yield item
            body = node.child_by_field_name("body")
            if body and node.type == "mod_item":
                yield from _items(body, (*modules, item.name), None, item.for_tests)
            elif body and node.type in ("impl_item", "trait_item"):
                yield from _items(body, modules, node, item.for_tests)


class Span(NamedTuple):
    """Some bytes of a file."""

    path: str
    start: int
    end: int


@dataclass
class Outline:
    """What is where in a crate. Tests and modules go by the paths that the test harness prints."""

    files: Mapping[str, bytes]
    sources: dict[str, list[Item]] = field(default_factory=dict)  # of the files that are not only for tests
    tests: dict[str, Span] = field(default_factory=dict)
    test_modules: dict[str, Span] = field(default_factory=dict)  # the declarations of the outermost ones
    test_code: list[Span] = field(default_factory=list)

    def read(self, span: Span) -> str:
        """Return the source at a place."""
        return self.files[span.path][span.start : span.end].decode(errors="replace")

    def without(self, tests: Collection[str], modules: Collection[str] = ()) -> Files:
        """Return the files with these tests and test modules cut out. A test that a macro makes has to stay."""
        prefixes = tuple(f"{module}::" for module in modules)
        spans = [self.test_modules[module] for module in modules]
        spans += [self.tests[test] for test in tests if test in self.tests and not test.startswith(prefixes)]
        cuts = []
        for path, start, end in spans:
            cuts.append(Edit(path, len(self.files[path][:start].rstrip()), end, ""))
        return edited(self.files, cuts)


def outline(files: Mapping[str, bytes], root: str) -> Outline:
    """Follow a crate's modules from its root file."""
    found = Outline(files)
    _follow(found, root, posixpath.dirname(root), (), False)
    return found


def _follow(found: Outline, path: str, folder: str, module: tuple[str, ...], for_tests: bool) -> None:
    source = found.files[path]
    parses, declared = _read(source, for_tests)
    if for_tests:
        found.test_code.append(Span(path, 0, len(source)))
    elif parses:
        found.sources[path] = declared
    for item in declared:
        span = Span(path, item.start, item.node.end_byte)
        place = (*module, *item.modules)
        name = "::".join((*place, item.name))
        if item.node.type == "function_item" and any(map(_TEST.match, item.attributes)):
            found.tests[name] = span
        for test, start, end in _tests_in_macro(item.node):
            found.tests["::".join((*place, test))] = Span(path, start, end)
        if item.for_tests and not for_tests:
            found.test_code.append(span)
        if item.node.type != "mod_item":
            continue
        if item.for_tests and not any(name.startswith(f"{outer}::") for outer in found.test_modules):
            found.test_modules[name] = span
        inner = posixpath.join(folder, *item.modules, item.name.removeprefix("r#"))
        files = {f"{inner}.rs", f"{inner}/mod.rs"}
        for elsewhere in filter(None, map(_PATH.fullmatch, item.attributes)):
            file = posixpath.normpath(posixpath.join(posixpath.dirname(path), elsewhere[1]))
            files, inner = {file}, posixpath.dirname(file)
        if not item.node.child_by_field_name("body"):
            for file in files & found.files.keys():
                _follow(found, file, inner, (*place, item.name), item.for_tests)


def _tests_in_macro(node: Node) -> Iterator[tuple[str, int, int]]:
    """Yield the name and span of each test that is written out inside a macro such as `proptest!`."""
    if node.type == "expression_statement":
        node = node.children[0]
    if node.type != "macro_invocation":
        return
    start, name = None, ""
    for token in node.children[-1].children:
        if text(token) == "[test]" and token.prev_sibling:
            start, name = token.prev_sibling.start_byte, ""
        elif text(token.prev_sibling) == "fn":
            name = text(token)
        elif start is not None and name and text(token).startswith("{"):
            yield name, start, token.end_byte
            start = None
