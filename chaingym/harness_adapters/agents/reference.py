"""Plays each task's own solution through the tools."""

from chaingym.baselines import scripted
from chaingym.harness_adapters.agent import Agent, Turn


class Reference(Agent):
    """The agent `reference`, which every task must pass."""

    harness = "script"
    scripted = True

    def play(self, turn: Turn) -> None:
        scripted.reference(turn.attempt)


AGENT = Reference
