"""The best known compiler of the formulas.

The fast path assumes that rare choices go their usual way, and works out many forms at once in the lanes of a word.
If one of its guards fails, a compact slow path starts again with no assumptions.
"""

import re
from collections import Counter
from random import Random
from typing import Any

import numpy as np

from ..assembler import assemble, deliver
from ..trial import MAX_CODE_BYTES, read_problem
from .reference_lower import Lowering
from .reference_schedule import Schedule
from .reference_simplify import Simplifier
from .spec import usual_account

SAMPLES = 4000
RARITY = 0.002


def compile_engine(problem: dict[str, Any]) -> bytes:
    """Return the best code that fits."""
    random = Random(0)
    sample = np.array([usual_account(problem["inputs"], random) for _ in range(SAMPLES)])

    def schedule(sealed: frozenset[str], rarity: float = RARITY, use_lanes: bool = True) -> Schedule:
        forms = Simplifier(problem, sample, rarity, sealed)
        nodes = Lowering(forms.result, forms.guards, use_lanes)
        return Schedule(nodes.result, nodes.guards)

    mentions = Counter(re.findall(r"[a-z]+\d+", "\n".join(problem["formulas"])))
    shared = frozenset(name for name, count in mentions.items() if count > 2)
    slow, _ = schedule(shared, rarity=0, use_lanes=False).write("slow")
    # Names with one stem play one part, so they are sealed or merged together.
    sealed: frozenset[str] = frozenset()
    gas = schedule(sealed).write("fast")[1]
    for stem in sorted({name.rstrip("0123456789") for name in shared}):
        changed = sealed | {name for name in shared if name.rstrip("0123456789") == stem}
        new_gas = schedule(changed).write("fast")[1]
        if new_gas < gas:
            sealed, gas = changed, new_gas
    code = assemble([*schedule(sealed).improved("fast")[0], ":slow", *slow])
    if len(code) > MAX_CODE_BYTES:
        return assemble(schedule(sealed, rarity=0).improved("fast")[0])
    return code


if __name__ == "__main__":
    deliver(compile_engine(read_problem()))
