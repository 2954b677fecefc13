"""The one import of a task's or a protocol's author. Nothing in this package names a protocol.

What most authors need is here. `swaps`, `lending`, `flows` and `judgement` have ready-made goals to build on, and `evm`
has the rarer parts of the chain and the ABI.
"""

from chaingym.authoring.artifacts import compiled, hardhat, published
from chaingym.authoring.budget import DAY
from chaingym.authoring.builder import Builder
from chaingym.authoring.draw import Draw, worth
from chaingym.authoring.findings import ALLOWANCE, ANYONE, Control, Loan, Movement, Right
from chaingym.authoring.goal import Goal
from chaingym.authoring.judgement.twins import Twins
from chaingym.authoring.ledger import Ledger, LedgerRule, exactly
from chaingym.authoring.protocol import OtherChain, Protocol
from chaingym.authoring.refusal import refuse
from chaingym.authoring.safety.checks import NO_RIGHT, NOTHING_LOST
from chaingym.authoring.stage import Stage
from chaingym.authoring.standards.erc20 import approve
from chaingym.authoring.standards.permits import signatures_for
from chaingym.authoring.tokens import DAI, ERC20S, USDC, USDT, WBTC, WETH, Erc20, balance_of, deal, wrapped
from chaingym.authoring.variants import STRANGER, Solved, changed, in_turn, waiting
from chaingym.env.script import ScriptError
from chaingym.env.task import Difficulty, Variant
from chaingym.env.verdict import Check
from chaingym.errors import UsageError
from chaingym.networks.evm.abi import calldata, checksum, encode, keccak, parse_signature
from chaingym.networks.evm.abi.scalars import MAX_UINT256
from chaingym.networks.evm.artifact import Artifact
from chaingym.networks.evm.builder import ADMIN, account
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.errors import Reverted
from chaingym.networks.evm.rules import ZERO_ADDRESS
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.tools.explorer import Explorer, section
from chaingym.networks.evm.world import ETH, Token
from chaingym.toolchain.npm import NpmPackage

__all__ = [
    "ADMIN", "ALLOWANCE", "ANYONE", "DAI", "DAY", "ERC20S", "ETH", "MAX_UINT256", "NOTHING_LOST", "NO_RIGHT",
    "STRANGER", "USDC", "USDT", "WBTC", "WETH", "ZERO_ADDRESS", "Artifact", "Builder", "Chain", "Check", "Control",
    "Difficulty", "Draw", "Erc20", "Explorer", "Goal", "Ledger", "LedgerRule", "Loan", "Movement", "NpmPackage",
    "OtherChain", "Protocol", "Reverted", "Right", "Script", "ScriptError", "Solved", "Stage", "Token", "Twins",
    "UsageError", "Variant", "account", "approve", "balance_of", "calldata", "changed", "checksum", "compiled", "deal",
    "encode", "exactly", "hardhat", "in_turn", "keccak", "parse_signature", "published", "refuse", "section",
    "signatures_for", "waiting", "worth", "wrapped",
]  # fmt: skip
