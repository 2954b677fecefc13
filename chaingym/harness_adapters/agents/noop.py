"""Submits at once."""

from chaingym.baselines import scripted
from chaingym.harness_adapters.agent import Agent, Turn


class Noop(Agent):
    """The agent `noop`, which every task must fail."""

    harness = "script"
    scripted = True

    def play(self, turn: Turn) -> None:
        scripted.noop(turn.attempt)


AGENT = Noop
