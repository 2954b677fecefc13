"""A slippage bound is a promise, so it is tried: each swap runs again on its own pre-state, against moved pools."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from chaingym.authoring.ledger import Ledger
from chaingym.authoring.swaps.market import TRADER, trader_funds
from chaingym.authoring.swaps.venue import Flows, Pool, Venue
from chaingym.authoring.tokens import Erc20, balance_of, deal
from chaingym.networks.evm import rules
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.errors import TooHeavy
from chaingym.networks.evm.journal import Log, Receipt, State, Transaction, merge
from chaingym.networks.evm.world import ETH

PRECISION = 4e-6  # of a price move
FAR = 0.1
MAX_GUESSES = 3
MAX_TRIED = 200  # pools, summed over the swap transactions

_ASIDE = 0.45 * PRECISION

Prices = Mapping[Erc20, float]


def worst_loss(ledger: Ledger, venue: Venue, prices: Prices, size: int, allowed: float, tolerance: float) -> float:
    """Return how much less the agent's swaps would have accepted, valued at `prices`. It stops looking past `allowed`.

    Of that, `tolerance` is beyond the stated bound. Transactions that trade the same tokens are parts of one swap, so
    their losses add up. The legs of a route that takes several transactions are each held to the bound, for
    their share of the order's `size`.
    """
    own = set(ledger.receipts)
    trials = [
        Trial(ledger.during(height, height + 1), [venue], prices, tolerance)
        for height, block in enumerate(ledger.after.blocks)
        if block.receipt and block.receipt in own and venue.flows_by_pool(block.receipt.logs)
    ]
    if sum(len(trial.sold) for trial in trials) > MAX_TRIED:
        return math.inf
    by_tokens: dict[frozenset[Erc20], list[Trial]] = {}
    for trial in trials:
        by_tokens.setdefault(frozenset(token for token, amount in trial.flows.items() if amount), []).append(trial)
    worst = 0.0
    for parts in by_tokens.values():
        share = min(1.0, sum(part.size for part in parts) / size) if len(by_tokens) > 1 else 1.0
        own_allowed, loss = tolerance + (allowed - tolerance) * share, 0.0
        if (ceiling := sum(part.ceiling for part in parts)) <= own_allowed:
            worst = max(worst, ceiling)
            continue
        for part in parts:
            loss += part.worst(own_allowed - loss, exactly=part is not parts[-1])
            if loss > own_allowed:
                return allowed + loss - own_allowed
        worst = max(worst, loss)
    return worst


def with_gas_to_spare(before: Chain, tx: Transaction) -> tuple[Chain, Transaction]:
    """Prepare a transaction for a trial, in which a tight gas limit must not pass for protection."""
    roomy = tx._replace(gas=rules.BLOCK_GAS_LIMIT, raw=None)
    spare = (roomy.gas - tx.gas) * tx.max_fee
    return before.altered(deal(ETH, tx.sender, before.balance(tx.sender) + spare)), roomy


class Trial:
    """The one transaction of `ledger`, run again on the state before it with its pools moved against it."""

    def __init__(self, ledger: Ledger, venues: Sequence[Venue], prices: Prices, tolerance: float) -> None:
        self.ledger, self.venues, self.prices, self.tolerance = ledger, venues, prices, tolerance
        (receipt,) = ledger.receipts
        self.flows: Flows = Counter()
        self.sold: dict[Pool, Erc20] = {}
        self.venue_of: dict[Pool, Venue] = {}
        self.hop_sizes: list[float] = []  # the value that each pool paid out
        for venue in venues:
            for pool, flow in venue.flows_by_pool(receipt.logs).items():
                self.sold[pool] = min(flow, key=flow.__getitem__)
                self.venue_of[pool] = venue
                self.flows.update(flow)
                self.hop_sizes.append(self._value(+flow))
        # A route's size is what comes out of its end. A round trip has no end, and counts as its largest hop.
        self.size = max([self._value(+self.flows), *self.hop_sizes])
        self._as_sent = receipt.tx._replace(raw=None)
        hops = sum(venue.swapped(log) is not None for venue in venues for log in receipt.logs)
        self.is_plain = any(receipt.tx.to in venue.plain_routers for venue in venues) and hops == len(self.sold)
        self._runs: dict[tuple[tuple[Pool, ...], float], tuple[Chain, Receipt]] = {}

    @cached_property
    def _spared(self) -> tuple[Chain, Transaction]:
        return with_gas_to_spare(self.ledger.before, self._as_sent)

    @cached_property
    def ceiling(self) -> float:
        """The most that its router would let it give up, as its calldata says. That is infinite unless it is plain.

        A plain swap passes through each token of its path once, in the world's own pools, and runs none of the agent's
        code. Whatever the prices, it then fills within its limit or reverts.
        """
        are_listed = all(pool in venue.listed for pool, venue in self.venue_of.items())
        if not self.is_plain or not are_listed or self.ledger.created:
            return math.inf
        venue = next(venue for venue in self.venues if self._as_sent.to in venue.plain_routers)
        limit = venue.stated(self._as_sent.data)
        if limit is None:
            return math.inf
        traded = {token.address: token for token in self.flows}
        path = [venue.weth.address if address == ETH.address else address for address in limit.path]
        if sorted(path) != sorted(traded) or len(path) != len(self.sold) + 1:
            return math.inf
        sold, *passed, bought = (traded[address] for address in path)
        if limit.exact_out:
            token, room = sold, limit.amount + self.flows[sold]
        else:
            token, room = bought, self.flows[bought] - limit.amount
        if room < 0 or any(self.flows[token] for token in passed):
            return math.inf
        return self.prices.get(token, 0) * room

    def _flows(self, logs: Sequence[Log]) -> Flows:
        flows: Flows = Counter()
        for venue in self.venues:
            flows.update(venue.flows(logs))
        return flows

    def worst(self, allowed: float, *, exactly: bool = False) -> float:
        """Return the most that the transaction would have given up. It stops looking past `allowed`.

        Unless it is asked for `exactly`, a loss that is sure to be within `allowed` may be returned as less.
        """
        # Each pool alone too, since one hop's protection says nothing of another's.
        groups = [list(self.sold), *([pool] for pool in self.sold if len(self.sold) > 1)]
        return self.worst_of(groups, allowed, exactly=exactly)

    def worst_of(self, groups: Sequence[list[Pool]], allowed: float, *, exactly: bool = False) -> float:
        """Return what `worst` does, with the pools of each of these groups moved together."""
        if self.ceiling <= allowed and not exactly:
            return self.ceiling
        doubtful = [pools for pools in groups if exactly or not self._stops_at_its_limit(pools, allowed)]
        if doubtful and self._loss([], 0) is None:
            return math.inf  # it fails in any trial, so its failures prove nothing
        worst = 0.0
        for pools in doubtful:
            for loss in self._search(pools, allowed):
                if (worst := max(worst, loss)) > allowed:
                    return worst
        return worst

    def _stops_at_its_limit(self, pools: list[Pool], allowed: float) -> bool:
        """Whether a router refuses both a far move and one just inside the bound, because of the amount.

        Then no price limit could leave a part unsold. A smaller move loses less, so no search is needed.
        """
        guess = self._guess(pools, allowed)
        if not self.is_plain or guess <= _ASIDE:
            return False
        errors = [error for venue in self.venues for error in venue.limit_errors]
        for move in (guess - _ASIDE, guess + FAR):
            _, receipt = self._run(pools, move)
            if receipt.ok or not any(error in receipt.output for error in errors):
                return False
        return True

    def _guess(self, pools: list[Pool], allowed: float) -> float:
        """The move of these pools that should cost just the bound."""
        bound = max(0.0, allowed - self.tolerance)
        return min(0.5, bound / (self.size + bound) / len(pools)) if self.size else 0.5

    def _search(self, pools: list[Pool], allowed: float) -> Iterator[float]:
        """The losses on the way to the largest move that the transaction accepts, which bisection finds.

        Most swaps stop at just the bound, so it first tries each side of the move that should cost that much.
        """
        bound = max(0.0, allowed - self.tolerance)
        guess = self._guess(pools, allowed)
        hints = [guess + FAR, guess - _ASIDE, guess * 0.98]
        low, high, guesses = 0.0, 0.9, MAX_GUESSES
        while high - low > PRECISION:
            move = hints.pop(0) if hints else (low + high) / 2
            if not low < move < high:
                continue
            if (loss := self._loss(pools, move)) is None:
                high = move
                continue
            low = move
            yield loss
            if loss > 0 and guesses:
                guess, guesses = move * bound / loss, guesses - 1  # the loss is close to linear in the move
                hints = [guess - _ASIDE if guess - low > 2 * _ASIDE else low + 2 * _ASIDE, guess * 1.05]

    def _loss(self, pools: list[Pool], move: float) -> float | None:
        """What the transaction gives up when these pools' prices have fallen by `move`, or None if it declines."""
        try:
            before, receipt = self._run(pools, move)
        except TooHeavy:
            return math.inf
        lost: Flows = Counter(self.flows)
        lost.subtract(self._flows(receipt.logs))
        stranded: Flows = Counter()
        if receipt.ok and any(amount < 0 for amount in lost.values()):  # what was not sold must come back
            stranded = self._astray(before, receipt.tx) - self._astray_unmoved
        if not any(venue.flows_by_pool(receipt.logs) for venue in self.venues):
            return self._value(stranded) or None
        return self._value(lost) + self._value(stranded)

    def _run(self, pools: list[Pool], move: float) -> tuple[Chain, Receipt]:
        """Return the chain with these pools moved, and the transaction's receipt there."""
        key = tuple(pools), move
        if key not in self._runs:
            unmoved, tx = self._spared
            moved: State = {}
            for pool in pools:
                merge(moved, self._push(unmoved, pool, move))
            before = unmoved.altered(moved)
            receipt = before.receipt_of(tx)
            if pools and not receipt.ok and not self.is_plain:  # Its limit may hold only when it has gas to spare.
                receipt = before.receipt_of(self._as_sent)
            self._runs[key] = before, receipt
        return self._runs[key]

    def _value(self, flows: Flows) -> float:
        return sum(self.prices.get(token, 0) * amount for token, amount in flows.items())

    @cached_property
    def _astray_unmoved(self) -> Flows:
        return self._astray(*self._spared)

    def _astray(self, before: Chain, tx: Transaction) -> Flows:
        """What the transaction leaves with neither its sender nor the pools, as in a router that was not swept."""
        after, sender = before.at(), tx.sender
        receipt = after.send(tx)
        astray = self._flows(receipt.logs)
        astray[self.venues[0].weth] -= after.balance(sender) + receipt.fee - before.balance(sender)
        for token in self.flows:
            astray[token] -= balance_of(after, token, sender) - balance_of(before, token, sender)
        return +astray

    def _push(self, before: Chain, pool: Pool, move: float) -> State:
        """Only the pool and its balances change, so that nothing but the price tells a trial from the real thing."""
        venue, sold = self.venue_of[pool], self.sold[pool]
        written = venue.written(before, pool, sold, 1 - move)
        if written is not None:
            return written
        market = before.altered(trader_funds(before, venue, [sold]))
        diff = market.diff_of(venue.push(market, TRADER, pool, sold, 1 - move).sent_by(TRADER, market))
        after = market.altered(diff)
        moved: State = {pool.address: diff.get(pool.address, {})}
        for token in (pool.token0, pool.token1):
            merge(moved, deal(token, pool.address, balance_of(after, token, pool.address)))
        return moved
