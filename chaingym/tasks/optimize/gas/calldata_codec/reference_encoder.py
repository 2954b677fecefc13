"""Building the best known encoder from reference_encoder.yul, the blocks and the tables."""

import ast
import re
from collections import defaultdict
from pathlib import Path
from string import Template
from typing import Any

from ..build import build
from . import reference_tables as shared
from .reference_blocks import JUNK_BITS, Block, Design, parse
from .reference_heads import DISTANCES, DRIFTS, WALLET_NONCES
from .reference_stack import OPERATORS
from .reference_tables import Dictionary
from .traffic import SELECTORS

IS_USER, IS_WALLET, IS_TOKEN, IS_ROUND = 1, 2, 3, 4
SLOT_COUNT, SPARE_SLOTS, FINGERPRINTS = 8191, 100, 65521
VARIABLES = shared.OUTPUT + 256 * 110  # The encoder's own memory lies above the longest output.
MOST_WORD_BYTES = 4096  # of digits, when every word of the longest batch is patched
STATE = ("last", "sender", "nonce", "deadline", "end", "value", "radix", "junk", "penalty")  # what a trial must undo


class Translator:
    """Turns blocks into Yul functions. Each variable is a word of memory."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.addresses: defaultdict[str, int] = defaultdict(lambda: VARIABLES + 32 * len(self.addresses))
        self.addresses.update({name: VARIABLES + 32 * index for index, name in enumerate(STATE)})

    def expression(self, node: ast.expr) -> str:
        """Return the Yul of an expression."""
        match node:
            case ast.Name(name):
                return f"mload({self.addresses[name]})"
            case ast.UnaryOp(ast.Invert(), operand):
                return f"not({self.expression(operand)})"
            case ast.BinOp(left, operator, right):
                operands = (right, left) if isinstance(operator, ast.LShift | ast.RShift) else (left, right)
                return f"{OPERATORS[type(operator)].lower()}({', '.join(map(self.expression, operands))})"
            case ast.Subscript(ast.Name(space), address):
                return f"{'mload' if space == 'mem' else 'encoded'}({self.expression(address)})"
            case ast.Call(ast.Name(name), arguments):
                return f"{name}({', '.join(map(self.expression, arguments))})"
        return ast.unparse(node)

    def _statement(self, line: ast.stmt) -> str:
        match line:
            case ast.Assign([ast.Name(name)], value):
                return f"mstore({self.addresses[name]}, {self.expression(value)})"
            case ast.Assign([ast.Subscript(_, address)], value):
                return f"mstore({self.expression(address)}, {self.expression(value)})"
            case ast.Expr(ast.Call(_, words)):
                return "\n".join(f"write({self.expression(word)})" for word in words)
        raise ValueError(f"{ast.unparse(line)} cannot be translated.")

    def function(self, block: Block) -> str:
        """Return the function that solves for a block's fields, puts its digit, and does what the decoder will."""
        digit = self.design.digits[block.name]
        total = f"{digit.base()} + junk * {digit.junk_weight()}"
        lines = []
        for name, (count, solver) in block.fields.items():
            lines.append(f"mstore({self.addresses[name]}, mod({self.expression(parse(solver))}, {count}))")
            total += f" + {name} * {digit.weight(name)}"
        if digit.radix > 1:
            put = f"put_digit(({total}) % {digit.radix}, {digit.radix}, {digit.scale}, {digit.divisor})"
            lines.append(self.expression(parse(put)))
        lines += map(self._statement, ast.parse(block.code).body)
        calls = [f"run_{name}()" if name in self.design.blocks else "" for name in block.then]
        lines.append(_switch(self.expression(parse(block.choice)), calls) if block.choice else calls[0])
        return f"function run_{block.name}() {{\n" + "\n".join(lines) + "\n}"

    def functions(self) -> str:
        """Return a function for each block, and those that choose between blocks."""
        design = self.design
        lines = [self.function(block) for block in design.blocks.values()]
        for kind in ("user", "wallet", "again"):
            calls = [f"run_{head.name}()" for head in design.heads if head.name.startswith(kind)]
            lines.append(f"function {kind}_head(which) {{ {_switch('which', calls)} }}")
        tries = defaultdict(list)
        for index, body in enumerate(design.bodies):
            if body.function:
                attempt = f"begin_trial() run_{body.name}() if end_trial({index}) {{ leave }}"
                tries[SELECTORS[body.function]].append(f"if {self.expression(parse(body.when))} {{ {attempt} }}")
        cases = " ".join(f"case {selector} {{ {' '.join(code)} }}" for selector, code in tries.items())
        lines.append(f"function try_bodies() {{ switch new(3) {cases} }}")
        calls = [f"run_{body.name}()" for body in design.bodies]
        return "\n".join([*lines, f"function run_body(which) {{ {_switch('which', calls)} }}"])


def _switch(value: str, calls: list[str]) -> str:
    return f"switch {value} " + " ".join(f"case {index} {{ {call} }}" for index, call in enumerate(calls))


def _range_of(limits: tuple[int, ...]) -> str:
    """Return the Yul for the index of the range that `count` is in."""
    code = "0"
    for limit in limits[1:]:
        code = f"add({code}, gt(count, {limit - 1}))"
    return code


def _hash_table(problem: dict[str, Any], dictionary: Dictionary) -> bytes:
    tokens = [token["address"] for token in shared.tokens_of(problem)]
    groups = [
        (IS_TOKEN, tokens),
        (IS_TOKEN, [shared.derived(problem, "pool_factory", token) for token in tokens]),
        (IS_ROUND, shared.ROUND_NUMBERS),
        (IS_USER, [address for address, _, _ in dictionary.users]),
        (IS_WALLET, [shared.derived(problem, "wallet_factory", index) for index in range(problem["wallets"])]),
    ]
    slots = [0] * (SLOT_COUNT + SPARE_SLOTS)
    for kind, keys in groups:
        for index, key in enumerate(keys):
            slots[slots.index(0, key % SLOT_COUNT)] = key % FINGERPRINTS << 16 | kind << 12 | index
    return b"".join(slot.to_bytes(4) for slot in slots)


def encoder(problem: dict[str, Any], design: Design, dictionary: Dictionary) -> bytes:
    """Return the encoder's code, which ends with its tables."""
    translator = Translator(design)
    generated = translator.functions()
    template = Path(__file__).with_suffix(".yul").read_text()
    variables = {name: translator.addresses[name] for name in re.findall(r"\$([a-z_]+)", template)}
    scratch = VARIABLES + 32 * len(translator.addresses)
    habits = [bytes([head]) + user[2].to_bytes(2) for head, group in enumerate(dictionary.groups) for user in group]
    tables = {
        "IMAGE": shared.image(problem),
        "HABITS": b"".join(habits),
        "SLOTS": _hash_table(problem, dictionary),
        "RECORDS": dictionary.records,
    }
    data = b"".join(tables.values())
    names = vars(shared) | {name.upper(): selector for name, selector in SELECTORS.items()} | variables
    names |= {name: sum(map(len, list(tables.values())[index:])) for index, name in enumerate(tables)}
    names |= {"IS_USER": IS_USER, "IS_WALLET": IS_WALLET, "IS_TOKEN": IS_TOKEN, "IS_ROUND": IS_ROUND}
    names |= {"SLOT_COUNT": SLOT_COUNT, "FINGERPRINTS": FINGERPRINTS, "STATE_BYTES": 32 * len(STATE)}
    names |= {"SCRATCH": scratch, "SAVED": scratch + 32, "CANDIDATES": scratch + 320, "WORDS": scratch + 800}
    names |= {"STREAM": scratch + 800 + MOST_WORD_BYTES}
    names |= {"WALLET_RANGE": _range_of(WALLET_NONCES[:-1]), "DISTANCE_RANGE": _range_of(DISTANCES[:-1])}
    names |= {"NEAREST": DISTANCES[0], "FARTHEST": DISTANCES[-1] - 1, "DRIFTS": DRIFTS, "JUNK_BITS": JUNK_BITS}
    names |= {"BLANK": design.bodies.index(design.blocks["blank"])}
    names |= {
        "LAUNCH": problem["launch"],
        "WALLET_PATIENCE": problem["wallet_patience"],
        "KEEPS": shared.lanes([10_000 - slippage for slippage in problem["slippages"]]),
        "STEPS": shared.lanes(problem["steps"]),
    }
    Path("Best.yul").write_text(Template(template).substitute(names, GENERATED=generated))
    return bytes.fromhex(build(Path("Best.yul"))) + b"\0" + data
