"""Each `execute` family's reference episode, beside the same transactions on the tuned mining Anvil."""

import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import pairwise
from statistics import mean, median
from typing import NamedTuple

from orjson import dumps

from chaingym import Episode
from chaingym.env.registry import select
from chaingym.networks.evm import traces
from chaingym.networks.evm.executor.anvil import Anvil, setters
from chaingym.networks.evm.mining import sign
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.tasks.world import world

WARM_UP, SEEDS = range(10**6, 10**6 + 2), range(10**6 + 2, 10**6 + 12)


class Profile(NamedTuple):
    """Of one episode. Times are in milliseconds."""

    peer: float
    setup: float
    play: float  # the reference's reads and transactions, through the tools
    oracle: float
    in_anvil: float  # of the last three
    transactions: float  # that the peer mines
    runs: float  # of the EVM: two for a transaction, and one for a read or a trial
    overlay_kb: float
    shared_setup: float  # of another rollout of the same instance, which the ratio leaves out

    @property
    def ours(self) -> float:
        return self.setup + self.play + self.oracle

    @property
    def ratio(self) -> float:
        return self.peer / self.ours


def profile(anvil: Anvil, task, seed: int) -> Profile:
    with metered() as meter:
        times = [time.perf_counter()]
        with Episode(task, seed) as episode:
            assert episode.prompt
            times.append(time.perf_counter())
            episode.instance.solve(Script(episode))
            times.append(time.perf_counter())
            assert episode.grade().reward == 1
        times.append(time.perf_counter())
    with Episode(task, seed) as again:
        assert again.prompt
    shared_setup = 1000 * (time.perf_counter() - times[-1])
    seconds = mined(anvil, episode), *(end - start for start, end in pairwise(times)), meter["seconds"]
    transactions = sum(bool(block.receipt) for block in evm(episode).chain.blocks)
    overlay_kb = len(dumps(evm(episode).chain.overlay)) / 1000
    return Profile(*(1000 * s for s in seconds), transactions, meter["runs"], overlay_kb, shared_setup)


@contextmanager
def metered() -> Iterator[Counter]:
    """The time that episodes wait for their Anvil, and how often it runs the EVM."""
    meter, anvil = Counter(), world().executor.anvil

    def replies(*requests):
        start = time.perf_counter()
        result = Anvil.replies(anvil, *requests)
        meter["seconds"] += time.perf_counter() - start
        meter["runs"] += sum(map(len, requests))
        return result

    anvil.replies = replies
    try:
        yield meter
    finally:
        del anvil.replies


def mined(anvil: Anvil, episode: Episode) -> float:
    """The setup's and the agent's transactions alone, with no read and no oracle."""
    start, snapshot = time.perf_counter(), anvil.request("evm_snapshot")
    for block in evm(episode).chain.blocks:
        if not block.receipt:
            if block.diff:
                anvil.batch(setters(block.diff))
            continue
        tx = block.receipt.tx
        anvil.request("evm_setNextBlockTimestamp", block.timestamp)
        if tx.raw or tx.sender == evm(episode).key.address:
            anvil.request("eth_sendRawTransactionSync", "0x" + (tx.raw or sign(tx, evm(episode).key)).hex())
        else:
            anvil.request("eth_sendTransactionSync", traces.as_call(tx))
    anvil.request("evm_revert", snapshot)
    return time.perf_counter() - start


def profiles(names: Sequence[str] = ("execute",)) -> dict[str, Profile]:
    """The mean of each family that sends a transaction, the slowest first."""
    found = {}
    with closing(Anvil([*world().executor.args(), "--prune-history", "--auto-impersonate"])) as anvil:
        for task in select(names):
            if task.network == "solana":  # solana.py measures those.
                continue
            each = [profile(anvil, task, seed) for seed in (*WARM_UP, *SEEDS)][len(WARM_UP) :]
            if any(one.transactions for one in each):
                found[task.id] = Profile(*map(mean, zip(*each, strict=True)))
    return dict(sorted(found.items(), key=lambda item: item[1].ratio))


if __name__ == "__main__":
    measured = profiles(sys.argv[1:] or ["execute"])
    columns = ("ratio", *Profile._fields)
    rows = {id: [getattr(found, column) for column in columns] for id, found in measured.items()}
    rows["median"] = list(map(median, zip(*rows.values(), strict=True)))
    print(" " * 28, *(f"{column:>12}" for column in columns))
    for id, row in rows.items():
        print(f"{id:28}", *(f"{value:12.2f}" for value in row))
