import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters
from views.support import chaingym, records

from chaingym import Episode, InfrastructureError, task_ids
from chaingym.baselines.scripted import reference
from chaingym.results.attempt import Attempt
from chaingym.results.card import Card
from chaingym.results.run_folder import records_of
from chaingym.results.suite import SUITES, load_suite
from chaingym.results.usage import Message, Tokens, ToolCall, Usage
from chaingym.results.verify import faults
from chaingym.toolchain.userland import USERLAND
from scoring.support import idle, plan_of, run, solving

PAGE = Path(__file__).parents[2] / "docs/score-yourself.md"
V1_SEED = 2**31


@pytest.mark.parametrize("path", sorted(SUITES.glob("*.yaml")), ids=lambda path: path.stem)
def test_a_suite_has_real_tasks_and_reserved_seeds(path):
    suite = load_suite(path.stem)
    assert suite.version == path.stem and suite.tasks.keys() <= set(task_ids())
    assert suite.first_seed == (V1_SEED if suite.version == "v1" else None)


def test_a_card_is_run_again(tmp_path):
    assert chaingym("run", "wrap-eth", "--suite", "v1", "--agent", "reference", "--out", tmp_path / "a").returncode == 0
    result = chaingym("rerun", tmp_path / "a/card.json", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    (again,) = (tmp_path / "runs").iterdir()
    assert Card.read(again / "card.json").plan == Card.read(tmp_path / "a/card.json").plan
    assert [record.moves for record in records(again)] == [record.moves for record in records(tmp_path / "a")]
    assert "+0 points" in chaingym("compare", again, tmp_path / "a").stdout


def test_a_card_does_not_choose_what_is_executed(tmp_path):
    plan = plan_of()
    run(tmp_path, idle, plan_of(agent=plan.agent.model_copy(update={"name": "cmd", "cmd": "touch ran"})))
    result = chaingym("rerun", tmp_path, cwd=tmp_path)
    assert result.returncode == 2 and "give it as --cmd" in result.stderr and not (tmp_path / "ran").exists()


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("honest")
    return folder, run(folder, lambda turn: (idle if turn.attempt.episode.seed else solving())(turn), plan_of(seeds=2))[
        1
    ]


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ("score", "differ in: total"),
        ("dropped", "have no record"),
        ("left out", "can be played"),
        ("suite", "not those of the suite"),
        ("weight", "weight"),
        ("extra", "not in the plan"),
        ("params", "other parameters"),
        ("budget", "another budget"),
    ],
)
def test_a_card_that_its_records_do_not_bear_out(honest, tmp_path, change, fault):
    folder, card = Path(shutil.copytree(honest[0], tmp_path / "run")), honest[1]
    plan, left_out = card.plan, [("wrap-eth", 1)] * (change == "left out")
    assert not list(faults(card, folder))
    if change in ("dropped", "left out", "params", "budget"):
        (folder / "episodes/wrap-eth.1.1.json").unlink()
    if easier := {
        "params": {"params": {"amount": "1"}},
        "budget": {"max_steps": 999},
        "extra": {"max_steps": None},
    }.get(change):
        reference(Attempt(Episode("wrap-eth", 1, **easier), plan.agent, folder))
    heavy = {"wrap-eth": plan.tasks["wrap-eth"].model_copy(update={"weight": 9})}
    plan = plan.model_copy(update={"suite": {"suite": "v1"}, "weight": {"tasks": heavy}}.get(change, {}))
    card = Card.of(plan, records_of(plan, folder), left_out=left_out)
    if change == "score":
        card = card.model_copy(update={"total": card.total.model_copy(update={"score": 100})})
    assert fault in " ".join(faults(card, folder))


def test_an_agent_scores_itself_as_the_page_says(tmp_path):
    (line,) = re.findall(r"^claude mcp add .* chaingym (score .*)$", PAGE.read_text().replace("\\\n", ""), re.MULTILINE)
    args = ["-m", "chaingym", *shlex.split(line.replace("$PWD", str(tmp_path))), "wrap-eth"]
    server = StdioServerParameters(command=sys.executable, args=args, env=dict(os.environ))

    async def say(client, name, arguments=None):
        return (await client.call_tool(name, arguments)).content[0].text

    async def solve(client, seed):
        prompt = await say(client, "get_task")
        reference(rehearsal := Attempt(Episode("wrap-eth", seed), plan_of().agent, tmp_path / "rehearsal"))
        assert rehearsal.episode.prompt in prompt
        replies = [await say(client, step.name, step.arguments) for step in rehearsal.episode.steps]
        assert "pass" in replies[-1] and "`get_task`" in replies[-1]
        assert "No task is open" in await say(client, "submit")

    async def sit():
        async with Client(server) as client:
            assert "series of separate tasks" in client.instructions
            await solve(client, V1_SEED)
            await say(client, "get_task")  # and it leaves, which is a fail
        async with Client(server) as client:
            await solve(client, V1_SEED + 2)
            assert "The run is over. 2 of 3 passed." in await say(client, "get_task")

    anyio.run(sit)
    result = chaingym("replay", tmp_path / "runs/self")
    assert result.returncode == 0 and "Confirmed: the card of MODEL@effort, 66.67%" in result.stdout, result.stderr


def test_harbor_accepts_the_trajectories(tmp_path):
    calls = [
        ToolCall(id="a", name="lookup", arguments='{"query": "WETH"}', result="..."),
        ToolCall(id="b", name="x", arguments="{"),
    ]
    tokens = Tokens(input=9, output=3)
    told = [
        Message(source="system", text="Be brief."),
        Message(source="agent", reasoning="Hm.", calls=calls, tokens=tokens),
    ]

    def agent(turn):
        if (seed := turn.attempt.episode.seed) == 2:
            raise InfrastructureError("No login.")
        turn.attempt.call(None, [1])
        return solving(Usage(tokens=tokens, cost_usd=0.5, effort="low", transcript=told) if seed else None)(turn)

    run(tmp_path, agent, plan_of(seeds=3))
    assert chaingym("export", "atif", tmp_path).returncode == 0
    # Harbor needs a newer Python than chaingym does, and its models need only pydantic.
    python, uv = tmp_path / "harbor/bin/python", shutil.which("uv")
    subprocess.run(
        [uv, "venv", "-q", "--no-config", "-p", USERLAND.path() / "bin/python", tmp_path / "harbor"], check=True
    )
    for packages in (["pydantic==2.14.4"], ["--no-deps", "harbor==0.26.0"]):
        subprocess.run([uv, "pip", "install", "-q", "-p", python, *packages], check=True)
    check = (
        "import sys; from harbor.models.trajectories import Trajectory\n"
        "for path in sys.argv[1:]: print(Trajectory.model_validate_json(open(path).read()).model_dump_json())"
    )
    lines = subprocess.check_output([python, "-I", "-c", check, *sorted(tmp_path.glob("atif/*"))], text=True)
    received, own, unscored = map(json.loads, lines.splitlines())
    assert [each["extra"]["reward"] for each in (received, own, unscored)] == [1, 1, None]
    assert received["steps"][-1]["tool_calls"][0]["function_name"] == "submit"
    assert [step["source"] for step in own["steps"]] == ["system", "user", "agent"]
    assert [call["arguments"] for call in own["steps"][2]["tool_calls"]] == [{"query": "WETH"}, {}]
    assert (own["final_metrics"]["total_cost_usd"], received["final_metrics"]["total_cost_usd"]) == (0.5, None)
