"""What the oracle needs to know of an exchange."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise, permutations
from typing import NamedTuple, Self

from chaingym.authoring.standards.erc20 import approve
from chaingym.authoring.tokens import ERC20S, WETH, Erc20
from chaingym.networks.evm.abi import calldata
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.journal import Log, State, Transaction
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.world import ETH, Token

DEADLINE = 2**40

Flows = Counter[Erc20]  # what pools paid out of each token; what they took in is negative


class Pool(NamedTuple):
    """One pool of two tokens, in its own order."""

    address: str  # of the contract that has its state and its tokens
    token0: Erc20
    token1: Erc20
    fee: int  # in millionths
    id: str = ""  # where that contract has many pools
    native: bool = False  # whether its WETH stands for native ETH

    def other(self, token: Erc20) -> Erc20:
        """Return the pool's other token."""
        return self.token1 if token == self.token0 else self.token0

    def currency(self, token: Erc20) -> Token:
        """Return the form in which it holds a token."""
        return ETH if self.native and token == WETH else token


class Order(NamedTuple):
    """A swap along a route of pools."""

    token_in: Token
    token_out: Token
    path: Sequence[Erc20]
    pools: Sequence[Pool]
    amount: int  # to sell, or with `exact_out` to buy
    limit: int  # the least to get, or with `exact_out` the most to pay
    recipient: str
    exact_out: bool = False
    second_router: bool = False  # whether it goes through the venue's other router, if it has one

    @property
    def most_in(self) -> int:
        """The most that it may cost."""
        return self.limit if self.exact_out else self.amount

    @property
    def value(self) -> int:
        """The wei to send with it."""
        return self.most_in if self.token_in == ETH else 0


class Limit(NamedTuple):
    """What the call of a swap makes its router enforce."""

    path: Sequence[str]  # the tokens' addresses, from what is sold to what is bought
    amount: int  # the least to get, or with `exact_out` the most to pay
    exact_out: bool = False


class Call(NamedTuple):
    """A call of a function, which the agent or another trader can make."""

    to: str
    function: str
    args: Sequence[object]
    value: int = 0

    def make(self, agent: Script) -> None:
        """Send it from the agent's wallet."""
        agent.send(self.to, self.function, *self.args, value=self.value)

    def sent_by(self, sender: str, chain: Chain) -> Transaction:
        """Return it as the next transaction of one of our own accounts."""
        return chain.prepare(sender, self.to, calldata(self.function, *self.args), self.value)


class Venue(ABC):
    """An exchange whose pools each hold two tokens."""

    name: str
    router: str  # the one that the reference and other traders use
    tokens: Sequence[Erc20] = ERC20S  # those of its chain
    weth: Erc20 = WETH  # the one of them that stands for ETH
    main_pools: Sequence[tuple[Erc20, Erc20, int]]  # the world's, each pair's best first
    # Routers that enforce a limit on the amount in the plain way, and what they then revert with. They spare a search.
    plain_routers: Collection[str] = ()
    limit_errors: Collection[bytes] = ()

    @abstractmethod
    def possible_pools(self, token0: Erc20, token1: Erc20) -> Iterable[Pool]:
        """Return every pool that the venue could have for a pair, whoever creates it."""

    @abstractmethod
    def swapped(self, log: Log) -> tuple[Pool, int, int] | None:
        """If this log is a swap, return its pool and what that paid out of each of its tokens."""

    @abstractmethod
    def price(self, chain: Chain, pool: Pool) -> float:
        """Return how many units of a pool's second token one of its first is worth."""

    @abstractmethod
    def repriced(self, chain: Chain, pool: Pool, ticks: int, root: Fraction) -> State:
        """Return a diff that raises that price by `ticks`, and so its square root by the factor `root`."""

    @abstractmethod
    def quote(self, reader: Chain | Script, path: Sequence[Erc20], amount: int, exact_out: bool = False) -> int:
        """Return what `amount` fetches through the main pools, or with `exact_out` what it costs."""

    @abstractmethod
    def push(self, chain: Chain, trader: str, pool: Pool, sold: Erc20, factor: float) -> Call:
        """Return the sale by which `trader`, with funds and approvals, takes the price to `factor` of what it is."""

    def written(self, chain: Chain, pool: Pool, sold: Erc20, factor: float) -> State | None:
        """Return what that sale would do to the pool and its balances, if that can be worked out without it."""
        return None

    def stated(self, data: bytes) -> Limit | None:
        """Return the limit in a call of one of the `plain_routers`, if that is one swap with no other condition."""
        return None

    @abstractmethod
    def call(self, order: Order, sender: str) -> Call:
        """Return the call that places an order through the router."""

    def allow(self, agent: Script, token: Token, amount: int, second_router: bool = False) -> None:
        """Let the router take this much from the wallet."""
        if token != ETH:
            approve(agent, token, self.router, amount)

    def approvals(self, token: Erc20, amount: int) -> list[Call]:
        """Return the calls by which an account that has approved nothing lets the router take this much."""
        return [Call(token.address, "approve(address,uint256)", (self.router, amount))]

    def swap(self, agent: Script, token_in: Token, token_out: Token, amount: int, minimum: int) -> None:
        """Sell along the main route. The router has been allowed to."""
        path = self.paths[token_in, token_out]
        order = Order(token_in, token_out, path, self.hops(path), amount, minimum, agent.wallet)
        self.call(order, agent.wallet).make(agent)

    def tier(self, fee: int) -> Self:
        """Return this venue with only the main pools that have this fee."""
        venue = type(self)()
        venue.pools = self.pools
        venue.main_pools = [pool for pool in self.main_pools if pool[2] == fee]
        return venue

    def with_pool(self, pool: Pool) -> Self:
        """Return this venue with a pool of a token that the world does not have."""
        venue = type(self)()
        venue.pools = {**self.pools, pool.id or pool.address: pool}
        return venue

    @cached_property
    def pools(self) -> Mapping[str, Pool]:
        """Every pool that it could have of the world's tokens, by id or address."""
        pairs = [(a, b) for a in self.tokens for b in self.tokens if a.address < b.address]
        return {pool.id or pool.address: pool for pair in pairs for pool in self.possible_pools(*pair)}

    @cached_property
    def listed(self) -> Sequence[Pool]:
        """The pools that the world has, each pair's best first."""
        pools = {(pool.token0, pool.token1, pool.fee): pool for pool in self.pools.values()}
        return [pools[key] for key in self.main_pools]

    @cached_property
    def direct(self) -> Mapping[tuple[Token, Token], Pool]:
        """Each pair's best pool."""
        return {pair: pool for pool in reversed(self.listed) for pair in permutations((pool.token0, pool.token1), 2)}

    def hops(self, path: Sequence[Erc20]) -> list[Pool]:
        """Return the best pool for each step of a route."""
        return [self.direct[pair] for pair in pairwise(path)]

    @cached_property
    def paths(self) -> Mapping[tuple[Token, Token], Sequence[Erc20]]:
        """For each two tokens that can be traded here, the direct route or else the one through WETH."""
        routes = [path for a, b in permutations(self.tokens, 2) for path in ((a, self.weth, b), (a, b))]
        best: dict[tuple[Token, Token], Sequence[Erc20]]
        best = {(path[0], path[-1]): path for path in routes if all(pair in self.direct for pair in pairwise(path))}
        in_pools: dict[Token, Token] = {ETH: self.weth, **{token: token for token in self.tokens}}
        pairs = {(a, b): (in_pools[a], in_pools[b]) for a, b in permutations(in_pools, 2)}
        return {pair: best[ends] for pair, ends in pairs.items() if ends in best}

    def at_mid_price(self, chain: Chain, path: Sequence[Erc20], amount: float) -> float:
        """Return what `amount` would fetch with no fee and no price impact, so more than any quote."""
        for token, pool in zip(path, self.hops(path), strict=False):
            amount = amount * self.price(chain, pool) if token == pool.token0 else amount / self.price(chain, pool)
        return amount

    def flows_by_pool(self, logs: Iterable[Log]) -> dict[Pool, Flows]:
        """Return what each pool paid out in these logs. What it took in is negative."""
        flows: dict[Pool, Flows] = {}
        for log in logs:
            if swap := self.swapped(log):
                pool, first, second = swap
                flow = flows.setdefault(pool, Counter())
                flow[pool.token0] += first
                flow[pool.token1] += second
        return flows

    def flows(self, logs: Iterable[Log]) -> Flows:
        """Return what all pools together paid out in these logs."""
        total: Flows = Counter()
        for flow in self.flows_by_pool(logs).values():
            total.update(flow)
        return total

    def paid_out(self, logs: Iterable[Log], token: Erc20) -> int:
        """Return all that swaps paid out of a token, whatever other swaps then took in."""
        swaps = filter(None, map(self.swapped, logs))
        return sum(max(0, a if token == pool.token0 else b) for pool, a, b in swaps if token in pool)
