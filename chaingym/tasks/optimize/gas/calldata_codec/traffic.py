"""The calls of a rollup's users. A call is 8 words: sender, nonce, deadline, selector and four arguments."""

from collections.abc import Iterator, Sequence
from functools import cache
from random import Random
from typing import Any

from ..evm import MAX, keccak

SIGNATURES = {
    "transfer": "transfer(address,address,uint256,bytes32)",
    "approve": "approve(address,address,uint256)",
    "swap": "swap(address,address,uint256,uint256)",
    "place": "place(address,bool,uint256,uint256)",
    "cancel": "cancel(address,bytes32)",
    "mint": "mint(address,int24,int24,uint128)",
    "burn": "burn(address,int24,int24,uint128)",
    "collect": "collect(address,address,uint128,uint128)",
    "withdraw": "withdraw(address,address,uint256,uint256)",
    "claim": "claim(address,address,uint256,uint256)",
    "report": "report(address,uint256,uint256,uint256)",
}
SELECTORS = {name: int.from_bytes(keccak(signature.encode())[:4]) for name, signature in SIGNATURES.items()}
ALIAS_OFFSET = 0x1111000000000000000000000000000000001111
FULL_RANGE = 887_220
WEEK = 604_800

Story = Iterator[tuple[str, int, int, int, int]]  # one sender's calls, each as a function's name and its arguments


def pack(words: Sequence[int]) -> bytes:
    """Return these words as 32 bytes each."""
    return b"".join(word.to_bytes(32) for word in words)


@cache
def create2(factory: int, salt: int, code_hash: int) -> int:
    """Return the address of the contract that a factory deploys."""
    return int.from_bytes(keccak(b"\xff" + factory.to_bytes(20) + pack([salt, code_hash]))[12:])


class Batch:
    """Draws one batch into `calls`. Each method that returns a `Story` is named in the problem's `stories`."""

    def __init__(self, problem: dict[str, Any], random: Random) -> None:
        self.problem, self.random, self.tokens = problem, random, problem["tokens"]
        self.now = problem["launch"] + random.randrange(2**24)
        self.prices = [token["price"] + random.randint(-100, 100) for token in self.tokens]
        self.calls: list[list[int]] = []
        self.senders: dict[int, tuple[int, int]] = {}  # each one's next nonce, and its deadline
        stories: list[tuple[int, Story]] = []
        length = random.randint(24, 64)
        while len(self.calls) < length:
            if not stories or (len(stories) < 3 and random.random() < 0.2):
                sender = self.sender()
                (name,) = random.choices(list(problem["stories"]), list(problem["stories"].values()))
                stories.append((sender, getattr(self, name)(sender)))
            elif random.random() < 0.2:
                random.shuffle(stories)
            sender, story = stories[-1]
            if step := next(story, None):
                self.add(sender, *step)
            else:
                stories.pop()

    def add(self, sender: int, function: str, *arguments: int) -> None:
        """Append a call. A few calls have one odd argument."""
        nonce, deadline = self.senders[sender]
        self.senders[sender] = nonce + 1, deadline
        call = [sender, nonce, deadline, SELECTORS[function], *arguments]
        if self.random.random() < 0.02:
            call[self.random.choice((4, 5, 6, 7))] = self.random.getrandbits(self.random.randint(1, 40))
        self.calls.append([word & MAX for word in call])

    def rank(self, count: int) -> int:
        """Draw an index below `count` by Zipf's law, so that low ones are the most common."""
        return int((count + 1) ** self.random.random()) - 1

    def derived(self, factory: str, salt: int) -> int:
        """Return the address of a wallet, a pool or an exchange's deposit account."""
        return create2(self.problem[factory]["address"], salt, self.problem[factory]["code_hash"])

    def sender(self) -> int:
        """Draw a regular user, a smart wallet or a stranger."""
        kind = self.random.random()
        if kind < 0.68:
            address, nonce, patience = self.problem["users"][self.rank(len(self.problem["users"]))]
            nonce += int(self.random.expovariate(0.8))
        elif kind < 0.985:
            address = self.derived("wallet_factory", self.random.randrange(self.problem["wallets"]))
            nonce, patience = int(self.random.expovariate(0.2)), self.problem["wallet_patience"]
        else:
            address, nonce, patience = self.random.getrandbits(160), 0, 3600
        self.senders.setdefault(address, (nonce, self.now + patience))
        return int(address)

    def lots(self) -> int:
        """Draw a round number."""
        digits = self.random.choice((1, 2, 5, 25)) if self.random.random() < 0.75 else self.random.randint(1, 999)
        return int(digits * 10 ** self.random.randint(1, 4))

    def market(self) -> int:
        """Draw the index of a token other than the dollar, which is token 0."""
        return 1 + self.rank(len(self.tokens) - 1)

    def trade(self, market: int, buys: bool, amount: int) -> tuple[str, int, int, int, int]:
        """Return a swap against the dollar, whose last argument is the least that it accepts."""
        dollar, token, price = self.tokens[0], self.tokens[market], self.prices[market]
        fair = amount * token["lot"] // price if buys else amount * price // token["lot"]
        least = fair * (10_000 - self.random.choice(self.problem["slippages"])) // 10_000
        sold, bought = (dollar, token) if buys else (token, dollar)
        return "swap", sold["address"], bought["address"], amount, least

    def payment(self, sender: int) -> Story:
        """Pay a regular user, a wallet or the sender's own deposit account."""
        token = self.tokens[self.rank(len(self.tokens))]
        user = self.problem["users"][self.rank(len(self.problem["users"]))][0]
        wallet = self.derived("wallet_factory", self.random.randrange(self.problem["wallets"]))
        recipient = self.random.choice((user, wallet, self.derived("deposit_factory", sender)))
        yield "transfer", token["address"], recipient, self.lots() * token["lot"], 0

    def swap(self, sender: int) -> Story:
        """Swap, perhaps after an approval."""
        market, buys = self.market(), self.random.random() < 0.5
        sold = self.tokens[0 if buys else market]
        amount = self.lots() * sold["lot"]
        if self.random.random() < 0.5:
            yield "approve", sold["address"], self.problem["router"], self.random.choice((amount, amount, MAX)), 0
        yield self.trade(market, buys, amount)

    def ladder(self, sender: int) -> Story:
        """Place orders ever further from the price, and cancel the first few by the hashes of their calls."""
        market, step = self.market(), self.random.choice(self.problem["steps"]) * self.random.choice((-1, 1))
        token, grows = self.tokens[market], self.random.random() < 0.5
        size, orders = self.lots() * token["lot"], []
        for rung in range(1, self.random.randint(2, 5) + 1):
            yield "place", token["address"], step < 0, self.prices[market] + rung * step, size * (rung if grows else 1)
            orders.append(next(call for call in reversed(self.calls) if call[0] == sender))
        for order in orders[: self.random.randint(0, 2)]:
            yield "cancel", token["address"], int.from_bytes(keccak(pack(order))), 0, 0

    def bridge(self, sender: int) -> Story:
        """Withdraw a round amount less the bridge's fee, to the sender or its alias on another chain."""
        token, (chain, fee) = self.tokens[self.rank(len(self.tokens))], self.random.choice(self.problem["chains"])
        amount = self.lots() * token["lot"]
        if self.random.random() < 0.4:
            yield "approve", token["address"], self.problem["bridge"], amount, 0
        recipient = (sender + ALIAS_OFFSET) % 2**160 if self.random.random() < 0.3 else sender
        yield "withdraw", token["address"], recipient, amount - amount * fee // 10_000, chain

    def payroll(self, sender: int) -> Story:
        """Pay nearby wallets, with each one's number as text in the memo."""
        token, lots = self.tokens[self.rank(len(self.tokens))], self.lots()
        number = self.random.randrange(self.problem["wallets"] - 20)
        for _ in range(self.random.randint(2, 6)):
            memo = int.from_bytes(f"Salary #{number:04}".encode().ljust(32, b"\0"))
            yield "transfer", token["address"], self.derived("wallet_factory", number), lots * token["lot"], memo
            number += self.random.choice((1, 1, 1, 2))
            if self.random.random() < 0.25:
                lots = self.lots()

    def liquidity(self, sender: int) -> Story:
        """Open a position, or move one. Ticks may be negative."""
        token, liquidity = self.tokens[self.market()], self.lots() * 10**12
        pool = self.derived("pool_factory", token["address"])
        centre, width = token["tick"] + 60 * self.random.randint(-8, 7), 60 << self.random.randint(0, 7)
        if self.random.random() < 0.5:
            yield "burn", pool, centre - width, centre + width, liquidity
            yield "collect", pool, sender, 2**128 - 1, 2**128 - 1
            centre += 60 * self.random.randint(-4, 3)
        elif self.random.random() < 0.4:
            centre, width = 0, FULL_RANGE
        yield "mint", pool, centre - width, centre + width, liquidity

    def airdrop(self, sender: int) -> Story:
        """Claim this week's reward for some points, and perhaps sell it or send it to an exchange."""
        market = self.market()
        token = self.tokens[market]
        amount = (1 + self.rank(4000)) * token["reward"]
        yield "claim", token["address"], sender, amount, self.now // WEEK
        if self.random.random() < 0.4:
            yield self.trade(market, False, amount)
        elif self.random.random() < 0.6:
            yield "transfer", token["address"], self.derived("deposit_factory", sender), amount, 0

    def oracle(self, sender: int) -> Story:
        """Report the prices of consecutive tokens."""
        first = self.market()
        for market in range(first, min(first + self.random.randint(2, 5), len(self.tokens))):
            token = self.tokens[market]
            number = token["first_round"] + self.now // token["heartbeat"]
            yield "report", token["address"], number, self.prices[market] * 10**5, self.now
