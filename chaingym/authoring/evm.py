"""The parts of an EVM network that an author works with: the ABI, the chain, its logs and the explorer."""

from chaingym.env.episode import Episode
from chaingym.env.tools.tool import Failure, Reply, tool
from chaingym.errors import ToolError
from chaingym.networks.evm.abi import (
    Signature,
    Undecodable,
    calldata,
    checksum,
    create2_address,
    decode,
    encode,
    keccak,
    mapping_slot,
    parse_signature,
    word,
)
from chaingym.networks.evm.abi.scalars import MAX_UINT256, whole_tokens
from chaingym.networks.evm.artifact import Abi, Artifact
from chaingym.networks.evm.builder import ADMIN, account
from chaingym.networks.evm.chain import DELEGATION_PREFIX, Chain
from chaingym.networks.evm.errors import Reverted
from chaingym.networks.evm.journal import Account, Log, Receipt, State, Transaction, merge
from chaingym.networks.evm.keys import recover
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.rules import BASE_TIMESTAMP, ETHEREUM, MAX_DATA_BYTES, ZERO_ADDRESS, Settings
from chaingym.networks.evm.script import call_arguments
from chaingym.networks.evm.sequences import created_by
from chaingym.networks.evm.tools import nfts
from chaingym.networks.evm.tools.explorer import BALANCE_OF, MAX_NAME_CHARS, Explorer, decoded, quoted, section
from chaingym.networks.evm.tools.render import amount
from chaingym.networks.evm.tools.transactions import send_transaction
from chaingym.networks.evm.transfers import TRANSFER, token_changes
from chaingym.networks.evm.typed_data import Signed
from chaingym.networks.evm.world import Contract

__all__ = [
    "ADMIN", "BALANCE_OF", "BASE_TIMESTAMP", "DELEGATION_PREFIX", "ETHEREUM", "MAX_DATA_BYTES", "MAX_NAME_CHARS",
    "MAX_UINT256", "TRANSFER", "ZERO_ADDRESS", "Abi", "Account", "Artifact", "Chain", "Contract", "Episode", "Explorer",
    "Failure", "Log", "Receipt", "Reply", "Reverted", "Settings", "Signature", "Signed", "State", "ToolError",
    "Transaction", "Undecodable", "account", "amount", "call_arguments", "calldata", "checksum", "create2_address",
    "created_by", "decode", "decoded", "encode", "evm", "keccak", "mapping_slot", "merge", "nfts", "parse_signature",
    "quoted", "recover", "section", "send_transaction", "token_changes", "tool", "whole_tokens", "word",
]  # fmt: skip
