"""What the tests run in their network namespace, on a cluster of two nodes. One is killed part of the way through."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import gymnasium as gym
import psutil
import ray
from ray.cluster_utils import Cluster

from chaingym.harness_adapters.ray import RayWorker

NODE = {"num_cpus": 1, "object_store_memory": 100_000_000}
SUBMIT = {"name": "submit", "arguments": {}}


def run(cluster, doomed):
    command = [sys.executable, "-m", "chaingym", "run", "uniswap-v3-swap", "aave-supply", "--agent", "reference"]
    with subprocess.Popen([*command, "--seeds", "150", "--ray", cluster.address, "--out", "run"]) as process:
        while process.poll() is None and not (anvils_on(doomed) and len(list(Path().glob("run/episodes/*"))) > 20):
            time.sleep(0.02)
        before = len(list(Path().glob("run/episodes/*")))
        cluster.remove_node(doomed, allow_graceful=False)
    return {"exit": process.returncode, "before": before}


def anvils_on(node):
    raylet = psutil.Process(node.all_processes["raylet"][0].process.pid)
    try:
        return any(child.name() == "anvil" for child in raylet.children(recursive=True))
    except psutil.NoSuchProcess:
        return False


def vector(cluster, doomed):
    ray.init(cluster.address)
    played, nodes = [], None
    for options in ({"worker": RayWorker}, {}):
        envs = gym.make_vec("chaingym/send-eth-v0", 8, workers=4, **options)
        observations, info = envs.reset(seed=0)
        log = [observations]
        for round in range(2):
            asked = zip(info["params"]["recipient"], info["params"]["amount"], strict=True)
            payments = [{"to": recipient, "value": f"{amount}e18"} for recipient, amount in asked]
            log.append(envs.step([{"name": "send_transaction", "arguments": payment} for payment in payments])[0])
            if options and round == 0:
                where = lambda _: ray.get_runtime_context().get_node_id()  # noqa: E731
                nodes = ray.get([worker.actor.__ray_call__.remote(where) for worker in envs.workers])
                cluster.remove_node(doomed, allow_graceful=False)
            observations, rewards, _, _, info = envs.step([SUBMIT] * 8)
            log += [observations, list(rewards)]
        envs.close()
        played.append(log)
    return {"ray": played[0], "local": played[1], "lost": nodes.count(doomed.node_id)}


def example(cluster, _):
    command = [sys.executable, "example.py"]
    return subprocess.run(command, env={**os.environ, "RAY_ADDRESS": cluster.address}).returncode


if __name__ == "__main__":
    quick = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 1000, "health_check_failure_threshold": 3}
    cluster = Cluster(initialize_head=True, head_node_args=NODE | {"include_dashboard": False, "_system_config": quick})
    doomed = cluster.add_node(**NODE)
    cluster.wait_for_nodes()
    Path("result.json").write_text(json.dumps(globals()[sys.argv[1]](cluster, doomed)))
    os._exit(0)  # the namespace ends with this process, and the cluster with it
