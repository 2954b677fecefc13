"""Building the best known encoder from reference_encoder.yul, the patterns and the tables."""

import ast
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

from ..build import build
from . import reference_tables as shared
from .reference_decoder import END, PATCH, Handler, Plan
from .reference_stack import OPERATORS, parse
from .reference_steps import NEAR, Step, bodies, heads
from .traffic import SELECTORS

APART = 255  # in place of an opcode, for a head and a body that each have their own
IS_USER, IS_WALLET, IS_TOKEN, IS_ROUND = 1, 2, 3, 4
SLOT_COUNT, SPARE_SLOTS, FINGERPRINTS = 8191, 100, 65521
VARIABLES = ("CALL", "PARENT", "TOKEN", "CURSOR", "UNSOUND", "EXPECTED")  # a word of memory each
GUESS = shared.OUTPUT + 32 * len(VARIABLES)


def _yul(node: ast.expr) -> str:
    match node:
        case ast.UnaryOp(ast.Invert(), operand):
            return f"not({_yul(operand)})"
        case ast.BinOp(left, ast.LShift() | ast.RShift() as operator, right):
            return f"{OPERATORS[type(operator)].lower()}({_yul(right)}, {_yul(left)})"
        case ast.BinOp(left, operator, right):
            return f"{OPERATORS[type(operator)].lower()}({_yul(left)}, {_yul(right)})"
        case ast.Subscript(ast.Name(space), address):
            return f"{'mload' if space == 'mem' else 'code'}({_yul(address)})"
        case ast.Call(ast.Name(name), arguments):
            return f"{name}({', '.join(map(_yul, arguments))})"
    return ast.unparse(node)


def _case(index: int, step: Step, first_word: int) -> str:
    """Return the code that solves for a step's fields, guesses its words and, if `commit`, writes its registers."""
    lines = []
    for name, (bits, solver) in step.fields.items():
        lines.append(f"let {name} := and({_yul(parse(solver))}, {2**bits - 1})")
        lines.append(f"fields := or(shl({bits}, fields), {name})")
    lines += [f"let {name} := {_yul(parse(expression))}" for name, expression in step.lets.items()]
    lines += [f"mstore({GUESS + 32 * at}, {_yul(parse(word))})" for at, word in enumerate(step.words, first_word)]
    lines += [f"if commit {{ mstore({at}, {_yul(parse(value))}) }}" for at, value in step.registers.items()]
    return f"case {index} {{\n" + "\n".join(lines) + "\n}"


def _runner(name: str, steps: list[Step], first_word: int) -> str:
    cases = [_case(index, step, first_word) for index, step in enumerate(steps)]
    groups = [f"case {at // 8} {{ switch which {' '.join(cases[at : at + 8])} }}" for at in range(0, len(cases), 8)]
    return f"function {name}(which, commit) -> fields {{ switch shr(3, which) {' '.join(groups)} }}"


def _ranges(name: str, groups: Mapping[int, list[int]]) -> str:
    cases = [f"case {key} {{ first := {group[0]} last := {group[-1] + 1} }}" for key, group in groups.items()]
    return f"function {name}(key) -> first, last {{ switch key {' '.join(cases)} }}"


class Encoder:
    """The encoder's code, which is compiled once. Its tables say which patterns it may use."""

    def __init__(self, problem: dict[str, Any]) -> None:
        self.problem = problem
        self.kinds = kinds = heads(problem)
        self.heads = [head for group in kinds.values() for head in group]
        self.bodies = bodies(problem)
        senders = {0: kinds["stranger"], IS_USER: kinds["user"], IS_WALLET: kinds["wallet"]}
        senders |= {IS_TOKEN: kinds["stranger"], IS_ROUND: kinds["stranger"]}
        keys = [body.key for body in self.bodies]
        functions = {key: [index for index, other in enumerate(keys) if other == key] for key in keys[1:]}
        generated = [_runner("run_head", self.heads, 0), _runner("run_body", self.bodies, 3)]
        generated.append(_ranges("heads_of", {kind: list(map(self.heads.index, it)) for kind, it in senders.items()}))
        generated.append(_ranges("bodies_of", functions))
        template = Template(Path(__file__).with_suffix(".yul").read_text())
        Path("Best.yul").write_text(template.substitute(self._names(), GENERATED="\n".join(generated)))
        self._code = bytes.fromhex(build(Path("Best.yul"))) + b"\0"

    def _names(self) -> dict[str, object]:
        problem = self.problem
        steps = len(shared.tables(problem))
        pairs = steps + 3 * (len(self.heads) + len(self.bodies))
        slots = pairs + 3 * len(self.heads) * len(self.bodies)
        names = vars(shared) | {name.upper(): selector for name, selector in SELECTORS.items()}
        names |= {"STEPS": steps, "PAIRS": pairs, "SLOTS": slots, "DATA_BYTES": slots + 4 * (SLOT_COUNT + SPARE_SLOTS)}
        names |= {"IS_USER": IS_USER, "IS_WALLET": IS_WALLET, "IS_TOKEN": IS_TOKEN}
        names |= {"SLOT_COUNT": SLOT_COUNT, "FINGERPRINTS": FINGERPRINTS, "HEAD_COUNT": len(self.heads), "NEAR": NEAR}
        names |= {"END": END, "PATCH": PATCH, "APART": APART, "WRONG_WORD": 4096}
        names |= {name: shared.OUTPUT + 32 * index for index, name in enumerate(VARIABLES)}
        names |= {"GUESS": GUESS, "SCRATCH": GUESS + 256, "DERIVED": GUESS + 512, "STREAM_END": 40_000}
        return names | {
            "LAUNCH": problem["launch"],
            "WALLET_PATIENCE": problem["wallet_patience"],
            "KEEPS": shared.lanes([10_000 - slippage for slippage in problem["slippages"]]),
            "LOWEST_PRICES": shared.lanes([token["price"] - shared.PRICE_BIAS for token in problem["tokens"]]),
        }

    def code(self, costs: Mapping[Handler, int], plan: Plan, users: int) -> bytes:
        """Return the encoder that may use the pairs in `costs`, and the first `users` of the dictionary."""
        data, opcodes = shared.tables(self.problem), plan.opcodes
        for head in self.heads:
            data += bytes([head.bits, opcodes.get((head, None), 0), 0])
        for body in self.bodies:
            expected = opcodes[plan.successors[body]] if body in plan.successors else 0
            data += bytes([body.bits, opcodes.get((None, body), 0), expected])
        for pair in ((head, body) for body in self.bodies for head in self.heads):
            data += costs.get(pair, 0).to_bytes(2) + bytes([opcodes.get(pair, APART)])
        return self._code + data + self._hash_table(users)

    def _hash_table(self, users: int) -> bytes:
        problem = self.problem
        tokens = [token["address"] for token in problem["tokens"]]
        groups = [
            (IS_TOKEN, tokens),
            (IS_TOKEN, [shared.derived(problem, "pool_factory", token) for token in tokens]),
            (IS_ROUND, shared.ROUND_NUMBERS),
            (IS_USER, [address for address, _, _ in problem["users"][:users]]),
            (IS_WALLET, [shared.derived(problem, "wallet_factory", index) for index in range(problem["wallets"])]),
        ]
        slots = [0] * (SLOT_COUNT + SPARE_SLOTS)
        for kind, keys in groups:
            for index, key in enumerate(keys):
                slots[slots.index(0, key % SLOT_COUNT)] = key % FINGERPRINTS << 16 | kind << 12 | index
        return b"".join(slot.to_bytes(4) for slot in slots)
