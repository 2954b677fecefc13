"""The best known policy compiler.

A hash of the target and the selector jumps to a flow's code. That code tries a few stages, each of which decides the
calls in a box with one branch. What they all refuse goes to a matcher that handles any call. The stages are found by
reference_search.js, and this module chooses among its chains and links them.
"""

import json
import subprocess
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

from ..assembler import Program, deliver, gas_of, parse
from ..trial import read_problem
from .reference_flow import Flow
from .reference_general import General
from .reference_layout import Block, Dispatch, Layout, size_of
from .spec import MOST, WalletPolicy

FLOW_BYTES = 75  # that a flow takes besides its stages
LOST_BYTES = 900  # in gaps and in the jumps that lead from unused pages


class Chain(NamedTuple):
    """One way to compile a flow, with the gas that it adds to the workload's mean. Its first block has no label."""

    blocks: list[Block]
    tables: dict[str, bytes]
    gas: float
    size: int


class Compiler:
    """Compiles one policy."""

    def __init__(self, policy: WalletPolicy) -> None:
        self.general = General(policy)
        # The matcher's tables come last, where they need no padding and may be longer than a page.
        self.tail = b"".join(self.general.tables.values())
        self.limit = policy.code_limit - len(self.tail)
        self.flows = [Flow(self.general, flow) for flow in policy.problem["flows"]]
        keys, weights = [flow.key for flow in self.flows], [flow.weight for flow in self.flows]
        self.dispatch = Dispatch(keys, weights, self.limit)

    def search(self, runs: int) -> list[list[Chain]]:
        """Return chains of several sizes for each flow."""
        general = self.general
        taken = sum(map(size_of, general.blocks.values()))
        task = {
            "axes": [
                {**axis._asdict(), "full": axis.full, "dense": axis.is_dense, "most": MOST.get(axis.field)}
                for axis in general.axes
            ],
            "flows": [flow.describe() for flow in self.flows],
            "group_lookup": " ".join(map(str, general.group_lookup)),
            "general_gas": general.gas,
            "bytes": self.limit - taken - FLOW_BYTES * len(self.flows) - LOST_BYTES,
            "runs": runs,
        }
        command = ["node", str(Path(__file__).with_name("reference_search.js"))]
        found = subprocess.run(command, input=json.dumps(task), text=True, stdout=subprocess.PIPE, check=True).stdout
        return [[self._chain(n, stages) for stages in chains] for n, chains in enumerate(json.loads(found))]

    def _chain(self, n: int, stages: list[dict[str, Any]]) -> Chain:
        flow = self.flows[n]
        blocks, gas, reach = [], 0.0, flow.weight
        start: Program = [self.dispatch.words[n], "XOR"]
        for depth, stage in enumerate(stages):
            guard, answer = [*start, *parse(stage["guard"]), f"@flow{n}.{depth}", "JUMPI"], parse(stage["answer"])
            blocks.append(Block(guard + answer, reach))
            gas += reach * gas_of(guard) + flow.weight * stage["share"] * gas_of(answer)
            reach -= flow.weight * stage["share"]
            start = [f":flow{n}.{depth}"]
        other_key: Program = [f"DUP{stages[-1]['depth'] + 1}"] if stages else []
        last = [*start, *other_key, "@route", "JUMPI", self.general.rule_set(flow.indices), "@match", "JUMP"]
        blocks.append(Block(last, reach))
        tables = {stage["name"]: bytes(stage["table"]) for stage in stages if stage["table"]}
        size = sum(size_of(block.program) for block in blocks) + sum(map(len, tables.values()))
        return Chain(blocks, tables, gas + reach * self.general.gas, size)

    def link(self, chains: list[Chain]) -> bytes | None:
        """Return the code with these chains, or None if they do not fit."""
        layout = Layout(self.dispatch.pages, self.limit)
        starts = accumulate(map(len, self.general.tables.values()), initial=self.limit)
        layout.places |= zip(self.general.tables, starts, strict=False)
        layout.start_page(layout.gaps[0], self.dispatch.program)
        blocks = [block for chain in chains for block in chain.blocks[1:]]
        missed = sum(chain.blocks[-1].heat for chain in chains)
        blocks += [Block([f":{name}", *it], missed * (name == "match")) for name, it in self.general.blocks.items()]
        for page, gap in enumerate(layout.gaps[1:]):
            program: Program = [f":page{page}"]
            flows = self.dispatch.flows_on[page]
            for n in flows[1:]:
                program += ["DUP1", self.dispatch.words[n], "EQ", f"@flow{n}", "JUMPI"]
                blocks.append(Block([f":flow{n}", *chains[n].blocks[0].program], self.flows[n].weight))
            program += chains[flows[0]].blocks[0].program if flows else ["@route", "JUMP"]
            if rest := layout.start_page(gap, program):
                blocks.append(Block(rest, 1))
        tables = {name: table for chain in chains for name, table in chain.tables.items()}
        if not all(layout.add_table(name, tables[name]) for name in sorted(tables, key=lambda it: -len(tables[it]))):
            return None
        # Long and hot blocks go first, so that those which must be cut are cold.
        blocks.sort(key=lambda block: -size_of(block.program) * min(block.heat, 0.01) ** 0.5)
        return layout.code() + self.tail if all(layout.add_code(block.program) for block in blocks) else None

    def fit(self, options: list[list[Chain]]) -> bytes:
        """Start from the cheapest chains, and shorten whichever loses least gas a byte until the code fits."""
        chosen = [min(chains, key=lambda chain: chain.gas) for chains in options]
        while sum(chain.size for chain in chosen) > self.limit or (code := self.link(chosen)) is None:
            _, n, index = min(
                ((chain.gas - chosen[n].gas) / (chosen[n].size - chain.size), n, index)
                for n, chains in enumerate(options)
                for index, chain in enumerate(chains)
                if chain.size < chosen[n].size
            )
            chosen[n] = options[n][index]
        return code


def compile_policy(policy: WalletPolicy, runs: int) -> bytes:
    """Return the code for a policy, after this many runs of annealing for each flow on average."""
    compiler = Compiler(policy)
    return compiler.fit(compiler.search(runs))


if __name__ == "__main__":
    problem = read_problem()
    # The search matters most when many flows compete for the bytes.
    deliver(compile_policy(WalletPolicy(problem), runs=20 + 4 * len(problem["flows"])))
