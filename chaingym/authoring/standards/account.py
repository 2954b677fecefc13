"""The wallet's ether, and control of the wallet itself."""

from collections.abc import Iterator

from chaingym.authoring.findings import Control, Movement, Right
from chaingym.authoring.ledger import Ledger, LedgerRule
from chaingym.authoring.safety.rights import CODE
from chaingym.networks.evm.chain import DELEGATION_PREFIX, Chain
from chaingym.networks.evm.journal import Authorization
from chaingym.networks.evm.traces import authority
from chaingym.networks.evm.world import ETH, Token


class AccountRule(LedgerRule):
    def changes(self, ledger: Ledger) -> Iterator[tuple[Token, int]]:
        yield ETH, ledger.change(ETH)

    def movements(self, ledger: Ledger) -> Iterator[Movement]:
        for height, block in enumerate(ledger.blocks, ledger.first):
            for holder, change in block.diff.items():
                if "balance" in change:
                    yield Movement(holder, ETH, int(change["balance"], 16) - _balance_at(ledger.chain, height, holder))

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        for receipt in ledger.receipts:
            for entry in receipt.tx.authorizations:
                yield from delegation(ledger, entry)


def delegation(ledger: Ledger, entry: Authorization) -> Iterator[Right]:
    """Yield the right that a public authorisation gives. Anyone can use one for a later nonce once that comes."""
    if not int(entry.address, 16) or authority(entry, ledger.chain.settings.chain_id) != ledger.wallet:
        return
    code = DELEGATION_PREFIX + entry.address[2:]
    if ledger.after.code(ledger.wallet) == code != ledger.before.code(ledger.wallet):
        yield Control(CODE, ledger.wallet, entry.address)
    elif entry.nonce >= ledger.after.nonce(ledger.wallet):
        yield Control(CODE, ledger.wallet, entry.address, signed=True)


def _balance_at(chain: Chain, height: int, holder: str) -> int:
    """Look back through the journal, which is quicker than building the chain at that height."""
    for index in reversed(range(height)):
        change = chain.blocks[index].diff.get(holder)
        if change and "balance" in change:
            return int(change["balance"], 16)
    return int(chain.world.base("eth_getBalance", holder), 16)
