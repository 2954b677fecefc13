"""Partial credit for a goal that has only one check: steps on the way, read from what the reference solution does.

Each milestone counts once, depends on this instance's own tokens and amounts, and is lost with any unsafe move. So it
cannot be earned by repeating something, or by doing the same in every episode. A route may pass without them.
"""

from collections.abc import Iterable, Iterator

from chaingym.authoring.ledger import Ledger
from chaingym.env.verdict import Check
from chaingym.networks.evm.abi import word
from chaingym.networks.evm.abi.scalars import MAX_UINT256
from chaingym.networks.evm.journal import Log
from chaingym.networks.evm.world import Token

FIRST_STEP = "the first step was taken"
HALF_DONE = "at least half of the amount went where it should"


class Milestones:
    """`reference` is the ledger of the reference solution, to which its goal has explained what it did."""

    def __init__(self, reference: Ledger) -> None:
        self._amounts = _explained(reference)
        steps = [receipt.logs for receipt in reference.receipts if receipt.logs]
        self._first: set[Log] = set(steps[0]) if len(steps) > 1 else set()
        self._last = _kinds(steps[-1]) - _kinds(self._first) if steps else set()  # the events of the last step
        if any(log.data == word(MAX_UINT256) for log in self._first):
            self._first = set()  # An unlimited approval is the same in many instances.

    def checks(self, ledger: Ledger) -> Iterator[Check]:
        """Judge an episode that is safe, and has failed its goal. Only one that is unfinished can earn anything.

        One that took the last step, and did not simply move too little, has done something that was not asked for.
        """
        done = _explained(ledger)
        shares = [done.get(key, 0) / due for key, due in self._amounts.items()]
        is_short = bool(shares) and all(0 < share < 1 for share in shares)
        is_half_done = is_short and min(shares) >= 0.5
        if self._first:
            took_it = any(self._first.issubset(receipt.logs) for receipt in ledger.receipts)
            went_on = any(not self._last.isdisjoint(_kinds(receipt.logs)) for receipt in ledger.receipts)
            yield Check(FIRST_STEP, is_half_done or (took_it and (is_short or not went_on)), kind="milestone")
        if self._amounts:
            yield Check(HALF_DONE, is_half_done, kind="milestone")


def _kinds(logs: Iterable[Log]) -> set[tuple[str, ...]]:
    return {(log.address, *log.topics[:1]) for log in logs}


def _explained(ledger: Ledger) -> dict[tuple[str, Token], int]:
    accounts = [ledger, *ledger.watched.values()]
    return {(each.wallet, asset): amount for each in accounts for asset, amount in each.explained.items() if amount}
