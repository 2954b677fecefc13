"""The changes that can be made to a function's body: its removal, hollow bodies and small bugs."""

import random
import re
from collections.abc import Iterator

from chaingym.tasks.codebases.foundry.building import Json
from chaingym.tasks.codebases.foundry.syntax import Definition, span, walk
from chaingym.tasks.codebases.interface import Change, Edit

MAX_BUGS = 10  # for each function
STUB = 'revert("not implemented");'

_OPERATORS = {
    **{"+": ["-"], "-": ["+"], "*": ["/"], "/": ["*"], "%": ["/"], "<<": [">>"], ">>": ["<<"]},
    **{"<": ["<=", ">"], "<=": ["<", ">="], ">": [">=", "<"], ">=": [">", "<="], "==": ["!="], "!=": ["=="]},
    **{"&&": ["||"], "||": ["&&"], "&": ["|"], "|": ["&"], "^": ["|"]},
    **{"+=": ["-=", "="], "-=": ["+="], "*=": ["="], "/=": ["*="], "|=": ["^=", "="], "&=": ["|="]},
    **{"<<=": [">>="], ">>=": ["<<="], "++": ["--"], "--": ["++"], "!": [""], "-u": [""], "~": [""]},
}
_INSTRUCTIONS = {
    **{"add": "sub", "sub": "add", "mul": "div", "div": "mul", "mod": "div", "sdiv": "div", "smod": "mod"},
    **{"lt": "gt", "gt": "lt", "slt": "lt", "sgt": "gt", "eq": "lt"},
    **{"shl": "shr", "shr": "shl", "sar": "shr", "and": "or", "or": "and", "xor": "or"},
}
_MEMBERS = {"Floor": "Ceil", "Ceil": "Floor", "min": "max", "max": "min"}
_BLOCKS = ("Block", "UncheckedBlock", "YulBlock")
_CHECK = re.compile(r"_?(?:require|check|validate|authorize|only)(?:[A-Z]|$)")
_STATEMENTS = ("ExpressionStatement", "EmitStatement", "YulExpressionStatement", "YulAssignment")


def removal(function: Definition) -> Change:
    """Return the change that leaves only a revert in the body. A modifier also needs its placeholder to compile."""
    is_modifier = function.node["nodeType"] == "ModifierDefinition"
    return _with_body(function, f"{STUB} _;" if is_modifier else STUB)


def hollows(function: Definition) -> list[Change]:
    """Return the changes to a body that does nothing, or that returns a constant."""
    statements = ["_;"] if function.node["nodeType"] == "ModifierDefinition" else [""]
    if [function.text(result["typeName"]) for result in function.results] == ["bool"]:
        statements.append("return true;")
    return [_with_body(function, statement) for statement in statements]


def _with_body(function: Definition, statement: str) -> Change:
    start, end = function.body
    indent = "    " if function.owner else ""
    return (Edit(function.path, start, end, f"{{\n{indent}    {statement}\n{indent}}}"),)


def bugs(function: Definition) -> list[Change]:
    """Return a seeded sample of the small mistakes that the body allows. Some may not compile."""
    reverts = [span(node) for node in walk(function.node["body"]) if _only_reverts(node)]
    found: list[Change] = []
    for node in walk(function.node["body"]):
        start, end = span(node)
        if not any(low <= start and end <= high for low, high in reverts):  # an error's arguments are not compared
            found += _mistakes(function, node)
    unique = list(dict.fromkeys(found))
    return random.Random(function.full_name).sample(unique, min(len(unique), MAX_BUGS))


def lapses(function: Definition) -> list[Change]:
    """Return the deletion of each guard: a conditional revert, a `require`, or a call such as `_checkOwner()`."""
    blocks = (node for node in walk(function.node["body"]) if node["nodeType"] in _BLOCKS)
    guards = (statement for block in blocks for statement in block["statements"] if _is_guard(statement))
    return [(Edit(function.path, *_with_its_lines(function, guard), ""),) for guard in guards]


def _is_guard(statement: Json) -> bool:
    if statement["nodeType"] == "ExpressionStatement":
        callee = statement["expression"].get("expression") or {}
        return bool(_CHECK.match(callee.get("name") or ""))
    return statement["nodeType"] in ("IfStatement", "YulIf") and _can_be_forgotten(statement)


def _only_reverts(node: Json) -> bool:
    kind = node["nodeType"]
    if kind in ("Block", "YulBlock") and node["statements"]:
        last = node["statements"][-1]
        is_short = len(node["statements"]) <= (2 if kind == "YulBlock" else 1)
        return is_short and _only_reverts(last)
    if kind in ("ExpressionStatement", "YulExpressionStatement"):
        callee = node["expression"].get("functionName") or node["expression"].get("expression") or {}
        return (callee.get("name") or callee.get("memberName")) in ("revert", "panic")
    return bool(kind == "RevertStatement")


def _mistakes(function: Definition, node: Json) -> Iterator[Change]:
    def put(start: int, end: int, text: str | tuple[int, int]) -> Edit:
        return Edit(function.path, start, end, text)

    kind = node["nodeType"]
    start, end = span(node)
    if kind in ("BinaryOperation", "Assignment", "UnaryOperation"):
        yield from _other_operators(function, node)
    elif kind in ("Literal", "YulLiteral"):
        for text in _other_literals(function.text(node)):
            yield (put(start, end, text),)
    elif kind == "MemberAccess" and node["memberName"] in _MEMBERS:
        yield (put(end - len(node["memberName"]), end, _MEMBERS[node["memberName"]]),)
    elif kind == "Identifier":
        for other in _like_parameters(function, node["name"]):
            yield (put(start, end, other),)
    elif kind == "Conditional":
        first, second = span(node["trueExpression"]), span(node["falseExpression"])
        yield put(*first, second), put(*second, first)
    elif kind == "YulFunctionCall":
        name = node["functionName"]["name"]
        if name in _INSTRUCTIONS:
            yield (put(start, start + len(name), _INSTRUCTIONS[name]),)
        elif name == "iszero":
            yield (put(start, end, span(node["arguments"][0])),)
    elif kind in _BLOCKS and len(node["statements"]) > 1:
        for statement in filter(_can_be_forgotten, node["statements"]):
            yield (put(*_with_its_lines(function, statement), ""),)


def _other_operators(function: Definition, node: Json) -> Iterator[Change]:
    operator = node["operator"]
    left = node.get("leftExpression") or node.get("leftHandSide")
    before = left or (None if node["prefix"] else node["subExpression"])
    after = span(before)[1] if before else span(node)[0]
    at = function.source.index(operator.encode(), after)
    if not function.source[after:at].strip():  # or else it stands in a comment
        for other in _OPERATORS.get("-u" if operator == "-" and not left else operator, []):
            yield (Edit(function.path, at, at + len(operator), other),)


def _other_literals(text: str) -> Iterator[str]:
    if text in ("true", "false"):
        yield "false" if text == "true" else "true"
    elif re.fullmatch(r"\d{1,9}", text):
        yield "0" if text == "1" else str(int(text) + 1)
    elif re.fullmatch(r"0x[0-9a-f]{1,4}", text):
        yield f"0x{abs(int(text, 16) - 1):0{len(text) - 2}x}"


def _like_parameters(function: Definition, name: str) -> list[str]:
    """Return the first other parameter that has the type of the parameter `name`, if there is one."""
    types = {it["name"]: function.text(it["typeName"]) for it in function.parameters if it["name"]}
    return [other for other in types if other != name and types[other] == types.get(name)][:1]


def _can_be_forgotten(statement: Json) -> bool:
    if statement["nodeType"] == "IfStatement":
        return not statement.get("falseBody") and _only_reverts(statement["trueBody"])
    if statement["nodeType"] == "YulIf":
        return _only_reverts(statement["body"])
    return statement["nodeType"] in _STATEMENTS


def _with_its_lines(function: Definition, statement: Json) -> tuple[int, int]:
    """Widen a statement's span to its semicolon, its comments and its lines, so that no gap shows where it was."""
    start, end = span(statement)
    source = function.source
    before = re.search(rb"(?:\n[ \t]*//[^\n]*)*\n[ \t]*\Z", source[function.body[0] : start])
    after = re.match(rb" *;?[ \t]*(?://[^\n]*)?", source[end:])
    start -= len(before[0]) if before else 0
    end += len(after[0]) if after else 0
    if source[start - 1 : start] in (b"\n", b"{") and source[end : end + 2] == b"\n\n":
        end += 1
    elif source[start - 1 : start] == b"\n" and source[end:].lstrip().startswith(b"}"):
        start -= 1
    return start, end
