"""Anvil dies, is overloaded, or loses its parent."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from probes import deploy

from chaingym import Episode, InfrastructureError
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.executor.node import Node
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script, call_arguments
from chaingym.networks.evm.world import World
from chaingym.tasks.world import world


def solved(seed):
    with Episode("uniswap-v3-swap", seed) as episode:
        episode.instance.solve(Script(episode))
        return episode.grade().outcome


def test_the_episode_goes_on_after_anvil_is_killed():
    with Episode("uniswap-v3-swap", 3) as episode:
        agent = Script(episode)

        def killing(name, arguments):
            os.kill(world().executor.anvil.child.process.pid, signal.SIGKILL)
            return episode.call(name, arguments)

        agent.attempt = killing
        episode.instance.solve(agent)
        assert episode.grade().outcome == "pass"


@pytest.mark.parametrize("calls", [200, 30_000], ids=["reply", "memory"])
def test_a_trace_bomb_is_the_agents_error_and_neighbours_go_on(calls):
    with Episode("send-eth") as episode, ThreadPoolExecutor(1) as pool:
        bomb = call_arguments(deploy(episode, "Probe"), "flood(uint256,uint256)", [calls, 100_000])
        neighbours = pool.map(solved, range(12))
        reply = episode.call("send_transaction", bomb | {"gas_limit": 30_000_000})
        assert not reply.ok and "over the limit" in reply and len(evm(episode).receipts) == 1
        assert set(neighbours) == {"pass"}
        episode.instance.solve(Script(episode))
        assert episode.grade().outcome == "pass"


def test_a_request_that_holds_up_its_anvil_holds_up_no_other():
    with closing(Node(world().executor.args())) as node, ThreadPoolExecutor(1) as pool:
        stalled = psutil.Process(node.anvil.child.process.pid)
        stalled.suspend()
        stuck = pool.submit(node.request, "eth_chainId")
        while not node._free.empty():
            time.sleep(0.001)
        try:
            assert node.request("eth_chainId") == "0x1" and not stuck.done()
        finally:
            stalled.resume()
        assert stuck.result() == "0x1"


def test_floods_of_storage_and_logs_are_refused():
    with Episode("send-eth", params={"amount": "100"}) as episode:
        probe = deploy(episode, "Probe")
        assert "may emit" in episode.call("send_transaction", call_arguments(probe, "shout(uint256)", [1001]))
        for start in range(0, 10_500, 1500):
            fill = call_arguments(probe, "fill(uint256,uint256)", [start, 1500]) | {"gas_limit": 36_000_000}
            reply = episode.call("send_transaction", fill)
            assert reply.ok == (start < 9000)
        assert "10000 slots" in reply and episode.grade().outcome == "fail"


def test_an_episodes_calldata_is_capped_in_all():
    with Episode("send-eth", params={"amount": "100"}, max_steps=200) as episode:
        replies = [episode.call("send_transaction", {"to": episode.wallet, "data": "00" * 128_000}) for _ in range(126)]
        assert [reply.ok for reply in replies] == [True] * 125 + [False] and "16000000 bytes" in replies[-1]


def test_an_anvil_that_cannot_start_is_unscored_and_never_a_zero():
    broken = World("broken", Node(["--no-such-flag"]), [])
    episode = Episode("send-eth")
    episode.networks["ethereum"].engine = lambda _: Chain(broken)
    with pytest.raises(InfrastructureError, match="Anvil failed 3 times"):
        episode.call("send_transaction", {"to": episode.wallet})
    with pytest.raises(InfrastructureError):
        episode.grade()


PARENT = """
import os, sys, threading, time, chaingym
from chaingym.networks.evm.network import evm
from chaingym.toolchain.process import scratch
episode = chaingym.Episode("send-eth")
thread = threading.Thread(target=episode.call, args=("lookup", {"query": "wallet"}))
thread.start(), thread.join()
anvil = evm(episode).chain.world.executor.anvil
if (child := os.fork()) == 0:
    assert episode.call("lookup", {"query": "wallet"}).ok and evm(episode).chain.world.executor.anvil is not anvil
    print(os.getpid(), anvil.child.process.pid, scratch(), flush=True)
time.sleep(60)
"""


def test_nothing_outlives_its_parent_even_after_a_fork_and_sigkill():
    world()
    with subprocess.Popen([sys.executable, "-c", PARENT], stdout=subprocess.PIPE, text=True) as parent:
        forked, anvil, folder = parent.stdout.readline().split()
        forked, anvil = psutil.Process(int(forked)), psutil.Process(int(anvil))
        family = psutil.Process(parent.pid).children(recursive=True)
        assert anvil.status() != psutil.STATUS_ZOMBIE, "it must outlive the thread that started it"
        parent.kill()
        assert not running([anvil])
        forked.kill()
    assert not running(family) and not Path(folder).exists()


def running(processes):
    """Those still running after a while. Where nothing reaps orphans, the dead stay as zombies."""
    for _ in range(100):
        alive = [p for p in psutil.wait_procs(processes, timeout=0.1)[1] if p.status() != psutil.STATUS_ZOMBIE]
        if not alive:
            break
    return alive


def test_a_temporary_folder_too_long_for_a_socket(tmp_path):
    (folder := tmp_path / ("long" * 30)).mkdir()
    code = "import chaingym; assert chaingym.Episode('send-eth').call('send_transaction', {'data': '0x00'}).ok"
    subprocess.run([sys.executable, "-c", code], env=os.environ | {"TMPDIR": str(folder)}, check=True)
