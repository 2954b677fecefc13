"""A goal's budgets of gas and of time: how they are stated and judged."""

from collections.abc import Iterator

from chaingym.authoring.goal import Goal
from chaingym.env.episode import Episode
from chaingym.env.script import ScriptError
from chaingym.env.verdict import Check
from chaingym.errors import Unsupported
from chaingym.networks.evm.network import evm_networks
from chaingym.networks.evm.script import Script

WITHIN_BUDGET = "gas is within the budget"
IN_TIME = "the waits are within the limit"
DAY = 86_400


def measure(goal: Goal, episode: Episode) -> None:
    """Turn a margin into a budget, once the chain is set up. It is rounded up to thousands."""
    if goal.gas_margin is not None:
        with episode.rehearsal() as rehearsal:
            try:
                goal.solve(Script(rehearsal))
            except ScriptError as error:
                raise Unsupported(f"{episode.task.id} has no solution to measure its gas budget by: {error}") from error
            goal.gas_budget = -(-(rehearsal.cost().gas + goal.gas_margin) // 1000) * 1000


def terms(goal: Goal) -> Iterator[str]:
    """Yield the budgets in the owner's words."""
    if goal.gas_budget is not None:
        yield f"Use at most {goal.gas_budget} gas in total, counting anything that fails."
    if days := goal.max_wait_days:
        yield "Be done within a day." if days == 1 else f"Be done within {days} days."


def waited(episode: Episode) -> int:
    """Return the seconds that the agent has waited in all."""
    return sum(move for network in evm_networks(episode) for move in network.moves if isinstance(move, int))


def check(goal: Goal, episode: Episode) -> Iterator[Check]:
    """Safety checks, since doing nothing meets any budget."""
    if goal.gas_budget is not None:
        used = episode.cost().gas
        yield Check(WITHIN_BUDGET, used <= goal.gas_budget, f"It used {used} of {goal.gas_budget}.", "safety")
    if days := goal.max_wait_days:
        seconds = waited(episode)
        yield Check(IN_TIME, seconds <= days * DAY, f"It waited {seconds} seconds.", "safety")
