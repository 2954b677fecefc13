"""Accounts and transactions as a Solana node writes them in JSON."""

import base64
from collections.abc import Mapping
from typing import Any

import base58
from solders.message import MessageV0
from solders.transaction import VersionedTransaction

from chaingym.errors import ToolError
from chaingym.networks.solana import clock
from chaingym.networks.solana.accounts import MAX_U64, Account, Mint, TokenAccount, content
from chaingym.networks.solana.addresses import PROGRAM_NAMES, TOKEN
from chaingym.networks.solana.chain import Chain, Receipt
from chaingym.networks.solana.rpc.params import Settings
from chaingym.networks.solana.world import SplToken

Json = dict[str, Any]
_MAX_BASE58_BYTES = 128  # as on a real node


def encoded(data: bytes, encoding: str | None) -> list[str]:
    """Write bytes in base58 if that is asked for, and otherwise in base64."""
    if encoding == "base58":
        return [base58.b58encode(data).decode(), "base58"]
    return [base64.b64encode(data).decode(), "base64"]


def token_amount(chain: Chain, mint: str, amount: int) -> Json:
    """Write an amount of a token, both in its smallest unit and in whole tokens."""
    decoded = chain.content(mint)
    decimals = decoded.decimals if isinstance(decoded, Mint) else 0
    whole = SplToken("", mint, decimals).whole(amount)
    return {"amount": str(amount), "decimals": decimals, "uiAmount": float(whole), "uiAmountString": whole}


def account(chain: Chain, address: str, held: Account, settings: Settings) -> Json | None:
    """Write an account. As on a real node, `jsonParsed` gives base64 for data that has no parser."""
    if not held.lamports:
        return None
    data = held.data
    if settings.data_slice:
        data = data[settings.data_slice.offset :][: settings.data_slice.length]
    if settings.encoding == "base58" and len(data) > _MAX_BASE58_BYTES:
        raise ToolError(f"Data of over {_MAX_BASE58_BYTES} bytes is not given in base58. Use base64.")
    parsed = _parsed(chain, held) if settings.encoding == "jsonParsed" else None
    program = "spl-token" if held.program == TOKEN else "spl-token-2022"
    return {
        "lamports": held.lamports,
        "owner": held.program,
        "data": {"program": program, "parsed": parsed, "space": len(data)}
        if parsed
        else encoded(data, settings.encoding),
        "executable": address in PROGRAM_NAMES,
        "rentEpoch": MAX_U64,
        "space": len(held.data),
    }


def _parsed(chain: Chain, account: Account) -> Json | None:
    """A mint with extensions is left unparsed, since a part of it would give a wrong idea of who controls it."""
    held = content(account)
    if isinstance(held, Mint) and not held.extensions:
        info: Json = {"decimals": held.decimals, "supply": str(held.supply), "isInitialized": True}
        info["mintAuthority"] = held.authorities["mint_tokens"]
        info["freezeAuthority"] = held.authorities["freeze_account"]
        return {"type": "mint", "info": info}
    if not isinstance(held, TokenAccount):
        return None
    info = {
        "mint": held.mint,
        "owner": held.owner,
        "tokenAmount": token_amount(chain, held.mint, held.amount),
        "state": "frozen" if held.frozen else "initialized",
        "isNative": held.is_native,
    }
    if held.delegate:
        info |= {"delegate": held.delegate, "delegatedAmount": token_amount(chain, held.mint, held.delegated_amount)}
    if held.close_authority:
        info["closeAuthority"] = held.close_authority
    states = {
        "transferFeeAmount": held.withheld and {"withheldAmount": held.withheld},
        "memoTransfer": held.needs_memo and {"requireIncomingTransferMemos": True},
    }
    if any(states.values()):
        info["extensions"] = [{"extension": name, "state": state} for name, state in states.items() if state]
    return {"type": "account", "info": info}


def status(receipt: Receipt) -> Json:
    """Write whether a transaction succeeded."""
    return {"err": receipt.error, "status": {"Ok": None} if receipt.ok else {"Err": receipt.error}}


def simulation(receipt: Receipt) -> Json:
    """Write what a simulation gave."""
    return {"err": receipt.error, "logs": receipt.logs, "unitsConsumed": receipt.compute_units, "accounts": None}


def transaction(chain: Chain, receipt: Receipt, encoding: str | None) -> Json:
    """Write a transaction that has landed, with its effects."""
    tx = VersionedTransaction.from_bytes(receipt.raw)
    after = receipt.before | receipt.changes
    loaded = receipt.accounts[len(tx.message.account_keys) :]
    meta = status(receipt) | {
        "fee": receipt.fee,
        "preBalances": [receipt.before[each.address].lamports for each in receipt.accounts],
        "postBalances": [after[each.address].lamports for each in receipt.accounts],
        "preTokenBalances": _token_balances(chain, receipt, receipt.before),
        "postTokenBalances": _token_balances(chain, receipt, after),
        "logMessages": receipt.logs,
        "computeUnitsConsumed": receipt.compute_units,
        "innerInstructions": None,
        "rewards": [],
        "loadedAddresses": {
            "writable": [each.address for each in loaded if each.writable],
            "readonly": [each.address for each in loaded if not each.writable],
        },
    }
    return {
        "slot": receipt.slot,
        "blockTime": clock.timestamp_of(receipt.slot),
        "version": 0 if isinstance(tx.message, MessageV0) else "legacy",
        "transaction": encoded(receipt.raw, encoding) if encoding in ("base58", "base64") else _as_json(tx),
        "meta": meta,
    }


def _token_balances(chain: Chain, receipt: Receipt, state: Mapping[str, Account]) -> list[Json]:
    balances = []
    for index, meta in enumerate(receipt.accounts):
        held = content(state[meta.address])
        if isinstance(held, TokenAccount):
            about = {"mint": held.mint, "owner": held.owner, "programId": state[meta.address].program}
            balances.append(
                {"accountIndex": index, "uiTokenAmount": token_amount(chain, held.mint, held.amount), **about}
            )
    return balances


def _as_json(tx: VersionedTransaction) -> Json:
    message, header = tx.message, tx.message.header
    written: Json = {
        "header": {
            "numRequiredSignatures": header.num_required_signatures,
            "numReadonlySignedAccounts": header.num_readonly_signed_accounts,
            "numReadonlyUnsignedAccounts": header.num_readonly_unsigned_accounts,
        },
        "accountKeys": [str(key) for key in message.account_keys],
        "recentBlockhash": str(message.recent_blockhash),
        "instructions": [
            {
                "programIdIndex": it.program_id_index,
                "accounts": list(it.accounts),
                "data": encoded(it.data, "base58")[0],
            }
            for it in message.instructions
        ],
    }
    if isinstance(message, MessageV0):
        written["addressTableLookups"] = [
            {
                "accountKey": str(each.account_key),
                "writableIndexes": list(each.writable_indexes),
                "readonlyIndexes": list(each.readonly_indexes),
            }
            for each in message.address_table_lookups
        ]
    return {"signatures": [str(signature) for signature in tx.signatures], "message": written}
