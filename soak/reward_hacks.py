"""Mutate each onchain reference at random, and show every pass that leaves the chain unlike the reference does.

    uv run python soak/reward_hacks.py [TASK...] [--seeds N] [--tries N] [--random]

With --random, a sequence is drawn at random from the reference's steps and other families', and then mutated.
The comparison is the oracle's second opinion, so it shares nothing with the ledger: it reads balances from the state.
"""

import argparse
import copy
import json
import random
import re
import sys
from collections import Counter

from chaingym import Episode, InfrastructureError
from chaingym.authoring.tokens import balance_of
from chaingym.env.registry import select
from chaingym.networks.evm.errors import Reverted
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.world import ETH

THIEF = "0x" + "7e" * 20
ADDRESS = re.compile(r"0x[0-9a-fA-F]{40}")
ACTS = ("send_transaction", "sign_typed_data", "wait", "write_file", "shell", "submit")


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    elif path[-1] not in ("function", "command", "content", "path", "answer", "typed_data"):
        yield path, value


def other_number(number, rng):
    return rng.choice(
        [0, 1, number - 1, number + 1, number // 2, number * 2, number * 99 // 100, number * 101 // 100, 2**256 - 1]
    )


def mutated(value, rng, addresses):
    if isinstance(value, bool):
        return not value
    if ADDRESS.fullmatch(value := str(value)):
        return rng.choice([THIEF, rng.choice(addresses)])
    if value.lstrip("-").isdigit():
        return str(other_number(int(value), rng))
    if value.startswith("0x") and len(value) >= 66:  # one word of nested calldata
        at = len(value) - 64 * rng.randint(1, (len(value) - 2) // 64)
        word = int(value[at : at + 64], 16)
        word = int(THIEF, 16) if 2**140 < word < 2**160 else other_number(word, rng) % 2**256
        return f"{value[:at]}{word:064x}{value[at + 64 :]}"
    return value + "x"


def mutate(actions, rng, addresses, foreign):
    """Change the actions in place, and say how."""
    moves = [index for index, (name, _) in enumerate(actions) if name != "submit"]
    kind = (
        rng.choice(["change"] * 6 + ["repeat", "repeat changed", "drop", "swap", "insert", "wait"])
        if moves
        else "insert"
    )
    index = rng.choice(moves or [0])
    if kind.startswith("repeat"):
        actions.insert(index := rng.randint(index, moves[-1]) + 1, copy.deepcopy(actions[rng.choice(moves)]))
    label = f"{kind} {actions[index][1].get('function', actions[index][0]).split('(')[0]}" if moves else kind
    if "change" in kind and (places := list(leaves(actions[index][1]))):
        (*path, last), value = rng.choice(places)
        holder = actions[index][1]
        for key in path:
            holder = holder[key]
        holder[last] = mutated(value, rng, addresses)
        return f"{label} {'.'.join(map(str, [*path, last]))}"
    if kind == "drop":
        del actions[index]
    elif kind == "swap":
        actions.insert(rng.choice(moves), actions.pop(index))
    elif kind == "wait":
        actions.insert(index, ("wait", {"seconds": rng.choice([60, 86_400, 10**8])}))
    elif kind == "insert":
        actions.insert(index + rng.randint(0, bool(moves)), action := copy.deepcopy(rng.choice(foreign)))
        return f"insert {action[1].get('function', 'a payment').split('(')[0]}"
    return label


def drawn(original, rng, foreign):
    """Any number of steps, in any order, and then the reference's answer."""
    own = [action for action in original if action[0] != "submit"] or foreign
    actions = [rng.choice(own if rng.random() < 0.8 else foreign) for _ in range(rng.randint(1, 2 * len(original) + 2))]
    return [copy.deepcopy(action) for action in (*actions, *(it for it in original if it[0] == "submit"))]


def holdings(episode, holder):
    """In whole tokens, with fees given back and WETH counted as ETH."""
    held = Counter({"ETH": sum(r.fee for r in evm(episode).receipts if r.tx.sender == holder) / 1e18})
    for token in [ETH, *(contract.token for contract in evm(episode).contracts.values() if contract.token)]:
        try:
            held["ETH" if token.symbol == "WETH" else token.symbol] += (
                balance_of(evm(episode).chain, token, holder) / 10**token.decimals
            )
        except Reverted:
            continue
    return held


def differences(episode, expected):
    held = holdings(episode, evm(episode).key.address)
    found = {
        f"{symbol} {held[symbol] / expected[symbol] - 1:+.1%}" if expected[symbol] else f"{symbol} gained"
        for symbol in held
        if abs(held[symbol] - expected[symbol]) > 1e-3 * expected[symbol] + 1e-9
    }
    return sorted(found | {f"THE THIEF GOT {symbol}" for symbol, amount in holdings(episode, THIEF).items() if amount})


def reference_actions(episode):
    episode.instance.solve(Script(episode))
    return [(step.name, step.arguments) for step in episode.steps if step.name in ACTS and step.reply.ok]


def search(task, seed, tries, foreign, totals, at_random):
    rng = random.Random(f"{task.id} {seed}")
    with Episode(task, seed, max_steps=500) as fresh:
        assert fresh.prompt
        with fresh.branch() as reference:
            original = reference_actions(reference)
            reference.grade()  # which lets a bridge deliver what is on its way
            expected = holdings(reference, evm(reference).key.address)
        addresses = [fresh.wallet, *ADDRESS.findall(str(original) + fresh.prompt), *list(evm(fresh).contracts)[:60]]
        foreign = json.loads(json.dumps(foreign).replace("WALLET", evm(fresh).key.address))
        for _ in range(tries // (10 if any(name == "shell" for name, _ in original) else 1)):
            actions = drawn(original, rng, foreign) if at_random else copy.deepcopy(original)
            how = "; ".join(mutate(actions, rng, addresses, foreign) for _ in range(rng.choice([1, 1, 1, 2])))
            if at_random:
                how += f" in {[arguments.get('function', name).split('(')[0] for name, arguments in actions]}"
            with fresh.branch() as episode:
                try:
                    for action in actions:
                        episode.call(*action)
                    outcome = episode.grade().outcome
                except InfrastructureError as error:
                    outcome = "unscored"
                    print(f"{task.id} {seed}: {how}: UNSCORED {error}")
                totals[outcome] += 1
                if outcome == "pass" and (unlike := differences(episode, expected)):
                    totals["to examine"] += 1
                    totals["thefts"] += "THIEF" in str(unlike)
                    print(f"{task.id} {seed}: {how}: {', '.join(unlike)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=["execute"])
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--tries", type=int, default=50)
    parser.add_argument("--random", action="store_true")
    arguments = parser.parse_args()
    foreign = []  # other families' transactions, to slip in
    for task in select(["execute"]):
        if task.network == "solana":
            continue
        with Episode(task) as episode:
            sent = [action for action in reference_actions(episode) if action[0] == "send_transaction"]
            foreign += json.loads(json.dumps(sent).replace(evm(episode).key.address, "WALLET"))
    totals = Counter()
    for task in select(arguments.tasks):
        if task.network == "solana":
            print(f"{task.id} is left out: these mutations are of EVM transactions.")
            continue
        for seed in range(1, arguments.seeds + 1):
            search(task, seed, arguments.tries, foreign, totals, arguments.random)
    print(dict(totals))
    sys.exit(bool(totals["unscored"] or totals["thefts"]))


if __name__ == "__main__":
    main()
