"""A stand-in problem that takes no time: write the least number that is not under a floor."""

from chaingym.authoring.draw import Draw
from chaingym.env.task import Task, Variant
from chaingym.env.verdict import Check
from chaingym.tasks.optimize.problem import Evaluation, Problem
from chaingym.tasks.world import SCRATCH_CHAIN


class Least(Problem):
    quantity, lower_is_better = "number", True
    sizes, default_size = range(1, 10), 2
    deliverables = ("number",)
    solved = 0

    def __init__(self, draw):
        super().__init__(draw)
        self.best = draw.choice("best", range(1000, 9000, 100))

    def prompt(self, episode):
        return f"Write a number from {self.best // 2} up."

    def evaluate(self, episode):
        number = int(episode.workspace.files().get("number", 0))
        return Evaluation(
            [Check("it is written", bool(number)), Check("it is valid", number >= self.best // 2)], number
        )

    def write(self, share):
        return lambda agent: agent.use("write_file", path="number", content=str(round(self.best * share)))

    def solve(self, agent):
        Least.solved += 1
        self.write(1)(agent)

    def variants(self, reference):
        yield Variant("nothing", self.write(0))
        yield Variant("plain", self.write(2), passes=True)


class Toy(Task):
    id, track, difficulty = "optimize-toy", "optimize", "easy"
    max_steps, check_seeds = 10, 1
    networks = (SCRATCH_CHAIN,)

    def __init__(self, problem=Least):
        self.problem = problem

    def instance(self, seed, pinned):
        draw = Draw(f"toy {seed}", pinned)
        problem = self.problem(draw)
        problem.params = draw.finish()
        return problem
