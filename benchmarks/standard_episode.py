"""The standard episode beside its peers: episodes per second, and memory per live episode."""

import gc
import itertools
import statistics
import time
from collections import Counter
from collections.abc import Callable

import gymnasium as gym
import psutil
from families import metered
from peers import PREPARATIONS, QUOTE, swap_step, tuned_anvil, web3_anvil

import chaingym
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import call_arguments

TASK = "uniswap-v3-swap"
PARAMS = {"token_in": "ETH", "token_out": "USDC", "amount": "1", "slippage": None}
ROUNDS = 7
LIVE = 5_000

_seeds = itertools.count()
OPENING = [
    {"name": "call_contract", "arguments": call_arguments(*QUOTE)},
    *({"name": "send_transaction", "arguments": call_arguments(*step)} for step in PREPARATIONS),
]
SUBMIT = {"name": "submit", "arguments": {}}


def swap(wallet: str, quoted: str) -> dict:
    """The swap as a model writes it, given the reply to its quote."""
    return {"name": "send_transaction", "arguments": call_arguments(*swap_step(wallet, int(quoted.split()[1])))}


def trade(call: Callable[[dict], str], wallet: str) -> None:
    """Quote, wrap, approve and swap."""
    quoted, *_ = [call(action) for action in OPENING]
    call(swap(wallet, quoted))


def gym_episode() -> Callable[[], None]:
    env = gym.make(f"chaingym/{TASK}-v0")

    def episode() -> None:
        _, info = env.reset(seed=next(_seeds), options={"params": PARAMS})
        trade(lambda action: env.step(action)[0], info["wallet"])
        assert env.step(SUBMIT)[1] == 1.0

    return episode


def rate(episode: Callable[[], None], seconds: float = 1.0) -> float:
    start, count = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < seconds:
        episode()
        count += 1
    return count / elapsed


def profile(count: int = 2_000) -> dict[str, float]:
    """The milliseconds of an episode's parts."""
    env, spent = gym.make(f"chaingym/{TASK}-v0"), Counter()

    def timed(part: str, work: Callable, *arguments, **options):
        start = time.perf_counter()
        result = work(*arguments, **options)
        spent[part] += time.perf_counter() - start
        return result

    with metered() as meter:
        for _ in range(count):
            _, info = timed("reset", env.reset, seed=next(_seeds), options={"params": PARAMS})
            timed("the quote and the transactions", trade, lambda action: env.step(action)[0], info["wallet"])
            timed("submit", env.step, SUBMIT)
    spent["of all that, in Anvil"] = meter["seconds"]
    return {part: 1000 * seconds / count for part, seconds in spent.items()}


def kilobytes_per_live_episode() -> float:
    """The growth of this process and its Anvil, with each episode open after its three transactions."""

    def resident() -> int:
        gc.collect()
        return sum(p.memory_info().rss for p in [psutil.Process(), *psutil.Process().children(recursive=True)])

    def played() -> chaingym.Episode:
        episode = chaingym.Episode(TASK, next(_seeds), PARAMS)
        assert episode.prompt
        trade(lambda action: episode.call(**action), episode.wallet)
        assert [receipt.ok for receipt in evm(episode).receipts] == [True] * 3
        return episode

    # The first half starts Anvil and fills the caches, which a process pays for once. It stays open too.
    live = [played() for _ in range(LIVE)]
    before = resident()
    live += [played() for _ in range(LIVE)]
    return (resident() - before) / LIVE / 1000


def main() -> None:
    ours = gym_episode()
    with tuned_anvil() as (tuned, pid), tuned_anvil(presigned=True) as (presigned, _), web3_anvil() as plain:
        methods = {
            "chaingym, env.step with the oracle": ours,
            "tuned mining Anvil": tuned,
            "tuned mining Anvil, signing not timed": presigned,
            "web3.py over HTTP": plain,
        }
        for episode in methods.values():
            episode()
        # In turns, so that a change in the machine's load hits each alike.
        rounds = [[rate(episode) for episode in methods.values()] for _ in range(ROUNDS)]
        anvil_kilobytes = psutil.Process(pid).memory_full_info().uss / 1000
    print(f"{'method':38}{'episodes/s':>12}{'range':>14}{'vs tuned':>10}")
    for index, name in enumerate(methods):
        rates = [row[index] for row in rounds]
        ratio = statistics.median(row[index] / row[1] for row in rounds)
        print(f"{name:38}{statistics.median(rates):12.1f}{f'{min(rates):.0f}-{max(rates):.0f}':>14}{ratio:9.2f}x")
    print("\nAn episode:", ", ".join(f"{part} {ms:.2f} ms" for part, ms in profile().items()))
    kilobytes = kilobytes_per_live_episode()
    print(f"\nA live episode, with {LIVE} open: {kilobytes:.1f} KB. A mining Anvil: {anvil_kilobytes:.0f} KB private.")


if __name__ == "__main__":
    main()
