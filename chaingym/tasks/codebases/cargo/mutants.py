"""Small mistakes that can be made in a Rust function. The compiler later throws out those that do not fit its types."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from tree_sitter import Node

from chaingym.tasks.codebases.cargo.syntax import descendants, part, text

Replacement = tuple[int, int, str | tuple[int, int]]
Mistake = tuple[Replacement, ...]

REMOVED = "todo!()"
_OPPOSITES = (
    "+ -, * /, < <=, > >=, == !=, && ||, += -=, << >>, & |, .. ..=, true false, min max, any all, first last, "
    "is_some is_none, is_ok is_err, checked_add checked_sub, checked_mul checked_div, saturating_add saturating_sub, "
    "push_back push_front, to_le_bytes to_be_bytes, from_le_bytes from_be_bytes, break continue"
)
_SWAPS = {a: b for pair in _OPPOSITES.split(", ") for a, b in (pair.split(), pair.split()[::-1])} | {"%": "/"}
_SWAPPED_IN = (
    "binary_expression",
    "compound_assignment_expr",
    "range_expression",
    "boolean_literal",
    "field_expression",
    "break_expression",
    "continue_expression",
)
_DROPPED = (
    "call_expression",
    "try_expression",
    "macro_invocation",
    "assignment_expression",
    "compound_assignment_expr",
    "if_expression",
)


def hollows(function: Node) -> list[str]:
    """Return the bodies of the right type that do nothing, or that only give back a constant or an argument."""
    returned = part(function, "return_type")
    if not returned:
        return ["{}"]
    if returned == "bool":
        return ["{ true }", "{ false }"]
    values = ["Default::default()"]
    if "Result" in returned.partition("<")[0]:
        values = ["Ok(Default::default())"]
    if returned[0] in "iu" and returned[1:].isdigit():
        values.append("1")
    values += [name for name, kind in _parameters(function).items() if kind == returned][:2]
    return [f"{{ {value} }}" for value in values]


def mistakes(function: Node, body: Node, variants: dict[str, list[Node]]) -> dict[str, list[Mistake]]:
    """Return the mistakes that can be made in a body, by their kind."""
    found: dict[str, list[Mistake]] = defaultdict(list)
    parameters = _parameters(function)
    for node in descendants(body):
        if node.parent and node.parent.type != "token_tree":
            for kind, mistake in _mistakes_at(node, node.parent, parameters, variants):
                found[kind].append(mistake)
    return found


def omission(node: Node) -> Iterator[Replacement]:
    """Yield the deletion of a node, if it is a statement that could be forgotten."""
    if node.type == "expression_statement" and node.children[0].type in _DROPPED and node.prev_sibling:
        yield node.prev_sibling.end_byte, node.end_byte, ""


def variants_in(file: Node) -> dict[str, list[Node]]:
    """Return the variants that a file's code names, by their enum."""
    found: dict[str, list[Node]] = defaultdict(list)
    for node in descendants(file):
        name = node.child_by_field_name("name") if node.type == "scoped_identifier" else None
        if name and part(node, "path")[:1].isupper() and text(name)[0].isupper() and part(node, "path") != "Self":
            found[part(node, "path")].append(name)
    return found


def _mistakes_at(
    node: Node, parent: Node, parameters: dict[str, str], variants: dict[str, list[Node]]
) -> Iterator[tuple[str, Mistake]]:
    start, end, word = node.start_byte, node.end_byte, "" if node.child_count else text(node)
    if word in _SWAPS and parent.type in _SWAPPED_IN and node.type != "identifier":
        yield "operator", ((start, end, _SWAPS[word]),)
    if word == "!" and parent.type == "unary_expression":
        yield "operator", ((start, end, ""),)
    if node.type == "integer_literal" and word.isdigit() and parent.type != "field_expression":
        yield "constant", ((start, end, "0" if word == "1" else str(int(word) + 1)),)
    for replacement in omission(node):
        yield "omission", (replacement,)
    if node.type == "arguments":
        for left, right in pairwise(node.named_children):
            if _may_be_mixed_up(left, right, parameters):
                spans = left.byte_range, right.byte_range
                yield "order", ((*spans[0], spans[1]), (*spans[1], spans[0]))
    if node.type == "identifier" and word in parameters and parent.type != "shorthand_field_initializer":
        for other, kind in parameters.items():
            if other != word and kind == parameters[word]:
                yield "variable", ((start, end, other),)
    if parent.type == "scoped_identifier" and node == parent.child_by_field_name("name"):
        others = [other for other in variants.get(part(parent, "path"), ()) if text(other) != word]
        if others and word[:1].isupper():
            nearest = min(others, key=lambda other: abs(other.start_byte - start))
            yield "variant", ((start, end, nearest.byte_range),)


def _may_be_mixed_up(left: Node, right: Node, parameters: dict[str, str]) -> bool:
    """Whether two arguments look as if they had the same type."""
    first, second = (text(node).removeprefix("&").removesuffix(".clone()") for node in (left, right))
    if first == second or left.type != right.type or left.type.endswith("comment"):
        return False
    return parameters.get(first) == parameters.get(second)


def _parameters(function: Node) -> dict[str, str]:
    """The type of each parameter, by name."""
    listed = function.child_by_field_name("parameters")
    named = [node for node in listed.named_children if node.type == "parameter"] if listed else []
    return {part(node, "pattern"): part(node, "type") for node in named if part(node, "pattern").isidentifier()}
