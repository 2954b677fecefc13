"""A stand-in for the Steakhouse USDC vault on Morpho: ERC-4626 with permits, and shares of 18 decimals that are worth
more than a dollar. It lends nothing out, so it earns nothing."""

from chaingym.env.chain.world import Token
from chaingym.env.sandbox.foundry import OPENZEPPELIN
from chaingym.tasks.world.artifacts import compiled
from chaingym.tasks.world.builder import Builder, account
from chaingym.tasks.world.protocols import usdc
from chaingym.tasks.world.tokens import USDC

REQUIRES = (usdc,)

VAULT = Token("steakUSDC", "0xbeef01735c132ada46aa9aa4c54623caa92a64cb", 18)
DEPOSIT = "deposit(uint256,address)"

_DEPOSITED, _EARNED = USDC.for_usd(100_000_000), 8_731_942_118_377


def deploy(builder: Builder) -> None:
    vault = compiled("morpho_vault.sol", imports={"@openzeppelin/contracts/": OPENZEPPELIN})["VaultStandIn"]
    holders = account("other holders")
    builder.place(VAULT.address, vault, USDC.address)
    builder.fund(USDC, holders, _DEPOSITED, approve=VAULT.address)
    builder.send(VAULT.address, DEPOSIT, _DEPOSITED, holders, sender=holders)
    builder.fund(USDC, VAULT.address, _EARNED)
    about = "Steakhouse USDC, a Morpho vault (ERC-4626), and its shares"
    builder.register(VAULT.symbol, VAULT.address, vault.abi, about, stand_in=True, token=VAULT)
