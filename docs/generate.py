"""Write the generated parts of the docs: `python docs/generate.py`."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from inspect import getdoc, getmodule
from pathlib import Path
from typing import get_args

from api_page import api

from chaingym import Episode
from chaingym.authoring.wording import RULES
from chaingym.env.registry import load_task, task_ids
from chaingym.env.task import Difficulty, Task, Track
from chaingym.protocols.uniswap import v2 as uniswap_v2
from chaingym.protocols.uniswap import v3 as uniswap_v3
from chaingym.protocols.uniswap import v4 as uniswap_v4
from chaingym.tasks.code.folder import FolderTask
from chaingym.tasks.code.multichain.content import PartContent
from chaingym.tasks.codebases.task import CodebaseTask
from chaingym.tasks.optimize.task import ProblemFamily
from chaingym.tasks.protocols import built_in
from chaingym.tasks.quiz.task import Quiz
from chaingym.tasks.world import world

DOCS = Path(__file__).parent
REPLY_LINES = 8  # of each reply in the tutorial's transcript

_BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
_LONG_HEX = re.compile(r"(0x[0-9a-fA-F]{4})[0-9a-fA-F]{36,}")


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    cells = ([" ".join(str(cell).replace("|", r"\|").split()) for cell in row] for row in (heads, *rows))
    first, *others = (f"| {' | '.join(row)} |\n" for row in cells)
    return first + "|---" * len(heads) + "|\n" + "".join(others)


def _code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _first_paragraph(text: str | None) -> str:
    return (text or "").split("\n\n")[0]


def _describe(task: Task) -> dict[str, str]:
    if task.track == "execute":
        with Episode(task, 0) as episode:
            return {
                "parameters": _code(episode.params),
                "summary": _first_paragraph(getdoc(getmodule(task.goal))),
                "request at seed 0": _LONG_HEX.sub(r"\1…", _first_paragraph(episode.request)),
            }
    if isinstance(task, Quiz):
        return {"parameters": "`kind`", "summary": _first_paragraph(getdoc(getmodule(next(iter(task.kinds.values())))))}
    if isinstance(task, ProblemFamily):
        problem = task.problem
        return {
            "quantity": f"{'least' if problem.lower_is_better else 'most'} {problem.quantity}",
            "`size`": f"{problem.default_size}, from {problem.sizes[0]} to {problem.sizes[-1]}",
            "summary": _first_paragraph(getdoc(getmodule(problem))),
        }
    if isinstance(task, CodebaseTask):
        return {"instances": str(task.instances), "codebase": task.codebase.title}
    assert isinstance(task, FolderTask)
    content = task.content
    if isinstance(content, PartContent):
        summary = f"In the {task.system}, write {content.part.missing}."
    else:
        summary = re.split(r"(?<=\.)\s", content.spec.prompt)[0]
    return {"language": task.language or "", "parameters": _code(task.parameters), "summary": summary}


def gallery() -> str:
    tasks = [load_task(id) for id in sorted(task_ids())]
    counts, levels = Counter((task.track, task.difficulty) for task in tasks), get_args(Difficulty)
    tracks = {track: own for track in get_args(Track) if (own := [task for task in tasks if task.track == track])}
    totals = ([f"[{t}](#{t})", len(own), *(counts[t, level] for level in levels)] for t, own in tracks.items())
    parts = [table(["track", "tasks", *levels], totals)]
    for track, own in tracks.items():
        rows = [{"task": f"`{task.id}`", "difficulty": task.difficulty, **_describe(task)} for task in own]
        parts.append(f"## {track}\n\n{table(list(rows[0]), [list(row.values()) for row in rows])}")
    return "\n".join(parts)


def contracts() -> str:
    rows = []
    for package in built_in():
        modules = [package.load(file.stem) for file in package.sources() if file.match(f"{package.path.name}/*.py")]
        deployments = [module for module in modules if "deploy" in vars(module) and "PROTOCOL" not in vars(module)]
        if deployments:
            rows.append([f"`{package.path.name}`", " ".join(getdoc(module) or "" for module in deployments)])
    stand_ins = sorted(contract.name for contract in world().contracts.values() if contract.stand_in)
    marked = f"`lookup` marks these as stand-ins: {', '.join(stand_ins)}."
    return f"{table(['protocol', 'what is real, and what is a stand-in'], rows)}\n{marked}\n"


def pools() -> str:
    depths = {(a, b, "V2"): usd for (a, b), usd in uniswap_v2.DEPTHS.items()}
    for version, venue in (("V3", uniswap_v3), ("V4", uniswap_v4)):
        depths |= {(a, b, f"{version} {fee / 10_000:g}%"): usd for (a, b, fee), usd in venue.DEPTHS.items()}
    rows: dict[str, dict[str, int]] = {}
    for (a, b, column), usd in depths.items():
        rows.setdefault("/".join(sorted((a.symbol, b.symbol))), {})[column] = usd // 10**6
    columns = sorted({column for *_, column in depths})
    return table(["pair", *columns], ([pair, *(row.get(c, "") for c in columns)] for pair, row in rows.items()))


def rules() -> str:
    return "".join(f"> {line}\n" for line in RULES.splitlines())


def transcript() -> str:
    """Play the tutorial's episode, and return its request, each call with its reply, and its verdict."""
    with Episode("send-token", 1, {"token": "USDC", "amount": "250"}) as episode:
        token = episode.call("lookup", {"query": "USDC"})
        episode.call("lookup", {"query": "wallet"})
        transfer = {"function": "transfer(address,uint256)", "args": [episode.params["recipient"], "250e6"]}
        episode.call("send_transaction", {"to": token.split()[1], **transfer})
        episode.call("submit", {})
        verdict = episode.grade()
        parts = [f"The owner asks:\n\n> {episode.request}"]
        for step in episode.steps:
            reply = step.reply.splitlines()
            if len(reply) > REPLY_LINES:
                reply[REPLY_LINES:] = [f"[{len(reply) - REPLY_LINES} more lines]"]
            parts.append("\n".join(["```text", f"> {step.name} {json.dumps(step.arguments)}", "", *reply, "```"]))
    assert verdict.outcome == "pass"
    parts.append(f"The reward is {verdict.reward}, because each of these checks passed:")
    parts.append("".join(f"- {check.name} ({check.kind})\n" for check in verdict.checks))
    return "\n\n".join(parts)


BLOCKS: dict[str, Callable[[], str]] = {
    block.__name__: block for block in (api, contracts, gallery, pools, rules, transcript)
}


def refreshed(page: str) -> str:
    return _BLOCK.sub(lambda block: f"{block[1]}\n{BLOCKS[block[2]]()}\n{block[3]}", page)


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(refreshed(path.read_text(encoding="utf-8")), encoding="utf-8")
