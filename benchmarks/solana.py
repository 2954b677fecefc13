"""A Solana transfer episode beside a new LiteSVM for each transfer, by CPU time, and the memory of live episodes."""

import gc
import statistics
import time

import psutil
from solders.keypair import Keypair
from solders.litesvm import LiteSVM
from solders.pubkey import Pubkey
from solders.system_program import transfer
from solders.transaction import Transaction

from chaingym import Episode
from chaingym.env.registry import select
from chaingym.env.script import ToolScript

ROUNDS = 7
LIVE = 500


def paid(seed: int) -> Episode:
    episode = Episode("solana-send-sol", seed)
    assert episode.prompt
    args = {"to": episode.params["recipient"], "lamports": f"{episode.params['amount']} SOL"}
    episode.call("send_transaction", {"instructions": [{"program": "system", "name": "transfer", "args": args}]})
    return episode


def ours(seed: int) -> None:
    """The whole episode: its setup, its prompt, the transfer with its reply, and the oracle."""
    episode = paid(seed)
    episode.call("submit")
    assert episode.verdict.reward == 1


def peer(seed: int) -> None:
    """The least that a new machine for each episode takes. Its oracle reads one balance."""
    machine, key, payee = LiteSVM(), Keypair(), Pubkey.new_unique()
    machine.airdrop(key.pubkey(), 10**10)
    instruction = transfer({"from_pubkey": key.pubkey(), "to_pubkey": payee, "lamports": 10**9})
    machine.send_transaction(
        Transaction.new_signed_with_payer([instruction], key.pubkey(), [key], machine.latest_blockhash())
    )
    assert machine.get_balance(payee) == 10**9


def milliseconds(play, seeds: range) -> float:
    started = time.process_time()
    for seed in seeds:
        play(seed)
    return 1000 * (time.process_time() - started) / len(seeds)


def solved(task, seed: int) -> Episode:
    episode = Episode(task, seed)
    episode.instance.solve(ToolScript(episode))
    return episode


def kilobytes(task, kept: list) -> float:
    """The growth of the process for each episode that its reference has played. `kept` stops memory being reused."""
    solved(task, 0)
    gc.collect()
    before = psutil.Process().memory_info().rss
    kept += [solved(task, seed) for seed in range(LIVE)]
    gc.collect()
    return (psutil.Process().memory_info().rss - before) / LIVE / 1000


def main() -> None:
    kept = []
    sizes = {task.id: kilobytes(task, kept) for task in select(["execute"]) if task.network == "solana"}
    largest = max(sizes, key=sizes.get)
    print(f"A live transfer episode takes {sizes['solana-send-sol']:.0f} KB (target: 100).")
    print(f"The largest family, {largest}, takes {sizes[largest]:.0f} KB.")
    kept.clear()
    gc.collect()
    rounds = [(milliseconds(ours, range(300 * n, 300 * n + 300)), milliseconds(peer, range(40))) for n in range(ROUNDS)]
    own, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(f"CPU for a transfer: {own:.2f} ms, and {theirs:.2f} ms on a new LiteSVM: {theirs / own:.1f}x (target: 5).")


if __name__ == "__main__":
    main()
