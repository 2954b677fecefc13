"""Stand-in agents that report usage, and a run in this process."""

from chaingym.baselines.scripted import reference
from chaingym.env.registry import load_task
from chaingym.harness_adapters.agent import Setup
from chaingym.harness_adapters.job import play
from chaingym.harness_adapters.run import Runner
from chaingym.results.config import AgentConfig
from chaingym.results.plan import Plan, Planned
from chaingym.results.run_folder import open_run


def plan_of(tasks=("wrap-eth",), seeds=1, agent=None, **fields):
    planned = {id: Planned.of(load_task(id), range(seeds)) for id in tasks}
    return Plan(agent=agent or AgentConfig(name="stand-in"), tasks=planned, **fields)


def solving(usage=None):
    def agent(turn):
        reference(turn.attempt)
        return usage

    return agent


def idle(turn):
    turn.attempt.call("submit")


def run(folder, agent, plan=None, workers=1, **limits):
    plan = plan or plan_of()
    with open_run(plan, folder):
        runner = Runner(Setup("stand-in"), plan, folder, **limits)
        runner.run([lambda job: play(job, agent)] * workers)
        return runner, runner.write_card()
