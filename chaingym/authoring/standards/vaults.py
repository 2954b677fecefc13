"""What the shares of any ERC-4626 vault are worth."""

from collections.abc import Iterator

from chaingym.networks.evm.abi import parse_signature
from chaingym.networks.evm.tools.explorer import Explorer, section

_PREVIEW = "previewRedeem(uint256)(uint256)"


def describe(explorer: Explorer, holder: str) -> Iterator[str]:
    """Yield the lines on the vault shares that an address holds."""
    return section("Vault shares", _shares(explorer, holder))


def _shares(explorer: Explorer, holder: str) -> Iterator[str]:
    for vault, shares in explorer.balances(holder).items():
        contract = explorer.contracts.get(vault)
        if contract and parse_signature(_PREVIEW).selector not in contract.functions:
            continue
        asset = explorer.ask(vault, "asset()(address)")
        assets = explorer.ask(vault, _PREVIEW, shares) if asset else None
        if assets is not None:
            yield f"{explorer.amount(vault, shares)}, which would redeem for {explorer.amount(asset, assets)}"
