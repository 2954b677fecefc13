"""Harbor's own loader reads the export, and a trial's scripts are played as Harbor plays them, without containers."""

import json
import re
import shlex
import shutil
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import pytest
import yaml
from offline import offline

from chaingym import Episode
from chaingym.toolchain.process import Child

CODE = "build-bridge-attesters-solidity"


def export(*arguments):
    command = [sys.executable, "-m", "chaingym", "export", "harbor", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    out = tmp_path_factory.mktemp("export") / "données 1"
    result = export("uniswap-v3-swap", CODE, "--out", out)
    assert result.returncode == 0, result.stderr
    return out


def load(job):
    import asyncio

    from harbor.metrics.factory import MetricFactory
    from harbor.models.job.config import JobConfig
    from harbor.models.task.task import Task
    from harbor.models.task.verifier_mode import resolve_task_verifier_mode

    config = JobConfig.model_validate(yaml.safe_load(Path(job).read_text()))
    tasks = [Task(found.path) for found in asyncio.run(config.datasets[0].get_task_configs())]
    metric = MetricFactory.create_metric(config.metrics[0].type, **config.metrics[0].kwargs)
    return {
        "instructions": {task.name: task.instruction for task in tasks},
        "modes": [resolve_task_verifier_mode(task.config).value for task in tasks],
        "transports": [server.transport for task in tasks for server in task.config.environment.mcp_servers],
        "means": [metric.compute(trials) for trials in ([{"reward": 1}, {"reward": 0}, None], [None])],
    }


def test_harbor_loads_the_job_and_its_mean_leaves_out_unscored(dataset, tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/uv").symlink_to(shutil.which("uv"))
    loaded = offline(tmp_path, load, str(dataset / "job.yaml"))
    assert loaded["instructions"].keys() == {"uniswap-v3-swap-0", f"{CODE}-0"}
    seed = tomllib.loads((dataset / f"{CODE}-0/task.toml").read_text())["metadata"]["seed"]
    assert loaded["instructions"][f"{CODE}-0"].startswith(Episode(CODE, seed).prompt)
    assert (loaded["modes"], loaded["transports"]) == (["separate"] * 2, ["streamable-http"] * 2)
    assert loaded["means"] == [{"mean": 0.5, "unscored": 1}, {"unscored": 1}]


def networks(folder):
    """What Harbor makes of a task's network, with no option on its command line."""
    from harbor.environments.docker.docker import DockerEnvironment
    from harbor.models.task.task import Task
    from harbor.models.task.verifier_mode import resolve_task_verifier_mode
    from harbor.models.trial.config import AgentConfig, EnvironmentConfig, VerifierConfig
    from harbor.trial.network_policy import add_inference_hosts, resolve_trial_network_plan

    config = Task(Path(folder)).config
    defaults = AgentConfig(), EnvironmentConfig(), VerifierConfig()
    plan = resolve_trial_network_plan(config, *defaults, None, verifier_mode=resolve_task_verifier_mode(config))
    agent = add_inference_hosts(plan.agent_phase, ["model.example"])
    docker = object.__new__(DockerEnvironment)  # Its constructor would look for an engine.
    docker.environment_dir, docker.extra_docker_compose_paths = Path(folder, "environment"), []
    return {
        "setup": plan.agent_env_baseline.network_mode.value,
        "agent": [agent.network_mode.value, agent.allowed_hosts],
        "in one namespace": docker._egress_controlled_service_names(),
        "url": config.environment.mcp_servers[0].url,
    }


def test_the_agent_reaches_only_its_model_and_the_sidecar(dataset, tmp_path):
    assert offline(tmp_path, networks, str(dataset / f"{CODE}-0")) == {
        "setup": "public",
        "agent": ["allowlist", ["model.example"]],
        "in one namespace": ["main", "chaingym"],
        "url": "http://127.0.0.1:8765/mcp",
    }


def test_a_public_network_must_be_asked_for(tmp_path):
    assert export("send-eth", "--out", tmp_path / "out", "--public-network").returncode == 0
    found = offline(tmp_path, networks, str(tmp_path / "out/send-eth-0"))
    assert (found["agent"], found["url"]) == (["public", []], "http://chaingym:8765/mcp")


def test_the_export_carries_the_licences(dataset):
    notices = (dataset / "NOTICES.md").read_text()
    assert re.search(r"Licensed Work:\s+Across", notices) and re.search(r"Licensed Work:\s+Uniswap V4 Core", notices)


def test_the_agents_image_is_the_same_for_every_task_and_shares_nothing_with_the_sidecar(dataset):
    first, second = (task / "environment" for task in dataset.iterdir() if task.is_dir())
    assert re.findall("COPY (.*?) ", (first / "Dockerfile").read_text()) == ["chaingym-tool"]
    for name in ("Dockerfile", "chaingym-tool"):
        assert (first / name).read_text() == (second / name).read_text()
    services = yaml.safe_load((first / "docker-compose.yaml").read_text())["services"]
    assert services["main"].keys() == {"depends_on"}
    assert not services["chaingym"].keys() & {"volumes", "ports", "privileged", "pid"}


def trial(folder, agent):
    """A stand-in for Harbor's containers: the folder's commands in order, with its fixed paths moved to this home."""
    task, home = Path(folder), Path.cwd()
    for name in ("tmp", "bin", "logs/verifier"):
        (home / name).mkdir(parents=True)

    def moved(name):
        text = (task / name).read_text()
        return re.sub(r'(?<=")(?=/tmp/chaingym|/logs/)', str(home), text)

    (home / "bin/chaingym-tool").write_text(moved("environment/chaingym-tool"))
    (home / "bin/chaingym-tool").chmod(0o755)
    sidecar = ["env", f"TMPDIR={home}/tmp"]
    service = yaml.safe_load((task / "environment/docker-compose.yaml").read_text())["services"]["chaingym"]
    config = tomllib.loads((task / "task.toml").read_text())
    reaches_its_tools = ["bash", "-c", config["environment"]["healthcheck"]["command"]]
    assert subprocess.run(reaches_its_tools, capture_output=True).returncode
    server = Child([*sidecar, *service["command"]], stderr=subprocess.PIPE)
    while subprocess.run(service["healthcheck"]["test"][1:], capture_output=True).returncode:
        if server.process.poll() is not None:
            return {"error": server.process.stderr.read().decode()}
        time.sleep(0.2)
    subprocess.run(reaches_its_tools, check=True, capture_output=True)
    said = subprocess.run(["bash", "-c", agent], capture_output=True, text=True).stdout
    (hook,) = config["verifier"]["collect"]
    subprocess.run([*sidecar, *shlex.split(hook["command"])], check=True)
    server.close()
    subprocess.run(["bash", "-c", moved("tests/test.sh")])
    reward = home / "logs/verifier/reward.json"
    records = [json.loads(path.read_text()) for path in home.glob("tmp/chaingym/episodes/*.json")]
    return {"reward": json.loads(reward.read_text()) if reward.exists() else None, "said": said, "records": records}


@pytest.mark.parametrize("name", ["uniswap-v3-swap-0", f"{CODE}-0"])
def test_the_solution_passes(dataset, name, tmp_path):
    solution = shlex.quote(str(dataset / name / "solution/solve.sh"))
    assert offline(tmp_path, trial, str(dataset / name), solution)["reward"] == {"reward": 1}


def test_an_agent_that_never_submits_is_graded(dataset, tmp_path):
    task = dataset / "uniswap-v3-swap-0"
    agent = (task / "solution/solve.sh").read_text().partition("chaingym-tool submit")[0]
    assert offline(tmp_path, trial, str(task), agent)["reward"] == {"reward": 1}


def test_an_agent_that_calls_nothing_gets_0_and_cannot_reach_the_control_api(dataset, tmp_path):
    agent = "chaingym-tool; curl -s -X POST 127.0.0.1:8765/episodes -d '{}'"
    result = offline(tmp_path, trial, str(dataset / "uniswap-v3-swap-0"), agent)
    assert result["reward"] == {"reward": 0}
    assert "send_transaction: " in result["said"] and "needs the admin token" in result["said"]
    assert [record["verdict"]["outcome"] for record in result["records"]] == ["fail"]


def test_unscored_writes_no_reward(dataset, tmp_path):
    """The sidecar's disk fails: a file stands where its records go."""
    agent = "rm -r tmp/chaingym/episodes; touch tmp/chaingym/episodes"
    assert offline(tmp_path, trial, str(dataset / "uniswap-v3-swap-0"), agent)["reward"] is None
    assert "The episode is unscored." in (tmp_path / "output").read_text()


def test_a_sidecar_with_another_prompt_refuses_to_start(tmp_path):
    assert export("send-eth", "--out", tmp_path / "out").returncode == 0
    compose = tmp_path / "out/send-eth-0/environment/docker-compose.yaml"
    compose.write_text(compose.read_text().replace(r"seed\":", r"seed\":1"))
    assert "another chaingym or task" in offline(tmp_path, trial, str(compose.parent.parent), "")["error"]


@pytest.mark.parametrize(
    "flags, cause", [(["--tools", "lookup"], "The reference fails"), (["--image", "a\nb"], "not the name of an image")]
)
def test_a_refused_export_leaves_nothing(flags, cause, tmp_path):
    result = export("send-eth", "--out", tmp_path / "out", *flags)
    assert (result.returncode, cause in result.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_a_folder_that_exists_is_left_alone(tmp_path):
    (tmp_path / "mine").touch()
    assert export("send-eth", "--out", tmp_path).returncode == 2
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]
