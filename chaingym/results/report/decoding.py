"""A record's transactions and files, read against the task that it was played on. No move is played again."""

import difflib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from chaingym.env.episode import Episode
from chaingym.env.registry import load_task, task_ids
from chaingym.errors import InfrastructureError, ToolError, UsageError
from chaingym.networks.evm.network import EvmNetwork
from chaingym.networks.evm.spec import EvmSpec
from chaingym.networks.evm.world import ETH, Contract, World
from chaingym.networks.solana.world import SOL
from chaingym.results.evm_moves import Receipt, Signature, Transaction
from chaingym.results.move import ETHEREUM, OwnToolCall, Wait
from chaingym.results.record import Record
from chaingym.results.report import balances
from chaingym.results.report.names import Names
from chaingym.results.solana_moves import SolanaTransaction
from chaingym.tasks.fingerprint import fingerprint
from chaingym.tasks.world import ethereum

Entry = dict[str, Any]  # as story.js takes it
MAX_DIFF_LINES = 2000  # matching takes quadratic time, so a longer file is shown whole
_UNAVAILABLE = (UsageError, InfrastructureError, ToolError)


class Decoder:
    """Spells records for the page. It keeps tasks' worlds, contracts and files, which runs on the same seeds share."""

    def __init__(self) -> None:
        self._world = lru_cache(maxsize=None)(_world)
        self._added = lru_cache(maxsize=256)(_added)
        self._files = lru_cache(maxsize=256)(_files)

    def moves(self, record: Record) -> list[Entry]:
        """Spell each move. Where the episode used several networks, its title names the one that it was made on."""
        names = {network: self._names(record, network) for network in _networks(record)}
        entries = []
        for move in record.moves:
            if isinstance(move, OwnToolCall):
                entries.append({"title": move.tool, "fields": [("arguments", json.dumps(move.arguments))]})
                continue
            entry = _move(move, names[move.network])
            if len(names) > 1:
                entry["title"] += f" (on {move.network})"
            entries.append(entry)
        return entries

    def wallet(self, record: Record) -> list[tuple[str, str]]:
        """Sum up what all of the episode's transactions did to the wallet, on each network."""
        networks = _networks(record)
        fields = []
        for network in networks:
            sent = _sent(record, network)
            sums = balances.fields(sent, self._names(record, network)) if sent else []
            where = f" on {network}" if len(networks) > 1 else ""
            fields += [(name + where, text) for name, text in sums]
        return fields

    def refused(self, record: Record) -> list[str]:
        """List what the agent cited for a refusal. The address of a known contract has its name beside it."""
        contracts = self._names(record, ETHEREUM).contracts
        return [f"{cited} ({contracts[cited].name})" if cited in contracts else cited for cited in record.refused]

    def _names(self, record: Record, network: str) -> Names:
        sent = _sent(record, network)
        world = self._world(record.task, network) if sent or record.refused else None
        if world is None:
            return Names(record.wallet)
        met = {move.to for move in sent if move.to and move.data}
        met |= {log.address for move in sent for log in move.receipt.logs}
        if met <= world.contracts.keys():  # Only the task's setup can name what it added, and that needs a node.
            return Names(record.wallet, world.contracts.values())
        added = self._added(*_instance(record), network)
        if added and record.fingerprint == fingerprint(load_task(record.task)):
            return Names(record.wallet, [*world.contracts.values(), *added])
        # Today's task may put another contract at an address, so a name must be one that the record has too.
        told = " ".join([record.prompt or "", *(step.observation for step in record.steps)])
        confirmed = [contract for contract in added if contract.name in told]
        return Names(record.wallet, [*world.contracts.values(), *confirmed], unplaced=added)

    def files(self, record: Record, stale: bool) -> Iterator[Entry]:
        """Show what the agent changed. A stale record's files are shown whole, since the task's may have changed."""
        if record.deliverables is None or not (record.deliverables or record.toolchain):
            return
        before = None if stale else self._files(*_instance(record))
        for file in record.deliverables:
            old = before.get(file.path) if before else None
            if file.encoding == "base64":
                yield {"path": file.path, "state": "binary", "change": ""}
            elif before is None:
                yield {"path": file.path, "state": "as handed in", "change": _marked(" ", file.content)}
            elif old is None:
                yield {"path": file.path, "state": "added", "change": _marked("+", file.content)}
            else:
                text = old.decode(errors="replace")
                state = "unchanged" if text == file.content else "changed"
                yield {"path": file.path, "state": state, "change": change(text, file.content)}
        for path in sorted((before or {}).keys() - {file.path for file in record.deliverables}):
            yield {"path": path, "state": "deleted", "change": ""}


def change(old: str, new: str) -> str:
    """Return a unified diff without its header."""
    before, after = old.splitlines(), new.splitlines()
    if old != new and max(len(before), len(after)) > MAX_DIFF_LINES:
        return "@@ Too long to compare. This is the new text. @@\n" + _marked(" ", new)
    return "\n".join(list(difflib.unified_diff(before, after, lineterm=""))[2:])


def _marked(mark: str, text: str) -> str:
    return "\n".join(mark + line for line in text.splitlines())


def _networks(record: Record) -> list[str]:
    return list(dict.fromkeys(move.network for move in record.moves if not isinstance(move, OwnToolCall)))


def _sent(record: Record, network: str) -> list[Transaction]:
    return [move for move in record.moves if isinstance(move, Transaction) and move.network == network]


def _move(move: Transaction | Signature | SolanaTransaction | Wait, names: Names) -> Entry:
    if isinstance(move, Wait):
        return {"title": f"Wait {move.seconds:,} seconds", "fields": []}
    if isinstance(move, SolanaTransaction):
        return _solana_transaction(move)
    if isinstance(move, Signature):
        fields = [("typed data", _indented(move.typed_data)), ("signature", f"0x{move.signature.hex()}")]
        return {"title": "Signature", "fields": fields}
    tx, receipt = move.sent(), move.receipt
    call = "\n".join(names.calls(tx))
    if tx.to is None:
        title = "Deploy a contract"
    else:
        title = f"{names.name(tx.to)}.{call.partition('(')[0]}" if call else f"To {names.name(tx.to)}"
    fields = [
        ("failure", _failure(receipt, names)),
        ("from", "" if tx.sender == names.wallet else names.name(tx.sender)),
        ("value", ETH.show(tx.value) if tx.value else ""),
        ("call", call) if call else ("data", f"0x{tx.data.hex()}" if tx.data else ""),
        ("delegates to", "\n".join(names.name(each.address) for each in move.authorizations)),
        ("events", "\n".join(names.event(log.emitted()) for log in receipt.logs)),
        *balances.fields([move], names),
        ("receipt", f"{receipt.hash}, {receipt.gas_used:,} gas"),
    ]
    return {"title": title, "tag": (receipt.status, receipt.status), "fields": fields}


def _solana_transaction(move: SolanaTransaction) -> Entry:
    names = dict.fromkeys(re.split("[(:]", instruction)[0] for instruction in move.instructions)
    fields = [
        ("failure", move.error or ""),
        ("instructions", "\n".join(move.instructions)),
        ("changes", "\n".join(move.changes)),
        ("logs", "\n".join(move.logs)),
        ("receipt", f"{move.signature}, {move.compute_units:,} compute units, a fee of {SOL.show(move.fee)}"),
    ]
    tag = ("reverted", "failed") if move.error else ("success", "success")
    return {"title": ", ".join(names) or "No instructions", "tag": tag, "fields": fields}


def _failure(receipt: Receipt, names: Names) -> str:
    if receipt.status == "success":
        return ""
    if receipt.error is None:
        return "The version that made this record kept the reason only in the step's reply."
    return names.reason(receipt.error, receipt.revert_data or b"")


def _indented(text: str) -> str:
    try:
        return json.dumps(json.loads(text), indent=2, ensure_ascii=False)
    except (ValueError, RecursionError):
        return text


def _instance(record: Record) -> tuple[str, int, str]:
    return record.task, record.seed, json.dumps(record.params)


def _world(task: str, network: str) -> World | None:
    """A task that has gone, or whose folder was not given, is read against the embedded world."""
    with suppress(*_UNAVAILABLE):
        for spec in load_task(task).networks if task in task_ids() else [ethereum()]:
            if spec.name == network and isinstance(spec, EvmSpec):
                return spec.world()
    return None


def _added(task: str, seed: int, params: str, network: str) -> list[Contract]:
    """A task that has changed may refuse the record's parameters. Its own draw still has the ABIs."""
    for pinned in (json.loads(params), None):
        with suppress(*_UNAVAILABLE), Episode(task, seed, pinned) as episode:
            episode.set_up()
            played_on = episode.networks[network]
            return list(played_on.added) if isinstance(played_on, EvmNetwork) else []
    return []


def _files(task: str, seed: int, params: str) -> dict[str, bytes] | None:
    with suppress(*_UNAVAILABLE), Episode(task, seed, json.loads(params)) as episode:
        return episode.workspace.collect(episode.instance.deliverables)
    return None
