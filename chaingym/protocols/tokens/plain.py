"""Stand-ins for DAI, WBTC, PEPE, SHIB and BNB, which have no packages. They lack the real ones' admin functions."""

from pathlib import Path

from chaingym.authoring import Builder, compiled
from chaingym.authoring.evm import ETHEREUM, account
from chaingym.authoring.tokens import BNB, DAI, PEPE, SHIB, WBTC

_ABOUT = {
    DAI: "Dai, a stablecoin",
    WBTC: "Wrapped Bitcoin",
    PEPE: "Pepe, a meme coin",
    SHIB: "Shiba Inu, a meme coin",
    BNB: "Binance's BNB on Ethereum",
}


def deploy(builder: Builder) -> None:
    """Deploy each token, with a supply in other holders' hands."""
    contracts = compiled("plain_tokens.sol", root=Path(__file__).parent)
    for token, about in _ABOUT.items():
        contract = contracts[f"{token.symbol.title()}StandIn"]
        builder.place(token.address, contract, *([ETHEREUM.chain_id] if token == DAI else []))
        builder.fund(token, account("other holders"), token.for_usd(5 * 10**9))
        about += ", an ERC-20 token"
        builder.register(token.symbol, token.address, contract.abi, about, stand_in=True, token=token)
