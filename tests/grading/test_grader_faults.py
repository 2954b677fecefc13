"""A grader's program that is killed is never the submission's fault, and no submission makes its compiler wait."""

import contextlib
import threading

import psutil
import pytest

from chaingym import Episode, InfrastructureError
from chaingym.networks.evm.script import Script
from chaingym.tasks.code.checks import BUILDS

PROGRAMS = {"solidity": "forge test", "vyper": "vyper_compile", "sui-move": "sui.js", "aptos-move": "move test"}


@contextlib.contextmanager
def killing(words, times):
    """Kill the first programs in our own sandboxes whose command lines have these words."""
    over, killed = threading.Event(), set()

    def has_words(process):
        return words in " ".join(process.cmdline()) and process.name() not in ("bash", "sh", "env")

    def watch():
        while len(killed) < times and not over.wait(0.005):
            with contextlib.suppress(psutil.Error):
                for process in filter(has_words, psutil.Process().children(recursive=True)):
                    process.kill()
                    killed.add(process.pid)

    (thread := threading.Thread(target=watch)).start()
    try:
        yield killed
    finally:
        over.set()
        thread.join()


def solved(language):
    episode = Episode(f"build-stablecoin-pause-{language}")
    episode.instance.solve(Script(episode))
    return episode


@pytest.mark.parametrize("language", PROGRAMS)
def test_a_killed_program_is_run_again(language):
    with solved(language) as episode, killing(PROGRAMS[language], 1) as killed:
        assert episode.grade().outcome == "pass" and killed


@pytest.mark.parametrize("language", ["solidity", "vyper"])
def test_a_program_killed_twice_is_unscored(language):
    with (
        solved(language) as episode,
        killing(PROGRAMS[language], 2),
        pytest.raises(InfrastructureError, match="killed"),
    ):
        episode.grade()


@pytest.mark.parametrize("line", ["from .....dev import ptmx", "import dev.stdin as x", "from . import pipe"])
def test_vyper_cannot_be_made_to_wait_on_a_path(line):
    with solved("vyper") as episode:
        (path,) = episode.workspace.collect(episode.instance.deliverables)
        script = f"cd $(dirname {path}); mkfifo pipe.vy pipe.vyi; ln -s /dev dev; cd; echo '{line}' >/workspace/{path}"
        assert episode.call("shell", {"command": script}).ok
        (check,) = (check for check in episode.grade().checks if check.name == BUILDS)
        assert not check.passed and "ModuleNotFound" in check.detail
