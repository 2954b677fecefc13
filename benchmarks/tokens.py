"""Counts what an episode costs a trainer: the tokens of its tool schemas, and of its whole reference trajectory.

Run it as `uv run --with tokenizers==1.0.1 python benchmarks/tokens.py`. It downloads SmolLM2's tokenizer. With
`--rows`, it plays nothing, and counts the JSON Lines that any version's `chaingym dataset --solutions` has written.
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
PARTS = ("schemas", "system", "user", "assistant", "tool")
AFTER_THE_FIRST_RELEASE = ("aave-supply-borrow-share", "base-", "custody-", "pendle-buy-usde", "solana-")


def played(seed):
    """Yield each onchain family's reference trajectory for a seed, with the lookups that a model would need."""
    for task in summaries(["execute"]):
        with Episode(task.id, seed) as episode:
            tools = chat_tools(tool_schemas(episode.listed))
            yield {"task": task.id, "tools": tools, "messages": demonstrate(episode)}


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
    print(f"{name:36}", *(f"{number:>9}" for number in numbers))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rows", type=Path)
    given = parser.parse_args()
    tokenizer = Tokenizer.from_pretrained(MODEL).compile()
    rows = map(json.loads, given.rows.read_text().splitlines()) if given.rows else played(given.seed)
    show("task", (*PARTS, "total"))
    every, first = [], []
    for row in rows:
        counts = count(row, tokenizer)
        every.append([*(counts[part] for part in PARTS), counts.total()])
        if not row["task"].startswith(AFTER_THE_FIRST_RELEASE):
            first.append(every[-1])
        show(row["task"], every[-1])
    for name, table in (("in all", every), ("of 0.1.0's families", first)):
        show(f"median of {len(table)} {name}", (round(statistics.median(each)) for each in zip(*table, strict=True)))


if __name__ == "__main__":
    main()
