"""Real episodes for the report's tests, played by scripts under made-up names and costs."""

from pathlib import Path

from chaingym import Episode
from chaingym.authoring.tokens import WETH
from chaingym.env.registry import load_task
from chaingym.errors import InfrastructureError
from chaingym.networks.evm.script import Script
from chaingym.results.attempt import Attempt
from chaingym.results.card import Card
from chaingym.results.config import AgentConfig
from chaingym.results.plan import Plan, Planned
from chaingym.results.usage import Message, ToolCall, Usage

STORED = Path(__file__).parents[1] / "data/0.1.0"
MARKUP = "</script></pre></title>\"'><img src=x onerror=document.title='ran'><b id=injected>{{ 7 * 7 }}<!--"


def solve(attempt):
    attempt.episode.instance.solve(Script(attempt.episode))


def idle(attempt):
    attempt.call("submit")


def refuse(attempt):
    attempt.call("submit", {"refused": [WETH.address, "12.50"]})


def outage(attempt):
    attempt.finish(InfrastructureError("The node went away."))


def markup(attempt):
    attempt.call(MARKUP, {MARKUP: MARKUP})
    attempt.call("write_file", {"path": "note.txt", "content": MARKUP})
    attempt.call("submit", {"answer": MARKUP})


def said(text, cost=None):
    message = Message(source="agent", text=text, reasoning=text, calls=(ToolCall(id="1", name=text, arguments=text),))
    return Usage(cost_usd=cost, transcript=(message,))


def play(folder, name, plays, seeds=(0,), usage=None, stale=False, own_tools="off", secret=None, **agent):
    """`plays` has a function of an `Attempt` for each task."""
    tasks = {id: Planned.of(load_task(id), seeds) for id in plays}
    if stale:
        tasks = {id: task.model_copy(update={"fingerprint": "0" * 12}) for id, task in tasks.items()}
    plan, records = Plan(agent=AgentConfig(name=name, **agent), tasks=tasks), []
    if secret:
        plan = plan.drawn_from(secret)
    for slot in plan.slots():
        with Episode(slot.task, slot.seed) as episode:
            attempt = Attempt(episode, plan.agent, folder)
            attempt.own_tools = own_tools
            plays[slot.task](attempt)
            records.append(attempt.account(usage))
    Card.of(plan, records).write(folder / "card.json")
    return records
