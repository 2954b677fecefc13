"""Counts what an episode costs a trainer: the tokens of its tool schemas, and of its whole reference trajectory.

Run it as `uv run --with tokenizers==1.0.1 python benchmarks/tokens.py`. It downloads SmolLM2's tokenizer, and
plays seeds 0 to 4, or those after `--seeds`. With `--rows`, it plays nothing, and counts the JSON Lines that any
version's `chaingym dataset --solutions` has written.
"""

import argparse
import json
import statistics
from collections import Counter
from pathlib import Path

from tokenizers import Tokenizer

from chaingym import Episode
from chaingym.baselines.demonstrations import demonstrate
from chaingym.env.chat import chat_tools
from chaingym.env.registry import summaries
from chaingym.env.toolset import tool_schemas

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SEEDS = range(5)
PARTS = ("schemas", "system", "user", "assistant", "tool")
AFTER_THE_FIRST_RELEASE = ("aave-supply-borrow-share", "base-", "custody-", "pendle-buy-usde", "solana-")


def played(seed):
    """Yield each onchain family's reference trajectory for a seed, with the lookups that a model would need."""
    for task in summaries(["execute"]):
        with Episode(task.id, seed) as episode:
            tools = chat_tools(tool_schemas(episode.listed))
            yield {"task": task.id, "seed": seed, "tools": tools, "messages": demonstrate(episode)}


def turns(row):
    """Yield each part of a row in ChatML. SmolLM2's own template drops tools and calls, so they are added as JSON."""
    yield "schemas", json.dumps(row["tools"])
    for message in row["messages"]:
        text = message["content"]
        for call in message.get("tool_calls", ()):
            name, arguments = call["function"]["name"], call["function"]["arguments"]
            text += f'<tool_call>{{"name": "{name}", "arguments": {arguments}}}</tool_call>'
        yield message["role"], f"<|im_start|>{message['role']}\n{text}<|im_end|>\n"


def count(row, tokenizer):
    counts = Counter()
    for part, text in turns(row):
        counts[part] += len(tokenizer.encode(text).ids)
    return counts


def show(name, numbers):
    print(f"{name:44}", *(f"{number:>9}" for number in numbers))


def show_median(name, table):
    show(f"median of {len(table)} {name}", (round(statistics.median(each)) for each in zip(*table, strict=True)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=SEEDS)
    parser.add_argument("--rows", type=Path)
    given = parser.parse_args()
    tokenizer = Tokenizer.from_pretrained(MODEL).compile()
    if given.rows:
        rows = map(json.loads, given.rows.read_text().splitlines())
    else:
        rows = (row for seed in given.seeds for row in played(seed))
    show("task and seed", (*PARTS, "total"))
    every, first = [], []
    first_by_seed = {}
    for row in rows:
        counts = count(row, tokenizer)
        every.append([*(counts[part] for part in PARTS), counts.total()])
        if not row["task"].startswith(AFTER_THE_FIRST_RELEASE):
            first.append(every[-1])
            first_by_seed.setdefault(row["seed"], []).append(every[-1])
        show(f"{row['task']} {row['seed']}", every[-1])
    if not given.rows:
        for seed, table in first_by_seed.items():
            show_median(f"of 0.1.0's families, seed {seed}", table)
    show_median("in all", every)
    show_median("of 0.1.0's families", first)


if __name__ == "__main__":
    main()
