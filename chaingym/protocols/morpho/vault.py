"""A stand-in for the Steakhouse USDC vault on Morpho: ERC-4626 with permits, and shares of 18 decimals that are worth
more than a dollar. It lends nothing out, so it earns nothing."""

from pathlib import Path

from chaingym.authoring import USDC, Builder, Token, account, compiled
from chaingym.authoring.lending.vault import DEPOSIT
from chaingym.authoring.tokens import keeps_balances_at

VAULT = Token("steakUSDC", "0xbeef01735c132ada46aa9aa4c54623caa92a64cb", 18)
keeps_balances_at(VAULT.address, slot=0)

_DEPOSITED, _EARNED = USDC.for_usd(100_000_000), 8_731_942_118_377


def deploy(builder: Builder) -> None:
    """Deploy the vault, with other holders' deposits and their past earnings."""
    vault = compiled("morpho_vault.sol", root=Path(__file__).parent)["VaultStandIn"]
    holders = account("other holders")
    builder.place(VAULT.address, vault, USDC.address)
    builder.fund(USDC, holders, _DEPOSITED, approve=VAULT.address)
    builder.send(VAULT.address, DEPOSIT, _DEPOSITED, holders, sender=holders)
    builder.fund(USDC, VAULT.address, _EARNED)
    about = "Steakhouse USDC, a Morpho vault (ERC-4626), and its shares"
    builder.register(VAULT.symbol, VAULT.address, vault.abi, about, stand_in=True, token=VAULT)
