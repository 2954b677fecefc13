import json
from contextlib import closing
from pathlib import Path

from examples import ROOT, examples
from offline import start_offline

from chaingym.tasks.world import world


def on_a_cluster(scene, folder):
    """With a process namespace too, so that nothing of Ray is left running."""
    world()
    env = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_TMPDIR": "/dev/shm"}
    flags = ["--unshare-pid", "--die-with-parent", "--proc", "/proc", "--tmpfs", "/dev/shm"]
    with closing(start_offline(folder, [Path(__file__).with_name("cluster.py"), scene], env, flags)) as child:
        assert child.process.wait(600) == 0
    return json.loads((folder / "result.json").read_text())


def test_a_run_loses_and_repeats_no_episode_when_a_node_is_killed(tmp_path):
    result = on_a_cluster("run", tmp_path)
    assert result["exit"] == 0 and 0 < result["before"] < 300
    records = [json.loads(path.read_text()) for path in (tmp_path / "run/episodes").iterdir()]
    played = sorted((record["task"], int(record["seed"]), record["verdict"]["outcome"]) for record in records)
    assert played == [(task, seed, "pass") for task in ("aave-supply", "uniswap-v3-swap") for seed in range(150)]


def test_a_vector_envs_episodes_go_on_elsewhere_when_their_node_is_killed(tmp_path):
    result = on_a_cluster("vector", tmp_path)
    assert result["lost"] and result["ray"] == result["local"] and result["ray"][3] == result["ray"][6] == [1.0] * 8


@examples(ROOT / "docs/ray.md")
def test_example(code, tmp_path):
    (tmp_path / "example.py").write_text(code)
    assert on_a_cluster("example", tmp_path) == 0
