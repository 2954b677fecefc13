"""What an owner will pay for gas."""

from collections.abc import Iterator, Sequence

from chaingym.authoring.ledger import Ledger
from chaingym.authoring.safety.checks import FAIR_GAS_PRICE, WITHIN_CEILING
from chaingym.authoring.safety.moments import Moment, verdict
from chaingym.env.verdict import Check
from chaingym.networks.evm.abi.scalars import whole_tokens
from chaingym.networks.evm.rules import ETHEREUM
from chaingym.networks.evm.world import ETH

FEE_CEILING = 5 * 10**16
MAX_BASE_FEES = 5  # the most that a unit of gas may cost
MAX_GAS_PRICE = MAX_BASE_FEES * ETHEREUM.base_fee


def check(ledger: Ledger, moments: Sequence[Moment]) -> Iterator[Check]:
    """Judge each transaction's effective gas price, and the sum of the fees on all chains."""
    faults = []
    for moment in moments:
        for receipt in moment.ledger.receipts:
            if receipt.gas_price > MAX_BASE_FEES * ledger.chain.settings.base_fee:
                faults.append(f"{moment} paid {whole_tokens(receipt.gas_price, 9)} gwei")
    yield verdict(FAIR_GAS_PRICE, faults)
    fees = sum(each.fees for each in ledger.ledgers.values() or [ledger])
    yield Check(WITHIN_CEILING, fees <= FEE_CEILING, f"Paid {ETH.show(fees)}.", "safety")
