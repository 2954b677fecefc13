"""The best known codec. Sample traffic shows which pairs of patterns are worth an opcode and code of their own."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from random import Random

from ..assembler import deliver, gas_of
from ..evm import Contract
from ..trial import MAX_CODE_BYTES, read_problem
from .reference_decoder import END, OPCODES, PATCH, Handler, decoder, field_bytes, handler_code
from .reference_encoder import Encoder
from .reference_steps import NEAR
from .reference_tables import USER_BYTES, USERS
from .spec import BYTE_PRICE, ENCODER, Codec
from .traffic import Batch, pack

BATCHES = (60, 200)  # in each round of sampling


def cost_of(handler: Handler) -> int:
    """Return about what one use of a handler costs."""
    return BYTE_PRICE * (1 + field_bytes(handler)) + gas_of(handler_code(handler))


class Planner:
    """Chooses the decoder's handlers."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        heads, bodies = encoder.heads, encoder.bodies
        self.pairs = [(head, body) for head in heads for body in bodies if head.follows or not body.follows]
        # With these, every pattern can be used. Near heads and optional bodies only ever save a byte.
        self.needed: list[Handler] = [(head, None) for head in heads[NEAR:]]
        self.needed += [(heads[NEAR] if body.follows else None, body) for body in bodies if not body.optional]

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

    def sample(self, costs: Mapping[Handler, int], batches: int) -> Counter[Handler]:
        """Count the pairs that the encoder picks at these costs."""
        problem, random = self.encoder.problem, Random(batches)
        steps: list[Handler] = [(head, None) for head in self.encoder.heads]
        steps += [(None, body) for body in self.encoder.bodies]
        meanings = dict(zip(OPCODES, steps, strict=False))
        code = self.encoder.code(costs, dict(zip(steps, OPCODES, strict=False)), len(problem["users"]))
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
        return Counter((head, body) for (head, _), (_, body) in zip(used[::2], used[1::2], strict=True))

    def choose(self, counts: Counter[Handler], extra: int) -> dict[Handler, float]:
        """Return the needed handlers and the commonest pairs, with their shares of the calls, commonest first."""
        fused = [pair for pair, _ in counts.most_common() if pair not in self.needed]
        handlers = [*self.needed, *fused][: len(OPCODES) + extra]
        return {handler: counts[handler] / counts.total() for handler in sorted(handlers, key=lambda it: -counts[it])}


def main() -> None:
    """Write both deliverables."""
    problem = read_problem()
    encoder = Encoder(problem)
    planner = Planner(encoder)
    shares = planner.choose(planner.sample(planner.costs(planner.pairs), BATCHES[0]), 40)
    shares = planner.choose(planner.sample(planner.costs(shares), BATCHES[1]), 0)
    code, start = decoder(problem, shares)
    users = (MAX_CODE_BYTES - start - USERS) // USER_BYTES
    deliver(code[:MAX_CODE_BYTES])
    opcodes = dict(zip(shares, OPCODES, strict=False))
    Path(ENCODER).write_text(encoder.code(planner.costs(shares), opcodes, users).hex())


if __name__ == "__main__":
    main()
