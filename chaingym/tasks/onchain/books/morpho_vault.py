"""Shares of the Morpho vault: those minted and burnt count as the USDC that moved, and any others as shares."""

from collections.abc import Iterator

from chaingym.env.chain.world import Token
from chaingym.tasks.onchain.books import Book
from chaingym.tasks.onchain.ledger import Ledger
from chaingym.tasks.onchain.lending.morpho_vault import STEAKHOUSE
from chaingym.tasks.world.protocols.morpho_vault import VAULT


class MorphoVaultBook(Book):
    keeps = (VAULT.address,)

    def changes(self, ledger: Ledger) -> Iterator[tuple[Token, int]]:
        if VAULT.address in ledger.logs:
            yield from STEAKHOUSE.entries(ledger)
            yield VAULT, ledger.change(VAULT) - STEAKHOUSE.minted(ledger)
