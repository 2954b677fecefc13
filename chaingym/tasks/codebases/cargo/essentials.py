"""Ways to leave part of a function undone. Code whose loss no test notices is not removed, and gets no bug."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from chaingym.tasks.codebases.cargo.mutants import REMOVED, Replacement, omission
from chaingym.tasks.codebases.cargo.syntax import descendants, part, text

_REFUSAL = re.compile(r"(?:return\s+)?(?:\w+::)*(?:Err\(|panic\w*!?\(|bail!|abort\()")
_INCIDENTAL = re.compile(r"extend_\w*ttl|\b(?:msg|log|println|debug_assert\w*)!")  # No caller relies on these.
_AUTHORISES = re.compile(r"(?:require|enforce|ensure|assert|check|validate)_\w*(?:auth|owner|signer|admin|role)\w*$")


def lapses(body: Node, docs: str) -> Iterator[Replacement]:
    """Yield the loss of each statement, of each condition of a guard, and of each error that the docs name."""
    for node in descendants(body):
        if not _INCIDENTAL.search(text(node)):
            yield from omission(node)
        condition = node.child_by_field_name("condition") if node.type == "if_expression" else None
        if condition and _refuses(node.child_by_field_name("consequence")):
            yield from ((*each.byte_range, "false") for each in _operands(condition, "||"))
        elif condition and _refuses(node.child_by_field_name("alternative")):
            yield from ((*each.byte_range, "true") for each in _operands(condition, "&&"))
        elif any(error in docs for error in _errors_raised_by(node)):
            yield *node.byte_range, REMOVED


def hides_an_authorisation(body: Node) -> bool:
    """Return whether the body uses the result of a call that authorises, so that no lapse can leave that call out."""
    for node in descendants(body):
        if node.type == "call_expression" and _AUTHORISES.search(part(node, "function")):
            outer = node.parent.parent if node.parent and node.parent.type == "try_expression" else node.parent
            if outer and outer.type != "expression_statement":
                return True
    return False


def _refuses(branch: Node | None) -> bool:
    """Whether a branch of an `if` ends in a panic or an error."""
    while branch and branch.type in ("else_clause", "block"):
        branch = next((child for child in reversed(branch.named_children) if not child.is_extra), None)
    return bool(_REFUSAL.match(text(branch)))


def _errors_raised_by(node: Node) -> list[str]:
    raises = node.type in ("macro_invocation", "call_expression") and _REFUSAL.match(text(node))
    return re.findall(r"::([A-Z]\w+)", text(node)) if raises else []


def _operands(condition: Node, operator: str) -> Iterator[Node]:
    left, right = condition.child_by_field_name("left"), condition.child_by_field_name("right")
    if left and right and part(condition, "operator") == operator:
        yield from _operands(left, operator)
        yield from _operands(right, operator)
    elif not condition.type.startswith("let_"):
        yield condition
