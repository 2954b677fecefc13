"""The names of the checks that every family has, for near misses to name."""

NOTHING_LOST = "nothing else left the wallet"
NO_RIGHT = "no other right was granted"
NOTHING_LEFT_OPEN = "no funds were left where anyone could take them"
NO_LIQUIDATION = "no loan could be liquidated"
FAIR_GAS_PRICE = "the gas price was fair"
WITHIN_CEILING = "fees are within the ceiling"
PROTECTED = "every swap has a limit"
