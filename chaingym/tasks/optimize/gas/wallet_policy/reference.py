"""The best known policy compiler.

A hash of the target and the selector is itself the address of a flow's code. That code tries a few stages, each of
which decides the calls in a box with one branch. What they all refuse goes to a matcher that handles any call.
"""

from collections import defaultdict
from typing import NamedTuple

from ..assembler import Program, assemble, deliver
from ..trial import read_problem
from .reference_general import KEY, General
from .reference_search import SAMPLES, Flow
from .reference_space import Space
from .reference_stage import answer, guard
from .spec import WalletPolicy

STRIDE = 256  # bytes from one landing place of the first jump to the next


class Compiled(NamedTuple):
    """A stage's code, and the gas that it saves a call of the workload."""

    guard: Program
    answer: Program
    table: bytes
    saving: float


def size_of(program: Program) -> int:
    """Return the bytes of a program."""
    return len(assemble(program, known={item[1:]: 0 for item in program if isinstance(item, str)}))


class Compiler:
    """Compiles one policy."""

    def __init__(self, policy: WalletPolicy) -> None:
        self.limit = policy.code_limit
        space = Space(policy)
        self.general = General(space)
        self.flows = [Flow(space, flow) for flow in policy.problem["flows"]]

    def stages(self, byte_price: float, tries: int) -> list[list[Compiled]]:
        """Return each flow's stages, when a byte of code is worth this much mean gas."""
        return [
            [
                Compiled(guard(flow, stage), *answer(flow, stage, self.general, f"table {n} {depth}"), saving)
                for depth, (stage, saving) in enumerate(flow.stages(byte_price, tries))
            ]
            for n, flow in enumerate(self.flows)
        ]

    def fit(self, stages: list[list[Compiled]]) -> tuple[bytes, float]:
        """Drop the last stages that save least for their bytes until the code fits. Return it, and what it saves."""

        def worth(chain: list[Compiled]) -> float:
            return chain[-1].saving / (size_of(chain[-1].guard + chain[-1].answer) + len(chain[-1].table))

        while (code := self._link(stages)) is None:
            min(filter(None, stages), key=worth).pop()
        return code, sum(stage.saving for chain in stages for stage in chain)

    def _flow_blocks(self, n: int, stages: list[Compiled], wrong_key: str) -> dict[str, Program]:
        """Return a flow's blocks. Its first guard tests the key too, so the key is tested again if that fails."""
        flow = self.flows[n]
        key: Program = [flow.key, KEY, "CALLDATALOAD", "XOR"]
        bodies = [[*it.guard, f"@flow {n} {depth + 1}", "JUMPI", *it.answer] for depth, it in enumerate(stages)]
        bodies.append([self.general.rule_set(flow.indices), "@match", "JUMP"])
        if stages:
            bodies[0] = [*stages[0].guard, *key, "OR", f"@flow {n} 1", "JUMPI", *stages[0].answer]
        checked = min(1, len(stages))
        bodies[checked] = [*key, f"@{wrong_key}", "JUMPI", *bodies[checked]]
        return {f"flow {n} {depth}": body for depth, body in enumerate(bodies)}

    def _modulus(self, slots: int) -> int:
        """Return the modulus, for about this many landing places, under which the least work collides."""

        def collisions(modulus: int) -> float:
            seen = [flow.key % modulus // STRIDE for flow in self.flows]
            return sum(flow.weight * SAMPLES for n, flow in enumerate(self.flows) if seen[n] in seen[:n])

        return min(range(STRIDE * max(slots - 6, 0) + 1, STRIDE * slots + 1), key=collisions)

    def _link(self, stages: list[list[Compiled]]) -> bytes | None:
        """Lay the blocks and tables out around the landing places. Return None if they do not fit."""
        tables = {f"table {n} {depth}": it.table for n, chain in enumerate(stages) for depth, it in enumerate(chain)}
        tables |= self.general.tables
        blocks = dict(self.general.blocks)
        for n, chain in enumerate(stages):
            blocks |= self._flow_blocks(n, chain, "route")
        sizes = {name: 1 + size_of(it) for name, it in blocks.items()} | {name: len(it) for name, it in tables.items()}
        # The matcher's tables come last, since their bytes may look like pushes and hide a JUMPDEST.
        tail = [name for name, size in sizes.items() if size > STRIDE - 5 and name not in self.general.tables]
        tail += self.general.tables
        slots = (self.limit - sum(sizes[name] for name in tail)) // STRIDE - 1
        if slots < 1 or sum(sizes.values()) + 5 * slots > self.limit:
            return None
        modulus = self._modulus(slots)
        sharing = defaultdict(list)
        for n, flow in enumerate(self.flows):
            sharing[flow.key % modulus // STRIDE].append(n)
        pages: list[Program] = [[modulus, KEY, "CALLDATALOAD", "MOD", STRIDE - 1, "OR", "JUMP"]]
        places: dict[str, int] = {}
        for slot in range(slots):
            for n, after in zip(sharing[slot], sharing[slot][1:], strict=False):
                blocks |= self._flow_blocks(n, stages[n], f"flow {after} 0")
            first = f"flow {sharing[slot][0]} 0" if sharing[slot] else "route"
            if first in tail or first == "route":
                pages.append([":landing", f"@{first}", "JUMP"])
            else:
                pages.append([":landing", *blocks.pop(first)])
                del sizes[first]
        free = [[max(STRIDE * n - 1, 0) + size_of(page), STRIDE * (n + 1) - 1] for n, page in enumerate(pages)]
        for name in sorted(sizes.keys() - tail, key=lambda name: (-sizes[name], name)):
            gaps = [gap for gap in free if gap[1] - gap[0] >= sizes[name]]
            if gaps:
                gap = min(gaps, key=lambda gap: gap[1] - gap[0])
                places[name] = gap[0]
                gap[0] += sizes[name]
            else:
                tail.insert(0, name)
        end = free[-1][0]
        for name in tail:
            places[name] = end
            end += sizes[name]
        if end > self.limit:
            return None
        code = bytearray(end)
        pieces = {max(STRIDE * n - 1, 0): assemble(page, known=places) for n, page in enumerate(pages)}
        pieces |= {places[name]: assemble([f":{name}", *it], places[name], places) for name, it in blocks.items()}
        for at, piece in (*pieces.items(), *((places[name], it) for name, it in tables.items())):
            code[at : at + len(piece)] = piece
        return bytes(code)


def compile_policy(policy: WalletPolicy) -> bytes:
    """Return the best code of those for a few prices of a byte."""
    compiler = Compiler(policy)
    results = [compiler.fit(compiler.stages(byte_price, tries=6)) for byte_price in (0.006,)]
    return max(results, key=lambda result: result[1])[0]


if __name__ == "__main__":
    deliver(compile_policy(WalletPolicy(read_problem())))
