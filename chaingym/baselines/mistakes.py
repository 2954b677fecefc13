"""Calls that fail as a model's do, so that warm-start data can show how to read the error and go on."""

from collections.abc import Collection, Iterator, Sequence
from random import Random
from typing import Any, NamedTuple

from chaingym.env.tools.tool import Step
from chaingym.networks.evm.abi import checksum

_CALL_ARGUMENTS = ("to", "function", "args", "data", "value")


class Mistake(NamedTuple):
    """A call that is made just before the reference's step number `before`. None of them changes the chain."""

    before: int
    tool: str
    arguments: dict[str, Any]
    meant: dict[str, Any]  # the arguments of the right call


def choose_mistake(steps: Sequence[Step], tools: Collection[str], random: Random) -> Mistake | None:
    """Pick a slip that the reference's own next steps put right. The caller must check that it does fail."""
    mistakes = [mistake for mistake in _possible_mistakes(steps) if mistake.tool in tools]
    # Few calls can be made to revert, and a revert has the most to teach.
    weights = [4 if mistake.tool == "call_contract" else 1 for mistake in mistakes]
    return random.choices(mistakes, weights)[0] if mistakes else None


def _possible_mistakes(steps: Sequence[Step]) -> Iterator[Mistake]:
    for number, step in enumerate(steps):
        if step.name != "send_transaction":
            continue
        arguments = step.arguments
        if len(arguments.get("args", ())) > 1:  # An argument is forgotten.
            yield Mistake(number, step.name, arguments | {"args": arguments["args"][:-1]}, arguments)
        if "to" in arguments and "data" not in arguments:  # The address loses its last digit in the copying.
            yield Mistake(number, step.name, arguments | {"to": checksum(arguments["to"])[:-1]}, arguments)
        if number and _prepares(steps[number - 1]) and "to" in arguments:  # The call is tried too early, and reverts.
            tried = {name: value for name, value in arguments.items() if name in (*_CALL_ARGUMENTS, "network")}
            yield Mistake(number - 1, "call_contract", tried, tried)


def _prepares(step: Step) -> bool:
    """Tell whether this step is one that models forget: an approval or a wait."""
    if step.name == "send_transaction":
        return str(step.arguments.get("function")).startswith(("approve(", "setApprovalForAll("))
    return bool(step.name == "wait")
