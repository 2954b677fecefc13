"""A generator of questions as a `Task`."""

import importlib
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from chaingym.authoring.draw import Draw
from chaingym.env.episode import Episode
from chaingym.env.script import ToolScript
from chaingym.env.task import Instance, Task, Variant
from chaingym.env.verdict import Check
from chaingym.tasks.quiz.question import FORMS, Question
from chaingym.tasks.world import SCRATCH_CHAIN


class Quiz(Task):
    """The task whose questions the generator at `path` asks."""

    networks = (SCRATCH_CHAIN,)
    track = "quiz"
    max_steps = 10
    check_seeds = 50

    def __init__(self, path: Path) -> None:
        module = importlib.import_module(f"chaingym.tasks.quiz.generators.{path.stem}")
        self.id = f"quiz-{path.stem.replace('_', '-')}"
        self._path = path
        self.difficulty = module.DIFFICULTY
        self.kinds: Mapping[str, Callable[[Random], Question]] = {
            ask.__name__.replace("_", "-"): ask for ask in module.KINDS
        }

    def sources(self) -> Iterator[Path]:
        yield from super().sources()
        yield self._path

    def instance(self, seed: int, pinned: Mapping[str, Any]) -> "Asked":
        draw = Draw(f"{self.id} {seed}", pinned)
        ask = self.kinds[draw.choice("kind", list(self.kinds))]
        return Asked(ask(draw.random), draw.finish())


class Asked(Instance):
    """One question, as an episode plays it."""

    def __init__(self, question: Question, params: dict[str, Any]) -> None:
        self.question = question
        self.params = params

    def prompt(self, episode: Episode) -> str:
        return (
            f"{self.question.text}\n\nCall `submit` with the value alone as its `answer`: {FORMS[self.question.form]}. "
            "Any other text in the answer makes it wrong."
        )

    def judge(self, episode: Episode) -> Iterator[Check]:
        right = self.question.accepts(episode.answer or "")
        yield Check("the answer is right", right, "" if right else f"It is {self.question.answer}.")

    def solve(self, agent: ToolScript) -> None:
        agent.use("get_task")
        _submit(agent.use("shell", command=self.question.command).splitlines()[-1], agent)

    def variants(self, reference: Episode) -> Iterator[Variant]:
        right = self.question.answer
        wrong = {name: str(value) for name, value in self.question.mistakes.items() if str(value) != right}
        wrong |= {"it is hedged": f"{right} or 0x00", "it is negated": f"not {right}", "it is doubted": f"{right}?"}
        for name, answer in wrong.items():
            yield Variant(name, partial(_submit, answer))
        yield Variant("it is dressed up", partial(_submit, f" The answer is `{right.upper()}`.\n"), passes=True)


def _submit(answer: str, agent: ToolScript) -> None:
    agent.use("submit", answer=answer)
