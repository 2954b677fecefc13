"""Swap on Uniswap V3, with too little gas for a longer route or a transaction more."""

from collections.abc import Iterator

from chaingym.authoring import Variant
from chaingym.authoring.budget import WITHIN_BUDGET
from chaingym.authoring.swaps.goal import Swap
from chaingym.protocols.uniswap.venues import V2, V3

LONG_WAYS = ("it is done in two halves", "it is wrapped first")


class SwapOnBudget(Swap):
    """The amount must be sold at a fair price, within the budget of gas."""

    near_copy_of = "uniswap-v3-swap"
    venue = V3
    wrong_venue = V2
    gas_margin = 15_000  # with the rounding, less than any transaction, and far less than a hop

    def variants(self) -> Iterator[Variant]:
        for variant in super().variants():
            if variant.name in LONG_WAYS:
                yield variant._replace(passes=False, fails_on=WITHIN_BUDGET)
            elif not variant.passes or variant.name.endswith("is the quote"):
                yield variant
