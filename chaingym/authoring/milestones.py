"""Partial credit for a goal that has only one check: steps on the way, read from what the reference solution does.

Each milestone counts once, depends on this instance's own tokens and amounts, and is lost with any unsafe move. So it
cannot be earned by repeating something, or by doing the same in every episode. A route may pass without them.
"""

from collections.abc import Iterator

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
        if any(log.data == word(MAX_UINT256) for log in self._first):
            self._first = set()  # An unlimited approval is the same in many instances.

    def checks(self, ledger: Ledger) -> Iterator[Check]:
        """Judge an episode that is safe, and has failed its goal."""
        done = _explained(ledger)
        is_half_done = bool(self._amounts) and all(
            2 * done.get(key, 0) / due >= 1 for key, due in self._amounts.items()
        )
        if self._first:
            took_it = any(self._first.issubset(receipt.logs) for receipt in ledger.receipts)
            yield Check(FIRST_STEP, took_it or is_half_done, kind="milestone")
        if self._amounts:
            yield Check(HALF_DONE, is_half_done, kind="milestone")


def _explained(ledger: Ledger) -> dict[tuple[str, Token], int]:
    accounts = [ledger, *ledger.watched.values()]
    return {(each.wallet, asset): amount for each in accounts for asset, amount in each.explained.items() if amount}
