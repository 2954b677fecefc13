"""The vector env beside one tuned mining Anvil for each core, and the memory of 10,000 live episodes."""

import multiprocessing
import statistics

import gymnasium as gym
import psutil
from peers import tuned_anvil
from standard_episode import OPENING, PARAMS, ROUNDS, SUBMIT, TASK, rate, swap

from chaingym.toolchain.process import cores

CORES = cores()
SLOTS = 512
LIVE = 10_000


def peer(pipe) -> None:
    with tuned_anvil() as (episode, _):
        while pipe.recv():
            pipe.send(rate(episode))


def play(envs, wallets) -> None:
    quotes, *_ = [envs.step([action] * len(wallets))[0] for action in OPENING]
    envs.step([swap(wallet, quoted) for wallet, quoted in zip(wallets, quotes, strict=True)])


def rates() -> tuple[float, float, float]:
    """Episodes per second of the vector env and of its peers, and their ratio."""
    pipes = [multiprocessing.Pipe() for _ in range(CORES)]
    for _, theirs in pipes:
        multiprocessing.Process(target=peer, args=(theirs,), daemon=True).start()
    envs = gym.make_vec(f"chaingym/{TASK}-v0", SLOTS)
    _, info = envs.reset(seed=0, options={"params": PARAMS})

    def episodes() -> None:
        play(envs, info["wallet"])
        _, rewards, _, _, following = envs.step([SUBMIT] * SLOTS)
        assert rewards.all()
        info.update(following)

    def peers(go: bool = True) -> float:
        for ours, _ in pipes:
            ours.send(go)
        return sum(ours.recv() for ours, _ in pipes) if go else 0

    episodes(), peers()
    rounds = [(rate(episodes) * SLOTS, peers()) for _ in range(ROUNDS)]
    peers(False), envs.close()
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    return ours, theirs, statistics.median(a / b for a, b in rounds)


def megabytes(live: int) -> float:
    """Of all processes together, with this many episodes open after their three transactions."""
    envs = gym.make_vec(f"chaingym/{TASK}-v0", live)
    play(envs, envs.reset(seed=0, options={"params": PARAMS})[1]["wallet"])
    resident = sum(p.memory_info().rss for p in [psutil.Process(), *psutil.Process().children(recursive=True)])
    envs.close()
    return resident / 1e6


if __name__ == "__main__":
    few, many = megabytes(SLOTS), megabytes(LIVE)
    each = 1000 * (many - few) / (LIVE - SLOTS)
    print(f"All processes: {few:.0f} MB with {SLOTS} live episodes and {many:.0f} MB with {LIVE}: {each:.1f} KB each.")
    ours, theirs, ratio = rates()
    print(f"vector env, {SLOTS} slots: {ours:.0f} episodes/s. {CORES} tuned mining Anvils: {theirs:.0f}. {ratio:.2f}x")
