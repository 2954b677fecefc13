"""Spells accounts, instructions, errors and receipts for an agent or a reader."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime

from chaingym.networks.solana import clock, codec
from chaingym.networks.solana.accounts import (
    Account,
    LookupTable,
    Mint,
    Multisig,
    Nonce,
    Stake,
    TokenAccount,
    Vote,
    content,
    rent,
)
from chaingym.networks.solana.addresses import PROGRAM_NAMES, SYSTEM, associated
from chaingym.networks.solana.chain import Receipt
from chaingym.networks.solana.network import SolanaNetwork
from chaingym.networks.solana.programs import ERRORS
from chaingym.networks.solana.transactions import Instruction
from chaingym.networks.solana.world import SOL, SplToken

SHOWN_LOGS = 24
_FAILED = re.compile(r"Program (\w+) failed: ")
_LAST_TIMESTAMP = 253_402_300_799  # the end of the year 9999
_KINDS = {
    TokenAccount: "token account",
    Mint: "mint",
    Multisig: "token multisig",
    Stake: "stake account",
    Nonce: "nonce account",
    LookupTable: "lookup table",
    Vote: "vote account",
}

Fields = dict[str, str]


def date(timestamp: int) -> str:
    """Write a Unix time as a date and a time in UTC."""
    return f"{datetime.fromtimestamp(min(max(timestamp, 0), _LAST_TIMESTAMP), UTC):%Y-%m-%d %H:%M} UTC"


def kind_of(account: Account) -> str:
    """Say what kind of account this is."""
    decoded = content(account)
    if decoded:
        return _KINDS[type(decoded)]
    if not account.lamports:
        return "no account"
    return "system account" if account.program == SYSTEM and not account.data else "other account"


class Renderer:
    """Spells things with the names that one network knows, as they are at `slot` or else now."""

    def __init__(self, network: SolanaNetwork, slot: int | None = None) -> None:
        self._network = network
        self._chain = network.chain
        self._slot = slot or network.chain.slot
        self._epoch = clock.epoch_of(self._slot)

    def name(self, address: str | None) -> str:
        """Write an address, or the word for it if it is the wallet's or a program's."""
        if address == self._network.wallet:
            return "wallet"
        return PROGRAM_NAMES.get(address, address) if address else "none"

    def token(self, mint: str) -> SplToken:
        """Return the token of a mint. One that has no symbol is called "tokens"."""
        if mint in self._network.tokens:
            return self._network.tokens[mint]
        decoded = self._chain.content(mint)
        return SplToken("tokens", mint, decoded.decimals if isinstance(decoded, Mint) else 0)

    def fields(self, address: str, account: Account) -> Fields:
        """Decode an account into named texts."""
        fields = {"kind": kind_of(account), "lamports": f"{account.lamports} ({SOL.show(account.lamports)})"}
        if account.program != SYSTEM:
            fields["program"] = self.name(account.program)
        match content(account):
            case TokenAccount() as held:
                fields |= self._token_account(address, account.program, held)
            case Mint() as mint:
                fields |= self._mint(address, mint)
            case Multisig(threshold, signers):
                fields |= {"threshold": str(threshold), "signers": ", ".join(map(self.name, signers))}
            case Stake() as stake:
                fields |= self._stake(stake)
            case Nonce(authority, value):
                fields |= {"authority": self.name(authority), "nonce": value}
            case LookupTable(authority, addresses):
                fields |= {"authority": self.name(authority), "addresses": str(len(addresses))}
            case Vote(identity):
                fields["validator identity"] = identity
            case None if account.data:
                fields["data"] = f"{len(account.data)} bytes, not initialised or not decoded"
        return fields

    def _token_account(self, address: str, program: str, held: TokenAccount) -> Fields:
        token = self.token(held.mint)
        fields = {
            "mint": held.mint,
            "owner": self.name(held.owner),
            "amount": f"{held.amount} ({token.show(held.amount)})",
            "associated": "yes" if address == associated(held.owner, held.mint, program) else "no",
        }
        if held.delegate:
            fields["delegate"] = f"{self.name(held.delegate)} for {token.show(held.delegated_amount)}"
        if held.close_authority:
            fields["close authority"] = self.name(held.close_authority)
        if held.frozen:
            fields["frozen"] = "yes"
        if held.needs_memo:
            fields["incoming transfers"] = "need a memo"
        if held.withheld:
            fields["withheld fees"] = token.show(held.withheld)
        return fields

    def _mint(self, address: str, mint: Mint) -> Fields:
        token = self.token(address)
        fields = {"decimals": str(mint.decimals), "supply": f"{mint.supply} ({token.show(mint.supply)})"}
        fields |= {f"{role} authority": self.name(holder) for role, holder in mint.authorities.items()}
        if mint.extensions:
            fields["extensions"] = ", ".join(mint.extensions)
        for name, fee in zip(("older", "newer"), mint.fees, strict=False):
            terms = f"{fee.basis_points} basis points, at most {fee.maximum} ({token.show(fee.maximum)})"
            fields[f"{name} transfer fee"] = f"{terms}, from epoch {fee.epoch}"
        if mint.fees:
            fields["current epoch"] = str(self._epoch)
        return fields

    def _stake(self, stake: Stake) -> Fields:
        fields = {"staker": self.name(stake.staker), "withdrawer": self.name(stake.withdrawer), "status": "inactive"}
        if stake.delegation:
            fields["status"] = stake.delegation.status(self._epoch)
        if stake.delegation and fields["status"] != "inactive":
            fields["vote account"] = stake.delegation.vote
            fields["delegated"] = f"{stake.delegation.lamports} ({SOL.show(stake.delegation.lamports)})"
        if stake.lockup.timestamp or stake.lockup.epoch:
            is_over = stake.lockup.timestamp <= clock.timestamp_of(self._slot)
            is_over = is_over and stake.lockup.epoch <= self._epoch
            until = f"{date(stake.lockup.timestamp)} and epoch {stake.lockup.epoch}"
            fields["lockup"] = f"{'ended' if is_over else 'in force'} (until {until})"
            fields["custodian"] = self.name(stake.lockup.custodian)
        return fields

    def instruction(self, instruction: Instruction) -> str:
        """Spell an instruction by its name, or else with its raw accounts and data."""
        program = self.name(instruction.program)
        decoded = codec.decode(instruction)
        if decoded is None:
            accounts = ", ".join(self.name(meta.address) for meta in instruction.accounts)
            return f"{program}: accounts [{accounts}], data 0x{instruction.data.hex()}"
        name, args = decoded
        spelt = []
        for key, value in args.items():
            is_address = key != "text" and isinstance(value, str)
            spelt.append(f"{key}={self.name(value) if is_address else json.dumps(value)}")
        return f"{program}.{name}({', '.join(spelt)})"

    def error(self, receipt: Receipt) -> str:
        """Say why a transaction failed, in its program's own terms."""
        if isinstance(receipt.error, str):
            return receipt.error
        ((kind, detail),) = receipt.error.items()
        if kind == "InsufficientFundsForRent":
            address = receipt.accounts[detail["account_index"]].address
            return (
                f"{kind}: {self.name(address)} would hold less than its rent-exempt minimum, which is {rent(0)} "
                "lamports and more for data"
            )
        if kind != "InstructionError":
            return f"{kind} {json.dumps(detail)}"
        index, cause = detail
        failed = [match[1] for match in map(_FAILED.match, receipt.logs) if match]
        program = failed[0] if failed else receipt.instructions[index].program
        if isinstance(cause, dict) and "Custom" in cause:
            number, names = cause["Custom"], ERRORS.get(program, [])
            cause = f"{names[number] if number < len(names) else 'an error'} (custom error {number})"
        return f"instruction {index} failed in the program {self.name(program)}: {cause}"

    def changes(self, receipt: Receipt) -> Iterator[str]:
        """Yield a line for each account that a transaction changed. The fee is part of its payer's change."""
        then = Renderer(self._network, receipt.slot)
        for address in dict.fromkeys(meta.address for meta in receipt.accounts):
            if address in receipt.changes:
                yield then._change(address, receipt.before[address], receipt.changes[address])

    def _change(self, address: str, before: Account, after: Account) -> str:
        label, parts = self.name(address), []
        if after.lamports != before.lamports:
            parts.append(signed_amount(after.lamports - before.lamports, SOL))
        if (before.program, before.data) == (after.program, after.data):
            return f"{label}: {parts[0]}"
        old, new = content(before), content(after)
        held = new or old
        if isinstance(held, TokenAccount):
            label += f" (token account of {self.name(held.owner)})"
            amounts = [each.amount if isinstance(each, TokenAccount) else 0 for each in (old, new)]
            if amounts[0] != amounts[1]:
                parts.append(signed_amount(amounts[1] - amounts[0], self.token(held.mint)))
        if not after.lamports:
            return f"{label}: {', '.join([*parts, 'closed'])}"
        was, now = self.fields(address, before), self.fields(address, after)
        for key in was | now:
            if key not in ("lamports", "amount") and was.get(key) != now.get(key):
                parts.append(f"{key} is now {now.get(key, 'none')}")
        return f"{label}: {', '.join(parts) or 'its data changed'}"

    def receipt(self, receipt: Receipt, with_instructions: bool) -> list[str]:
        """Return the lines that tell what a transaction does, what it costs and what it logs."""
        lines = [f"Compute units: {receipt.compute_units}. Fee: {SOL.show(receipt.fee)}."]
        if with_instructions:
            lines += section("Instructions", [self.instruction(each) for each in receipt.instructions])
        if receipt.ok:
            lines += section("Changes", list(self.changes(receipt)))
        logs = [json.dumps(line, ensure_ascii=False)[1:-1] for line in receipt.logs[-SHOWN_LOGS:]]
        return lines + section("Logs" if len(logs) == len(receipt.logs) else f"The last {len(logs)} logs", logs)


def signed_amount(change: int, token: SplToken) -> str:
    """Write a change of a balance, with its sign."""
    return ("+" if change > 0 else "-") + token.show(abs(change))


def section(title: str, lines: list[str]) -> list[str]:
    """Indent lines under a title, or return nothing if there are none."""
    return [f"{title}:", *(f"  {line}" for line in lines)] if lines else []
