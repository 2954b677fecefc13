"""The best known codec. Sample traffic shows which pairs of patterns are worth an opcode of their own."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from random import Random
from typing import NamedTuple

from ..assembler import deliver, gas_of
from ..evm import Contract
from ..trial import MAX_CODE_BYTES, read_problem
from .reference_decoder import END, OPCODES, PATCH, Handler, Plan, decoder, field_bytes, whole_code
from .reference_encoder import Encoder
from .reference_steps import Step
from .reference_tables import USER_BYTES, USERS
from .spec import BYTE_PRICE, ENCODER, ZERO_BYTE_PRICE, Codec
from .traffic import Batch, pack

BATCHES = 300
DISPATCH_GAS, SHARING_GAS, EXPECTING_GAS = 38, 20, 9
BYTE_VALUE = 0.0065  # what a byte of the dictionary's end saves, in gas a call


class Call(NamedTuple):
    """A sampled call, as its body and every head that fits it."""

    heads: tuple[Step, ...]
    body: Step


@cache
def cost_of(handler: Handler) -> int:
    """Return about what one use of a handler costs."""
    sharing = SHARING_GAS if all(handler) else 0
    return BYTE_PRICE * (1 + field_bytes(handler)) + DISPATCH_GAS + sharing + gas_of(whole_code(handler))


def costs_of(handlers: Iterable[Handler]) -> dict[Handler, int]:
    """Return the cost of each pair that these handlers can decode, whether with one opcode or with two."""
    heads = [head for head, body in handlers if not body]
    bodies = [body for head, body in handlers if not head]
    apart = {(head, body): cost_of((head, None)) + cost_of((None, body)) for head in heads for body in bodies}
    return apart | {handler: cost_of(handler) for handler in handlers if all(handler)}


def needed_handlers(encoder: Encoder) -> list[Handler]:
    """Return the handlers with which any call can be encoded."""
    far = encoder.kinds["again"][-1]
    handlers: list[Handler] = [(heads[-1], None) for heads in encoder.kinds.values()]
    return handlers + [(far if body.follows else None, body) for body in encoder.bodies]


def sample(encoder: Encoder) -> Iterator[Call]:
    """Encode some traffic with the widest heads and two opcodes for each call, and read the result back."""
    steps: list[Handler] = [(heads[-1], None) for heads in encoder.kinds.values()]
    steps += [(None, body) for body in encoder.bodies]
    code = encoder.code(
        costs_of(needed_handlers(encoder)), Plan(dict.fromkeys(steps, 0)), len(encoder.problem["users"])
    )
    contract, random = Contract(code, Codec.gas_limit), Random(0)
    kinds, heads = list(encoder.kinds.values()), tuple[Step, ...]()
    for _ in range(BATCHES):
        stream = contract.call(b"".join(map(pack, Batch(encoder.problem, random).calls))).output or b""
        at = len(stream) - 1
        while stream[at] != END:
            if stream[at] == PATCH:
                at -= 3 + stream[at - 1] % 32
                continue
            index = OPCODES.index(stream[at])
            size = field_bytes(steps[index])
            if body := steps[index][1]:
                yield Call(heads, body)
            else:
                heads = _fitting(kinds[index], stream[at - size : at])
            at -= 1 + size


def _fitting(kind: list[Step], fields: bytes) -> tuple[Step, ...]:
    """Return the heads of one kind that can hold what its widest head has in these bytes."""
    values: dict[str, int] = {}
    position = 8 * len(fields)
    for name, (bits, _) in kind[-1].fields.items():
        position -= bits
        values[name] = int.from_bytes(fields) >> position & 2**bits - 1

    def fits(head: Step) -> bool:
        if not head.fields:
            return int(head.lets["back"]) == 256 * values["distance"]
        return all(value.bit_length() <= head.fields.get(name, (0, ""))[0] for name, value in values.items())

    return tuple(filter(fits, kind))


def choose_handlers(encoder: Encoder, calls: list[Call]) -> list[Handler]:
    """Give each spare opcode in turn to the pair that saves the most."""
    handlers = needed_handlers(encoder)
    handlers += [(head, None) for head in encoder.kinds["user"][:2]]
    costs, counts = costs_of(handlers), Counter(calls)
    paid = {call: costs[_cheapest(call, costs)] for call in counts}
    fitted: defaultdict[Handler, list[Call]] = defaultdict(list)
    for call in counts:
        for head in call.heads:
            fitted[head, call.body].append(call)

    def saving(pair: Handler) -> int:
        return sum(counts[call] * max(0, paid[call] - cost_of(pair)) for call in fitted[pair])

    while len(handlers) < len(OPCODES) and saving(best := max(fitted, key=saving)):
        handlers.append(best)
        paid |= {call: min(paid[call], cost_of(best)) for call in fitted[best]}
    return handlers


def _cheapest(call: Call, costs: dict[Handler, int]) -> Handler:
    return min(((head, call.body) for head in call.heads if (head, call.body) in costs), key=costs.__getitem__)


def make_plan(handlers: list[Handler], calls: list[Call]) -> Plan:
    """Count how often each handler is used, and find the bodies whose successor is worth predicting."""
    costs = costs_of(handlers)
    pairs = [_cheapest(call, costs) for call in calls]
    counts, uses = Counter(pairs), Counter(call.body for call in calls)
    shares = dict.fromkeys(handlers, 0.0)
    for (head, body), count in counts.items():
        for handler in [(head, body)] if (head, body) in shares else [(head, None), (None, body)]:
            shares[handler] += count / len(calls)
    successors: dict[Step, Handler] = {}
    for (body, after), count in Counter((pair[1], after) for pair, after in pairwise(pairs)).most_common():
        if body and after in shares and count * (BYTE_PRICE - ZERO_BYTE_PRICE) > uses[body] * EXPECTING_GAS:
            successors.setdefault(body, after)
    return Plan(shares, successors)


def main() -> None:
    """Write both deliverables."""
    problem = read_problem()
    encoder = Encoder(problem)
    calls = list(sample(encoder))
    handlers = choose_handlers(encoder, calls)
    plan = make_plan(handlers, calls)
    for byte_value in (0, BYTE_VALUE / 4, BYTE_VALUE):
        code, start = decoder(problem, plan, byte_value)
        if len(code) <= MAX_CODE_BYTES:
            break
    users = (MAX_CODE_BYTES - start - USERS) // USER_BYTES
    deliver(code[:MAX_CODE_BYTES])
    Path(ENCODER).write_text(encoder.code(costs_of(handlers), plan, users).hex())


if __name__ == "__main__":
    main()
