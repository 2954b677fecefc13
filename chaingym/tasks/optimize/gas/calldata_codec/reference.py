"""The best known codec. Sample traffic shows which pairs of patterns are worth an opcode and code of their own."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from random import Random

from ..assembler import deliver, gas_of
from ..evm import Contract
from ..trial import MAX_CODE_BYTES, read_problem
from .reference_decoder import END, OPCODES, PATCH, Handler, Plan, decoder, field_bytes, whole_code
from .reference_encoder import Encoder
from .reference_steps import NEAR, Step
from .reference_tables import USER_BYTES, USERS
from .spec import BYTE_PRICE, ENCODER, ZERO_BYTE_PRICE, Codec
from .traffic import Batch, pack

ROUNDS = ((80, 70), (120, 25), (300, 0))  # how many batches each samples, and how many handlers it keeps in excess
DISPATCH_GAS, EXPECTING_GAS = 38, 9
BYTE_VALUE = 0.0045  # what a byte of the dictionary's end saves, in gas a call


def cost_of(handler: Handler) -> int:
    """Return about what one use of a handler costs."""
    return BYTE_PRICE * (1 + field_bytes(handler)) + DISPATCH_GAS + gas_of(whole_code(handler))


class Planner:
    """Chooses the decoder's handlers."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        heads, bodies = encoder.heads, encoder.bodies
        self.pairs = [(head, body) for head in heads for body in bodies if head.follows or not body.follows]
        # With these, every pattern can be used. A near head only ever saves a byte.
        self.needed: list[Handler] = [(head, None) for head in heads[NEAR:]]
        self.needed += [(heads[NEAR] if body.follows else None, body) for body in bodies]

    def costs(self, handlers: Iterable[Handler]) -> dict[Handler, int]:
        """Return the cost of each pair that these handlers can decode."""
        single = {handler: cost_of(handler) for handler in handlers}
        costs: dict[Handler, int] = {}
        for head, body in self.pairs:
            if (head, body) in single:
                costs[head, body] = single[head, body]
            elif (head, None) in single and (None, body) in single:
                costs[head, body] = single[head, None] + single[None, body]
        return costs

    def sample(self, costs: Mapping[Handler, int], batches: int) -> list[Handler]:
        """Return the pairs that the encoder picks at these costs."""
        problem, random = self.encoder.problem, Random(batches)
        steps: list[Handler] = [(head, None) for head in self.encoder.heads]
        steps += [(None, body) for body in self.encoder.bodies]
        meanings = dict(zip(OPCODES, steps, strict=False))
        code = self.encoder.code(costs, Plan(dict.fromkeys(steps, 0)), len(problem["users"]))
        contract = Contract(code, Codec.gas_limit)
        used: list[Handler] = []
        for _ in range(batches):
            stream = contract.call(b"".join(map(pack, Batch(problem, random).calls))).output or b""
            at = len(stream) - 1
            while stream[at] != END:
                if stream[at] == PATCH:
                    at -= 3 + stream[at - 1] % 32
                else:
                    used.append(meanings[stream[at]])
                    at -= 1 + field_bytes(used[-1])
        return [(head, body) for (head, _), (_, body) in zip(used[::2], used[1::2], strict=True)]

    def choose(self, calls: list[Handler], excess: int) -> Plan:
        """Keep the needed handlers and the commonest pairs."""
        counts = Counter(calls)
        fused = [pair for pair, _ in counts.most_common() if pair not in self.needed]
        shares = {it: counts[it] / len(calls) for it in [*self.needed, *fused][: len(OPCODES) + excess]}
        uses = Counter(body for _, body in calls)
        successors: dict[Step, Handler] = {}
        for (body, after), count in Counter((it[1], after) for it, after in pairwise(calls)).most_common():
            if body and after in shares and count * (BYTE_PRICE - ZERO_BYTE_PRICE) > uses[body] * EXPECTING_GAS:
                successors.setdefault(body, after)
        return Plan(shares, successors)


def main() -> None:
    """Write both deliverables."""
    problem = read_problem()
    encoder = Encoder(problem)
    planner = Planner(encoder)
    costs = planner.costs(planner.pairs)
    for batches, excess in ROUNDS:
        plan = planner.choose(planner.sample(costs, batches), excess)
        costs = planner.costs(plan.shares)
    for byte_value in (0, BYTE_VALUE / 4, BYTE_VALUE):
        code, start = decoder(problem, plan, byte_value)
        if len(code) <= MAX_CODE_BYTES:
            break
    users = (MAX_CODE_BYTES - start - USERS) // USER_BYTES
    deliver(code[:MAX_CODE_BYTES])
    Path(ENCODER).write_text(encoder.code(costs, plan, users).hex())
    print(len(planner.needed), start, users, len(plan.successors))


if __name__ == "__main__":
    main()
