"""A lossless codec for batches of calls. traffic.py draws the workload."""

from collections import Counter
from itertools import product
from random import Random
from typing import Any

from ..evm import MAX, Contract
from ..trial import Trial, Wrong
from .traffic import Batch, pack

ENCODER = "encoder.hex"
ENCODER_BYTES = 200_000
MAX_CALLS = 100
FLAWS = 5  # the ways in which `_flawed` changes a word
BYTE_PRICE, ZERO_BYTE_PRICE = 64, 16

Calls = list[list[int]]


class Stretched(Random):
    """Some of its draws lie at or past the ends of their ranges, where a field that was sized for traffic overflows."""

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        if self.random() < 0.8:
            return super().randrange(start, stop, step)
        if stop is None:
            start, stop = 0, start
        room = 1 << (stop - start - 1).bit_length()
        return self.choice((start and start - 1, stop - 1, stop, start + room, stop + super().randrange(4 * room)))

    def randint(self, a: int, b: int) -> int:
        return self.randrange(a, b + 1)

    def expovariate(self, lambd: float = 1.0) -> float:
        """Draw how far a nonce is from its usual start."""
        if self.random() < 0.7:
            return super().expovariate(lambd)
        return (1 << self.choice(range(17))) - self.getrandbits(1)


class Codec(Trial):
    """The decoder, which is the contract on trial, must turn what the encoder returns back into the batch."""

    gas_limit = 5_000_000
    work_limit = 200_000_000
    rounds = 10

    def __init__(self, problem: dict[str, Any], encoder: bytes = b"") -> None:
        super().__init__(problem)
        self.encoder = Contract(encoder, self.gas_limit)

    def probe_boundaries(self, contract: Contract, random: Random) -> None:
        work_in_rounds, self.encoder.work = self.encoder.work, 0
        for calls in self.boundary_cases(random):
            self.round_trip(contract, calls)
            if self.encoder.work + contract.work > self.work_limit // 3:
                break
        self.encoder.work = work_in_rounds

    def workload(self, contract: Contract, random: Random) -> list[int]:
        """Book the cost of each batch to its first call."""
        costs = []
        for _ in range(9):
            calls = Batch(self.problem, random).calls
            costs += [self.round_trip(contract, calls), *[0] * (len(calls) - 1)]
        return costs

    def probe(self, contract: Contract, random: Random) -> None:
        """Try any words in any field, above all those that nearly fit the workload's patterns."""
        for _ in range(3):
            calls = Batch(self.problem, random).calls
            for _ in range(len(calls)):
                random.choice(calls)[random.randrange(8)] = _near(random.choice(calls)[random.randrange(8)], random)
                call, field = random.choice(calls), random.randrange(8)
                call[field] = _near(call[field], random) if random.random() < 0.5 else call[field]
            self.round_trip(contract, calls)
        calls = Batch(self.problem, random).calls
        changes = {word: _near(word, random) for call in calls for word in call if random.random() < 0.05}
        self.round_trip(contract, [[changes.get(word, word) for word in call] for call in calls])
        self.round_trip(contract, Batch(self._drifted(random), random).calls)
        self.round_trip(contract, random.choices(calls, k=random.choice((2, 9, MAX_CALLS))))
        self.round_trip(contract, [[_near(0, random) for _ in range(8)] for _ in range(4)])
        for batch in ([], [[0] * 8], [[MAX] * 8] * 2, calls[-1:]):
            self.round_trip(contract, batch)

    def _drifted(self, random: Random) -> dict[str, Any]:
        """Return the problem with times, nonces, prices and wallets that are out of their usual ranges."""
        users = random.sample(self.problem["users"], 50)
        return self.problem | {
            "launch": random.getrandbits(random.choice((8, 32, 33, 70))),
            "users": [[address, nonce + random.getrandbits(random.randint(0, 18)), 7] for address, nonce, _ in users],
            "tokens": [
                token | {"price": token["price"] + random.randint(-400, 400)} for token in self.problem["tokens"]
            ],
            "wallets": 2 * self.problem["wallets"],
        }

    def boundary_cases(self, random: Random) -> list[Calls]:
        """Return a full batch of noise, and batches whose stories fit the workload's patterns in all but one way."""
        stories, users = self.problem["stories"], self.problem["users"]
        even = self.problem | {"stories": dict.fromkeys(stories, 1)}
        tried: Counter[tuple[int, ...]] = Counter()
        batches = [_flawed(Batch(even, random).calls, tried, random) for _ in range(8 * len(stories))]
        batches += [Batch(even, Stretched(random.getrandbits(64))).calls[:MAX_CALLS] for _ in range(4 * len(stories))]
        batches += [self._roll_call(users[at : at + MAX_CALLS], random) for at in range(0, len(users), MAX_CALLS)]
        random.shuffle(batches)
        noise = [[random.getrandbits(256) for _ in range(8)] for _ in range(MAX_CALLS)]
        return [noise, *batches]

    def _roll_call(self, users: list[list[int]], random: Random) -> Calls:
        """Return a payment by each of these users."""
        batch = Batch(self.problem, random)
        for address, nonce, patience in users:
            batch.senders[address] = nonce, batch.now + patience
            batch.add(address, *next(batch.payment(address)))
        return batch.calls[-len(users) :]

    def round_trip(self, decoder: Contract, calls: Calls) -> int:
        """Return the price of the batch's encoding plus the gas of decoding it. Raises `Wrong`."""
        batch = b"".join(map(pack, calls))
        encoded, _ = _run("encoder", self.encoder, batch, len(calls))
        decoded, gas = _run("decoder", decoder, encoded, len(calls))
        if self.encoder.work + decoder.work > self.work_limit:
            raise Wrong(f"The encoder and decoder together used over {self.work_limit:,} gas in all.")
        if decoded != batch:
            raise Wrong(_difference(calls, decoded))
        zeros = encoded.count(0)
        return gas + ZERO_BYTE_PRICE * zeros + BYTE_PRICE * (len(encoded) - zeros)


def _run(role: str, contract: Contract, data: bytes, calls: int) -> tuple[bytes, int]:
    contract.storage.clear()
    output, gas, cause = contract.call(data)
    if output is None:
        raise Wrong(f"The {role} ended with {cause}, on a batch of {calls} calls.")
    return output, gas


def _flawed(calls: Calls, tried: Counter[tuple[int, ...]], random: Random) -> Calls:
    """Change one word of each sender, in one call or in all, in the way that is least tried for a function's field."""
    usual = [call.copy() for call in calls]
    for sender in dict.fromkeys(call[0] for call in usual):
        own = [call for call, was in zip(calls, usual, strict=True) if was[0] == sender]
        by_selector = {call[3]: call for call in random.sample(own, len(own))}
        ways = list(product(by_selector, range(8), range(FLAWS), range(min(2, len(own)))))
        random.shuffle(ways)
        selector, field, flaw, in_all = way = min(ways, key=lambda way: tried[way])
        tried[way] += 1
        word = by_selector[selector][field]
        dirty = word ^ 1 << random.choice((160, 255, random.randrange(160, 256)))
        wide = word + (1 << random.randrange(8, 160))
        changed = (dirty, wide, word + 1, word - 1, random.choice(usual)[field])[flaw] & MAX
        if in_all:
            for call in own:
                call[:] = [changed if it == word else it for it in call]
        else:
            by_selector[selector][field] = changed
    return calls


def _near(word: int, random: Random) -> int:
    """Return an edge value, or a word that a careless encoder might take for this one."""
    power = 1 << random.choice((8, 16, 24, 32, 64, 128, 160, 255, random.randrange(256)))
    similar = (
        word + 1,
        word - 1,
        word ^ power,
        word + power,
        word * 10,
        word // 10,
        -word,
        word + random.getrandbits(9),
    )
    edges = (0, MAX, power, power - 1, 10 ** random.randrange(78), random.getrandbits(random.choice((160, 256))))
    return int(random.choice(similar + similar + edges)) & MAX


def _difference(calls: Calls, decoded: bytes) -> str:
    for index, call in enumerate(calls):
        for field, word in enumerate(call):
            found = decoded[256 * index + 32 * field :][:32]
            if len(found) == 32 and int.from_bytes(found) != word:
                shown = ", ".join(map(hex, call))
                return f"Word {field} of call {index} was decoded as {int.from_bytes(found):#x}. The call is [{shown}]."
    return f"The decoder returned {len(decoded):,} bytes for a batch of {256 * len(calls):,}."
