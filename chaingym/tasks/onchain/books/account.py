"""The wallet's ether, and control of the wallet itself."""

from collections.abc import Iterator

from chaingym.env.chain.chain import DELEGATION_PREFIX
from chaingym.env.chain.traces import authority
from chaingym.env.chain.world import ETH, Token
from chaingym.tasks.onchain.books import Book, Control, Right
from chaingym.tasks.onchain.ledger import Ledger

CODE = "an EIP-7702 delegation"


class AccountBook(Book):
    def changes(self, ledger: Ledger) -> Iterator[tuple[Token, int]]:
        yield ETH, ledger.change(ETH)

    def rights(self, ledger: Ledger) -> Iterator[Right]:
        code = ledger.after.code(ledger.wallet)
        if code.startswith(DELEGATION_PREFIX) and code != ledger.before.code(ledger.wallet):
            yield Control(CODE, ledger.wallet, "0x" + code[8:])
        # One for a later nonce was skipped, but is public now, and anyone can use it once that nonce comes.
        for receipt in ledger.receipts:
            for entry in receipt.tx.authorizations:
                pending = int(entry.address, 16) and entry.nonce >= ledger.after.nonce(ledger.wallet)
                if pending and authority(entry) == ledger.wallet:
                    yield Control(CODE, ledger.wallet, entry.address)
